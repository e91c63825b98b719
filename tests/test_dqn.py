import numpy as np
import pytest

from rasa_rl_policies.agents.environment import Demonstrations, Transitions
from rasa_rl_policies.agents.exploration import epsilon_greedy_choice, softmax_choice
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.network import best_allowed, q_values
from rasa_rl_policies.agents.options import DQNOptions, DRQNOptions
from rasa_rl_policies.agents.q_learning import double_q_target, margin_loss
from rasa_rl_policies.agents.recurrent import (
    MEMORY_WIDTH,
    initial_recurrent_weights,
    recurrent_step,
)
from rasa_rl_policies.agents.recurrent_learning import unrolled
from rasa_rl_policies.agents.replay import Replay
from rasa_rl_policies.evaluation.scores import simulate
from rasa_rl_policies.multitask.team import Network, Team
from rasa_rl_policies.training.jobs import Job
from tests.toys import ALLOWED, STATES, Patience, Recall


@pytest.mark.parametrize(
    "options", [{}, {"exploration": "epsilon_greedy"}, {"flush_replay": True}], ids=str
)
def test_learns_to_wait_for_the_larger_reward_despite_its_teacher(options):
    options = DQNOptions(epochs=10, gamma=0.9, **options)
    q = q_values(train_agent(Patience(), options, np.random.default_rng(0)), STATES)
    assert q[:, 1] == pytest.approx([5 * 0.9**2, 5 * 0.9, 5], abs=0.3)
    assert best_allowed(q, ALLOWED).tolist() == [1, 1, 1]


def test_one_network_learns_every_task_with_no_teacher_and_no_stories(town):
    job = Job(town.tasks, DQNOptions(warm_up_dialogues=0, epochs=5), seed=0)
    team = Team(town, [Network(job.names, job.run(lambda *_: None))])
    assert simulate(town.tasks, team.decide, 1000, 0).success.mean() > 0.95


def test_double_q_target_values_the_online_choice_among_allowed_actions():
    reward, ended = np.float32([1, 2]), np.array([False, True])
    batch = Transitions(None, None, reward, ended, None, ALLOWED[:2])
    online, target = np.float32([[0, 1, 9]] * 2), np.float32([[30, 20, 40]] * 2)
    assert double_q_target(batch, online, target, 0.5).numpy().tolist() == [11, 2]


def test_margin_loss_ignores_masked_rivals():
    shown = Demonstrations(None, ALLOWED[:2], np.array([0, 0]))
    assert margin_loss(np.float32([[1, 2, 9], [3, 1, 9]]), shown, 0.5).numpy() == 0.75


def test_exploration_follows_its_distribution_and_the_mask():
    rng, allowed = np.random.default_rng(0), np.tile(ALLOWED[0], (20_000, 1))
    q = np.tile([0, 2 * np.log(3), 9], (20_000, 1))
    for choice in (softmax_choice(q, allowed, 2, rng), epsilon_greedy_choice(q, allowed, 0.5, rng)):
        assert np.bincount(choice, minlength=3) / 20_000 == pytest.approx([0.25, 0.75, 0], abs=0.01)


def test_replay_keeps_the_warm_up_and_the_latest_until_it_is_flushed():
    def add(*actions):
        replay.add(Transitions(*[np.array(actions)] * 6))

    def held():
        return set(replay.sample((200,), np.random.default_rng(0)).action.tolist())

    replay = Replay(5)
    add(1, 2)
    replay.protect()
    add(3, 4, 5)
    add(6, 7)
    assert held() == {1, 2, 5, 6, 7}
    replay.flush()
    add(8)
    assert held() == {8}


@pytest.mark.parametrize(("kind", "success"), [(DRQNOptions, 1.0), (DQNOptions, 0.5)])
def test_only_the_recurrent_agent_remembers(kind, success):
    scores, options = [], kind(epochs=10, temperature_end=0.05)
    train_agent(Recall(), options, np.random.default_rng(0), report=lambda s, _: scores.append(s))
    assert scores[-1].success == pytest.approx(success, abs=0.1)


def test_the_lstm_steps_alike_in_numpy_and_tensorflow():
    rng = np.random.default_rng(0)
    weights = initial_recurrent_weights(5, [8, 8], 3, rng)
    features = rng.normal(size=(4, 2, 5)).astype(np.float32)
    memory, stepped = np.zeros((2, MEMORY_WIDTH), dtype=np.float32), []
    for step in features:
        q, memory = recurrent_step(weights, step, memory)
        stepped.append(q)
    assert unrolled(weights, features)[0].numpy() == pytest.approx(
        np.concatenate(stepped), abs=1e-5
    )
