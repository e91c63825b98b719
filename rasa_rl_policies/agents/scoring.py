"""The actions' scores, from weights of any architecture."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rasa_rl_policies.agents.environment import Observation
from rasa_rl_policies.agents.gaussian_process import process_means
from rasa_rl_policies.agents.network import Architecture, Weights, q_values
from rasa_rl_policies.agents.recurrent import MEMORY_WIDTH, recurrent_step
from rasa_rl_policies.agents.slotwise import slotwise_q_values

WITHOUT_MEMORY: dict[Architecture, Callable[[Weights, np.ndarray], np.ndarray]] = {
    "plain": q_values,
    "slotwise": slotwise_q_values,
    "process": process_means,
    "slotwise_process": process_means,
}


def valuer(
    weights: Weights, size: int, architecture: Architecture
) -> Callable[[Observation], np.ndarray]:
    """The scores at each step of one batch of dialogues."""
    if architecture in WITHOUT_MEMORY:
        return lambda seen: WITHOUT_MEMORY[architecture](weights, seen.features)
    memory = np.zeros((size, MEMORY_WIDTH), dtype=np.float32)

    def values(seen: Observation) -> np.ndarray:
        q, memory[seen.dialogues] = recurrent_step(weights, seen.features, memory[seen.dialogues])
        return q

    return values
