import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_rl_policies.agents.environment import Steps
from rasa_rl_policies.agents.gaussian_process import posterior, prior_weights, process_means
from rasa_rl_policies.agents.gp_sarsa import GPSarsaLearner
from rasa_rl_policies.agents.options import GPSarsaOptions
from rasa_rl_policies.agents.slotwise import SlotShape

SHAPE = SlotShape(general_features=3, general_acts=2, slot_features=2, slot_acts=1)
WIDTH, ACTIONS = 7, 4  # with two slots


def dialogue(rng, steps):
    features, action = rng.random((steps, WIDTH)), rng.integers(ACTIONS, size=steps)
    ended = np.arange(steps) == steps - 1
    return Steps(features, features, action, action, rng.normal(0, 5, steps), ended)


def kernel(first, second):
    def point(features, action):
        own = features[3:].reshape(2, 2)[action - 2] if action >= 2 else []
        return min(action, 2), np.concatenate([features[:3], own])

    return np.array(
        [[x @ y if a == b else 0 for b, y in map(point, *second)] for a, x in map(point, *first)]
    )


def exact_gp_sarsa(dialogues, asked, gamma, noise):
    """Rewards are differences of values: r = Hq + He, as Engel and others have it."""
    features, _, action, _, reward, ended = map(np.concatenate, zip(*dialogues))
    h = np.eye(len(reward)) - gamma * np.diag(~ended[:-1], 1)
    seen = features, action
    gain = kernel(asked, seen) @ h.T
    inverse = np.linalg.inv(h @ kernel(seen, seen) @ h.T + noise**2 * h @ h.T)
    return gain @ inverse @ reward, np.diag(kernel(asked, asked) - gain @ inverse @ gain.T)


@given(st.integers(0, 1000), st.sampled_from([1.0, 0.9]))
def test_the_sparse_process_agrees_with_an_exact_one(seed, gamma):
    rng, weights = np.random.default_rng(seed), prior_weights(SHAPE, members=1)
    learner = GPSarsaLearner(weights, 0, GPSarsaOptions(gamma=gamma, dictionary_threshold=1e-9))
    dialogues = [dialogue(rng, steps) for steps in rng.integers(1, 7, 8)]
    for steps in dialogues:
        learner.learn(steps)
    state = rng.random((1, WIDTH))
    exact = exact_gp_sarsa(dialogues, (state.repeat(ACTIONS, 0), range(ACTIONS)), gamma, noise=5)
    assert np.vstack(posterior(weights, state)) == pytest.approx(np.vstack(exact), abs=1e-3)
    assert process_means(weights, state)[0] == pytest.approx(exact[0], abs=1e-3)


def test_the_dictionary_admits_only_what_is_new():
    learner = GPSarsaLearner(prior_weights(SHAPE, members=1), 0, GPSarsaOptions())
    features = np.zeros((4, WIDTH))
    features[:, :3] = [[1, 0, 0], [2, 0, 0], [1, 0.01, 0], [1, 0, 0.5]]
    learner.learn(Steps(features, None, np.zeros(4, int), None, np.ones(4), np.ones(4, bool)))
    assert [len(process.dictionary) for process in learner.processes] == [2, 0, 0]


def test_a_committee_adds_precisions_and_a_member_without_data_drops_out():
    rng, weights = np.random.default_rng(0), prior_weights(SHAPE, members=3)
    for member in 0, 1:
        GPSarsaLearner(weights, member, GPSarsaOptions()).learn(dialogue(rng, 60))
    state = rng.random((1, WIDTH))
    (m0, v0), (m1, v1), (_, prior) = (
        posterior([part[[member]] for part in weights], state) for member in range(3)
    )
    mean, variance = posterior(weights, state)
    assert 1 / variance == pytest.approx(1 / v0 + 1 / v1 - 1 / prior, rel=1e-3)
    assert mean == pytest.approx(variance * (m0 / v0 + m1 / v1), rel=1e-3)
