import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bank import RankedBot, bank

FALLBACK = ["action_default_fallback"]
INTENTS = "greet thank hours transfer open_account savings current affirm deny balance unused"


@pytest.fixture(
    scope="module",
    params=[
        {},
        {"others": ("AugmentedMemoizationPolicy", "RulePolicy")},
        {"policy": "DRQNPolicy"},
        {"policy": "PPOPolicy"},
    ],
    ids=["alone", "beside memoization", "recurrent", "ppo"],
)
def teller(request, tmp_path_factory):
    return RankedBot(bank(tmp_path_factory.mktemp("bank"), **request.param).train())


@pytest.mark.parametrize(
    ("messages", "reply"),
    [
        ("transfer, affirm", "action_transfer utter_sent"),
        ("greet, hours, open_account, current, affirm", "utter_current_opened"),
        ("transfer, deny, open_account, savings, affirm", "utter_savings_opened"),
        ("open_account, current, hours, rates, affirm", "utter_current_opened"),
        ("open_account, hours, savings, bot_challenge, affirm", "utter_savings_opened"),
        ("transfer, hours, affirm", "action_transfer utter_sent"),
        ("open_account, savings, savings", "utter_terms"),
        ("open_account, savings, current, affirm", "utter_current_opened"),
        ("open_account, savings, transfer, affirm", "action_transfer utter_sent"),
        ("open_account, current, transfer, deny, current, affirm", "utter_current_opened"),
        ("open_account, current, unused, affirm", "utter_current_opened"),
        ("greet, balance", "utter_please_login"),
        ("transfer, /restart, affirm", "action_default_fallback"),
    ],
)
def test_follows_users_who_stray_from_the_stories(teller, messages, reply):
    assert teller.chat(*messages.split(", ")).actions == reply.split()


def test_a_slot_that_an_earlier_story_set_picks_the_branch(teller):
    from rasa.shared.core.events import SlotSet

    chat = teller.chat("open_account", "savings", "deny")
    chat.add_events(SlotSet("signed_in", True))
    assert chat.say("balance") == ["utter_balance"]


def test_goes_back_to_a_form_after_an_aside_that_no_story_has_there(teller):
    chat = teller.chat("complain")
    assert chat.say("hours") == ["utter_hours", "complaint_form"]
    assert chat.say('/unused{"city": "Oslo"}') == ["complaint_form", "utter_noted"]


@pytest.mark.parametrize(
    ("messages", "reply"),
    [
        ("open_account, hours=.5 savings=.4", ["utter_terms"]),
        ("open_account, unused=.4 hours=.3 current=.25, affirm", ["utter_current_opened"]),
        ("open_account, savings=.5 hours=.4", ["utter_terms"]),
        ("transfer, affirm=.5 hours=.4", ["action_transfer", "utter_sent"]),
        ("transfer, hours=.5 deny=.4", ["utter_cancelled"]),
        ("open_account, hours=.75 savings=.25", ["utter_hours"]),
        ("open_account, hours=.6 savings=.15", ["utter_hours"]),
        ("open_account, bot_challenge=.5 savings=.4", ["utter_bot"]),
        ("open_account, nlu_fallback=.7 hours=.5 savings=.4", ["utter_rephrase"]),
        ("transfer, hours=.5 affirm=.4", FALLBACK),
        ("transfer, affirm=.5 deny=.45", FALLBACK),
        ("transfer, deny=.5 affirm=.45", FALLBACK),
        ("transfer, affirm=.35 hours=.33 deny=.3", FALLBACK),
        ("transfer, affirm=.5 deny=.45, affirm", ["action_transfer", "utter_sent"]),
    ],
)
def test_reads_a_doubtful_message_by_its_context_but_never_as_consent(teller, messages, reply):
    assert teller.chat(*messages.split(", ")).actions == reply


@pytest.mark.parametrize(
    "messages",
    [
        "unused",
        "affirm",
        "greet, savings",
        "transfer, affirm, affirm",
        "transfer, deny, affirm",
        "transfer, affirm, thank, affirm",
    ],
)
def test_what_the_stories_do_not_cover_falls_back(teller, messages):
    assert teller.chat(*messages.split(", ")).actions == FALLBACK


def test_says_why_an_action_won(teller, caplog):
    with caplog.at_level(logging.DEBUG, "rasa_rl_policies"):
        chosen = teller.chat("open_account", "rates", "hours=.5 savings=.4").first_prediction
    assert chosen.policy in ("DQNPolicy", "DRQNPolicy", "PPOPolicy")
    assert chosen.metadata["why"] == {
        "reason": "the message carries on from before an interruption",
        "intent": "savings",
        "intent_repaired": True,
        "answers": "utter_which",
        "chances": {"utter_terms": 1.0},
    }
    assert "for 'utter_terms'" in caplog.text


_message = st.one_of(
    st.sampled_from(INTENTS.split()),
    st.permutations(INTENTS.split()).map(lambda order: f"{order[0]}=.5 {order[1]}=.4"),
)


@settings(max_examples=30)
@given(st.lists(st.one_of(_message, st.sampled_from(["transfer", "affirm"])), max_size=10))
def test_every_message_gets_a_reply_and_each_transfer_needs_its_own_question(teller, messages):
    chat, asked = teller.chat(), False
    for message in messages:
        actions = chat.say(message)
        assert 1 <= len(actions) <= 2
        if "action_transfer" in actions:
            assert asked
            assert message.startswith("affirm")
            assert "deny" not in message
        answered = not {"action_transfer", "utter_cancelled"}.isdisjoint(actions)
        asked = "utter_confirm" in actions or (asked and not answered)
