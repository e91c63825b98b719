"""Story mode's agent on stories that are too many to be worth writing as a project."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_rl_policies.agents.options import DQNOptions, DRQNOptions
from rasa_rl_policies.stories.agent import StoryAgent
from rasa_rl_policies.stories.book import StoryBook
from rasa_rl_policies.stories.threads import place
from rasa_rl_policies.stories.turns import LISTEN, Message, Step, Story, Turn
from rasa_rl_policies.stories.view import cues
from rasa_rl_policies.training.story_training import train_story_agent

TOPICS = range(40)
RASAS_FALLBACK_THRESHOLD = 0.3


def turn(intent, *actions):
    return Turn(Message(intent), tuple(Step(action, ()) for action in actions))


def errand(topic):
    return (
        turn(f"topic_{topic}", f"utter_ask_{topic}", LISTEN),
        turn("affirm", "utter_ok", f"utter_done_{topic}", LISTEN),
    )


BOOK = StoryBook([Story(str(topic), "", False, errand(topic)) for topic in TOPICS], ())


@pytest.fixture(scope="module", params=[DQNOptions, DRQNOptions])
def agent(request):
    return train_story_agent(BOOK, request.param(), seed=0)


def test_a_right_choice_among_many_actions_is_sure_enough_not_to_fall_back(agent):
    for topic in TOPICS:
        turns = [*errand(TOPICS[topic - 1]), errand(topic)[0], turn("affirm", "utter_ok")]
        action, confidence, *_ = agent.decide(turns, ())
        assert action == f"utter_done_{topic}"
        assert confidence > 2 * RASAS_FALLBACK_THRESHOLD


@settings(max_examples=20)
@given(st.lists(st.sampled_from(TOPICS[:3]), min_size=1, max_size=4))
def test_the_turns_that_it_keeps_from_other_conversations_change_no_decision(agent, topics):
    turns = [each for topic in topics for each in errand(topic)]
    for at, (message, steps) in enumerate(turns):
        for done in range(len(steps)):
            so_far = [*turns[:at], Turn(message, steps[:done])]
            fresh = StoryAgent(BOOK, agent.encoding, agent.weights, agent.recurrent)
            assert agent.decide(so_far, ()) == fresh.decide(so_far, ())


def test_a_false_flag_has_a_cue_that_a_true_one_lacks():
    false = (("found", "0=1"),)
    now = place(BOOK, None, Message("affirm"), false)
    assert set(cues(BOOK, now, false)) - set(cues(BOOK, now, (*false, ("found", "1=1"))))
