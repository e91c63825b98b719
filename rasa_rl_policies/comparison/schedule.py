"""Running a comparison's jobs side by side, skipping those that are done."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from concurrent.futures import Executor, as_completed
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rasa_rl_policies.comparison import runs
from rasa_rl_policies.comparison.entrants import Entrant, Project, digest
from rasa_rl_policies.comparison.runs import CONTROLS, Audience, Job
from rasa_rl_policies.dialogue.values import identifier


class Contest(NamedTuple):
    project: Project
    seeds: Sequence[int]
    dialogues: int  # for each seed and error rate
    error_rates: tuple[float, ...]


class Showing(NamedTuple):
    """How a config or a control did, seed by seed."""

    name: str
    trained: list[dict[str, Any]]  # empty for a control
    played: list[dict[str, Any]]


def run_contest(
    entrants: Sequence[Entrant], contest: Contest, folder: Path, executor: Executor
) -> list[Showing]:
    project, seeds, dialogues, rates = contest
    homes = {
        (e.name, seed): folder / f"{identifier(e.name)}_seed_{seed}_{e.fingerprint}"
        for e in entrants
        for seed in seeds
    }
    training = {
        (e.name, seed): Job(
            f"Trained {e.name}, seed {seed}",
            homes[e.name, seed] / "training.json",
            partial(runs.train, e, project, seed, homes[e.name, seed]),
        )
        for e in entrants
        for seed in seeds
    }
    trained = _results(training, executor)

    # Users repeat a value wherever any config expects them to, so that all meet the same ones.
    shared = tuple(sorted({(a, b) for result in trained.values() for a, b in result["shared"]}))
    tests = _contents(Path(project.tests)) if project.tests else []
    controls = CONTROLS if entrants[0].tasks else ()
    playing = {}
    for seed in seeds:
        audience, first = Audience(seed, dialogues, rates, shared), homes[entrants[0].name, seed]
        for entrant in entrants:
            home = homes[entrant.name, seed]
            playing[entrant.name, seed] = Job(
                f"Played {entrant.name}, seed {seed}",
                home / f"played_{digest(audience, tests)}.json",
                partial(runs.play, home, project, audience),
            )
        for control in controls:
            playing[f"{control} control", seed] = Job(
                f"Played the {control} control, seed {seed}",
                first / f"{control}_{digest(audience)}.json",
                partial(runs.play_control, control, first, audience),
            )
    played = _results(playing, executor)
    return [
        Showing(
            name,
            [trained[name, seed] for seed in seeds if (name, seed) in trained],
            [played[name, seed] for seed in seeds],
        )
        for name in dict.fromkeys(name for name, _ in played)
    ]


def _contents(path: Path) -> list[bytes]:
    return [file.read_bytes() for file in (path, *sorted(path.rglob("*.y*ml"))) if file.is_file()]


def _results(jobs: dict[tuple[str, int], Job], executor: Executor) -> dict[tuple[str, int], Any]:
    undone = (job for job in jobs.values() if not job.result.exists())
    waiting = {executor.submit(job.run, Path.cwd()): job for job in undone}
    if len(waiting) < len(jobs):
        print(f"Reusing {len(jobs) - len(waiting)} of {len(jobs)} results.", file=sys.stderr)
    for done, future in enumerate(as_completed(waiting), 1):
        future.result()
        print(f"{waiting[future].title} ({done} of {len(waiting)})", file=sys.stderr)
    return {key: json.loads(job.result.read_bytes()) for key, job in jobs.items()}
