"""The format of tasks.yml. docs/tasks.md describes each key."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field, validator

from rasa_rl_policies.dialogue.mistakes import Settings, suggest

DETAIL_TYPES = ("number", "time", "date", "text")


class ColumnSpec(Settings):
    type: Literal["text", "yes_no", "date", "list"] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal[".", ","] | None = None
    unknown: list[str] = []

    compare: Literal["at_least", "at_most"] | None = None
    between: list[str] | None = None
    instead_of: str | None = None
    is_other_end: bool = False  # of the range of `instead_of`, whose cells it reads; set on loading

    words: list[str] = []
    synonyms: dict[str, list[str]] = {}
    cues: list[str] = []
    units: list[str] = []

    label: str | None = None
    question: str | None = None
    phrase: str | None = None
    wish: str | None = None
    answer: str | None = None
    spoken: dict[str, str] = {}


class TaskSpec(Settings):
    table: str | None = None
    sheet: str | None = None
    database_env: str | None = None
    timeout: float = Field(2.0, gt=0, le=60)
    key: str | None = None
    search: list[str] = []
    required: list[str] = []
    answer: list[str] = []
    mention: list[str] | None = None
    booking: dict[str, Any] = {}
    confirm: Literal["read_back", "none"] = "read_back"
    invite: bool = True
    amend: bool = True
    action: str | None = None
    change_action: str | None = None
    cancel_action: str | None = None
    columns: dict[str, ColumnSpec] = {}

    intent: str | None = None
    noun: str | None = None
    words: list[str] = []
    books: str | None = None
    examples: list[str] = []

    @property
    def actions(self) -> list[str]:
        return list(filter(None, (self.action, self.change_action, self.cancel_action)))

    @property
    def can_change(self) -> bool:
        return bool(self.booking and self.amend and (self.change_action or not self.action))

    @property
    def can_cancel(self) -> bool:
        return bool(self.booking and self.amend and (self.cancel_action or not self.action))

    @validator("database_env")
    def _is_a_name(cls, name: str | None) -> str | None:
        if name and not name.isidentifier():  # it may hold a password, so it is not shown
            raise ValueError("give the bare name of the environment variable that holds the URL")
        return name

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


class SharingSpec(Settings):
    """Which slots share values, besides those that the stories show to."""

    share: list[list[str]] = []  # groups of slots
    never: list[list[str]] = []
    dialogues: str | None = None  # a file of final states to learn from
    threshold: float = Field(0.8, gt=0, le=1)


NO_SHARING = SharingSpec.parse_obj({})


class Phrasebook(Settings):
    """What a project says and understands in place of our English."""

    say: dict[str, str | list[str]] = {}
    hear: dict[str, list[str]] = {}  # by English word
    examples: dict[str, list[str]] = {}
    glossary: bool = True

    class Config:
        min_anystr_length = 0


ENGLISH = Phrasebook()


class TasksSpec(Settings):
    tasks: dict[str, TaskSpec]
    wording: str | None = None  # a phrasebook's file
    intents: IntentNames = IntentNames()
    sharing: SharingSpec = NO_SHARING
