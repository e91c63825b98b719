"""Real Rasa projects and bots for the tests."""

import asyncio
import itertools
import json
import logging
import os
import textwrap
import warnings
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

ROOT = Path(__file__).parents[1]
PUBLIC_DATA = ROOT.parent / "shared" / "data"
_SHOPS_CACHE = TemporaryDirectory()

BIKES = """\
Name,Colour,Size,Day Rate,Electric,Phone
Swift,red,small,£12,no,0100 001
Heron,red,large,£18,yes,0100 002
Otter,blue,small,£9,no,0100 003
Falcon,blue,large,£30,yes,
Badger,green,large,£15,no,0100 005
Lynx,red,small,£22,yes,0100 006
Marten,green,small,£11,no,0100 007
Osprey,blue,large,£14,no,0100 008
"""
BIKE_TASKS = """\
tasks:
  bike:
    table: bikes.csv
    key: name
    search: [colour, size, Day Rate, electric]
    answer: [phone]
    booking:
      days: number
    columns:
      day_rate: {compare: at_most}
"""
REPAIR_TASK = """\
  repair:
    booking:
      problem: text
      time: time
"""


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.cache = self.folder / ".rasa"
        self.warnings = []

    @classmethod
    def shop(cls, folder):
        """A bike hire with nothing but its tasks, and none of the example's columns."""
        project = cls(folder)
        project.cache = _SHOPS_CACHE.name  # most shops have the same NLU, which takes seconds
        project.write("bikes.csv", BIKES)
        project.write("tasks.yml", BIKE_TASKS)
        project.write("domain.yml", 'version: "3.1"\n')
        project.write("data/.keep", "")
        project.configure("HandcraftedPolicy")
        return project

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")

    def configure(self, policy, others=("RulePolicy",), file="config.yml", **options):
        config = {
            "recipe": "default.v1",
            "assistant_id": "test",
            "language": "en",
            "importers": [{"name": "rasa_rl_policies.TaskImporter", "tasks": "tasks.yml"}],
            "policies": [
                *({"name": name} for name in others),
                {"name": "rasa_rl_policies." * (policy != "TEDPolicy") + policy, **options},
            ],
        }
        self.write(file, json.dumps(config))

    @contextmanager
    def as_working_folder(self):
        before = os.getcwd()
        os.chdir(self.folder)
        try:
            with patch.dict(os.environ, RASA_CACHE_DIRECTORY=str(self.cache)):
                yield
        finally:
            os.chdir(before)

    def train(self, **arguments):
        import rasa

        with self.as_working_folder(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            warnings.filterwarnings("ignore", "Slot auto-fill")  # said of any domain with slots
            result = rasa.train("domain.yml", "config.yml", ["data"], **arguments)
        self.warnings = [str(w.message) for w in caught if w.category is UserWarning]
        self.model = self.folder / result.model
        return self.model

    def bot(self, **arguments):
        return Bot(self.train(), **arguments)


class Chat:
    def __init__(self, agent, sender):
        self.agent, self.sender = agent, sender

    @property
    def tracker(self):
        return asyncio.run(self.agent.tracker_store.retrieve(self.sender))

    def say(self, text):
        """Returns the reply's text, and keeps its actions."""
        replies = asyncio.run(self.agent.handle_text(text, sender_id=self.sender))
        self.reply = " ".join(reply.get("text", "") for reply in replies)
        self.note_reply()
        return self.reply

    def note_reply(self):
        self.events = list(self.tracker.events)
        start = max((i for i, e in enumerate(self.events) if e.type_name == "user"), default=0)
        actions = [e.action_name for e in self.events[start:] if e.type_name == "action"]
        self.actions = [action for action in actions if action != "action_listen"]

    def slot(self, name):
        return self.tracker.get_slot(name)

    def add_events(self, *events):
        tracker = self.tracker
        for event in events:
            tracker.update(event)
        asyncio.run(self.agent.tracker_store.save(tracker))


class Bot:
    _senders = itertools.count()
    chat_type = Chat

    def __init__(self, model, **arguments):
        from rasa.core.agent import Agent
        from rasa.utils.log_utils import configure_structlog

        configure_structlog(logging.WARNING)
        self.agent = Agent.load(str(model), **arguments)

    def chat(self, *messages):
        chat = self.chat_type(self.agent, f"user-{next(self._senders)}")
        for message in messages:
            chat.say(message)
        return chat
