"""The names and default texts of the responses and slots that the tasks need."""

from __future__ import annotations

from rasa_rl_policies.dialogue.acts import Move
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.language.glossary import noun, title, wording
from rasa_rl_policies.language.grammar import listing, with_article

ACTIVE_TASK = "active_task"
LEAD = "reply_lead"
PHRASE_SLOTS = (
    LEAD,
    "reply_hint",
    "reply_offer",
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
    return [slot_name(task, name) for name in names]


def task_responses(task: Task) -> dict[str, list[str]]:
    what = _literal(title(task))
    asked = [*task.fields[task.search_part], *task.details]
    texts = {
        f"request_{field.name}": [_literal(wording(field).question) + "{reply_hint}"]
        for field in asked
    }
    if task.spec.key:
        name = "{" + slot_name(task, task.spec.key) + "}"
        texts |= {
            "offer": [f"{name} is {{reply_offer}}.{{reply_hint}}"],
            "answer": ["{reply_answer}"],
            "no_other": [f"I have nothing else that fits, so {name} is still my suggestion."],
            "no_match": ["Sorry, I can't find {reply_wish}. {reply_alternatives}{reply_hint}"],
        }
    if task.details:
        reference = "{" + slot_name(task, "reference") + "}"
        texts |= {
            "ask_book": ["Would you like me to book it?", "Shall I book it for you?"],
            "ask_details": ["Could you tell me {reply_missing}?{reply_hint}"],
            "read_back": ["That's {reply_booking}. Shall I go ahead and book it?{reply_hint}"],
            "booked": [f"You're booked. Your reference is {reference}."],
            "already_booked": [
                f"You have {{reply_booking}}, with reference {reference}. "
                "I can't change or cancel that here, but I can make a new booking."
            ],
        }
    if task.spec.action:
        refusal = "{" + slot_name(task, "refusal") + "}"
        texts |= {
            "refused": [
                f"Sorry, that couldn't be booked: {refusal} What would you like to change?"
            ],
            "booking_unknown": ["I couldn't find out whether that was booked. Shall I try again?"],
        }
    texts |= {
        "carried": ["As before, I'm assuming {reply_carried}."],
        "echo": ["OK, {reply_doubt}."],
        "check": ["Just to check: {reply_doubt}?{reply_hint}"],
        "choose": ["Sorry, was that {reply_doubt}?{reply_hint}"],
        "ask_change": ["What would you like to change?{reply_hint}"],
        "give_up": [f"We don't seem to be getting anywhere, so I'll leave the {what} for now."],
        "resume": [f"Shall we go back to the {what}?"],
        "cancelled": [f"OK, I've dropped the {what}."],
    }
    return {response_name(task, act): _led(variants) for act, variants in texts.items()}


def shared_responses(task_set: TaskSet) -> dict[str, list[str]]:
    offered = _offered(task_set)
    example = _literal(with_article(noun(task_set.tasks[0])))
    texts = {
        ANYTHING_ELSE: ["Is there anything else I can help with?", "Anything else?"],
        WHICH_TASK: [f"What are you looking for? I can find you {offered}."],
        NOT_UNDERSTOOD: ["Sorry, I didn't understand that. Could you put it another way?"],
        TASK_HELP: [f'I can find you {offered}. Try "I need {example}".'],
        ALL_DONE: ["All right. Just ask if you need anything."],
    }
    return {name: _led(variants) for name, variants in texts.items()}


def small_talk_responses(task_set: TaskSet) -> dict[str, str]:
    """By intent."""
    return {
        "greet": f"Hello! I can find you {_offered(task_set)}.",
        "thank": "You're welcome.",
        "goodbye": "Goodbye!",
    }


def all_responses(task_set: TaskSet) -> dict[str, list[str]]:
    responses = shared_responses(task_set)
    for task in task_set.tasks:
        responses |= task_responses(task)
    return responses


def all_slots(task_set: TaskSet) -> list[str]:
    return [ACTIVE_TASK, *PHRASE_SLOTS, *(s for task in task_set.tasks for s in task_slots(task))]


def _offered(task_set: TaskSet) -> str:
    nouns = [with_article(noun(task)) for task in task_set.tasks]
    if len(nouns) > _MOST_TASKS_LISTED:
        return _literal(listing([*nouns[:_MOST_TASKS_LISTED], "more"]))
    return _literal(listing(nouns, "or"))


def _led(variants: list[str]) -> list[str]:
    return [f"{{{LEAD}}}{text}" for text in variants]


def _literal(text: str) -> str:
    """Rasa has no escape for braces in a response."""
    return text.replace("{", "(").replace("}", ")")
