"""`rasa-rl init`."""

from __future__ import annotations

import shlex
from argparse import Namespace
from typing import Any

from rasa_rl_policies.starter.project import write_project


def run(options: Namespace) -> dict[str, Any]:
    drafts = write_project(options.tables, options.out, options.date_order)
    tasks = {draft.name: {"rows": draft.rows, **draft.proposal._asdict()} for draft in drafts}
    return {"project": str(options.out), "tasks": tasks}


def as_text(report: dict[str, Any]) -> str:
    lines = []
    for name, task in report["tasks"].items():
        lines.append(f"{name}: {task['rows']:,} rows, named by {task['key']}")
        for label, part in ("search", "search"), ("answer", "answer"), ("left out", "left_out"):
            lines += [f"  {label}: {', '.join(task[part])}"] * bool(task[part])
        for column, settings in task["columns"].items():
            if "unknown" in settings:
                lines.append(f"  taken as unknown in {column}: {str(settings['unknown'])[1:-1]}")
    folder = shlex.quote(report["project"])
    return "\n".join(
        [*lines, "", "Look over tasks.yml, then:", f"  cd {folder} && rasa train && rasa shell"]
    )
