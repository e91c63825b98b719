"""A Rasa project over MultiWOZ's tables."""

from __future__ import annotations

import csv
import json
import shutil
from collections.abc import Collection
from itertools import product
from pathlib import Path

from rasa_rl_policies.dialogue.files.table_files import read_table
from rasa_rl_policies.dialogue.files.text_files import read_text, read_yaml

_COPIED = ("restaurant", "hotel", "attraction", "train", "hospital", "police")


def for_people(tasks: Path) -> Path:
    """ConvLab-2's taxi is any car, but people say where they are going and when."""
    described = read_yaml(tasks)
    described["tasks"]["taxi"] |= {
        "booking": {
            "departure": "text",
            "destination": "text",
            "leaveAt": "time",
            "arriveBy": "time",
        }
    }
    tasks.write_text(json.dumps(described), encoding="utf-8")
    return tasks


def write_project(data: Path, folder: Path, left_at_default: Collection[str] = ()) -> Path:
    """Returns its tasks file, without the keys that are `left_at_default`."""
    for name in *(f"{table}.csv" for table in _COPIED), "dialogues-val.jsonl":
        (folder / name).write_text(read_text(data / name), encoding="utf-8")
    colours = read_table(data / "taxi_colors.csv", ["color"])["color"]
    makes = read_table(data / "taxi_types.csv", ["type"])["type"]
    cars = ([" ".join(car), f"07700900{n:03d}"] for n, car in enumerate(product(colours, makes)))
    with (folder / "taxi.csv").open("w", newline="", encoding="utf-8") as fleet:
        csv.writer(fleet).writerows([["car", "phone"], *cars])

    (folder / "data").mkdir(exist_ok=True)
    (folder / "domain.yml").write_text('version: "3.1"\n', encoding="utf-8")
    tasks = Path(shutil.copy(Path(__file__).with_name("tasks.yml"), folder))
    if left_at_default:
        described = read_yaml(tasks)
        for task, key in product(described["tasks"].values(), left_at_default):
            task.pop(key, None)
        tasks.write_text(json.dumps(described), encoding="utf-8")
    return tasks
