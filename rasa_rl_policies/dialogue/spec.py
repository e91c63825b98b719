"""The format of tasks.yml. docs/tasks.md describes each key."""

from __future__ import annotations

from typing import Any, Literal, Optional

from pydantic import validator

from rasa_rl_policies.dialogue.mistakes import Settings, suggest

DETAIL_TYPES = ("number", "time", "text")


class ColumnSpec(Settings):
    compare: Optional[Literal["at_least", "at_most"]] = None
    between: Optional[list[str]] = None
    instead_of: Optional[str] = None

    words: list[str] = []
    synonyms: dict[str, list[str]] = {}
    cues: list[str] = []
    units: list[str] = []

    label: Optional[str] = None
    question: Optional[str] = None
    phrase: Optional[str] = None
    wish: Optional[str] = None
    answer: Optional[str] = None
    spoken: dict[str, str] = {}


class TaskSpec(Settings):
    table: Optional[str] = None
    key: Optional[str] = None
    search: list[str] = []
    required: list[str] = []
    answer: list[str] = []
    mention: Optional[list[str]] = None
    booking: dict[str, Any] = {}
    confirm: Literal["read_back", "none"] = "read_back"
    action: Optional[str] = None
    columns: dict[str, ColumnSpec] = {}

    intent: Optional[str] = None
    noun: Optional[str] = None
    words: list[str] = []
    books: Optional[str] = None
    examples: list[str] = []

    @validator("booking", each_item=True)
    def _is_a_type_or_a_list(cls, detail: Any) -> Any:
        if isinstance(detail, list) and detail:
            if all(isinstance(choice, (str, int, float)) for choice in detail):
                return [_choice_text(choice) for choice in detail]
        elif detail in DETAIL_TYPES:
            return detail
        raise ValueError(
            f"'{detail}' is not a type of detail. {suggest(detail, DETAIL_TYPES)} "
            "Or list the choices, as in [small, large]"
        )


def _choice_text(choice: object) -> str:
    if isinstance(choice, bool):
        return "yes" if choice else "no"
    return str(choice)


class IntentNames(Settings):
    """The project's name for each intent that all tasks share."""

    inform: str = "inform"
    request: str = "request"
    affirm: str = "affirm"
    deny: str = "deny"
    dont_care: str = "dont_care"
    another: str = "another"
    book: str = "book"
    cancel: str = "cancel"


class TasksSpec(Settings):
    tasks: dict[str, TaskSpec]
    intents: IntentNames = IntentNames()
