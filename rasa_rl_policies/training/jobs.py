"""Training a team's networks as independent jobs, in parallel where that pays."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from joblib import cpu_count

from rasa_rl_policies.agents.environment import Demonstrations, Scores
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.agents.options import AgentOptions
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import NBest
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.training.fingerprint import code_fingerprint
from rasa_rl_policies.training.practice import practice_environment
from rasa_rl_policies.training.progress import Progress, Trainee
from rasa_rl_policies.training.shared_outputs import SharedOutputs
from rasa_rl_policies.training.workers import executor_for

# Plans x epochs that take about as long as a worker needs to start, twice over.
_WORTH_A_WORKER = 120
_DIP_COST = 50
_LEARNING_CODE = ("agents", "dialogue", "multitask", "simulation", "training")


@dataclass(frozen=True, eq=False)
class Job:
    """One network to train, for one task or several."""

    tasks: Sequence[Task]
    options: AgentOptions
    seed: int
    demonstrations: Demonstrations | None = None
    start: Weights | None = None
    world: World = World()  # noqa: RUF009  # a tuple
    n_best: NBest = "nlu"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(task.name for task in self.tasks)

    @property
    def title(self) -> str:
        return self.names[0] if len(self.names) == 1 else "all_tasks"

    @property
    def epoch_cost(self) -> int:
        """In the plans of a task whose epoch would take as long."""
        if self.options.architecture == "slotwise":
            return _DIP_COST
        return sum(task.plain_plan_count for task in self.tasks)

    @property
    def cost(self) -> int:
        return self.epoch_cost * self.options.epochs

    @cached_property
    def fingerprint(self) -> str:
        """Covers all that the weights depend on. Wording and answers' cells are no part of it."""
        digest = hashlib.sha256(code_fingerprint(*_LEARNING_CODE).encode())
        described = [repr(self.options), self.seed, self.world, self.n_best]
        described += map(_structure, self.tasks)
        digest.update(json.dumps(described, sort_keys=True).encode())
        tables = [a for t in self.tasks if t.table for a in (t.table.codes, t.table.places)]
        for array in (*tables, *(self.demonstrations or ()), *(self.start or ())):
            digest.update(array.tobytes())
        return digest.hexdigest()

    def run(self, note: Callable[[Scores], None]) -> Weights:
        def report(scores: Scores, _: Weights) -> None:
            note(scores)

        rng = np.random.default_rng([self.seed, zlib.crc32(" ".join(self.names).encode())])
        setting = self.tasks, self.options, self.world, self.n_best, rng
        shown, start = self.demonstrations, self.start
        if self.options.architecture not in ("plain", "recurrent"):
            environment = practice_environment(*setting)
            return train_agent(environment, self.options, rng, shown, start, report)
        outputs = SharedOutputs(self.tasks, start)
        weights = train_agent(
            practice_environment(*setting, outputs.places),
            self.options,
            rng,
            shown and outputs.shown(shown),
            start and outputs.narrowed(start),
            report,
        )
        return outputs.widened(weights)


class Venue(NamedTuple):
    """Where jobs run, and where they log. It changes no result."""

    workers: int | None = None  # by default, one for each core
    scheduler: str | None = None
    log_folder: str | None = None


def run_jobs(jobs: Sequence[Job], venue: Venue) -> Iterator[tuple[Job, Weights]]:
    """Yields each as it ends, showing a progress bar with the running success rate."""
    if not jobs:
        return
    jobs = sorted(jobs, key=lambda job: -job.cost)
    shareable = sum(job.cost for job in jobs[1:])
    workers = min(venue.workers or cpu_count(), len(jobs), 1 + shareable // _WORTH_A_WORKER)
    trainees = [Trainee(job.title, job.options.epochs, job.epoch_cost) for job in jobs]
    with Progress(trainees, venue.log_folder) as progress:
        if workers == 1 and not venue.scheduler:
            for index, job in enumerate(jobs):
                yield job, job.run(partial(progress.note, index))
            return
        with executor_for(venue.scheduler, workers) as executor:
            running = {executor.submit(_run_apart, job): index for index, job in enumerate(jobs)}
            for future in as_completed(running):
                (weights, epochs), index = future.result(), running[future]
                for scores in epochs:
                    progress.note(index, scores)
                yield jobs[index], weights


def _run_apart(job: Job) -> tuple[Weights, list[Scores]]:
    """The scores come back at the end, so that a job that has to start again reports once."""
    epochs: list[Scores] = []
    return job.run(epochs.append), epochs


def _structure(task: Task) -> object:
    keys = {"key", "search", "required", "answer", "mention", "booking", "confirm", "invite"}
    fields = [
        (
            field.kind.value,
            field.parse("yes"),
            task.cells[field.name] if field.spec.type == "list" else None,
            field.spec.dict(include={"compare", "between", "instead_of"}),
        )
        for field in task.fields
    ]
    return [task.name, task.spec.dict(include=keys), list(task.spec.booking), fields]
