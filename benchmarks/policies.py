"""Every policy and TED on the example, in one run of `rasa-rl compare`."""

from __future__ import annotations

import json
from argparse import Namespace

from benchmarks import EXAMPLE_TASKS, ROOT, SEEDS
from benchmarks.systems import SYSTEMS, check_names
from benchmarks.tables import print_table
from benchmarks.training import task_config
from rasa_rl_policies.cli.main import main
from rasa_rl_policies.comparison.tables import amount, share

DIALOGUES = 500
_DCDA = "dcda-dqn", "dcda-dqn-no-s2m", "dcda-drqn", "dcda-ppo"
ROWS = [*_DCDA, "dqn-all", "ppo-all", "vmle", "ted", "ted-own-stories"]


def run(options: Namespace) -> None:
    check_names(options.systems or (), SYSTEMS)
    configs = [options.out / "configs" / f"{name}.yml" for name in options.systems or ROWS]
    configs[0].parent.mkdir(parents=True, exist_ok=True)
    for path in configs:
        path.write_text(task_config(EXAMPLE_TASKS, {"name": "RulePolicy"}, SYSTEMS[path.stem]))
    users = "--seed", SEEDS[0], "--seeds", len(SEEDS), "--dialogues", DIALOGUES
    project = "--domain", ROOT / "domain.yml", "--stories", ROOT / "data", "--tests", ROOT / "tests"
    arguments = "compare", *configs, *users, *project, "--error-rates", 0, 0.3, "--out", options.out
    if status := main(list(map(str, arguments))):
        raise SystemExit(status)

    rows = [
        [
            config["name"].removesuffix(".yml"),
            *(share(at_rate["success"]) for at_rate in config["by_error_rate"]),
            *(amount(at_rate["reward"]) for at_rate in config["by_error_rate"]),
            amount(config.get("training_seconds"), 0),
            amount(config.get("prediction_milliseconds"), 1),
        ]
        for config in json.loads((options.out / "report.json").read_bytes())["configs"]
    ]
    headers = ["Policy", "Success", "At 30% error", "Reward", "At 30%", "Training, s", "Step, ms"]
    print()
    print_table(headers, rows)
