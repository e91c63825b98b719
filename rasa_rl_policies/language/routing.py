"""Which task a message is about: the named one, else the one asking, else the active one."""

from __future__ import annotations

from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.language.mentions import NAMED_TASK, QUESTIONED, VALUE, Mention, Strength
from rasa_rl_policies.multitask.controller import NO_TASK


def route(
    task_set: TaskSet,
    mentions: list[Mention],
    named: list[int],
    intended: int,
    active: int,
    asked: set[str],
    recency: list[int],
) -> int:
    """`intended` is the task of the message's intent, and `asked` the active task's question."""
    if named:
        # In "a restaurant near the hotel", the task under way is only a landmark.
        named = [task for task in named if task != active] or named
        return intended if intended in named else named[0]

    def takes(strength: int) -> list[int]:
        """By task, how many of the mentions."""
        counts, index = [0] * len(task_set.tasks), task_set.index
        for mention in content:
            for task in {
                index[r.task]
                for r in mention.readings
                if r.strength >= strength or (index[r.task] == active and r.column in asked)
            }:
                counts[task] += 1
        return counts

    def all_in_doubt(task: int) -> bool:
        return all(len(m.readings_for(task_set.tasks[task].name)) != 1 for m in content)

    content = [mention for mention in mentions if mention.kind != NAMED_TASK]
    if active != NO_TASK:  # "does it have parking?" is about the row on offer, whatever it is
        content = [mention for mention in content if mention.stance != QUESTIONED]
    firm, at_all = takes(Strength.FIRM), takes(Strength.IN_TASK)
    if active != NO_TASK and at_all[active] >= max(1, *firm):
        return active
    if intended != NO_TASK and firm[intended] == max(firm):
        return intended
    if not any(firm):
        possible = [task for task, count in enumerate(at_all) if count]
        if active == NO_TASK and len(possible) == 1:
            return possible[0]
        return 0 if len(firm) == 1 and content else active

    best = [task for task, count in enumerate(firm) if count == max(firm)]
    # In "museums in Ely", the town might be either end of a journey, and so is hardly meant as one.
    best = [task for task in best if not all_in_doubt(task)] or best
    latest = max(best, key=lambda task: recency[task])
    # A question that the active task cannot answer is no reason to open another.
    has_value = any(mention.kind == VALUE for mention in content)
    if (len(best) == 1 and (has_value or active == NO_TASK)) or recency[latest]:
        return latest
    return active


def named_tasks(
    task_set: TaskSet, mentions: list[Mention], intended: int, active: int, asked: set[str]
) -> list[int]:
    """A task's word names nothing in "a taxi to the hotel", or as the answer "a hotel"."""
    words = [mention for mention in mentions if mention.kind == NAMED_TASK and mention.readings]
    in_play = {task_set.tasks[task].name for task in (intended, active) if task != NO_TASK}
    in_play |= {word.readings[0].task for word in words}
    asking = task_set.tasks[active].name if active != NO_TASK else None

    def is_a_value(word: Mention) -> bool:
        return any(
            (reading.task in in_play and reading.strength == Strength.IN_TASK)
            or (reading.task == asking and reading.column in asked)
            for mention in mentions
            if mention.kind == VALUE and mention.overlaps(word)
            for reading in mention.readings
        )

    tasks = [
        task_set.index[r.task] for word in words if not is_a_value(word) for r in word.readings
    ]
    return list(dict.fromkeys(tasks))
