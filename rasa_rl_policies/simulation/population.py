"""How simulated users differ from one another."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rasa_rl_policies.dialogue.batch import Batch


@dataclass
class Traits(Batch):
    initiative: np.ndarray  # (n,) chance to add each thing that was not asked for
    pace: np.ndarray  # (n,) most values or questions in one message
    slack: np.ndarray  # (n,) turns of patience per task beyond what the goal needs
    browses: np.ndarray  # (n,) fitting offers turned down just to see another
    books_first: np.ndarray  # (n,) books before asking their questions
    polite: np.ndarray  # (n,) closes a task with a last "no thanks" or "fine"
    distracted: np.ndarray  # (n,) chance that a message is beside the point
    attentive: np.ndarray  # (n,) notices a wrong value in passing, or a wish left out of an offer
    headstrong: np.ndarray  # (n,) passes over a question, once, to put their own


def sample_traits(size: int, rng: np.random.Generator) -> Traits:
    return Traits(
        initiative=rng.uniform(0.05, 0.95, size),
        pace=rng.choice([1, 2, 3, 4], size, p=[0.1, 0.2, 0.35, 0.35]),
        slack=rng.integers(5, 11, size),
        browses=rng.choice([0, 1, 2], size, p=[0.8, 0.15, 0.05]),
        books_first=rng.random(size) < 0.3,
        polite=rng.random(size) < 0.25,
        distracted=np.where(rng.random(size) < 0.25, 0.15, 0.0),
        attentive=rng.random(size) < 0.8,
        headstrong=rng.random(size) < 0.1,
    )
