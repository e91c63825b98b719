"""A small story-mode project, and conversations with it through Rasa's whole ensemble."""

import asyncio
import json

from tests.projects import Bot, Chat, Project

DOMAIN = """\
version: "3.1"
intents: [greet, thank, hours, rates, transfer, open_account, savings, current, affirm, deny,
          balance, login, fly, complain, bot_challenge, unused]
entities:
- city: {roles: [from, to]}
slots:
  signed_in: {type: bool, mappings: [{type: custom}]}
  topic: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: city}]}
forms:
  complaint_form: {required_slots: [topic]}
actions: [action_transfer, action_login]
"""
RULES = """\
bot_challenge: bot_challenge utter_bot
rephrase: nlu_fallback utter_rephrase
"""
STORIES = """\
greet: greet utter_greet
thank: thank utter_welcome
hours: hours utter_hours
rates: rates utter_rates
transfer: transfer utter_confirm affirm action_transfer utter_sent
no transfer: transfer utter_confirm deny utter_cancelled
savings: open_account utter_which savings utter_terms affirm utter_savings_opened
current: open_account utter_which current utter_terms affirm utter_current_opened
declined: open_account utter_which savings utter_terms deny utter_pity
stranger: balance utter_please_login
customer: login action_login signed_in=true utter_hello_again balance utter_balance
departure: fly:from utter_where_to
arrival: fly:to utter_where_from
complaint: complain complaint_form active=complaint_form active=null utter_noted
bot opens: utter_anything_else deny utter_bye
"""


def _step(word):
    name, _, value = word.partition("=")
    if value:
        value = {"true": True, "false": False, "null": None}.get(value, value)
        return {"active_loop": value} if name == "active" else {"slot_was_set": [{name: value}]}
    if word.startswith(("utter_", "action_")) or word.endswith("_form"):
        return {"action": word}
    intent, _, role = word.partition(":")
    entities = [{"city": "Oslo", "role": role}] if role else []
    return {"intent": intent, "entities": entities}


def written(kind, lines):
    """Stories or rules from lines of `name: step step ...`."""
    entries = [
        json.dumps({kind: name, "steps": [_step(word) for word in steps.split()]})
        for name, steps in (line.split(": ") for line in lines.splitlines())
    ]
    return (
        'version: "3.1"\n'
        + {"story": "stories", "rule": "rules"}[kind]
        + ":\n- "
        + "\n- ".join(entries)
    )


def bank(folder, others=("RulePolicy",), stories=STORIES, policy="DQNPolicy", **options):
    project = Project(folder)
    words = {word for word in (STORIES + stories + RULES).split() if word.startswith("utter_")}
    responses = {
        name: [{"text": name}] for name in sorted({*words, "utter_default", "utter_ask_topic"})
    }
    project.write("domain.yml", f"{DOMAIN}responses: {json.dumps(responses)}\n")
    project.write("data/stories.yml", written("story", stories))
    project.write("data/rules.yml", written("rule", RULES))
    policies = [entry if isinstance(entry, dict) else {"name": entry} for entry in others]
    policies.append({"name": f"rasa_rl_policies.{policy}", **options})
    config = {"recipe": "default.v1", "assistant_id": "test", "language": "en", "pipeline": []}
    project.write("config.yml", json.dumps(config | {"policies": policies}))
    return project


class RankedChat(Chat):
    """A message is an intent, or a ranking such as `hours=.5 affirm=.4`."""

    def say(self, text):
        from rasa.core.channels.channel import CollectingOutputChannel, UserMessage

        pairs = [word.partition("=") for word in text.split()]
        ranking = [{"name": name, "confidence": float(score or 1)} for name, _, score in pairs]
        parsed = {"text": text, "intent": ranking[0], "intent_ranking": ranking, "entities": []}
        parsed = None if text.startswith("/") else parsed
        message = UserMessage(text, CollectingOutputChannel(), self.sender, parsed)
        asyncio.run(self.agent.handle_message(message))
        self.note_reply()
        return self.actions

    @property
    def first_prediction(self):
        start = max(place for place, event in enumerate(self.events) if event.type_name == "user")
        return next(event for event in self.events[start:] if event.type_name == "action")


class RankedBot(Bot):
    chat_type = RankedChat
