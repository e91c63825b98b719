"""Every model here comes from `rasa train core`, on one core."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple

from benchmarks import EXAMPLE_TASKS, ROOT, SEEDS
from benchmarks.systems import SYSTEMS
from benchmarks.tables import mean, percent, print_table
from benchmarks.training import described_tasks, saved_tasks, train
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.evaluation.scores import Outcomes, random_decider, simulate
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.dialogues import Decider
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.storage.team import load_team_from_model
from rasa_rl_policies.training.workers import processes

DIALOGUES = 5000
ERROR_RATES = 0, 0.3
FINETUNE_EPOCHS = 5
_ON_THE_EXAMPLE = "dip", "dcda-dqn", "gps-ind", "gps-dip", "bcm"


class Trained(NamedTuple):
    model: Path
    seconds: float


def run(options: Namespace) -> None:
    with TemporaryDirectory() as name, processes() as executor:
        work = Path(name)

        def start(project: Path, tasks: Path, system: str, **more: Sequence[object]) -> Any:
            """Each of `more` has a value for each seed."""
            entries = [
                SYSTEMS[system] | {"random_seed": seed} | {k: v[n] for k, v in more.items()}
                for n, seed in enumerate(SEEDS)
            ]
            return executor.map(partial(_trained, project, work, tasks), entries)

        started = {system: start(ROOT, EXAMPLE_TASKS, system) for system in _ON_THE_EXAMPLE}
        (work / "data").mkdir()
        (work / "domain.yml").write_text('version: "3.1"\n', encoding="utf-8")
        example = {system: list(models) for system, models in started.items()}
        _report_example(example)

        unseen = _unseen_tasks(work, options.data)
        reuse = {"base_model": [str(trained.model) for trained in example["dip"]]}
        tuning = {"finetune_epochs": [FINETUNE_EPOCHS] * len(SEEDS)}
        started = {
            "DIP as it is": start(work, unseen, "dip-no-s2m", **reuse),
            "Fine-tuned": start(work, unseen, "dip-no-s2m", **reuse, **tuning),
            "Its own DQN": start(work, unseen, "dcda-dqn-no-s2m"),
        }
        _report_unseen(unseen, {label: list(models) for label, models in started.items()})


def _trained(project: Path, work: Path, tasks: Path, policy: dict[str, Any]) -> Trained:
    start = _children_seconds()
    one_core = {"workers": 1} if "agent" in policy or "variant" in policy else {}
    model = train(project, Path(mkdtemp(dir=work)), tasks, policy | one_core)
    return Trained(model, _children_seconds() - start)


def _children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def _unseen_tasks(work: Path, data: Path) -> Path:
    return saved_tasks(
        work / "unseen.yml", described_tasks(Path(__file__).with_name("unseen.yml"), data)
    )


def _outcomes(teams: Sequence[Team], rate: float, is_random: bool = False) -> list[Outcomes]:
    def decider(team: Team, seed: int) -> Decider:
        return random_decider(team.task_set.tasks, seed) if is_random else team.decide

    return [
        simulate(
            team.task_set.tasks,
            decider(team, seed),
            DIALOGUES,
            seed,
            World(rate, shared=team.habits.shared),
            team.habits,
        )
        for team, seed in zip(teams, SEEDS)
    ]


def _success(outcomes: Sequence[Outcomes]) -> str:
    return percent([played.success.mean() for played in outcomes])


def _teams(models: Sequence[Trained]) -> list[Team]:
    return [load_team_from_model(trained.model) for trained in models]


def _cost(models: Sequence[Trained]) -> str:
    return mean([trained.seconds for trained in models], 0)


def _report_example(models: dict[str, list[Trained]]) -> None:
    def cells(teams: Sequence[Team], is_random: bool = False) -> list[str]:
        by_rate = [_outcomes(teams, rate, is_random) for rate in ERROR_RATES]
        rewards = (mean([played.reward.mean() for played in outcomes]) for outcomes in by_rate)
        return [*map(_success, by_rate), *rewards]

    rules = [Team(team.task_set, habits=team.habits) for team in _teams(models["dip"])]
    print_table(
        ["On the example", "Success, %", "At 30% error", "Reward", "At 30%", "Training, CPU s"],
        [
            *([name, *cells(_teams(trained)), _cost(trained)] for name, trained in models.items()),
            ["handcrafted", *cells(rules)],
            ["random", *cells(rules, is_random=True)],
        ],
    )


def _report_unseen(tasks: Path, models: dict[str, list[Trained]]) -> None:
    task_set = load_tasks(tasks)
    teams = {label: _teams(trained) for label, trained in models.items()}
    teams["Handcrafted"] = teams["Random"] = [Team(task_set)] * len(SEEDS)
    for rate in ERROR_RATES:
        rows = [
            [
                *_facts(task),
                *(
                    _success(_outcomes([_alone(t, task) for t in own], rate, label == "Random"))
                    for label, own in teams.items()
                ),
            ]
            for task in task_set.tasks
        ]
        print_table([f"Success at {rate:.0%} error, %", "Columns", "Empty", *teams], rows)
    print_table(list(models), [[f"{_cost(trained)} CPU s" for trained in models.values()]])


def _alone(team: Team, task: Task) -> Team:
    networks = [replace(net, tasks=(task.name,)) for net in team.networks if task.name in net.tasks]
    return Team(replace(team.task_set, tasks=[task]), networks)


def _facts(task: Task) -> list[object]:
    searched = {field.source for field in task.fields[task.search_part]}
    cells = [cell for name in searched for cell in task.cells[name]]
    return [task.name, len(searched), f"{cells.count('') / len(cells):.0%}"]
