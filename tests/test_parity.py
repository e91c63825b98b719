"""Simulated dialogues get the same actions from the trained model inside real Rasa."""

import json

import numpy as np

from rasa_rl_policies.dialogue.acts import Signal
from rasa_rl_policies.dialogue.values import ANY, UNSET, Kind
from rasa_rl_policies.language.replies import reply_actions
from rasa_rl_policies.multitask.controller import NO_TASK
from rasa_rl_policies.simulation.dialogues import Dialogues
from rasa_rl_policies.storage.team import load_team_from_model

DIALOGUES = 120
INTENTS = {
    Signal.NONE: "inform",
    Signal.AFFIRM: "affirm",
    Signal.DENY: "deny",
    Signal.ANOTHER: "another",
    Signal.BOOK: "book",
}


def as_message(task, acts, switches, accepts_resume):
    entities = {"named_column": [c.name for c, asked in zip(task.columns, acts.asks[0]) if asked]}
    for field, code in zip(task.fields, acts.values[0]):
        if np.isnan(code):
            entities[field.name] = None
        elif code == ANY:
            entities[field.name] = "any"
        elif code != UNSET:
            entities[field.name] = (
                f"place {code}" if field.kind is Kind.TEXT else field.format(code)
            )
    if acts.signal[0] == Signal.START:
        return "/affirm" if accepts_resume else f"/{task.intent}"
    if switches:
        entities["named_task"] = task.name
    asks_only = acts.signal[0] == Signal.NONE and acts.asks.any()
    return f"/{'request' if asks_only else INTENTS[acts.signal[0]]}{json.dumps(entities)}"


def test_rasa_and_the_simulator_agree(example, guide):
    team, _ = load_team_from_model(example.model)
    tasks = team.task_set.tasks
    dialogues = Dialogues(tasks, DIALOGUES, np.random.default_rng(5))
    chats = [guide.chat() for _ in range(DIALOGUES)]
    active, resume = np.full(DIALOGUES, NO_TASK), np.full(DIALOGUES, NO_TASK)
    seen = set()
    while prompts := dialogues.prompts:
        replies = dialogues.reply([team.decide(p.task, p.belief) for p in prompts])
        for prompt, reply in zip(prompts, replies):
            task = tasks[prompt.task]
            for place, dialogue in enumerate(prompt.dialogues):
                one, chat = np.array([place]), chats[dialogue]
                switches = active[dialogue] != prompt.task
                chat.say(
                    as_message(task, prompt.acts[one], switches, resume[dialogue] == prompt.task)
                )
                active[dialogue] = prompt.task
                resume[dialogue] = dialogues.controller.resume[dialogue]
                offered_back = None if resume[dialogue] == NO_TASK else tasks[resume[dialogue]]
                assert chat.actions == reply_actions(
                    task, prompt.belief[one], reply[one], offered_back
                )
                if reply.offer[place]:
                    name = task.cells[task.spec.key][reply.row[place]]
                    assert name in chat.reply
                for column in np.flatnonzero(reply.answered[place]):
                    if task.columns[column].name in task.spec.answer:
                        assert task.cells[task.columns[column].name][reply.row[place]] in chat.reply
                seen.update(action.split("_", 2)[2] for action in chat.actions)
    assert {"offer", "answer", "no_match", "no_other", "ask_change", "booked", "resume"} <= seen
