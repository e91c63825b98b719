"""A made-up bot with as many stories as are asked for."""

from __future__ import annotations

import json
from pathlib import Path
from random import Random
from typing import Any

from ruamel.yaml import YAML

STORIES_A_TOPIC, FAQS = 5, 20
ANSWERS = ("affirm", "deny", "inform", "unsure")
Steps = list[dict[str, Any]]


def write_stories(folder: Path, stories: int, held_out: int) -> None:
    """Each topic asks its own questions. How it ends depends on the first answer and on a slot."""
    chance, topics = Random(0), stories // STORIES_A_TOPIC
    written: dict[str, Steps] = {}
    while len(written) < stories + held_out:
        steps = _topic(chance, topics) + (_topic(chance, topics) if chance.random() < 0.2 else [])
        written[json.dumps(steps)] = steps
    everything: Steps = [
        {"story": f"story {n}", "steps": s} for n, s in enumerate(written.values())
    ]
    rules: Steps = [{"rule": f"faq {faq}", "steps": _faq(faq)} for faq in range(FAQS // 2)]
    steps = [step for story in (*everything, *rules) for step in story["steps"]]
    actions = sorted({step["action"] for step in steps if "action" in step})
    domain = {
        "intents": sorted({step["intent"] for step in steps if "intent" in step}),
        "actions": [action for action in actions if action.startswith("action_")],
        "responses": {name: [{"text": name}] for name in actions if name.startswith("utter_")},
        "slots": {"found": {"type": "bool", "mappings": [{"type": "custom"}]}},
    }
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for path, content in {
        folder / "domain.yml": {"version": "3.1", **domain},
        folder / "data" / "rules.yml": {"version": "3.1", "rules": rules},
        folder / "data" / "stories.yml": {"version": "3.1", "stories": everything[:stories]},
        folder / "held_out.yml": {"version": "3.1", "stories": everything[stories:]},
    }.items():
        YAML().dump(content, path)


def _topic(chance: Random, topics: int) -> Steps:
    topic = chance.randrange(topics)
    steps: Steps = [{"intent": f"topic_{topic}"}]
    answers = [chance.choice(ANSWERS) for _ in range(2 + topic % 3)]
    for number, answer in enumerate(answers):
        question = {"action": f"utter_ask_{topic}_{number}"}
        steps += [{"action": "utter_ok"}, question]  # after which a network has to choose
        if chance.random() < 0.1:
            steps += [*_faq(chance.randrange(FAQS // 2, FAQS)), dict(question)]
        steps.append({"intent": answer})
        if answer == "unsure":
            steps.append({"action": f"utter_explain_{topic}"})
    found = chance.random() < 0.7
    outcome = f"utter_offer_{topic}_{answers[0]}" if found else "utter_nothing_found"
    search: Steps = [{"action": f"action_search_{topic}"}, {"slot_was_set": [{"found": found}]}]
    return [*steps, *search, {"action": outcome}]


def _faq(number: int) -> Steps:
    return [{"intent": f"faq_{number}"}, {"action": f"utter_faq_{number}"}]
