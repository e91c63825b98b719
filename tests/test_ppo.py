import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_rl_policies.agents.environment import Steps
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.network import best_allowed, q_values
from rasa_rl_policies.agents.options import PPOOptions
from rasa_rl_policies.agents.policy_learning import Practised, clipped_slope
from rasa_rl_policies.agents.ppo import advantages
from tests.toys import ALLOWED, STATES, Patience


def steps(rewards, ended):
    return Steps(None, None, None, None, np.array(rewards, dtype=float), np.array(ended))


def test_advantages_stop_at_the_end_of_a_dialogue():
    played = steps([1, 2, 4, 8], [False, False, True, True])
    # The errors are 1 + 10 - 10, 2 + 20 - 20, 4 - 40 and 8 - 80.
    found = advantages(played, np.array([10.0, 20, 40, 80]), gamma=0.5, decay=0.5)
    assert found.tolist() == [1 + (2 - 36 / 4) / 4, 2 - 36 / 4, -36, -72]


@given(st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=6), min_size=1, max_size=5))
def test_with_no_decay_an_advantage_is_the_return_less_the_value(dialogues):
    rewards = [reward for dialogue in dialogues for reward in dialogue]
    ended = [at == len(dialogue) - 1 for dialogue in dialogues for at in range(len(dialogue))]
    returns = [sum(dialogue[at:]) for dialogue in dialogues for at in range(len(dialogue))]
    values = np.arange(len(rewards), dtype=float)
    assert advantages(steps(rewards, ended), values, 1, 1) == pytest.approx(returns - values)


@pytest.mark.parametrize(
    ("ratio", "advantage", "pull"), [(2, 1, 0), (0.5, 1, 0.5), (2, -1, -2), (0.5, -1, 0)]
)
def test_clipping_caps_gains_and_not_losses(ratio, advantage, pull):
    batch = Practised(None, None, [0], None, np.log([0.25 / ratio]), np.array([advantage]))
    slope = clipped_slope(np.log([[0.25, 0.75]]), batch, 0.25)
    assert slope[0] == pytest.approx([-0.75 * pull, 0.75 * pull])


def test_imitation_alone_follows_the_teacher_against_the_reward():
    options, scores = PPOOptions(epochs=5, imitation_only=True), []
    weights = train_agent(
        Patience(), options, np.random.default_rng(0), report=lambda s, _: scores.append(s)
    )
    assert best_allowed(q_values(weights, STATES), ALLOWED)[0] == 0
    assert len(scores) == 5
    assert scores[-1].reward == pytest.approx(1, abs=0.15)
