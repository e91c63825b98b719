"""Simulated dialogues get the same actions from the trained model inside real Rasa."""

import asyncio
from types import SimpleNamespace

import numpy as np
import pytest

from rasa_rl_policies.evaluation.messages import as_message
from rasa_rl_policies.language.replies import reply_actions
from rasa_rl_policies.multitask.controller import NO_TASK
from rasa_rl_policies.simulation.dialogues import Dialogues
from rasa_rl_policies.simulation.errors import SLOT_ERRORS
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.storage.team import load_team_from_model


def acts_seen_in_both(model, bot, size, world, monkeypatch):
    from rasa.core.channels.channel import CollectingOutputChannel, UserMessage

    from rasa_rl_policies.simulation import users as simulator

    def sure_of_intents(*arguments):
        heard, strays = mishear(*arguments)
        heard.sureness[:] = 1
        return heard, strays

    mishear = simulator.mishear
    monkeypatch.setattr(simulator, "mishear", sure_of_intents)
    team = load_team_from_model(model)
    tasks = team.task_set.tasks
    dialogues = Dialogues(tasks, size, np.random.default_rng(5), world, team.habits)
    chats = [bot.chat() for _ in range(size)]
    active, resume = np.full(size, NO_TASK), np.full(size, NO_TASK)
    seen = set()
    while prompts := dialogues.prompts:
        replies = dialogues.reply(dialogues.plans_of(team.decide))
        for prompt, reply in zip(prompts, replies):
            task = tasks[prompt.task]
            for place, dialogue in enumerate(prompt.dialogues):
                one, chat, channel = np.array([place]), chats[dialogue], CollectingOutputChannel()
                bot_is_at = SimpleNamespace(
                    task_set=team.task_set, active=active[dialogue], resume=resume[dialogue]
                )
                parsed = as_message(bot_is_at, prompt.task, prompt.acts[one]).parse_data
                asyncio.run(
                    bot.agent.handle_message(UserMessage("/", channel, chat.sender, parsed))
                )
                chat.note_reply()
                text = " ".join(message["text"] for message in channel.messages)
                active[dialogue] = prompt.task
                resume[dialogue] = dialogues.controller.resume[dialogue]
                offered_back = None if resume[dialogue] == NO_TASK else tasks[resume[dialogue]]
                assert chat.actions == reply_actions(
                    task, prompt.belief[one], reply[one], offered_back
                ), parsed
                assert "None" not in text
                if reply.offer[place]:
                    assert task.cells[task.spec.key][reply.row[place]] in text
                for column in np.flatnonzero(reply.answered[place]):
                    if task.columns[column].name in task.spec.answer:
                        assert task.cells[task.columns[column].name][reply.row[place]] in text
                seen.update(action.split("_", 2)[2] for action in chat.actions)
    return seen


def test_rasa_and_the_simulator_agree(example, guide, monkeypatch):
    seen = acts_seen_in_both(example.model, guide, 120, World(), monkeypatch)
    assert {"offer", "answer", "no_match", "no_other", "ask_change", "booked"} <= seen
    assert {"resume", "carried"} <= seen


def test_they_agree_on_doubtful_values(example, guide, monkeypatch):
    world = World(0.3, SLOT_ERRORS._replace(slot=0, dropped=0))
    assert {"echo", "check", "choose"} & acts_seen_in_both(
        example.model, guide, 60, world, monkeypatch
    )


@pytest.mark.parametrize(
    ("policy", "options"), [("DRQNPolicy", {}), ("DCDAPolicy", {"agent": "drqn"})]
)
def test_a_recurrent_agent_keeps_its_memory_in_the_tracker(shop, monkeypatch, policy, options):
    shop.configure(policy, epochs=3, **options)
    bot = shop.bot()
    assert load_team_from_model(shop.model).networks[0].architecture == "recurrent"
    assert "booked" in acts_seen_in_both(shop.model, bot, 30, World(), monkeypatch)
