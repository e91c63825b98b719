"""What a command costs, with all the processes that it starts."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil

from benchmarks.training import environment_for

_POLL = 0.2  # seconds
_POLICY_LINE = re.compile(r"(Starting to train|Finished training) component '(?!Rule)\w+Policy'")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the processes' resident memory, added up
    policy_seconds: float  # between Rasa's lines about training the policy, and the CPU time then
    policy_cpu: float
    output: str


def program(name: str) -> str:
    return str(Path(sys.executable).with_name(name))


def measured(command: Sequence[object], folder: Path, cache: Path, cores: int = 0) -> Cost:
    """On all the cores, unless a number is given."""
    start, peak, ended = time.perf_counter(), [0], Event()
    process = psutil.Popen(
        list(map(str, command)),
        cwd=folder,
        env=environment_for(cache),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if cores:
        process.cpu_affinity(sorted(os.sched_getaffinity(0))[:cores])

    def watch() -> None:
        while not ended.wait(_POLL):
            with suppress(psutil.Error):
                family = process, *process.children(recursive=True)
                peak.append(sum(member.memory_info().rss for member in family))

    Thread(target=watch, daemon=True).start()
    lines, marks = [], []
    for line in process.stdout:
        lines.append(line)
        if _POLICY_LINE.search(line):
            marks.append((time.perf_counter(), sum(process.cpu_times()[:4])))
    failed = process.wait()
    ended.set()
    if failed:
        raise RuntimeError(f"{command} failed:\n{''.join(lines)}")
    seconds, cpu = [last - first for first, last in zip(*marks)] or (0, 0)
    return Cost(time.perf_counter() - start, max(peak) / 2**20, seconds, cpu, "".join(lines))
