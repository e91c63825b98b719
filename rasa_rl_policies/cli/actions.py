"""`rasa-rl actions`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.files.text_files import path_in_config, read_yaml
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.language.mentions import all_entities
from rasa_rl_policies.language.phrasebook import check_phrasebook
from rasa_rl_policies.language.responses import all_responses, all_slots
from rasa_rl_policies.storage.team import load_team_from_model


def run(options: Namespace) -> dict[str, Any]:
    task_set = _tasks_in(options.source)
    check_phrasebook(task_set)
    return {
        "responses": all_responses(task_set),
        "intents": task_set.intent_names,
        "entities": all_entities(task_set),
        "slots": all_slots(task_set),
    }


def as_text(report: dict[str, Any]) -> str:
    width = max(map(len, report["responses"]))
    lines = ["Responses, with their default text:"]
    lines += [f"  {name:{width}}  {texts[0]}" for name, texts in report["responses"].items()]
    for kind in ("intents", "entities", "slots"):
        lines += ["", f"{kind.capitalize()}:", *(f"  {name}" for name in report[kind])]
    return "\n".join(lines)


def _tasks_in(source: Path) -> TaskSet:
    if source.suffix not in (".yml", ".yaml"):
        return load_team_from_model(source).task_set
    content = read_yaml(source)
    if not isinstance(content, dict) or "tasks" in content:
        return load_tasks(source)
    for importer in content.get("importers") or []:
        if isinstance(importer, dict) and isinstance(importer.get("tasks"), str):
            return load_tasks(Path(path_in_config(source, importer["tasks"])))
    raise mistake(source, ["importers"], "no TaskImporter names any tasks. Pass a tasks file.")
