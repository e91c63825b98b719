"""Trained networks by job, so that changing one task retrains one agent.

Rasa caches whole policies. This cache sits in the same folder, and obeys the same switches.
"""

from __future__ import annotations

import inspect
import logging
import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from rasa.engine.caching import CACHE_LOCATION_ENV, CACHE_SIZE_ENV, DEFAULT_CACHE_LOCATION
from rasa.engine.training.graph_trainer import GraphTrainer
from safetensors import SafetensorError

from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.multitask.team import Network
from rasa_rl_policies.storage.files import weights_from_bytes, weights_to_bytes
from rasa_rl_policies.training.jobs import Job, Venue, run_jobs

logger = logging.getLogger(__name__)

_MOST_NETWORKS_KEPT = 500


def trained_networks(jobs: Sequence[Job], venue: Venue) -> list[Network]:
    folder = Path(os.environ.get(CACHE_LOCATION_ENV, DEFAULT_CACHE_LOCATION)) / "rl_agents"
    enabled = float(os.environ.get(CACHE_SIZE_ENV, 1)) != 0
    reuse = enabled and not venue.log_folder and not _training_is_forced()  # logs need a training
    weights = {job: _read(folder / job.fingerprint) if reuse else [] for job in jobs}
    missing = [job for job in jobs if not weights[job]]
    for label, group in (("Reusing", [job for job in jobs if weights[job]]), ("Training", missing)):
        if group:
            logger.info(
                f"{label} the agents of: {', '.join('+'.join(job.names) for job in group)}."
            )

    # Each is kept as it ends, so that an interrupted training resumes. Those reused are renewed.
    reused = [(job, found) for job, found in weights.items() if found]
    for job, found in chain(reused, run_jobs(missing, venue)):
        weights[job] = found
        if enabled:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / job.fingerprint).write_bytes(weights_to_bytes(found))
    if enabled and jobs:
        by_age = sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime)
        for path in by_age[max(_MOST_NETWORKS_KEPT, len(jobs)) :]:
            path.unlink(missing_ok=True)
    return [Network(job.names, weights[job], job.options.architecture) for job in jobs]


def _read(path: Path) -> Weights:
    try:
        return weights_from_bytes(path.read_bytes())
    except (OSError, SafetensorError):
        return []


def _training_is_forced() -> bool:
    """Rasa tells no component about `--force`, so it is read from the trainer that called us."""
    frame = inspect.currentframe()
    while frame and frame.f_code is not GraphTrainer.train.__code__:
        frame = frame.f_back
    return bool(frame and frame.f_locals["force_retraining"])
