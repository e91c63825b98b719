"""The tasks beside a project's own rules, forms, responses and actions."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from rasa.core.tracker_store import SQLTrackerStore
from rasa.shared.core.events import AllSlotsReset, SlotSet
from rasa.shared.exceptions import InvalidConfigException
from rasa.utils.endpoints import EndpointConfig

from tests.bank import written
from tests.projects import BIKE_TASKS, BIKES, Bot, Chat, Project

AT_READ_BACK = ["I want the Heron bike", "book it", "3"]


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    project = Project.shop(tmp_path_factory.mktemp("project"))
    project.write("tasks.yml", BIKE_TASKS + "intents: {affirm: agree}\n")
    project.write(
        "domain.yml",
        """
        intents: [agree, hours, feedback, stray]
        slots:
          comment:
            type: text
            mappings:
            - {type: from_text, conditions: [{active_loop: comment_form, requested_slot: comment}]}
        forms: {comment_form: {required_slots: [comment]}}
        responses:
          utter_glad: [text: Glad you agree.]
          utter_hours: [text: We open at nine.]
          utter_closing: [text: We close at five.]
          utter_ask_comment: [text: "Your comment?"]
          utter_bike_offer: [text: "Try {bike_name}, at {bike_day_rate} a day."]
        """,
    )
    project.write(
        "data/rules.yml",
        """
        rules:
        - {rule: agree, steps: [intent: agree, action: utter_glad]}
        - {rule: hours, steps: [intent: hours, action: utter_hours, action: utter_closing]}
        - {rule: form, steps: [intent: feedback, action: comment_form, active_loop: comment_form]}
        - rule: submit
          condition: [active_loop: comment_form]
          steps: [action: comment_form, active_loop: null, action: utter_glad]
        """,
    )
    project.write(
        "data/stories.yml",
        "stories:\n- {story: s, steps: [intent: bike, action: utter_bike_request_size]}\n",
    )
    project.configure("HandcraftedPolicy", others=["RulePolicy", "MemoizationPolicy"])
    return project.bot()


def test_a_table_unlike_the_example_works_in_plain_english(bot):
    chat = bot.chat("an electric bike under £20")
    assert "Try Heron, at £18 a day." in chat.reply
    assert "0100 002" in chat.say("phone?")
    assert "don't have the phone number for Falcon" in bot.chat().say("phone number of falcon")


def test_the_projects_rule_keeps_its_yes_unless_we_asked(bot):
    assert bot.chat("yes").actions == ["utter_glad"]
    assert bot.chat(*AT_READ_BACK, "yes").actions == ["utter_bike_booked"]


def test_a_rule_finishes_before_we_ask_again(bot):
    chat = bot.chat(*AT_READ_BACK, "/hours")
    assert chat.actions == ["utter_hours", "utter_closing", "utter_bike_read_back"]


def test_a_form_keeps_the_turn(bot):
    chat = bot.chat(*AT_READ_BACK, "/feedback", "I need a red bike")
    assert chat.slot("comment") == "I need a red bike"
    assert chat.actions == ["comment_form", "utter_glad"]
    assert chat.slot("bike_name") == "Heron"
    chat.say("yes")
    assert chat.slot("bike_reference") is None


def test_an_intent_that_nothing_handles_still_gets_a_reply(bot):
    assert bot.chat("/stray").reply == "Sorry, I can't help with that."


def test_a_memorised_story_does_not_take_our_turn(bot):
    assert "None" not in bot.chat("/bike").reply


def test_slots_that_other_actions_set_are_honoured_and_read_back(bot):
    chat = bot.chat(*AT_READ_BACK)
    chat.add_events(SlotSet("bike_days", 5))
    chat.say("book it")
    assert chat.actions == ["utter_bike_read_back"]
    assert "5" in chat.reply
    chat.add_events(AllSlotsReset())
    chat.say("book it")
    assert chat.slot("bike_reference") is None


def test_an_unmapped_yes_intent_is_pointed_out(shop):
    shop.write("data/nlu.yml", "nlu:\n- intent: agree\n  examples: |\n    - yes\n    - sure\n")
    with pytest.raises(InvalidConfigException, match=r"Add 'intents: \{affirm: agree\}'"):
        shop.train()


def test_without_a_read_back_the_details_book(shop):
    shop.write("tasks.yml", BIKE_TASKS + "    confirm: none\n")
    chat = shop.bot().chat(*AT_READ_BACK)
    assert chat.actions == ["utter_bike_booked"]
    assert "for 5 days, in place of booking" in chat.say("make it 5 days")
    chat.say("yes")
    assert chat.actions == ["utter_bike_booked"]


def test_a_conversation_outlives_its_server_and_its_table(shop):
    def store():
        return SQLTrackerStore(db=str(shop.folder / "conversations.db"))

    old = shop.bot(tracker_store=store())
    heron = old.chat(*AT_READ_BACK)
    otter = old.chat("I want the Otter bike", "book it", "3")
    header, *rows = BIKES.replace("£9", "£99").splitlines()
    shop.write("bikes.csv", "\n".join([header, *reversed(rows)]))
    new = shop.bot(tracker_store=store())

    moved, changed = Chat(new.agent, heron.sender), Chat(new.agent, otter.sender)
    moved.say("yes")
    assert (moved.actions, moved.slot("bike_name")) == (["utter_bike_booked"], "Heron")
    assert "£99" in changed.say("yes")
    assert changed.slot("bike_reference") is None


@pytest.fixture
def action_server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.keys.append(request["tracker"]["slots"]["bike_booking_key"])
            slots = server.results.pop(0)
            events = [{"event": "slot", "name": n, "value": v} for n, v in (slots or {}).items()]
            self.send_response(500 if slots is None else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"events": events, "responses": []}).encode())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.keys = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_booking_action_decides_and_a_retry_carries_the_same_key(shop, action_server):
    shop.write("tasks.yml", BIKE_TASKS + "    action: action_hire\n")
    endpoint = EndpointConfig(f"http://127.0.0.1:{action_server.server_port}/webhook")
    action_server.results = [None, {"bike_refusal": "too long"}, {"bike_reference": "R-1"}]
    chat = Bot(shop.train(), action_endpoint=endpoint).chat(*AT_READ_BACK, "yes")
    assert chat.actions == ["action_hire", "utter_bike_booking_unknown"]
    assert "Too long." in chat.say("yes")
    chat.say("2")
    assert chat.actions == ["utter_bike_read_back"]
    assert "R-1" in chat.say("yes")
    first, retry, changed = action_server.keys
    assert first == retry != changed
    for message in "make it 4 days", "cancel my booking":  # it would take either for a new one
        assert "can't change or cancel" in chat.say(message)


def test_with_invite_false_the_bot_waits_to_be_asked(shop):
    shop.write("tasks.yml", BIKE_TASKS + "    invite: false\n")
    chat = shop.bot().chat("I'd like Heron")
    assert chat.actions == ["utter_bike_offer"]
    chat.say("book it for 2 days")
    assert chat.actions == ["utter_bike_read_back"]


def test_ted_keeps_the_projects_other_stories_when_it_plays_the_tasks(shop):
    from rasa_rl_policies import TaskImporter

    def policies():
        with shop.as_working_folder():
            importer = TaskImporter("config.yml", "domain.yml", ["data"], "tasks.yml")
            return [entry["name"] for entry in importer.get_config()["policies"]][1:]

    shop.configure("TEDPolicy")
    shop.write("data/stories.yml", written("story", "a: greet utter_greet bike utter_bike_offer"))
    assert policies() == ["rasa_rl_policies.TaskTEDPolicy"]
    shop.write("data/stories.yml", written("story", "a: joke utter_joke"))
    assert policies() == ["TEDPolicy", "rasa_rl_policies.TaskTEDPolicy"]
    shop.configure("DQNPolicy", others=("RulePolicy", "TEDPolicy"))
    assert policies() == ["TEDPolicy", "rasa_rl_policies.DQNPolicy"]


def test_a_cell_stays_text_in_a_button(shop):
    name = 'Heron 26", "days": "9'
    shop.write("bikes.csv", BIKES.replace("Heron", '"' + name.replace('"', '""') + '"'))
    button = {"title": "{bike_name}", "payload": "/book{reply_row}"}
    offer = {"utter_bike_offer": [{"text": "This one?", "buttons": [button]}]}
    shop.write("domain.yml", json.dumps({"responses": offer}))
    bot = shop.bot()
    offered = bot.chat("a large red bike")
    (shown,) = next(e.data["buttons"] for e in offered.events if e.type_name == "bot")
    chat = bot.chat(shown["payload"])
    assert (shown["title"], chat.slot("bike_name"), chat.slot("bike_days")) == (name, name, None)
