import json

import pytest

from tests.bank import written
from tests.projects import Project

SLOTS = {"table": ["day", "people"], "room": ["day", "people", "nights"], "spa": ["day"]}
RULES = """\
table: table table_form active=table_form
room: room utter_sure room_form active=room_form
spa: spa spa_form active=spa_form
stop: stop action_deactivate_loop active=null utter_sure
"""
STORIES = """\
ask: taxi utter_ask_taxi_day inform taxi_day=Monday utter_taxi_sent
known: taxi taxi_day=Monday utter_taxi_sent
"""


def project_in(folder, note=True, learner=None):
    def slot(task, name):
        conditions = {"conditions": [{"active_loop": f"{task}_form"}]}
        mapping = {"type": "from_entity", "entity": name, **conditions}
        return {"type": "text", "influence_conversation": False, "mappings": [mapping]}

    slots = {f"{task}_{name}": slot(task, name) for task in SLOTS for name in SLOTS[task]}
    slots["taxi_day"] = {"type": "text", "mappings": [{"type": "custom"}]}
    said = ["utter_sure", "utter_taxi_sent", *(f"utter_ask_{name}" for name in slots)]
    domain = {
        "version": "3.1",
        "intents": ["table", "room", "spa", "taxi", "inform", "stop"],
        "entities": ["day", "people", "nights"],
        "slots": slots | {"carried_over": {"type": "any", "mappings": [{"type": "custom"}]}},
        "forms": {f"{t}_form": {"required_slots": [f"{t}_{n}" for n in SLOTS[t]]} for t in SLOTS},
        "responses": {name: [{"text": name}] for name in said}
        | ({"utter_carried_over": [{"text": "Assuming {carried_over}."}]} if note else {}),
    }
    share = [["table_day", "room_day", "spa_day", "taxi_day"], ["table_people", "room_people"]]
    policies = [
        {"name": "RulePolicy"},
        learner or {"name": "rasa_rl_policies.DQNPolicy", "epochs": 10},
        {"name": "rasa_rl_policies.SlotSharingPolicy", "share": share},
    ]
    config = {"recipe": "default.v1", "assistant_id": "test", "language": "en", "pipeline": []}
    project = Project(folder)
    project.write("domain.yml", json.dumps(domain))
    project.write("config.yml", json.dumps(config | {"policies": policies}))
    project.write("data/rules.yml", written("rule", RULES))
    project.write("data/stories.yml", written("story", STORIES))
    return project


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    return project_in(tmp_path_factory.mktemp("forms")).bot()


TABLE = "/table", '/inform{"day": "Friday", "people": "4"}'


def test_a_second_form_asks_only_for_what_is_new_and_takes_corrections(bot):
    chat = bot.chat(*TABLE, "/room")
    assert (
        chat.reply == "utter_sure Assuming room day Friday and room people 4. utter_ask_room_nights"
    )
    chat.say('/inform{"day": "Sunday", "nights": "2"}')
    assert [chat.slot(name) for name in ("room_day", "room_people", "table_day")] == [
        "Sunday",
        "4",
        "Friday",
    ]


def test_a_form_is_never_completed_by_carried_values(bot):
    assert bot.chat(*TABLE, "/spa").reply == "utter_ask_spa_day"


def test_nothing_comes_from_a_cancelled_form(bot):
    chat = bot.chat("/table", '/inform{"day": "Friday"}', "/stop", "/room")
    assert chat.reply == "utter_sure utter_ask_room_day"


def test_a_story_skips_its_question(bot):
    assert bot.chat("/taxi").reply == "utter_ask_taxi_day"
    assert bot.chat(*TABLE, "/taxi").reply == "Assuming taxi day Friday. utter_taxi_sent"


def test_a_domain_without_the_note_is_told_what_to_add(tmp_path):
    with pytest.raises(Exception, match="utter_carried_over"):
        project_in(tmp_path, note=False).train()


def test_ted_skips_its_question_too(tmp_path):
    ted = {
        "name": "TEDPolicy",
        "epochs": 100,
        "constrain_similarities": True,
        "learning_rate": 0.003,
        "max_history": 2,
        "random_seed": 0,
    }
    project = project_in(tmp_path, learner=ted)
    submit = "submit: table table_form active=table_form active=null utter_sure"
    project.write("data/submit.yml", written("story", submit))
    chat = project.bot().chat(*TABLE, "/taxi")
    assert chat.reply == "Assuming taxi day Friday. utter_taxi_sent"
