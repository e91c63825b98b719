"""The words for each task and column: tasks.yml first, then the glossary, then a default."""

from __future__ import annotations

import re
from typing import Any
from weakref import WeakKeyDictionary

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.spec import ColumnSpec
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import Kind
from rasa_rl_policies.language.phrasebook import packaged, say, variants

_TIME_CUES = {"at_least": ["after", "from"], "at_most": ["by", "before"]}
_BOUND_ENTRIES = {
    Kind.NUMBER: {"at_least": "at_least", "at_most": "at_most"},
    Kind.TIME: {"at_least": "after", "at_most": "by"},
    Kind.DATE: {"at_least": "on_or_after", "at_most": "on_or_before"},
}
_SPANS = ("minutes", "hours", "days", "weeks", "months", "years")
_QUALITY = re.compile(
    r"(\w+ )?(\w+(able|ible|less|proof|[^e]ed|ic|ial|ly)|free|time|new|remote|online|vegan|"
    r"vegetarian|halal|kosher|open|active|indoor|outdoor|permanent|handmade|hybrid)"
)
_STATE = re.compile(r"(in|on|for) \w+")
_wordings: WeakKeyDictionary[Column, Wording] = WeakKeyDictionary()


class Wording(ColumnSpec):
    """A column's spec with nothing left out."""

    label: str
    question: str
    phrase: str
    wish: str
    answer: str
    yes_no_phrases: list[str] = []  # for yes, and for no
    yes_no_cells: list[str] = []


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
    entries = packaged("glossary.yml") if column.phrasebook.glossary else []
    common: dict[str, Any] = next((e for e in entries if column.source in e["names"]), {})
    merged = {key: value for key, value in common.items() if key != "names"} | own

    spelt_out = column.source.replace("_", " ")
    bare = re.sub(r"^(is|has) ", "", spelt_out) if column.is_yes_no else spelt_out
    label = merged.setdefault("label", bare)
    merged["words"] = [label, spelt_out, *own.get("words", []), *common.get("words", [])]
    time_cues = _TIME_CUES.get(column.spec.compare or "", []) if column.kind is Kind.TIME else []
    merged["cues"] = [*own.get("cues", []), *common.get("cues", []), *time_cues]
    merged["synonyms"] = {}
    for source in (common, own):
        for value, synonyms in source.get("synonyms", {}).items():
            merged["synonyms"][value] = [*merged["synonyms"].get(value, []), *synonyms]
    bound = _BOUND_ENTRIES.get(column.kind, {}).get(column.spec.compare or "")
    if "phrase" in own and "wish" not in own and not bound:
        merged["wish"] = own["phrase"]

    def default(key: str, entry: str) -> None:
        bound_text = say(column, bound) if bound else ""
        merged.setdefault(key, say(column, entry, label=label, bound=bound_text))

    counts = column.kind is Kind.NUMBER and column.phrasebook.glossary and "units" not in merged
    if counts and re.search(r"[^su]s$", label):
        merged["units"] = [label[:-1], label]
        default("phrase", "phrase_span" if label in _SPANS else "phrase_count")
        default("question", "question_count")
        if bound:
            default("wish", "wish_count")
        merged["label"] = own.get("label", say(column, "label_count", label=label))
        merged.setdefault("answer", say(column, "cell", label=merged["label"], amount="{value}"))
    if column.kind is Kind.DATE and (label in ("date", "day") or not column.ends):
        default("question", "question_date")
        default("phrase", "phrase_date")
    if column.is_yes_no:
        is_a_state = bool(_STATE.fullmatch(label))
        is_a_quality = is_a_state or spelt_out.startswith("is ") or _QUALITY.fullmatch(label)
        sort = "quality" if is_a_quality else "feature"
        default("question", f"question_{sort}")
        for key, entry in ("phrase", "state" if is_a_state else sort), ("cell", sort):
            merged[f"yes_no_{key}s"] = variants(column, f"{key}_{entry}", label=label)
    elif bound:
        default("question", "question_bound")
        default("wish", "wish_bound")
    elif column.kind is Kind.CATEGORY:
        default("question", "question_category")
    default("question", "question")
    default("phrase", "phrase")
    default("answer", "cells" if column.spec.type == "list" and label.endswith("s") else "cell")
    merged.setdefault("wish", merged["phrase"])
    return Wording.parse_obj(merged)
