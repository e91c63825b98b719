"""The tables: our systems beside the paper's, and our users beside PyDial's."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import fmean

from benchmarks import TEN_SEEDS
from benchmarks.cambridge.domains import read_domains
from benchmarks.cambridge.environment import Setting
from benchmarks.cambridge.systems import ERROR_RATES, PYDIALS_GP_SARSA, SYSTEMS, Run, control, learn
from benchmarks.tables import mean, percent, print_table
from rasa_rl_policies.training.workers import processes

_PUBLISHED = {
    "DQN-DIP": "91.3, 87.4, 82.8, 68.0",
    "GPS-DIP": "89.9, 72.8, 60.2, 32.4",
    "GPS-IND": "82.0, 73.1, 64.5, 53.0",
}
_MEASURED_ON_PYDIAL = {"Hand-crafted": "99.8, 95.4, 89.8", "GP-SARSA": "97.4, 90.4, 89.0"}
_RATE_HEADERS = [f"{rate:.0%}" for rate in ERROR_RATES]


def run(options: Namespace) -> None:
    domains = read_domains(options.data)
    restaurants = [domain for domain in domains if domain.name == "restaurants"]
    alone = Setting(restaurants, ERROR_RATES, PYDIALS_GP_SARSA.turns_alone)
    calibration: dict[str, Callable[[int], Run]] = {
        "Hand-crafted": partial(control, alone, False),
        "GP-SARSA": partial(learn, restaurants, PYDIALS_GP_SARSA, ERROR_RATES),
    }
    experiment: dict[str, Callable[[int], Run]] = {
        **{name: partial(learn, domains, system, ERROR_RATES) for name, system in SYSTEMS.items()},
        "Hand-crafted control": partial(control, Setting(domains, ERROR_RATES), False),
        "Random control": partial(control, Setting(domains, ERROR_RATES), True),
    }
    with processes() as executor:
        jobs = experiment | calibration
        started = {name: executor.map(job, TEN_SEEDS) for name, job in jobs.items()}
        runs = {name: list(results) for name, results in started.items()}

    names = [domain.name for domain in domains]
    headers = [*_RATE_HEADERS, "Turns at 30%", "Trained a CPU s"]
    print_table(
        ["Success on restaurants alone, %", *headers, "PyDial"],
        [[n, *_cells(runs[n], ["restaurants"]), _MEASURED_ON_PYDIAL[n]] for n in calibration],
    )
    print_table(
        ["Mean success over the domains, %", *headers, "Published"],
        [[name, *_cells(runs[name], names), _PUBLISHED.get(name, "")] for name in experiment],
    )
    print_table(
        ["DQN-DIP by domain", *_RATE_HEADERS],
        [[name, *_successes(runs["DQN-DIP"], [name])] for name in names],
    )


def _cells(runs: Sequence[Run], domains: Sequence[str]) -> list[str]:
    turns = [fmean(result.turns for result in run.results[0.3] if result.turns) for run in runs]
    speeds = [run.episodes_per_second for run in runs]
    return [*_successes(runs, domains), mean(turns, 1), mean(speeds, 0) if any(speeds) else ""]


def _successes(runs: Sequence[Run], domains: Sequence[str]) -> Iterable[str]:
    def success(run: Run, rate: float) -> float:
        results = run.results[rate]
        return fmean(fmean(r.success for r in results if r.domain == name) for name in domains)

    return (percent([success(run, rate) for run in runs]) for rate in ERROR_RATES)
