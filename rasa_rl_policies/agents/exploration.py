"""Ways to choose an action while learning. None of them picks a masked one."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.agents.network import best_allowed

_TINY = np.finfo(np.float32).tiny


def uniform_choice(allowed: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return best_allowed(rng.random(allowed.shape), allowed)


def softmax_choice(
    q: np.ndarray, allowed: np.ndarray, temperature: float, rng: np.random.Generator
) -> np.ndarray:
    """Boltzmann exploration, drawn with the Gumbel-max trick."""
    noisy = rng.standard_exponential(q.shape, np.float32)
    np.log(np.maximum(noisy, _TINY, out=noisy), out=noisy)  # in place, as `q` may be large
    noisy *= -temperature
    noisy += q
    return best_allowed(noisy, allowed)


def epsilon_greedy_choice(
    q: np.ndarray, allowed: np.ndarray, epsilon: float, rng: np.random.Generator
) -> np.ndarray:
    explores = rng.random(len(q)) < epsilon
    return np.where(explores, uniform_choice(allowed, rng), best_allowed(q, allowed))


def falling(start: float, end: float, progress: float) -> float:
    """A straight line from `start` at progress 0 to `end` at 1 and beyond."""
    return start + (end - start) * min(progress, 1.0)
