"""The names and texts of the responses and slots that the tasks need."""

from __future__ import annotations

from rasa_rl_policies.dialogue.acts import Move
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.language.glossary import noun, title, wording
from rasa_rl_policies.language.phrasebook import joined, one, say, variants

ACTIVE_TASK = "active_task"
BOOKINGS = "task_bookings"
LEAD = "reply_lead"
PHRASE_SLOTS = (
    LEAD,
    "reply_hint",
    "reply_offer",
    "reply_row",
    "reply_answer",
    "reply_wish",
    "reply_alternatives",
    "reply_missing",
    "reply_booking",
    "reply_carried",
    "reply_doubt",
)

ANYTHING_ELSE = "utter_anything_else"
WHICH_TASK = "utter_which_task"
NOT_UNDERSTOOD = "utter_not_understood"
TASK_HELP = "utter_task_help"
ALL_DONE = "utter_all_done"
UNAVAILABLE = "utter_unavailable"

_MOST_TASKS_LISTED = 8


def response_name(task: Task, act: str) -> str:
    return f"utter_{task.name}_{act}"


def move_act(task: Task, move: int, field: int) -> str:
    return f"request_{task.fields[field].name}" if move == Move.REQUEST else Move(move).name.lower()


def slot_name(task: Task, column: str) -> str:
    return f"{task.name}_{column}"


def task_slots(task: Task) -> list[str]:
    names = [column.name for column in (*task.columns, *task.details)]
    if task.details:
        names += ["reference", "booking_key", *(["refusal"] if task.spec.action else [])]
    if task.spec.action and task.spec.amend:
        names += ["booking_id", "amends"]
    return [slot_name(task, name) for name in names]


def task_responses(task: Task) -> dict[str, list[str]]:
    spec = task.spec
    texts = {
        f"request_{field.name}": [_literal(wording(field).question) + "{reply_hint}"]
        for field in (*task.fields[task.search_part], *task.details)
    }
    groups = (
        (spec.key, "offer answer no_other no_match"),
        (task.details, "ask_book ask_details read_back booked already_booked"),
        (spec.action, "refused booking_unknown"),
        (spec.can_change or spec.can_cancel, "booking_kept"),
        (spec.can_cancel, "confirm_cancel booking_cancelled"),
        (spec.cancel_action, "cancel_refused cancel_unknown"),
        (True, "carried echo check choose ask_change give_up resume cancelled"),
    )
    slots = {"name": spec.key or "", "reference": "reference", "refusal": "refusal"}
    parts = {part: "{" + slot_name(task, name) + "}" for part, name in slots.items()}
    for act in " ".join(acts for applies, acts in groups if applies).split():
        texts[act] = variants(task, act, task=_literal(title(task)), **parts)
    return {response_name(task, act): _led(written) for act, written in texts.items()}


def shared_responses(task_set: TaskSet) -> dict[str, list[str]]:
    names = [ANYTHING_ELSE, WHICH_TASK, NOT_UNDERSTOOD, TASK_HELP, ALL_DONE]
    names += [UNAVAILABLE] * any(task.spec.database_env for task in task_set.tasks)
    return {name: _led(plain_response(task_set, name)) for name in names}


def plain_response(task_set: TaskSet, name: str) -> list[str]:
    """One that belongs to no task, without a lead."""
    nouns = [_literal(one(task, noun(task))) for task in task_set.tasks]
    offered = joined(task_set, nouns, "or")
    if len(nouns) > _MOST_TASKS_LISTED:
        offered = joined(task_set, [*nouns[:_MOST_TASKS_LISTED], say(task_set, "more")])
    return variants(task_set, name.removeprefix("utter_"), offered=offered, example=nouns[0])


def all_responses(task_set: TaskSet) -> dict[str, list[str]]:
    responses = shared_responses(task_set)
    for task in task_set.tasks:
        responses |= task_responses(task)
    return responses


def all_slots(task_set: TaskSet) -> list[str]:
    own = (slot for task in task_set.tasks for slot in task_slots(task))
    return [ACTIVE_TASK, *[BOOKINGS] * keeps_bookings(task_set), *PHRASE_SLOTS, *own]


def keeps_bookings(task_set: TaskSet) -> bool:
    return any(task.details and task.spec.amend for task in task_set.tasks)


def _led(texts: list[str]) -> list[str]:
    return [f"{{{LEAD}}}{text}" for text in texts]


def _literal(text: str) -> str:
    """Rasa has no escape for braces in a response."""
    return text.replace("{", "(").replace("}", ")")
