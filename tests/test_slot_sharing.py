import json
import re

import numpy as np
import pytest

from rasa_rl_policies.cli.main import main
from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.dialogue.spec import SharingSpec
from rasa_rl_policies.multitask.carry_over import field_places
from rasa_rl_policies.multitask.slot_sharing import learn_sharing, similarity_matrix
from tests.projects import BIKE_TASKS, PUBLIC_DATA

MULTIWOZ = PUBLIC_DATA / "multiwoz" / "dialogues-val.jsonl"
OWNERS = {"a_day": "a", "a_last": "a", "b_day": "b", "b_size": "b", "c_day": "c"}
BOOKED = ("a cheap Italian restaurant in the south", "book it for 4 on Friday at 7pm", "yes")


def test_similarity_counts_only_dialogues_where_both_have_a_value():
    states = [
        {"x": "Mon", "y": "mon"},
        {"x": 1, "y": 2},
        {"x": "Don't care", "y": "dontcare"},
        {"x": 3},
    ]
    similarity, evidence = similarity_matrix(["x", "y"], states)
    assert (similarity[0, 1], evidence.tolist()) == (0.5, [[3, 2], [2, 2]])


def test_learns_pairs_with_enough_evidence_from_different_tasks():
    states = [
        {"a_day": n, "a_last": n, "b_day": n if n > 1 else -1, "b_size": 2} for n in range(30)
    ]
    states += [{"a_day": n, "c_day": n} for n in range(3)]
    spec = SharingSpec(never=[["b_day", "a_last"]], share=[["c_day", "b_size"]])
    sharing = learn_sharing(OWNERS, states, spec, "tasks.yml")
    assert sharing.pairs == (("a_day", "b_day"), ("b_size", "c_day"))


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ({"share": [["a_dya", "b_day"]]}, "no slot 'a_dya'. Did you mean 'a_day'"),
        ({"share": [["a_day", "a_last"]]}, "belong to one task"),
        ({"dialogues": "nowhere.jsonl"}, "nowhere.jsonl"),
        ({"dialogues": __file__}, "line 1: expected one JSON object"),
    ],
)
def test_mistakes_are_named(spec, problem):
    with pytest.raises(InputError, match=problem):
        learn_sharing(OWNERS, [], SharingSpec(**spec), "tasks.yml")


@pytest.mark.skipif(not MULTIWOZ.exists(), reason="MultiWOZ is not in ../shared")
def test_finds_the_pairs_that_people_share_in_multiwoz(town):
    owners = {slot: slot.partition("_")[0] for slot in field_places(town.tasks)}
    sharing = learn_sharing(owners, [], SharingSpec(dialogues=str(MULTIWOZ)), "")
    assert set(sharing.pairs) == {
        *(
            (f"hotel_{name}", f"restaurant_{name}")
            for name in ("people", "day", "pricerange", "area")
        ),
        ("hotel_people", "train_people"),
        ("restaurant_people", "train_people"),
        ("attraction_area", "restaurant_area"),
        ("restaurant_time", "taxi_arrive_by"),
    }


def test_a_carried_value_is_shown_and_can_be_corrected(guide):
    chat = guide.chat("a restaurant in the north", "I also need a hotel")
    assert "As before, I'm assuming a place to stay in the north" in chat.reply
    chat.say("no, in the south")
    assert chat.slot("hotel_area") == "south"


def test_carried_details_are_shown_and_read_back_and_never_overwrite(guide):
    chat = guide.chat(*BOOKED, "I need a room at Alder Lodge", "book it for 2 people")
    assert "assuming a place to stay from Friday" in chat.reply
    assert "Alder Lodge for 2 people from Friday for 3 nights" in chat.say("3 nights")
    assert chat.slot("hotel_reference") is None


@pytest.mark.parametrize("ending", [["cancel"], ["book it for 4 on Friday", "no"]])
def test_nothing_comes_from_a_cancelled_task_or_booking(guide, ending):
    chat = guide.chat(BOOKED[0], "book it for 4 on Friday", *ending, "I need a room at Alder Lodge")
    assert (chat.slot("hotel_people"), chat.slot("hotel_day")) == (None, None)


def test_a_carried_value_is_never_why_nothing_matches(guide):
    chat = guide.chat(BOOKED[0], "I need a 5 star hotel")
    assert "utter_hotel_no_match" not in chat.actions


@pytest.mark.parametrize(
    ("message", "slots"),
    [
        ("a train to Harrowfield on the same day", {"train_day": "Friday"}),
        ("a museum in the same area as the restaurant", {"attraction_area": "south"}),
        ("a taxi from Alder Lodge to the restaurant", {"taxi_destination": "{restaurant_name}"}),
    ],
)
def test_words_that_point_to_another_task(guide, message, slots):
    chat = guide.chat(*BOOKED, message)
    name = chat.slot("restaurant_name")
    assert {slot: chat.slot(slot) for slot in slots} == {
        slot: value.format(restaurant_name=name) for slot, value in slots.items()
    }


def test_a_taxi_from_the_hotel_to_the_restaurant(guide):
    chat = guide.chat(*BOOKED, "a room at Alder Lodge", "a taxi from the hotel to the restaurant")
    assert f"from Alder Lodge to {chat.slot('restaurant_name')}" in chat.reply


def test_slots_lists_and_draws_what_was_learned(shop, capsys):
    lines = [{"bike": {"days": n, "colour": "red"}, "helmet": {"days": n}} for n in range(1, 13)]
    shop.write("past.jsonl", "\n".join(map(json.dumps, lines)))
    helmet = "  helmet:\n    booking: {days: number}\n    confirm: none\n"
    shop.write("tasks.yml", f"{BIKE_TASKS}{helmet}sharing: {{dialogues: past.jsonl}}\n")
    shop.configure("HandcraftedPolicy", slot_sharing=True)
    chat = shop.bot().chat('/bike{"name": "Heron"}', '/book{"days": 3}', "/affirm", "/helmet")
    assert chat.actions == ["utter_helmet_carried", "utter_helmet_read_back"]  # never booked unseen

    capsys.readouterr()
    picture = shop.folder / "slots.png"
    assert main(["slots", str(shop.model), "--out", str(picture)]) == 0
    assert re.search(
        r"bike_days +\| helmet_days +\| learned +\| +1 +\| +12", capsys.readouterr().out
    )
    from matplotlib.image import imread

    assert np.std(imread(picture)) > 0.05
