"""Independent runs, a core each."""

from __future__ import annotations

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from rasa_rl_policies.training.jobs import ONE_CORE_EACH


def workers() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(cpu_count(), env=ONE_CORE_EACH)
