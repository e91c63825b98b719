"""What every kind of learning agent must do."""

from functools import cache

import numpy as np
import pytest

from rasa_rl_policies.agents.environment import Demonstrations, Observation
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.network import best_allowed
from rasa_rl_policies.agents.options import OPTIONS_BY_AGENT
from rasa_rl_policies.agents.scoring import valuer
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.evaluation.scores import simulate
from rasa_rl_policies.multitask.team import Network, Team
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.storage.team import load_team, save_team
from rasa_rl_policies.training.jobs import Job
from tests.toys import ALLOWED, STATES, Patience

pytestmark = pytest.mark.parametrize("kind", OPTIONS_BY_AGENT)


def trained(kind, seed=0, shown=None):
    # After imitating this teacher, PPO too seldom waits three times running to find the reward.
    untaught = {"imitation_epochs": 0} if kind == "ppo" else {}
    options = OPTIONS_BY_AGENT[kind](epochs=6, **untaught)
    return train_agent(
        Patience(slotwise=kind == "dip"), options, np.random.default_rng(seed), shown
    )


trained_once = cache(trained)


def choices(kind, weights):
    values = valuer(weights, 1, OPTIONS_BY_AGENT[kind]().architecture)
    scores = [values(Observation(np.array([0]), state, None))[0] for state in STATES[:, None]]
    return best_allowed(np.array(scores), ALLOWED).tolist()


def test_learns_to_wait_for_the_larger_reward(kind):
    assert choices(kind, trained_once(kind)) == [1, 1, 1]


def test_a_demonstration_wins_over_reward(kind):
    if kind == "gp_sarsa":
        pytest.skip("it learns from reward alone")
    shown = Demonstrations(STATES[:1], ALLOWED[:1], np.array([0], dtype=np.int32))
    assert choices(kind, trained(kind, shown=shown))[0] == 0


def test_a_seed_repeats_a_run(kind):
    assert all(map(np.array_equal, trained_once(kind), trained(kind)))
    assert not np.array_equal(trained_once(kind)[0], trained(kind, seed=1)[0])


def test_learns_a_task_and_acts_the_same_after_saving_and_loading(kind, town, tmp_path):
    task_set = TaskSet([town.tasks[town.index["attraction"]]], town.intents)
    job = Job(task_set.tasks, OPTIONS_BY_AGENT[kind](epochs=6), seed=0)
    team = Team(task_set, [Network(job.names, job.run(lambda *_: None), job.options.architecture)])
    save_team(team, tmp_path)
    loaded, _ = load_team(lambda name: (tmp_path / name).read_bytes(), tmp_path)
    before, after = (simulate(task_set.tasks, t.decide, 500, 0, World(0.1)) for t in (team, loaded))
    assert before.success.mean() > 0.95
    assert np.array_equal(before.reward, after.reward)
