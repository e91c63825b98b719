import numpy as np
import pytest

from rasa_rl_policies.dialogue.acts import Move, Plan, Signal
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.hearing import hear
from rasa_rl_policies.dialogue.saying import say
from rasa_rl_policies.dialogue.values import UNSET
from rasa_rl_policies.evaluation.scores import evaluate
from rasa_rl_policies.simulation.chance import Luck
from rasa_rl_policies.simulation.errors import INTENT_ERRORS, SLOT_ERRORS, ErrorMix, mishear
from rasa_rl_policies.storage.team import load_team_from_model

SIZE = 20_000


@pytest.fixture
def task(town):
    return town.tasks[town.index["restaurant"]]


def misheard(task, rate, mix):
    said = task.silence(SIZE)
    said.values[:, 1] = 3
    luck = Luck(np.arange(SIZE, dtype=np.uint64))
    heard, strays = mishear(task, said, np.full(SIZE, rate), mix, luck)
    return heard, (heard.signal != said.signal) | strays, (heard.values != said.values).any(axis=1)


@pytest.mark.parametrize(
    ("mix", "shares"),
    [(ErrorMix(), (0.09, 0.21)), (INTENT_ERRORS, (0.3, 0)), (SLOT_ERRORS, (0, 0.3))],
)
def test_the_error_rate_is_the_share_of_wrong_top_hypotheses(task, mix, shares):
    _, intent, slots = misheard(task, 0.3, mix)
    assert (intent.mean(), slots.mean()) == pytest.approx(shares, abs=0.01)


def test_confidences_are_informative_but_imperfect(task):
    heard, _, wrong = misheard(task, 0.5, ErrorMix(0, 0, 1, 0, 0))
    confidence = heard.confidence[:, 1]
    assert (confidence[wrong][:5000] > confidence[~wrong][:5000]).mean() == pytest.approx(
        0.18, abs=0.03
    )
    assert (heard.rivals[wrong, 1] == 3).mean() == pytest.approx(0.5, abs=0.03)
    clean, intent, slots = misheard(task, 0.0, ErrorMix())
    assert (clean.confidence == 1).all()
    assert not (intent | slots).any()


@pytest.mark.parametrize(
    ("signal", "value", "trust"),
    [(Signal.AFFIRM, 3, 1.0), (Signal.DENY, UNSET, 1.0), (Signal.NONE, 3, 0.9)],
)
def test_a_check_settles_a_doubtful_value(task, signal, value, trust):
    belief, acts = Belief.empty(task, 1), task.silence(1)
    acts.values[0, 1], acts.confidence[0, 1], acts.rivals[0, 1] = 3, 0.6, 5
    hear(task, belief, acts)
    assert (belief.trust[0, 1], belief.rivals[0, 1]) == (pytest.approx(0.6), 5)
    reply = say(task, belief, np.array([task.plans.index(Plan(False, Move.CHECK))]))
    assert reply.stated[0, 1] == 3
    answer = task.silence(1)
    answer.signal[0] = signal
    hear(task, belief, answer)
    assert (belief.values[0, 1], belief.trust[0, 1]) == (value, pytest.approx(trust))


def test_the_example_beats_the_rules_under_noise(example):
    report = evaluate(load_team_from_model(example.model), 3000, seed=0, error_rate=0.3)
    assert report["success"] > 0.94
    assert report["reward"] > report["controls"]["handcrafted"]["reward"]


def test_the_confusion_model_casts_doubt_on_input_that_has_none(shop):
    shop.configure("HandcraftedPolicy", n_best="confusion")
    chat = shop.bot().chat('/bike{"colour": "red"}')
    first = next(
        e for e in chat.events if e.type_name == "action" and e.metadata.get("rasa_rl_policies")
    )
    stored = first.metadata["rasa_rl_policies"]["state"]["tasks"]["bike"]
    assert (stored["trust"], stored["rivals"]) == ({"colour": 0.7}, {"colour": "blue"})
