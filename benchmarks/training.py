"""Training a project as a user does."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks import ROOT
from rasa_rl_policies.dialogue.files.text_files import read_yaml
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.storage.team import load_team_from_model


def task_config(tasks: Path | None, *policies: dict[str, Any]) -> str:
    """With no tasks, it is in story mode."""
    importers = [{"name": "rasa_rl_policies.TaskImporter", "tasks": str(tasks)}] if tasks else []
    header = {"recipe": "default.v1", "assistant_id": "benchmark", "language": "en"}
    return json.dumps(header | {"importers": importers, "policies": policies}, indent=1)


def described_tasks(source: Path, tables: Path) -> dict[str, Any]:
    """The tasks, with paths that hold wherever they are saved."""
    return {
        name: task | ({"table": str((tables / task["table"]).resolve())} if "table" in task else {})
        for name, task in read_yaml(source)["tasks"].items()
    }


def saved_tasks(path: Path, tasks: dict[str, Any]) -> Path:
    path.write_text(json.dumps({"tasks": tasks}), encoding="utf-8")
    return path


def environment_for(cache: Path) -> dict[str, str]:
    return os.environ | {
        "RASA_CACHE_DIRECTORY": str(cache),
        "RASA_TELEMETRY_ENABLED": "false",
        "PYTHONPATH": os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")]),
    }


def train(
    project: Path, out: Path, tasks: Path, policy: dict[str, Any], part: str = "core"
) -> Path:
    """`part` is "core", "nlu" or empty. The config, the cache and the model go into `out`."""
    config, name = out / "config.yml", part or "model"
    config.write_text(task_config(tasks, {"name": "RulePolicy"}, policy), encoding="utf-8")
    arguments = ["--config", str(config), "--out", str(out), "--fixed-model-name", name]
    done = subprocess.run(
        [sys.executable, "-m", "rasa", "train", *filter(None, [part]), *arguments],
        cwd=project,
        env=environment_for(out / "cache"),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    return out / f"{name}.tar.gz"


def trained_team(project: Path, out: Path, tasks: Path, policy: dict[str, Any]) -> Team:
    model = train(project, out, tasks, policy)
    if policy["name"] != "TEDPolicy":
        return load_team_from_model(model)
    from rasa_rl_policies.components.ted_policy import TaskTEDPolicy

    return TaskTEDPolicy.team_in(model)
