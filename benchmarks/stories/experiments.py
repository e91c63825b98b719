"""The tables of the story-mode benchmark."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Sequence
from json import dumps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import SEEDS
from benchmarks.stories.projects import Project, copy_of
from benchmarks.tables import print_table
from rasa_rl_policies.dialogue.files.text_files import read_yaml
from rasa_rl_policies.evaluation.scores import wilson_interval

CONVERSATIONS_OF_A_KIND = 60  # at most, for each bot
OURS = {"name": "rasa_rl_policies.DQNPolicy", "random_seed": SEEDS[0]}
SYSTEMS: dict[str, dict[str, Any] | None] = {
    "TED": None,
    "Ours": OURS,
    "Imitation": OURS | {"deviations": False},
    "Untrained": OURS | {"epochs": 1, "learning_rate": 1e-12},
}
REPAIRING = {"Ours, repair_nlu_fallback": OURS | {"repair_nlu_fallback": True}}


def run(options: Namespace) -> None:
    bots = sorted(path.parent for path in options.data.resolve().glob("*/domain.yml"))
    if not bots:
        raise SystemExit(f"{options.data} holds no bots. docs/results.md says what it needs.")
    with TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).resolve()
        for experiment in _own_stories, _held_out, _deviations:
            experiment(bots, work)


def _own_stories(bots: Sequence[Path], work: Path) -> None:
    rows = []
    for bot in bots:
        both = ted, ours = _trained(bot, work, "TED"), _trained(bot, work, "Ours")
        tests = [p.run("score", str(bot / "tests")) for p in both if (bot / "tests").exists()]
        scores = [f"{score['right_actions']}/{score['actions']}" for score in tests] or ["", ""]
        written = [project.run("reproduce") for project in (ted, ours)]
        rows.append([bot.name, *scores, *(f"{s['right_stories']}/{s['stories']}" for s in written)])
    _show("Own stories", rows, "Bot", "Test actions, TED", "Ours", "Training stories, TED", "Ours")


def _held_out(bots: Sequence[Path], work: Path) -> None:
    rows, pooled = [], {system: Counter[str]() for system in SYSTEMS}
    for bot in bots:
        totals = {system: Counter[str]() for system in SYSTEMS}
        for system, total in totals.items():
            for split in SEEDS:
                project = _trained(bot, work, system, split)
                total.update(project.run("score", project.held_out.name))
            pooled[system].update(total)
        rows.append([bot.name, *(f"{t['right_actions']}/{t['actions']}" for t in totals.values())])
    for unit in "actions", "stories":
        rows.append([f"all {unit}", *(_rate(t[f"right_{unit}"], t[unit]) for t in pooled.values())])
    _show("Right actions of held-out stories, three splits", rows, "Bot", *SYSTEMS)
    rows = [
        [system, band, f"{t[f'{band}_said'] / t[band]:.1%}", _rate(t[f"{band}_right"], t[band])]
        for system, t in pooled.items()
        for band in ("sure", "unsure")
        if t[band]
    ]
    _show("Those that the learned policy won", rows, "Policy", "Band", "Confidence", "Right")


def _deviations(bots: Sequence[Path], work: Path) -> None:
    pooled: dict[str, Any] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for bot in bots:
        pipeline = read_yaml(bot / "config.yml").get("pipeline") or []
        fallback = next((step for step in pipeline if step["name"] == "FallbackClassifier"), None)
        for system in SYSTEMS | REPAIRING:
            project = _trained(bot, work, system)
            played = project.run("deviate", SEEDS[1], CONVERSATIONS_OF_A_KIND, dumps(fallback))
            for condition, by_kind in played.items():
                for kind, outcomes in by_kind.items():
                    pooled[condition][kind][system] += [bool(c["success"]) for c in outcomes]

    for condition, title, systems in (
        ("plain", "with no FallbackClassifier", list(SYSTEMS)),
        ("fallback", "after the bot's own FallbackClassifier", ["TED", "Ours", *REPAIRING]),
    ):
        kinds = pooled[condition]
        rows = [
            [kind, *(f"{played[s].count(False)}/{len(played[s])}" for s in systems)]
            for kind, played in kinds.items()
        ]
        everything = [[right for played in kinds.values() for right in played[s]] for s in systems]
        rows.append(["all", *(_rate(each.count(False), len(each)) for each in everything)])
        _show(f"Deviating conversations with an error, {title}", rows, "Kind", *systems)


def _trained(bot: Path, work: Path, system: str, split: int | None = None) -> Project:
    folder = work / bot.name / f"{system.lower()}-{split or 'all'}"
    project = copy_of(bot, folder, (SYSTEMS | REPAIRING)[system], split)
    # Ours does not use augmented stories, and Rasa is slow to make them.
    project.run("train", *([] if system == "TED" else [0]))
    return project


def _rate(count: int, total: int) -> str:
    low, high = wilson_interval(count, max(total, 1))
    return f"{count}/{total}, {count / max(total, 1):.1%} ({low:.1%} to {high:.1%})"


def _show(title: str, rows: list[list[Any]], *headers: str) -> None:
    print(title)
    print_table(headers, rows)
