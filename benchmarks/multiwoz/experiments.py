"""The tables of docs/results.md that concern MultiWOZ."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks import SEEDS, data_folder
from benchmarks.multiwoz.convlab import ConvLab, RulePolicy, System
from benchmarks.multiwoz.project import for_people, write_project
from benchmarks.multiwoz.sentences import read_sentences
from benchmarks.multiwoz.sessions import Session, session
from benchmarks.systems import SYSTEMS, check_names
from benchmarks.tables import print_table
from benchmarks.training import train
from rasa_rl_policies.comparison.estimates import ratio
from rasa_rl_policies.comparison.tables import amount, share
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.evaluation.ensemble import load_agent
from rasa_rl_policies.evaluation.quiet import quiet_rasa
from rasa_rl_policies.evaluation.scores import evaluate, random_decider
from rasa_rl_policies.evaluation.tables import score_table
from rasa_rl_policies.training.workers import processes

SEED = SEEDS[0]
DIALOGUES, SHARING_DIALOGUES = 2000, 1000
_THEIR_RULES, _RANDOM = "convlab-rule", "random"
# By row: the system, and the keys of tasks.yml that are left at our defaults.
ROWS: dict[str, tuple[str, tuple[str, ...]]] = {
    name: (name, ())
    for name in (
        *("dqn-all-no-s2m", "ppo-all-no-s2m", "dcda-dqn", "dcda-dqn-no-s2m", "dcda-ppo"),
        *("dcda-ppo-no-s2m", "vmle-no-s2m", "ted", "handcrafted", "handcrafted-no-s2m"),
        _THEIR_RULES,
    )
} | {
    _RANDOM: ("handcrafted", ()),
    "dcda-dqn-inviting": ("dcda-dqn", ("invite",)),
    "dcda-dqn-defaults": ("dcda-dqn", ("invite", "confirm", "mention")),
}


def run(options: Namespace) -> None:
    data = data_folder(options.data, "multiwoz")
    names = list(ROWS) if options.systems is None else options.systems
    check_names(names, ROWS)
    _sentences(data)
    if options.convlab:
        _against_convlab(data, options.convlab, names)
    else:
        _on_our_users(data, [name for name in names if name not in (_THEIR_RULES, _RANDOM)])


def _sentences(data: Path) -> None:
    with TemporaryDirectory() as name, quiet_rasa():
        folder = Path(name)
        tasks = for_people(write_project(data, folder))
        agent = load_agent(train(folder, folder, tasks, SYSTEMS["handcrafted"], "nlu"))
        readings = list(read_sentences(agent, load_tasks(tasks), data / "dialogues-val.jsonl"))
    rows = []
    for turns, is_first in ("First", True), ("Later", False):
        for half, is_held_out in ("development", False), ("held out", True):
            found = [r for r in readings if (r.is_first, r.is_held_out) == (is_first, is_held_out)]
            right = zip(*((r.has_task, r.has_all, r.is_exact) for r in found))
            rows.append([f"{turns}, {half}", len(found), *(share(_mean(r, True)) for r in right)])
    print_table(["User turns", "Count", "Task", "With all labelled values", "And no others"], rows)


def _on_our_users(data: Path, names: Sequence[str]) -> None:
    teams = {name: _trained(data, name).team for name in names}
    scores = {name: evaluate(team, DIALOGUES, SEED) for name, team in teams.items()}
    print(f"\nOn our own users. Give --convlab for ConvLab-2's.\n{score_table(scores)}")


def _against_convlab(data: Path, checkout: Path, names: Sequence[str]) -> None:
    convlab = ConvLab(checkout)
    goals = convlab.goals(DIALOGUES, SEED), convlab.goals(SHARING_DIALOGUES, SEED + 1, sharing=True)
    with processes() as executor:
        results = list(executor.map(partial(_played, data, checkout), names, [goals] * len(names)))
    for place, title in enumerate(("All goals", "Goals that share a value")):
        rows = [[name, *_cells(result[place])] for name, result in zip(names, results)]
        shares = "Success", "Complete", "Book", "Precision", "Recall", "F1"
        print_table(
            [title, *shares, "Turns", "If successful", "Acts a turn", "Booked too soon"], rows
        )


def _played(data: Path, checkout: Path, name: str, goals: Sequence[Sequence[Any]]) -> list[Any]:
    with quiet_rasa():
        convlab, bot = ConvLab(checkout), _system(data, name)
        return [[convlab.play(bot, goal, n) for n, goal in enumerate(each)] for each in goals]


def _system(data: Path, name: str) -> System:
    if name == _THEIR_RULES:
        return RulePolicy()
    trained = _trained(data, name)
    if name == _RANDOM:
        return Session(trained.team, random_decider(trained.team.task_set.tasks, SEED))
    return trained


def _trained(data: Path, name: str) -> Session:
    system, left_at_default = ROWS[name]
    return session(data, system, SEED, left_at_default)


def _cells(played: Sequence[dict[str, Any]]) -> list[object]:
    def scores(name: str) -> list[float]:
        return [dialogue[name] for dialogue in played if dialogue[name] is not None]

    others = ("complete", "book", "precision", "recall", "f1")
    return [
        share(_mean(scores("success"), True)),
        *(f"{np.mean(scores(name)):.1%}" for name in others),
        amount(_mean(scores("turns"), False)),
        f"{np.mean([dialogue['turns'] for dialogue in played if dialogue['success']]):.2f}",
        f"{np.mean([len(reply) for dialogue in played for _, reply in dialogue['dialogue']]):.2f}",
        sum(scores("premature")),
    ]


def _mean(samples: Sequence[float], is_share: bool) -> dict[str, Any] | None:
    return ratio([[(sample, 1) for sample in samples]], is_share, same_users=False)
