"""What a training run shows of itself: a progress bar, and TensorBoard logs when asked."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from tqdm import tqdm

from rasa_rl_policies.agents.environment import Scores
from rasa_rl_policies.dialogue.mistakes import mistake


class Trainee(NamedTuple):
    name: str
    epochs: int
    epoch_cost: int = 1


class Progress:
    def __init__(self, trainees: Sequence[Trainee], log_folder: str | None) -> None:
        self._trainees = trainees
        self._logs = [_log(Path(log_folder, t.name)) for t in trainees] if log_folder else []
        self._epochs = [0] * len(trainees)
        self._success: dict[int, float] = {}
        names = ", ".join(trainee.name for trainee in trainees)
        self._bar = tqdm(
            total=sum(trainee.epochs * trainee.epoch_cost for trainee in trainees),
            desc=f"Practising ({names[:30] if len(trainees) < 3 else f'{len(trainees)} agents'})",
            bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
            mininterval=0.5,
        )

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *error: object) -> None:
        for output in self._bar, *self._logs:
            output.close()

    def note(self, trainee: int, scores: Scores) -> None:
        self._success[trainee] = scores.success
        self._bar.set_postfix(success=f"{fmean(self._success.values()):.1%}", refresh=False)
        self._bar.update(self._trainees[trainee].epoch_cost)
        if self._logs:
            for name, value in scores._asdict().items():
                self._logs[trainee].add_scalar(f"epoch_{name}", value, self._epochs[trainee])
            self._logs[trainee].flush()
        self._epochs[trainee] += 1


def _log(folder: Path) -> Any:
    from tensorboard.summary import Writer

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise mistake(folder, (), f"cannot hold TensorBoard logs: {error.strerror}.") from None
    return Writer(str(folder))
