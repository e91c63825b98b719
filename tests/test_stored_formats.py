"""What a released version stored must open in every later one. Never regenerate these files."""

import json
import time

import pytest
from rasa.shared.core.events import deserialise_events

from rasa_rl_policies.evaluation.scores import evaluate
from rasa_rl_policies.storage.team import load_team_from_model
from tests.bank import RankedBot
from tests.projects import ROOT, Bot

STORED = ROOT / "tests" / "stored"
FOLDERS = sorted(STORED.glob("format_*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_model_plays_as_well_as_it_did(folder):
    team = load_team_from_model(folder / "model.tar.gz")
    assert team.networks
    assert evaluate(team, 1000, seed=0)["success"] > 0.98


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_conversation_carries_on_from_its_read_back(folder):
    chat = Bot(folder / "model.tar.gz").chat("hello")
    events = deserialise_events(json.loads((folder / "conversation.json").read_text()))
    for event in events:
        event.timestamp = time.time()  # or the session would have expired
    chat.add_events(*events)
    first_reference = chat.slot("bike_reference")
    chat.say("yes")
    assert chat.actions == ["utter_bike_booked"]
    assert (chat.slot("bike_name"), chat.slot("bike_days")) == ("Heron", "3")
    assert chat.slot("bike_reference") not in (None, first_reference)


def test_a_stored_story_model_still_tells_its_stories_apart():
    bot = RankedBot(STORED / "stories_1.tar.gz")
    for kind in "savings", "current":
        chat = bot.chat("greet", "open_account", kind, "hours", "affirm")
        assert chat.actions == [f"utter_{kind}_opened"]
    assert bot.chat("greet", "balance").actions == ["utter_please_login"]


def test_stored_shared_slots_are_still_carried():
    chat = Bot(STORED / "slots_1.tar.gz").chat("/table", '/inform{"day": "Friday", "people": "4"}')
    assert "Assuming room day Friday and room people 4." in chat.say("/room")


def test_a_stored_ted_still_plays_its_tasks():
    from rasa_rl_policies import TaskTEDPolicy

    assert evaluate(TaskTEDPolicy.team_in(STORED / "ted_2.tar.gz"), 60, seed=0)["success"] > 0.95


def test_a_stored_gaussian_process_still_plays():
    assert (
        evaluate(load_team_from_model(STORED / "gp_sarsa_3.tar.gz"), 300, seed=0)["success"] > 0.95
    )


def test_an_old_conversations_booking_can_be_cancelled_with_a_new_model():
    old = Bot(STORED / "format_2" / "model.tar.gz").chat()
    events = deserialise_events(json.loads((STORED / "format_2" / "conversation.json").read_text()))
    opening = next(n for n, event in enumerate(events) if event.type_name == "user")
    booked = next(
        n for n, e in enumerate(events) if getattr(e, "action_name", "").endswith("_booked")
    )
    listened = next(n for n, e in enumerate(events) if n > booked and e.type_name == "user")
    new = Bot(STORED / "format_3" / "model.tar.gz").chat()
    for chat in old, new:
        chat.say("hello")
        for event in events:
            event.timestamp = time.time()
        chat.add_events(*events[opening:listened])
        chat.say("cancel my booking")
    assert old.actions == ["utter_bike_already_booked"]
    assert new.actions == ["utter_bike_confirm_cancel"]
    assert new.slot("bike_reference") == old.slot("bike_reference") is not None
