"""What a training run shows of itself: a progress bar, and TensorBoard logs when asked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import Any, NamedTuple

import numpy as np
from joblib.externals.loky.backend import get_context
from tqdm import tqdm

from rasa_rl_policies.agents.environment import Scores
from rasa_rl_policies.dialogue.mistakes import mistake

Reports = Queue[tuple[int, Scores] | None]  # after each epoch: which trainee, and its scores


class Trainee(NamedTuple):
    name: str
    epochs: int
    epoch_cost: int = 1


@contextmanager
def progress_bar(
    trainees: Sequence[Trainee], log_folder: str | None, across_processes: bool = False
) -> Iterator[Reports]:
    logs = [_log(Path(log_folder, trainee.name)) for trainee in trainees] if log_folder else []
    manager = get_context("loky").Manager() if across_processes else None
    reports = manager.Queue() if manager else Queue()
    display = Thread(target=_show, args=(trainees, reports, logs), daemon=True)
    display.start()
    try:
        yield reports
    finally:
        reports.put(None)
        display.join()
        for log in logs:
            log.close()
        if manager:
            manager.shutdown()


def _log(folder: Path) -> Any:
    from tensorboard.summary import Writer

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise mistake(folder, (), f"cannot hold TensorBoard logs: {error.strerror}.") from None
    return Writer(str(folder))


def _show(trainees: Sequence[Trainee], reports: Reports, logs: Sequence[Any]) -> None:
    names = ", ".join(trainee.name for trainee in trainees)
    latest, epochs = {}, [0] * len(trainees)
    with tqdm(
        total=sum(trainee.epochs * trainee.epoch_cost for trainee in trainees),
        desc=f"Practising ({names[:30] if len(trainees) < 3 else f'{len(trainees)} agents'})",
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
        mininterval=0.5,
    ) as bar:
        for index, scores in iter(reports.get, None):
            latest[index] = scores.success
            bar.set_postfix(success=f"{np.mean(list(latest.values())):.1%}", refresh=False)
            bar.update(trainees[index].epoch_cost)
            if logs:
                for name, value in scores._asdict().items():
                    logs[index].add_scalar(f"epoch_{name}", value, epochs[index])
                logs[index].flush()
            epochs[index] += 1
