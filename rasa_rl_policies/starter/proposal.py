"""Proposing a task for a table: its key, and what users search by and ask about."""

from __future__ import annotations

import re
from collections import Counter
from statistics import fmean
from typing import Any, NamedTuple

from rasa_rl_policies.dialogue.cells import NO, YES, list_items, respelt, settled
from rasa_rl_policies.dialogue.columns import table_column
from rasa_rl_policies.dialogue.files.table_files import Grid
from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.dialogue.spec import ColumnSpec
from rasa_rl_policies.dialogue.values import Kind, fold, identifier, parse_number
from rasa_rl_policies.language.tokens import COMMON_WORDS

_MOST_SEARCHED = 12
_MOST_MENTIONED = 4
_MOST_ANSWERED = 40
_LONGEST_VALUE = 32  # characters, on average, of what a user would type
_FEW_VALUES = 12
_PLACEHOLDERS = {"not available", "unknown", "tba", "tbc", "tbd", "todo", "poa", "on request"}


def _heading(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(^|_)({pattern})s?(_|$)")


_NAME = _heading("name|title|label|[a-z]+name")
_IDENTIFIER = _heading(
    "id|sku|isbn|code|ref|reference|uuid|no|nr|number$|(train|user|item|product|order|job|course)id"
)
_NEVER_SEARCHED = _heading(
    "phone|telephone|tel|mobile|fax|e?_?mail|url|link|website|address|addr|street|postcode|"
    "postal|zip|description|summary|note|comment|introduction|contact|image|photo"
)
_NEVER_SAID = _heading("latitude|longitude|lat|lng|lon|unnamed|index")
_A_CEILING = _heading(
    "price|cost|fee|fare|rent|rate|tuition|weight|duration|length|distance|mileage|age|hour|minute|"
    "week|month|experience|calorie|deadline|arrive|arrival|arriveby|end|close"
)
_A_COUNT = _heading("count|qty|quantity|number|num|total|kid|children|bedroom|bathroom|room|stock")
_ALSO_ASKED_AS = (
    (_heading("duration_\\w+|length"), ["how long"]),
    (_heading("(price|cost|fee|rent)_\\w+|\\w+_(price|cost|fee|rent)"), ["how much"]),
    (re.compile("^starts?(_date|_on)?$"), ["start", "starts", "starting"]),
    (_heading("closing|deadline"), ["close", "closes"]),
)
_PARTS_OF_THE_DAY = {"00:00": ["morning"], "12:00": ["afternoon"], "17:00": ["evening"]}
_UNIT_IN_HEADING = re.compile(r"(?P<label>.+?) ?[(\[](?P<unit>[^\W\d]{1,10})[)\]]")


class Proposal(NamedTuple):
    key: str
    search: list[str]
    mention: list[str]
    answer: list[str]
    columns: dict[str, dict[str, Any]]
    left_out: list[str]


def propose(grid: Grid, noun: str, date_order: str | None) -> Proposal:
    unknown = {name: _placeholders(name, column) for name, column in grid.cells.items()}
    known = {
        name: ["" if cell.lower() in unknown[name] else cell for cell in column]
        for name, column in grid.cells.items()
    }
    cells = {name: column for name, column in known.items() if any(column)}
    if not cells:
        raise InputError("holds nothing but placeholders.")
    key = _key(cells, noun)
    others = [name for name in cells if name != key and not _NEVER_SAID.search(name)]
    searchable = {
        name: settings
        for name in others
        if (settings := _search_settings(name, cells[name], date_order)) is not None
    }
    fullest = sorted(searchable, key=lambda name: cells[name].count("") / len(cells[name]) > 0.3)
    search = [name for name in searchable if name in fullest[:_MOST_SEARCHED]]
    answer = [name for name in others if name not in search and name != "id"][:_MOST_ANSWERED]
    plain_first = sorted(
        search, key=lambda name: searchable[name].get("type") in ("yes_no", "list")
    )
    priced_first = sorted(plain_first, key=lambda name: not re.search("price|salary|fee", name))
    columns = {
        name: (searchable[name] if name in search else {})
        | _wording(name, grid, noun)
        | ({"unknown": unknown[name]} if unknown[name] else {})
        for name in (*search, *answer)
    }
    names_repeat = 2 * len(set(cells[key])) < len(cells[key]) and not _IDENTIFIER.search(key)
    return Proposal(
        key,
        [key] * names_repeat + search,
        [name for name in search if name in priced_first[:_MOST_MENTIONED]],
        answer,
        {name: settings for name, settings in columns.items() if settings},
        [name for name in grid.cells if name not in (key, *search, *answer)],
    )


def _placeholders(name: str, cells: list[str]) -> list[str]:
    """In a column of what is available, "not available" is a value. A stray word among numbers
    would keep them from being compared."""
    found = {cell.lower() for cell in set(cells)}
    means_it = "available" in found or re.search("availab|stock|status", name)
    words = {cell for cell in found if cell and parse_number(cell) is None}
    filled = [cell.lower() in words for cell in cells if cell]
    is_counted = not (
        _NEVER_SEARCHED.search(name) or _IDENTIFIER.search(name) or _NAME.search(name)
    )
    is_stray = is_counted and 0 < len(words) <= _FEW_VALUES and fmean(filled) <= 0.1
    return sorted((set() if means_it else found & _PLACEHOLDERS) | (words if is_stray else set()))


def _key(cells: dict[str, list[str]], noun: str) -> str:
    def fitness(name: str) -> tuple[float, ...]:
        column = cells[name]
        variety = len(set(map(fold, column))) / len(column)
        is_words = fmean(parse_number(cell) is None for cell in column) > 0.5
        is_short = fmean(map(len, column)) < 2 * _LONGEST_VALUE
        is_its_own = re.fullmatch(rf"(({noun}|{noun.split('_')[0]})_?)?(name|title|)", name)
        is_plain = is_words and is_short and not _NEVER_SEARCHED.search(name)
        return (
            is_plain and bool(is_its_own),
            is_plain and bool(_NAME.search(name)) and variety > 0.3,
            is_plain and not _IDENTIFIER.search(name) and variety > 0.8,
            bool(_IDENTIFIER.search(name)) and is_words,
            variety,
        )

    complete = [name for name, column in cells.items() if all(column)]
    best = max(cells, key=fitness)
    gaps = cells[best].count("")
    if not complete or (0 < gaps <= max(1, 0.02 * len(cells[best])) and any(fitness(best)[:3])):
        row = cells[best].index("") + 1
        raise InputError(f"row {row} has no {best}. Fill it in or remove the row.")
    return max(complete, key=fitness)


def _search_settings(name: str, cells: list[str], order: str | None) -> dict[str, Any] | None:
    """None for a column that nobody would search by."""
    values = [cell for cell in dict.fromkeys(cells) if cell]
    is_nearly_empty = cells.count("") > 0.9 * len(cells)
    if is_nearly_empty or _NEVER_SEARCHED.search(name) or _IDENTIFIER.search(name):
        return None
    lower = set(map(fold, values))
    if lower <= YES | NO and lower & YES and not (lower & {"1", "1.0"} and _A_COUNT.search(name)):
        return {"type": "yes_no"}
    try:
        spec = settled(ColumnSpec(date_order=order), values, searched=True)  # type: ignore[arg-type]
    except InputError as error:
        problem = str(error).replace("'date_order: dmy' or 'mdy'", "--date-order dmy or mdy")
        raise InputError(f"in column '{name}', {problem}") from None
    values = [respelt(value, spec) for value in values]
    bound = {"compare": "at_most" if _A_CEILING.search(name) else "at_least"}
    if spec.type == "date":
        in_doubt = order and any(respelt(c, spec) != c for c in cells)
        return {"type": "date", **({"date_order": order} if in_doubt else {}), **bound}
    if re.search(r"(^|_)date($|_)", name) and all(re.fullmatch(r"[345]\d{4}", v) for v in values):
        raise InputError(f"column '{name}' holds day numbers like {values[0]}. Save them as dates.")
    is_padded = any(re.match(r"0\d+$", value) for value in values)
    kind = table_column(name, spec.copy(update=bound), values, is_key=False).kind
    units = {re.sub(r"[\d., ]+|s$", "", fold(value)) for value in values}
    if kind is not Kind.CATEGORY and not is_padded and (kind is Kind.TIME or len(units) == 1):
        unit = units.pop() if kind is Kind.NUMBER else ""
        plural = any(value.endswith("s") for value in values)
        found = {"units": [unit, f"{unit}s"] if plural else [unit]} if unit.isalpha() else {}
        if kind is Kind.TIME and bound["compare"] == "at_least":
            return bound | {"synonyms": _PARTS_OF_THE_DAY}
        return bound | found if len(values) > 1 else None
    items = Counter(fold(item) for cell in cells for item in list_items(cell))
    is_a_list = sum(len(list_items(value)) > 1 for value in values) > 0.1 * len(values)
    is_a_list &= len(items) < len(lower) or any(";" in value or "|" in value for value in values)
    distinct = set(items) if is_a_list else lower
    filled = len(cells) - cells.count("")
    repeats = len(distinct) <= max(_FEW_VALUES, filled / 2 if not is_a_list else items.total() / 2)
    if len(distinct) > 1 and repeats and fmean(map(len, distinct)) <= _LONGEST_VALUE:
        return {"type": "list"} if is_a_list else {}
    return None


def _wording(name: str, grid: Grid, noun: str) -> dict[str, Any]:
    """From the heading "Support Phone" come the words "support" and "phone", and from
    "Weight (kg)" a label and a unit."""
    found = _UNIT_IN_HEADING.fullmatch(grid.headings[name])
    wording = {"label": found["label"].lower(), "units": [found["unit"].lower()]} if found else {}
    others = {word for other in (*grid.cells, noun) if other != name for word in other.split("_")}
    own = identifier(found["label"] if found else name).split("_")
    words = [w for w in own if len(own) > 1 and len(w) > 3 and w not in COMMON_WORDS | others]
    words += [word for part, asked in _ALSO_ASKED_AS if part.search(name) for word in asked]
    return wording | ({"words": list(dict.fromkeys(words))} if words else {})
