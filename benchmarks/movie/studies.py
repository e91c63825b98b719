"""Nishimoto's three studies, as a table and as learning curves with 95% bands."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from benchmarks import TEN_SEEDS
from benchmarks.movie.environment import MovieData
from benchmarks.movie.learning import Arm, Run, final_scores, learn
from benchmarks.movie.user import Noise
from benchmarks.tables import mean, percent, print_table
from rasa_rl_policies.agents.options import DQNOptions, DRQNOptions
from rasa_rl_policies.comparison.estimates import over_seeds
from rasa_rl_policies.training.workers import processes

CEILING = 118 / 128
GOOD = 0.8
_EARLY_EPOCHS = 10
_SLOT_ERRORS = Noise(slot_rate=0.3)
_USUAL = DQNOptions.parse_obj({"epochs": 60, "warm_up_dialogues": 120})  # TC-Bot's warm-up

ARMS = {
    "Softmax, memory kept": Arm(_USUAL),
    "Epsilon-greedy": Arm(_USUAL.copy(update={"exploration": "epsilon_greedy"})),
    "Memory flushed": Arm(_USUAL.copy(update={"flush_replay": True})),
    "DQN, intent errors": Arm(_USUAL, Noise(intent_rate=0.3)),
    "DQN, slot errors": Arm(_USUAL, _SLOT_ERRORS),
    "DRQN, slot errors": Arm(DRQNOptions(**_USUAL.dict()), _SLOT_ERRORS, "confusion"),
}
STUDIES = {
    "Exploration": ("Softmax, memory kept", "Epsilon-greedy"),
    "Replay memory": ("Softmax, memory kept", "Memory flushed"),
    "Errors at 30%": ("DQN, slot errors", "DRQN, slot errors", "DQN, intent errors"),
}


def run(options: Namespace) -> None:
    data = MovieData.read(options.data)
    with processes() as executor:
        started = {
            name: executor.map(partial(learn, data, arm), TEN_SEEDS) for name, arm in ARMS.items()
        }
        runs = {name: list(results) for name, results in started.items()}
    rows = [[name, *_cells(results)] for name, results in runs.items()]
    for control in "handcrafted", "random":
        success, turns = zip(
            *(final_scores(data, Arm(_USUAL), control, seed) for seed in TEN_SEEDS)
        )
        rows.append([f"{control.capitalize()} control", percent(success), mean(turns)])
    early = f"Over the first {_EARLY_EPOCHS} epochs"
    headers = ["Agent", "Success, %", "Turns", early, f"Epochs to {GOOD:.0%}", "CPU s to that"]
    print_table(headers, rows)
    _draw(runs, options.out)
    print(f"The curves are in {options.out}.")


def _cells(runs: Sequence[Run]) -> list[str]:
    cells = [
        percent([run.success for run in runs]),
        mean([run.turns for run in runs]),
        percent([fmean(run.curve[:_EARLY_EPOCHS]) for run in runs]),
    ]
    passed = [np.flatnonzero(np.array(run.curve) > GOOD) for run in runs]
    if not all(map(len, passed)):
        return cells
    seconds = [run.cpu_seconds[epochs[0]] for run, epochs in zip(runs, passed)]
    return [*cells, mean([epochs[0] + 1 for epochs in passed], 1), mean(seconds)]


def _draw(runs: dict[str, list[Run]], out: Path) -> None:
    figure = Figure(figsize=(12, 3.4), layout="constrained")
    for axes, (title, names) in zip(figure.subplots(1, len(STUDIES), sharey=True), STUDIES.items()):
        for name in names:
            estimates = [over_seeds(epoch) for epoch in zip(*(run.curve for run in runs[name]))]
            epochs = np.arange(len(estimates)) + 1
            axes.plot(epochs, [estimate["mean"] for estimate in estimates], label=name)
            axes.fill_between(epochs, *zip(*(e["interval"] for e in estimates)), alpha=0.25)
        axes.axhline(CEILING, color="grey", linestyle=":", label="Ceiling")
        axes.set(title=title, xlabel="Epoch of 100 dialogues", ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower right", frameon=False)
    figure.axes[0].set_ylabel("Success, acting greedily")
    out.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(out, dpi=100)
