"""The jobs of a comparison. Each runs in a worker, and leaves a file so that it need not rerun."""

from __future__ import annotations

import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from statistics import fmean
from threading import Lock
from typing import Any, NamedTuple

import portalocker

from rasa_rl_policies.comparison.entrants import Entrant, Project, blamed_on, seeded
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.evaluation.quiet import quiet_rasa
from rasa_rl_policies.evaluation.records import Record
from rasa_rl_policies.evaluation.scores import random_decider
from rasa_rl_policies.multitask.carry_over import Pair
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.storage.team import team_in_model
from rasa_rl_policies.training.workers import ONE_CORE_EACH

CONTROLS = ("handcrafted", "random")
MODEL = "model.tar.gz"
_CURVES = {"epoch_success": "success in practice", "epoch_acc": "accuracy on its stories"}
_FAILURES_KEPT = 2  # to read, for each cause
_ENVIRONMENT = ONE_CORE_EACH | {"RASA_MAX_CACHE_SIZE": "0"}  # or times would mean nothing
_one_at_a_time = Lock()


class Audience(NamedTuple):
    """The users that each model of one seed meets."""

    seed: int
    dialogues: int
    error_rates: tuple[float, ...]
    shared: tuple[Pair, ...]


class Job(NamedTuple):
    title: str
    result: Path
    work: Callable[[], dict[str, Any]]

    def run(self, working_folder: Path) -> None:
        with _as_its_own_process(working_folder):
            self.result.parent.mkdir(parents=True, exist_ok=True)
            # Dask gives a job to a second worker when the first is only cut off, too.
            with self.result.with_suffix(".lock").open("w") as lock:
                portalocker.lock(lock, portalocker.LOCK_EX)
                if not self.result.exists():
                    self._write_result()

    def _write_result(self) -> None:
        with self.result.with_suffix(".log").open("w") as log, redirect_stderr(log), quiet_rasa():
            found = self.work()
        unfinished = self.result.with_suffix(".part")
        unfinished.write_text(json.dumps(found), encoding="utf-8")
        unfinished.replace(self.result)


@contextmanager
def _as_its_own_process(folder: Path) -> Iterator[None]:
    """A Dask worker has threads and other work, but Rasa's settings and seeds are global."""
    with _one_at_a_time:
        environment, before = dict(os.environ), Path.cwd()
        os.chdir(folder)
        os.environ.update(_ENVIRONMENT)
        try:
            yield
        finally:
            os.chdir(before)
            for name in _ENVIRONMENT:
                del os.environ[name]
            os.environ.update(environment)


def train(entrant: Entrant, project: Project, seed: int, folder: Path) -> dict[str, Any]:
    from rasa.engine.recipes.default_recipe import DefaultV1Recipe
    from rasa.model_training import train_core

    config, logs = entrant.config, folder / "tensorboard"
    if not config.get("policies"):
        config = DefaultV1Recipe.complete_config(config, {"policies"})
    for interrupted in logs.rglob("events.out.*"):
        interrupted.unlink()
    written = folder / "config.yml"
    written.write_text(json.dumps(seeded(config, seed, logs), default=str), encoding="utf-8")
    start = time.process_time()
    with blamed_on(entrant.source):
        model = train_core(project.domain, str(written), project.stories, folder, "model")
    seconds = time.process_time() - start
    if not model:
        raise mistake(entrant.source, (), f"Rasa trained nothing. See the log in {folder}.")
    team = team_in_model(folder / MODEL)
    return {
        "seconds": seconds,
        "curves": _curves(logs),
        "shared": team.habits.shared if team else [],
    }


def play(folder: Path, project: Project, audience: Audience) -> dict[str, Any]:
    from rasa_rl_policies.evaluation.trials import Trials

    seed, dialogues, rates, shared = audience
    trials = Trials(folder / MODEL, Path(project.stories or ""))
    list(trials.play(2, seed, 0))  # the first predictions compile TED's graph
    ensemble = trials.ensemble
    ensemble.predictions, ensemble.cpu_seconds = 0, 0.0
    return {
        "records": [_kept(trials.play(dialogues, seed, rate, shared)) for rate in rates],
        "milliseconds": 1000 * ensemble.cpu_seconds / ensemble.predictions,
        "test_actions": trials.test_actions(Path(project.tests)) if project.tests else [],
        "policies": ensemble.policies,
    }


def play_control(name: str, folder: Path, audience: Audience) -> dict[str, Any]:
    """With the tasks and the habits of the model in `folder`."""
    from rasa_rl_policies.evaluation.bots import Control
    from rasa_rl_policies.evaluation.task_trials import play_tasks

    team, (seed, dialogues, rates, shared) = team_in_model(folder / MODEL), audience
    assert team
    task_set = team.task_set
    bot = Control(
        random_decider(task_set.tasks, seed) if name == "random" else Team(task_set).decide
    )
    worlds = (World(rate, shared=shared) for rate in rates)
    played = (play_tasks(bot, task_set, team.habits, world, dialogues, seed) for world in worlds)
    return {"records": list(map(_kept, played))}


def _kept(records: Iterable[Record]) -> list[dict[str, Any]]:
    kept, causes = [], Counter[str | None]()
    for record in records:
        causes[record.cause] += 1
        to_read = record.cause and causes[record.cause] <= _FAILURES_KEPT
        names = ("number", "counts", "parts", "cause", *(("goal", "lines") if to_read else ()))
        kept.append({name: getattr(record, name) for name in names})
    return kept


def _curves(logs: Path) -> dict[str, list[float]]:
    """By measure, the mean over the agents at each epoch."""
    from tensorboard.backend.event_processing.event_file_loader import EventFileLoader
    from tensorboard.util.tensor_util import make_ndarray

    found: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for path in logs.rglob("events.out.*"):
        for event in EventFileLoader(str(path)).Load():
            for value in event.summary.value:
                if value.tag in _CURVES and path.parent.name != "validation":
                    found[_CURVES[value.tag]][event.step].append(float(make_ndarray(value.tensor)))
    return {name: [fmean(steps[at]) for at in sorted(steps)] for name, steps in found.items()}
