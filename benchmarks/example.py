"""The example's policies, trained as a user trains them and scored on users they never met."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruamel.yaml import YAML

from benchmarks import EXAMPLE_TASKS, ROOT
from rasa_rl_policies.dialogue.task_file import load_tasks, read_yaml
from rasa_rl_policies.evaluation.scores import evaluate, simulate
from rasa_rl_policies.evaluation.tables import score_table, turn_difference
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.storage.team import load_team_from_model

SEEDS = (101, 102, 103)  # nothing was tuned on these
DIALOGUES = 2000
UNAIDED = {"warm_up_dialogues": 0, "use_stories": False}
DCDA: dict[str, Any] = {"name": "rasa_rl_policies.DCDAPolicy", "slot_sharing": True}
SYSTEMS: dict[str, dict[str, Any]] = {
    "DCDA": {"name": "rasa_rl_policies.DCDAPolicy"},
    "Centralised DQN": {"name": "rasa_rl_policies.DQNPolicy"},
    "Centralised DQN, unaided": {"name": "rasa_rl_policies.DQNPolicy", **UNAIDED},
}


def run(options: Namespace) -> None:
    for seed in SEEDS:
        rows, notes = {}, []
        for system, policy in SYSTEMS.items():
            team, seconds = train(policy | {"random_seed": seed})
            rows[system] = report = evaluate(team, DIALOGUES, seed)
            notes.append(
                f"{system}: {turn_difference(report)} turns against handcrafted; "
                f"`rasa train core` took {seconds:.0f} s"
            )
        print(
            f"Seed {seed}", score_table(rows | report["controls"]), *notes, "", sep="\n", flush=True
        )

    task_set = load_tasks(EXAMPLE_TASKS)
    start = time.process_time()
    simulate(task_set.tasks, Team(task_set).decide, 10 * DIALOGUES, SEEDS[0])
    rate = 10 * DIALOGUES / (time.process_time() - start)
    print(f"The simulator plays {rate:,.0f} dialogues per CPU second with the handcrafted policy.")


def train(policy: dict[str, Any]) -> tuple[Team, float]:
    with TemporaryDirectory() as folder:
        config = Path(folder) / "config.yml"
        settings = read_yaml(ROOT / "config.yml") | {"policies": [{"name": "RulePolicy"}, policy]}
        YAML().dump(settings, config)
        command = ["-m", "rasa", "train", "core", "--config", str(config), "--out", folder]
        environment = {"RASA_CACHE_DIRECTORY": folder, "RASA_TELEMETRY_ENABLED": "false"}
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *command],
            cwd=ROOT,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise SystemExit(done.stdout + done.stderr)
        return load_team_from_model(Path(folder)), time.perf_counter() - start
