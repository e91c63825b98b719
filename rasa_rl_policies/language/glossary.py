"""The English for each task and column: tasks.yml first, then the glossary, then a default."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.spec import ColumnSpec
from rasa_rl_policies.dialogue.task_file import read_yaml
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import Kind

_BOUND_WORDS = {
    "at_least": ["at least", "over", "above", "more than", "minimum", "min", "from"],
    "at_most": ["at most", "under", "below", "less than", "up to", "maximum", "max"],
}
_TIME_BOUND_WORDS = {"at_least": ["after", "from"], "at_most": ["by", "before"]}
_wordings: WeakKeyDictionary[Column, Wording] = WeakKeyDictionary()


class Wording(ColumnSpec):
    """A column's spec with nothing left out."""

    label: str
    question: str
    phrase: str
    wish: str
    answer: str


@cache
def packaged(name: str) -> Any:
    return read_yaml(Path(__file__).with_name(name))


def noun(task: Task) -> str:
    return task.spec.noun or title(task)


def title(task: Task) -> str:
    return task.name.replace("_", " ")


def task_words(task: Task) -> list[str]:
    return list(dict.fromkeys([title(task), noun(task), *task.spec.words]))


def wording(column: Column) -> Wording:
    if column not in _wordings:
        _wordings[column] = _complete(column)
    return _wordings[column]


def _complete(column: Column) -> Wording:
    own = column.spec.dict(exclude_unset=True)
    common: dict[str, Any] = next(
        (entry for entry in packaged("glossary.yml") if column.name in entry["names"]), {}
    )
    merged = {key: value for key, value in common.items() if key != "names"} | own

    spelt_out = column.name.replace("_", " ")
    label = merged.setdefault("label", spelt_out)
    merged["words"] = [label, spelt_out, *own.get("words", []), *common.get("words", [])]
    bounds = _TIME_BOUND_WORDS if column.kind is Kind.TIME else _BOUND_WORDS
    bound_words = bounds.get(column.spec.compare or "", [])
    merged["cues"] = [*own.get("cues", []), *common.get("cues", []), *bound_words]
    merged["synonyms"] = {}
    for source in (common, own):
        for value, synonyms in source.get("synonyms", {}).items():
            merged["synonyms"][value] = [*merged["synonyms"].get(value, []), *synonyms]
    if "phrase" in own and "wish" not in own and not bound_words:
        merged["wish"] = own["phrase"]

    if column.kind is Kind.NUMBER and label.endswith("s") and "units" not in merged:
        merged["units"] = [label[:-1], label]
        is_a_span = label in ("minutes", "hours", "days", "weeks", "months")
        merged.setdefault("phrase", f"{{noun}} {'for' if is_a_span else 'with'} {{amount}}")
        merged.setdefault("answer", f"the number of {label} is {{value}}")
        if bound_words:
            merged.setdefault("wish", f"{{noun}} with {bound_words[0]} {{amount}}")
        merged.setdefault("question", f"How many {label}?")
        merged["label"] = label = own.get("label", f"number of {label}")
    if column.is_yes_no:
        merged.setdefault("question", f"Do you need {label}?")
    elif bound_words:
        merged.setdefault("question", f"Do you have a limit on the {label}?")
        merged.setdefault("wish", f"{{noun}} with {label} {bound_words[0]} {{amount}}")
    elif column.kind is Kind.CATEGORY:
        merged.setdefault("question", f"Which {label} would you like?")
    merged.setdefault("question", f"What is the {label}?")
    merged.setdefault("phrase", f"{{noun}} with {label} {{amount}}")
    merged.setdefault("wish", merged["phrase"])
    merged.setdefault("answer", f"the {label} is {{amount}}")
    return Wording.parse_obj(merged)
