from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_rl_policies.agents.environment import Steps
from rasa_rl_policies.agents.exploration import epsilon_greedy_choice, softmax_choice
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.network import best_allowed, initial_weights, q_values
from rasa_rl_policies.agents.options import DQNOptions, DRQNOptions, for_tasks
from rasa_rl_policies.agents.q_learning import double_q_target, margin_slope
from rasa_rl_policies.agents.replay import Replay
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.evaluation.scores import simulate
from rasa_rl_policies.multitask.layout import Layout
from rasa_rl_policies.multitask.team import Network, Team
from rasa_rl_policies.simulation.generated_tasks import generated_task
from rasa_rl_policies.training.jobs import Job
from rasa_rl_policies.training.shared_outputs import SharedOutputs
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
    steps = Steps(None, ALLOWED[:2], None, None, np.float32([1, 2]), np.array([False, True]))
    online, target = np.float32([[0, 1, 9]] * 2), np.float32([[30, 20, 40]] * 2)
    assert double_q_target(steps, steps, online, target, 0.5).tolist() == [11, 2]


def test_the_margin_pushes_down_the_best_allowed_rival_until_it_trails():
    slope = margin_slope(np.float32([[1, 0.6, 9], [3, 1, 9]]), ALLOWED[:2], [0, 0], 0.5)
    assert slope.tolist() == [[-0.5, 0.5, 0], [0, 0, 0]]


def test_reward_wins_over_the_teachers_advice():
    weights = train_agent(Patience(), for_tasks("dqn"), np.random.default_rng(0))
    assert best_allowed(q_values(weights, STATES), ALLOWED).tolist() == [1, 1, 1]


def test_exploration_follows_its_distribution_and_the_mask():
    rng, allowed = np.random.default_rng(0), np.tile(ALLOWED[0], (20_000, 1))
    q = np.tile([0, 2 * np.log(3), 9], (20_000, 1))
    for choice in (softmax_choice(q, allowed, 2, rng), epsilon_greedy_choice(q, allowed, 0.5, rng)):
        assert np.bincount(choice, minlength=3) / 20_000 == pytest.approx([0.25, 0.75, 0], abs=0.01)


def dialogues(first, *lengths):
    """Their steps are numbered on from `first`."""
    numbers = first + np.arange(sum(lengths))
    ended = np.isin(numbers, first + np.cumsum(lengths) - 1)
    return Steps(numbers, numbers[:, None] % 11 > np.arange(11), *[numbers] * 3, ended)


def test_replay_keeps_the_warm_up_and_the_latest_until_it_is_flushed():
    def held():
        return set(replay[replay.draw((200,), np.random.default_rng(0))].action.tolist())

    replay = Replay(5)
    replay.protect(dialogues(1, 2))
    replay.add(dialogues(3, 3))
    replay.add(dialogues(6, 2))
    assert held() == {1, 2, 5, 6, 7}
    replay.flush()
    replay.add(dialogues(8, 1))
    assert held() == {8}


@given(st.lists(st.lists(st.integers(1, 9), min_size=1, max_size=5), min_size=1, max_size=5))
def test_each_step_in_the_replay_is_followed_by_its_dialogues_next(batches):
    replay = Replay(20)
    for number, lengths in enumerate(batches):
        (replay.add if number else replay.protect)(dialogues(100 * number, *lengths))
    places = np.arange(len(replay))
    now, after = replay[places], replay[replay.following(places)]
    assert now.allowed.sum(axis=1).tolist() == (now.action % 11).tolist()
    assert after.action.tolist() == (now.action + ~now.ended).tolist()


@pytest.mark.parametrize(("kind", "success"), [(DRQNOptions, 1.0), (DQNOptions, 0.5)])
def test_only_the_recurrent_agent_remembers(kind, success):
    scores, options = [], kind(epochs=10, temperature_end=0.05)
    train_agent(Recall(), options, np.random.default_rng(0), report=lambda s, _: scores.append(s))
    assert scores[-1].success == pytest.approx(success, abs=0.1)


def test_tasks_share_outputs_in_practice_but_keep_their_own_when_fine_tuned(town):
    layout, rng = Layout(town.tasks), np.random.default_rng(0)
    apart = initial_weights(layout.feature_count, [8], layout.action_count, rng)
    fresh = SharedOutputs(town.tasks, None)
    shared = fresh.widened(fresh.narrowed(apart))
    assert fresh.places.max() < layout.action_count / 2
    assert np.array_equal(SharedOutputs(town.tasks, shared).places, fresh.places)
    for start in apart, shared:
        outputs = SharedOutputs(town.tasks, start)
        assert all(map(np.array_equal, outputs.widened(outputs.narrowed(start)), start))


def test_one_network_learns_more_tasks_than_a_dialogue_can_turn_to(town):
    rng = np.random.default_rng(0)
    many = TaskSet([generated_task(f"task_{n}", rng) for n in range(9)], town.intents)
    job = Job(many.tasks, for_tasks("dqn", epochs=2), seed=0)
    team = Team(many, [Network(job.names, job.run(lambda *_: None))])
    for task in range(len(many.tasks)):
        outcomes = simulate([many.tasks[task]], partial(as_task, team, task), 100, 0)
        assert outcomes.success.mean() > 0.9


def as_task(team, task, _, belief, memory):
    return team.decide(task, belief, memory)
