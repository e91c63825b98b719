"""The speed tables of docs/results.md. Nothing else should run on the machine meanwhile."""

from __future__ import annotations

import json
import shutil
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks import SEEDS
from benchmarks.products import write_products
from benchmarks.speed import bots
from benchmarks.speed.bots import Bot
from benchmarks.speed.channels import in_the_shell, over_rest
from benchmarks.speed.commands import Cost, measured, program
from benchmarks.speed.convlab import beside_convlab
from benchmarks.systems import SYSTEMS
from benchmarks.tables import print_table
from benchmarks.training import task_config
from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.evaluation.scores import simulate
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.storage.team import load_team_from_model

_ERRANDS, _DIALOGUES = 16, 10_000
_TED, _DEFAULT, _NLU = "TED", "DCDA", "Handcrafted"
_AS_RASA_INIT_HAS_IT = {"max_history": 5, "epochs": 100, "constrain_similarities": True}
_OF_STORIES: dict[str, dict[str, Any]] = {_TED: {"name": "TEDPolicy", **_AS_RASA_INIT_HAS_IT}} | {
    name: {"name": f"rasa_rl_policies.{name}Policy"} for name in ("DQN", "DRQN", "PPO")
}
_OF_TASKS: dict[str, dict[str, Any]] = {
    _NLU: SYSTEMS["handcrafted-no-s2m"],
    _TED: SYSTEMS["ted-no-s2m"],
    **{
        name: {"name": f"rasa_rl_policies.{name}Policy"}
        for name in (_DEFAULT, "DQN", "DRQN", "PPO", "DIP", "GPSarsa")
    },
}


class Trained(NamedTuple):
    model: Path
    cost: Cost


def run(options: Namespace) -> None:
    if options.convlab and not options.data:
        raise InputError("--convlab needs --data, for MultiWOZ's tables.")
    with TemporaryDirectory() as name:
        for part in options.parts:
            {"example": _example, "stories": _stories, "tasks": _tasks}[part](Path(name, part))
    if options.convlab:
        beside_convlab(options.data, options.convlab)


def _example(work: Path) -> None:
    policies = {_NLU: SYSTEMS["handcrafted"], _TED: SYSTEMS["ted"], _DEFAULT: SYSTEMS["dcda-dqn"]}
    model = _beside_ted(bots.example(work), policies, served=[_TED, _DEFAULT])[_DEFAULT].model
    slots = measured([program("rasa-rl"), "slots", model], work, work)
    print(f"`rasa-rl slots` takes {slots.seconds:.1f} s.\n")


def _stories(work: Path) -> None:
    _beside_ted(bots.story_bot(work / "small", 15), _OF_STORIES, served=list(_OF_STORIES))
    _beside_ted(bots.story_bot(work / "large", 150), _OF_STORIES, served=[_TED, "DQN"])


def _tasks(work: Path) -> None:
    small, many = bots.market(work / "small", 5, 1000), bots.market(work / "many", 50, 1000)
    long, single = bots.market(work / "long", 5, 10_000), bots.market(work / "single", 1, 1000)
    few = {name: _OF_TASKS[name] for name in (_NLU, _TED, _DEFAULT)}
    trained = [
        _beside_ted(small, _OF_TASKS, served=list(_OF_TASKS)),
        _beside_ted(many, _OF_TASKS, served=[_TED, _DEFAULT]),
        _beside_ted(long, few, served=[_TED, _DEFAULT]),
    ]
    _commands([small, many, long], [by_name[_DEFAULT].model for by_name in trained])

    policy = _OF_TASKS[_DEFAULT]
    costs = {"50 tasks": trained[1][_DEFAULT].cost}
    costs["50 tasks, on one core"] = _train(many, "one core", policy, cores=1).cost
    write_products(min(many.folder.glob("*.csv")), 1000, first=10**6)
    costs["Again, with one table changed"] = _train(many, _DEFAULT, policy).cost
    costs["One task by itself"] = _train(single, _DEFAULT, policy).cost
    rows = [(what, f"{c.policy_seconds:.1f}", f"{c.seconds:.0f}") for what, c in costs.items()]
    print_table(["DCDA", "The policy, s", "`rasa train`, s"], rows)


def _train(bot: Bot, name: str, policy: dict[str, Any], cores: int = 0) -> Trained:
    """The first policy's training includes the NLU, which the others take from its cache."""
    home, first = bot.folder / "runs" / name, bot.folder / "runs" / _NLU / "cache"
    if not home.exists():
        home.mkdir(parents=True)
        if first.exists():
            shutil.copytree(first, home / "cache")
    config = task_config(bot.tasks, {"name": "RulePolicy"}, policy | {"random_seed": SEEDS[0]})
    (home / "config.yml").write_text(config, encoding="utf-8")
    where = "--config", home / "config.yml", "--out", home, "--fixed-model-name", "model"
    cost = measured([program("rasa"), "train", *where], bot.folder, home / "cache", cores)
    return Trained(home / "model.tar.gz", cost)


def _beside_ted(
    bot: Bot, policies: dict[str, dict[str, Any]], served: Sequence[str]
) -> dict[str, Trained]:
    trained = {name: _train(bot, name, policy) for name, policy in policies.items()}
    chance = Random(SEEDS[0])
    errands = [bot.errand(chance) for _ in range(_ERRANDS)]
    probed = {name: _probed(bot, name, trained[name].model, errands) for name in policies}
    training, serving = [], []
    for name, (model, cost) in trained.items():
        own, teds, ted_cost = probed[name], probed[_TED], trained[_TED].cost
        training.append(
            [
                name,
                _beside(cost.policy_seconds, ted_cost.policy_seconds, 1),
                _beside(cost.policy_cpu, ted_cost.policy_cpu, 1),
                f"{cost.seconds:.0f}",
                f"{cost.megabytes:,.0f}",
                f"{own['held_out']:.1%}" if "held_out" in own else _success(name, model),
            ]
        )
        shares = (_beside(1000 * own[key], 1000 * teds[key], 2) for key in ("turn", "late_turn"))
        serving.append([name, _beside(own["load"], teds["load"], 3), *shares, "", "", ""])
        if name in served:
            (start, turn), rest = in_the_shell(model, errands), over_rest(model, errands)
            serving[-1][-3:] = f"{start:.0f}", f"{1000 * turn:.0f}", f"{1000 * rest:.0f}"
    quality = "Success at 0, 30, 45% error" if bot.tasks else "Held-out actions"
    print_table([bot.title, "Training, s", "CPU s", "`rasa train`, s", "MB", quality], training)
    shell = "`rasa shell` starts, s", "Its turn, ms", "REST, ms"
    print_table([bot.title, "Loading, s", "A turn, ms", "At turn 100", *shell], serving)
    return trained


def _probed(bot: Bot, name: str, model: Path, errands: list[list[str]]) -> dict[str, float]:
    policy = "TaskTEDPolicy" if bot.tasks and name == _TED else f"{name}Policy"
    command = sys.executable, "-m", "benchmarks.speed.probe", model, policy, json.dumps(errands)
    lines = measured(command, bot.folder, model.parent).output.splitlines()
    return json.loads(next(line for line in lines if line.startswith('{"load"')))


def _beside(own: float, teds: float, places: int) -> str:
    """With how many times as long TED takes."""
    is_compared = own != teds and round(own, places) > 0
    return f"{own:.{places}f}" + (f" ({teds / own:.1f}x)" if is_compared else "")


def _success(name: str, model: Path) -> str:
    if name == _TED:  # which would take an hour
        return ""
    team = load_team_from_model(model)
    worlds = (World(rate, shared=team.habits.shared) for rate in (0, 0.3, 0.45))
    tasks = team.task_set.tasks
    played = (simulate(tasks, team.decide, _DIALOGUES, SEEDS[0], w, team.habits) for w in worlds)
    return ", ".join(f"{100 * outcomes.success.mean():.1f}" for outcomes in played)


def _commands(markets: Sequence[Bot], models: Sequence[Path]) -> None:
    columns = [_command_times(bot, model) for bot, model in zip(markets, models)]
    rows = [[f"`{name}`", *(f"{c[name]:.2f}" for c in columns)] for name in columns[0]]
    print_table(["`rasa-rl`, s", *(bot.title for bot in markets)], rows)


def _command_times(bot: Bot, model: Path) -> dict[str, float]:
    home = model.parent

    def seconds(*arguments: object) -> float:
        return measured([program("rasa-rl"), *arguments], bot.folder, home).seconds

    rules, few = home.with_name(_NLU) / "config.yml", ("--seeds", 1, "--dialogues", 20)
    return {
        "--help": median(seconds("--help") for _ in range(5)),
        "init": seconds("init", *sorted(bot.folder.glob("*.csv")), "--out", home / "new"),
        "actions": seconds("actions", bot.tasks),
        "evaluate": seconds("evaluate", model),
        "simulate": seconds("simulate", model),
        "bookings": seconds("bookings", "--endpoints", home / "endpoints.yml"),
        "compare": seconds("compare", rules, *few, "--out", home / "compared"),
    }
