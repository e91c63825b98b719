"""Training a team's networks as independent jobs, in parallel where that pays."""

from __future__ import annotations

import hashlib
import json
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import get_reusable_executor

from rasa_rl_policies.agents.environment import Demonstrations, Report
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.agents.options import AgentOptions
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import NBest
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.training.practice import practice_environment
from rasa_rl_policies.training.progress import Reports, Trainee, progress_bar

# Plans x epochs that take about as long as a worker needs to load TensorFlow, twice over.
_WORTH_A_WORKER = 800
_DIP_COST = 50
_LEARNING_CODE = ("agents", "dialogue", "multitask", "simulation", "training")
ONE_CORE_EACH = {
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "TF_NUM_INTRAOP_THREADS": "1",
    "TF_NUM_INTEROP_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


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

    def run(self, report: Report) -> Weights:
        rng = np.random.default_rng([self.seed, zlib.crc32(" ".join(self.names).encode())])
        environment = practice_environment(self.tasks, self.options, self.world, self.n_best, rng)
        return train_agent(environment, self.options, rng, self.demonstrations, self.start, report)


@cache
def code_fingerprint(*folders: str) -> str:
    """Of these folders of the package, or of all of it."""
    digest, package = hashlib.sha256(), Path(__file__).parents[1]
    for path in sorted(path for name in folders or ("",) for path in (package / name).rglob("*")):
        if path.suffix in (".py", ".yml", ".txt"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def run_jobs(
    jobs: Sequence[Job], max_workers: int | None = None, log_folder: str | None = None
) -> list[Weights]:
    """Returns each job's weights, showing a progress bar with the running success rate."""
    if not jobs:
        return []
    costs = [job.epoch_cost * job.options.epochs for job in jobs]
    shareable = sum(costs) - max(costs)
    workers = min(max_workers or cpu_count(), len(jobs), 1 + shareable // _WORTH_A_WORKER)
    longest_first = sorted(range(len(jobs)), key=lambda index: -costs[index])
    trainees = [Trainee(job.title, job.options.epochs, job.epoch_cost) for job in jobs]
    with progress_bar(trainees, log_folder, across_processes=workers > 1) as reports:
        results = Parallel(n_jobs=workers, batch_size=1)(
            delayed(_run)(jobs[index], index, reports, workers > 1) for index in longest_first
        )
    if workers > 1:
        get_reusable_executor(reuse=True).shutdown()  # idle workers would each hold TensorFlow
    by_index = dict(zip(longest_first, results))
    return [by_index[index] for index in range(len(jobs))]


def _run(job: Job, index: int, reports: Reports, in_worker: bool) -> Weights:
    if in_worker:
        os.environ.update(ONE_CORE_EACH)
    return job.run(lambda scores, _: reports.put((index, scores)))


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
