import json

import pytest

from rasa_rl_policies.dialogue.files.table_files import read_table
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.mistakes import InputError
from tests.projects import BIKE_TASKS, BIKES

AS_SAVED = {
    "semicolons": BIKES.replace(",", ";"),
    "tabs": BIKES.replace(",", "\t"),
    "byte-order mark": "\ufeff" + BIKES,
    "Windows line ends": BIKES.replace("\n", "\r\n"),
    "empty rows": BIKES.replace("\n", "\n,,,,,\n\n"),
    "title": "Our bikes, spring list\n\n" + BIKES,
    "totals": BIKES + "Total,,,£131,,\n",
    "unknown cells": BIKES.replace("yes,\n", "yes,N/A\n"),
    "stray spaces": BIKES.replace(",", " , "),
    "capital headings": BIKES.replace("Name,Colour", "NAME,COLOUR"),
    "trailing separators": BIKES.replace("\n", ",\n"),
}


def cells(shop):
    return load_tasks(shop.folder / "tasks.yml").tasks[0].cells


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(shop, form):
    clean = cells(shop)
    (shop.folder / "bikes.csv").write_bytes(AS_SAVED[form].encode())
    assert cells(shop) == clean
    assert clean["phone"][:4] == ["0100 001", "0100 002", "0100 003", ""]


def test_json_records_become_text(tmp_path):
    records = [{"Name": "A", "price": 1.50, "new": True}, {"name": "B", "price": None}]
    (tmp_path / "t.json").write_text(json.dumps(records))
    expected = {"name": ["A", "B"], "price": ["1.5", ""], "new": ["yes", ""]}
    assert read_table(tmp_path / "t.json", ["name"]) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("search:", "serach:", "tasks.bike.serach: unknown key. Did you mean 'search'?"),
        ("[colour,", "[color,", "tasks.bike.search: bikes.csv has no column 'color'. Did you mean"),
        ("[phone]", "phone", "tasks.bike.answer: expected a list"),
        ("bikes.csv", "bike.csv", "tasks.bike.table: "),
        ("    key: name\n", "", "tasks.bike.key: a task with a table needs"),
        ("days: number", "days: numbr", "booking.days: 'numbr' is not a type of detail. Did you"),
        ("days: number", "size: number", "tasks.bike.booking.size: the task already uses"),
        ("days: number", "reference: text", "the slot 'bike_reference' is also used"),
        ("at_most", "atmost", "day_rate.compare: 'atmost' is not allowed. Did you mean 'at_most'?"),
        ("compare:", "compar:", "day_rate.compar: unknown key. Did you mean 'compare'?"),
        ("day_rate:", "colour:", "colour.compare: bikes.csv holds 'red'"),
        ("day_rate:", "dayrate:", "columns.dayrate: the task does not use this column. Did you"),
        ("compare: at_most", "phrase: '{valeu}'", "unknown placeholder {valeu}. Did you mean"),
        ("compare: at_most", "synonyms: {low: [x]}", "synonyms.low: not a value of this column"),
        ("compare: at_most", "between: [9, 1]", "between: give the lowest and highest"),
        ("  bike:", "  inform:", "tasks.inform.intent: 'inform' is also the intent"),
        ("tasks:", "task:", "task: unknown key. Did you mean 'tasks'?"),
        ("[phone]", "[phone", "line 7: not valid YAML"),
        ("    answer:", "    search:", "line 6: not valid YAML: found duplicate key"),
        (BIKE_TASKS, "", "expected keys with values, such as 'tasks:'"),
    ],
)
def test_a_mistake_in_the_tasks_names_the_file_the_key_and_the_fix(shop, old, new, message):
    shop.write("tasks.yml", BIKE_TASKS.replace(old, new))
    with pytest.raises(InputError) as raised:
        cells(shop)
    assert str(raised.value).startswith(f"{shop.folder / 'tasks.yml'}: ")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (BIKES.splitlines()[0].encode(), "has no rows"),
        (BIKES.encode("cp1252"), "is not UTF-8"),
        (BIKES.replace("Otter", "Otter, the").encode(), "line 4 has more cells than the header"),
        (BIKES.replace("Otter", '"Otter').encode(), "is not valid CSV"),
        (BIKES.replace("Otter", "").encode(), "row 3 of bikes.csv has no name"),
        (BIKES.replace("Phone", "name").encode(), "two columns are called 'name'"),
        (BIKES.replace("£9", "ask").encode(), "holds 'ask'"),
    ],
)
def test_a_broken_table_is_refused_by_name(shop, content, message):
    (shop.folder / "bikes.csv").write_bytes(content)
    with pytest.raises(InputError, match=r"bikes\.csv") as raised:
        cells(shop)
    assert message in str(raised.value)
