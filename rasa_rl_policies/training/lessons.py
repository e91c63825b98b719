"""Turning the decisions in a builder's stories into demonstrations for a network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.agents.environment import Demonstrations
from rasa_rl_policies.agents.handcrafted import handcrafted_plans
from rasa_rl_policies.dialogue.belief import Belief, look_up
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.layout import Layout
from rasa_rl_policies.simulation.dialogues import Dialogues
from rasa_rl_policies.simulation.users import World

_VARIANTS = 24
_STORY_ERROR_RATE = 0.2


class Lesson(NamedTuple):
    """One decision in a story."""

    story: str
    task: Task
    belief: Belief  # a batch of one
    plan: int


def demonstrations(layout: Layout, lessons: Sequence[Lesson]) -> Demonstrations | None:
    """A story about a cheap restaurant also teaches what to do about an expensive one, unless
    another story covers that very case."""
    members = {task.name: member for member, task in enumerate(layout.tasks)}
    own = [lesson for lesson in lessons if lesson.task.name in members]
    if not own:
        return None
    shown = []
    for lesson in own:
        member = members[lesson.task.name]
        seen, allowed = layout.observe(member, _with_other_values(lesson))
        shown.append((seen, allowed, layout.actions[member][lesson.plan]))
    taught = {seen[0].tobytes(): action for seen, _, action in shown}
    parts = []
    for seen, allowed, action in shown:
        keep = allowed[:, action] & [taught.get(row.tobytes(), action) == action for row in seen]
        # Variants that were dropped give their share to the story itself.
        places = np.where(keep, np.arange(len(seen)), 0)
        parts.append((seen[places], allowed[places], np.full(len(seen), action, dtype=np.int32)))
    return Demonstrations(*map(np.concatenate, zip(*parts)))


def simulated_lessons(
    tasks: Sequence[Task], stories: int, habits: Habits, rng: np.random.Generator
) -> list[Lesson]:
    """The handcrafted policy's decisions, story by story. Some messages are misheard, but as in
    any story none has a confidence."""
    world = World(_STORY_ERROR_RATE, shared=habits.shared, confidences=False)
    dialogues = Dialogues(tasks, stories, rng, world, habits)
    by_story: list[list[Lesson]] = [[] for _ in range(stories)]
    while dialogues.prompts:
        plans = dialogues.plans_of(lambda task, belief, _: handcrafted_plans(tasks[task], belief))
        for (task, members, _, belief), chosen in zip(dialogues.prompts, plans):
            for place, story in enumerate(members):
                one = belief[np.array([place])]
                by_story[story].append(
                    Lesson(f"simulated {story}", tasks[task], one, chosen[place])
                )
        dialogues.reply(plans)
    return [lesson for story in by_story for lesson in story]


def _with_other_values(lesson: Lesson) -> Belief:
    """The lesson's belief, then copies of it with the wishes of other rows."""
    task, original = lesson.task, lesson.belief
    copies = original[np.zeros(_VARIANTS, dtype=int)]
    if task.table is None or original.count[0] == 0:
        return copies
    rows = np.random.default_rng(0).integers(task.table.size, size=_VARIANTS)
    cells, wishes = task.table.codes[:, rows].T, copies.values[:, task.lookup_part]
    np.copyto(wishes, cells, where=np.isfinite(wishes) & ~np.isnan(cells))
    copies.row = rows
    everywhere = np.ones(_VARIANTS, dtype=bool)
    look_up(task, copies, everywhere, keep=copies.offered.copy(), advance=~everywhere)
    copies.offered[:] = original.offered[0]
    # One match is another situation than several, and the first copy stays the story's own.
    unlike = np.minimum(copies.count, 2) != min(original.count[0], 2)
    unlike[0] = True
    copies[np.flatnonzero(unlike)] = original[np.zeros(unlike.sum(), dtype=int)]
    return copies
