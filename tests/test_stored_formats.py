"""What a released version stored must open in every later one. Never regenerate these files."""

import json
import time

import pytest
from rasa.shared.core.events import deserialise_events

from rasa_rl_policies.evaluation.scores import evaluate
from rasa_rl_policies.storage.team import load_team_from_model
from tests.projects import ROOT, Bot

FOLDERS = sorted((ROOT / "tests" / "stored").glob("format_*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_model_plays_as_well_as_it_did(folder):
    team, _ = load_team_from_model(folder / "model.tar.gz")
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
