"""Training a project as a user does."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks import ROOT
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.storage.team import load_team_from_model


def task_config(tasks: Path, *policies: dict[str, Any]) -> str:
    importers = [{"name": "rasa_rl_policies.TaskImporter", "tasks": str(tasks)}]
    header = {"recipe": "default.v1", "assistant_id": "benchmark", "language": "en"}
    return json.dumps(header | {"importers": importers, "policies": policies}, indent=1)


def train(
    project: Path, out: Path, tasks: Path, policy: dict[str, Any], part: str = "core"
) -> Path:
    """`part` is "core" or "nlu". The config, the cache and the model go into `out`."""
    config = out / "config.yml"
    config.write_text(task_config(tasks, {"name": "RulePolicy"}, policy), encoding="utf-8")
    environment = {"RASA_CACHE_DIRECTORY": str(out / "cache"), "RASA_TELEMETRY_ENABLED": "false"}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
    arguments = ["--config", str(config), "--out", str(out), "--fixed-model-name", part]
    done = subprocess.run(
        [sys.executable, "-m", "rasa", "train", part, *arguments],
        cwd=project,
        env=environment | os.environ,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    return out / f"{part}.tar.gz"


def trained_team(project: Path, out: Path, tasks: Path, policy: dict[str, Any]) -> Team:
    model = train(project, out, tasks, policy)
    if policy["name"] != "TEDPolicy":
        return load_team_from_model(model)
    from rasa_rl_policies.components.ted_policy import TaskTEDPolicy

    return TaskTEDPolicy.team_in(model)
