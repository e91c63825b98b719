"""The progress bar of a training run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from queue import Queue
from threading import Thread

import numpy as np
from joblib.externals.loky.backend import get_context
from tqdm import tqdm

Reports = Queue[tuple[int, float] | None]  # after each epoch: which agent, and its success rate


@contextmanager
def progress_bar(
    title: str, epoch_costs: Sequence[int], total: int, across_processes: bool = False
) -> Iterator[Reports]:
    manager = get_context("loky").Manager() if across_processes else None
    reports = manager.Queue() if manager else Queue()

    def show() -> None:
        latest = {}
        layout = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
        with tqdm(
            total=total, desc=f"Practising ({title[:30]})", bar_format=layout, mininterval=0.5
        ) as bar:
            for index, success in iter(reports.get, None):
                latest[index] = success
                bar.set_postfix(success=f"{np.mean(list(latest.values())):.1%}", refresh=False)
                bar.update(epoch_costs[index])

    display = Thread(target=show, daemon=True)
    display.start()
    try:
        yield reports
    finally:
        reports.put(None)
        display.join()
        if manager:
            manager.shutdown()
