"""Where independent jobs run: in processes on this machine, or on a Dask cluster."""

from __future__ import annotations

import os
from asyncio import TimeoutError as AsyncTimeoutError
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.training.fingerprint import code_fingerprint

ONE_CORE_EACH = {
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "TF_NUM_INTRAOP_THREADS": "1",
    "TF_NUM_INTEROP_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
_CONNECTING, _WAITING_FOR_A_WORKER = 10, 120  # seconds


def executor_for(
    scheduler: str | None, count: int | None, shared_folder: Path | None = None
) -> AbstractContextManager[Executor]:
    return _cluster(scheduler, shared_folder) if scheduler else processes(count)


@contextmanager
def processes(count: int | None = None) -> Iterator[Executor]:
    """By default, one for each core."""
    with ProcessPoolExecutor(count or cpu_count(), env=ONE_CORE_EACH) as executor:
        try:
            yield executor
        except BaseException:
            executor.shutdown(kill_workers=True)  # or the error would wait for every other job
            raise


@contextmanager
def _cluster(address: str, shared_folder: Path | None) -> Iterator[Executor]:
    """Dask gives a lost worker's jobs to the others. Each must see `shared_folder`, if given."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install distributed==2022.10.2") from None
    name = f"the Dask scheduler at {address}"
    try:
        client = Client(address, timeout=_CONNECTING, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach {name}: {error}.") from None
    with client:
        _check_workers(client, name, shared_folder)
        try:
            yield client.get_executor(pure=False)
        except KilledWorker:
            problem = "several workers died on one job. See their logs, and their --memory-limit."
            raise InputError(f"{name}: {problem}") from None


def _check_workers(client: Any, name: str, shared_folder: Path | None) -> None:
    try:
        client.wait_for_workers(1, _WAITING_FOR_A_WORKER)
    except AsyncTimeoutError:
        raise InputError(f"{name} has no workers.") from None

    def refuse_unless(check: Callable[[], object], problem: str) -> None:
        answers = client.run(check, on_error="return")
        # One that has just died answers with an OSError, and will get no job.
        odd = [w for w, a in answers.items() if a != check() and not isinstance(a, OSError)]
        if odd:
            raise InputError(f"the Dask worker at {odd[0]} {problem}")

    refuse_unless(code_fingerprint, "does not have this very release of rasa_rl_policies.")
    if shared_folder:
        with NamedTemporaryFile(dir=shared_folder) as marker:
            seen = partial(os.path.exists, os.path.abspath(marker.name))
            refuse_unless(seen, f"must see {shared_folder.resolve()}, under that same path.")
