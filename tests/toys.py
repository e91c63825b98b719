"""Environments small enough to solve by hand."""

import numpy as np

from rasa_rl_policies.agents.environment import Epoch, Observation
from rasa_rl_policies.agents.slotwise import SlotShape

STATES = np.eye(3, dtype=np.float32)
ALLOWED = np.array([[True, True, False]] * 3)


class Patience:
    """Action 0 takes 1 and leaves. Action 1 takes nothing, but 5 the third time. 2 is masked."""

    feature_count = action_count = 3
    epoch = Epoch(dialogues=300, updates=100, demonstrations=32)

    def __init__(self, slotwise=False):
        """Slotwise, the last feature is a slot that only the last state has."""
        self.shape = SlotShape(2, 2, 1, 1) if slotwise else SlotShape(3, 3)

    def reset(self, size, rng):
        self.size, self.running, self.step_count = size, np.arange(size), 0
        return self.observe()

    def step(self, actions):
        assert (actions != 2).all()
        self.step_count += 1
        reward = np.where(actions == 0, 1, 5 * (self.step_count == 3))
        self.patient = self.running[actions == 1]
        self.running = self.patient[: self.size * (self.step_count < 3)]
        return reward, self.observe()

    def observe(self):
        at = np.full(len(self.running), self.step_count % 3)
        return Observation(self.running, STATES[at], ALLOWED[at])

    def teacher_actions(self):
        return np.zeros(len(self.running), dtype=int)

    def success_rate(self):
        return len(self.patient) / self.size


class Recall:
    """The first state says which action pays, two steps later."""

    feature_count = action_count = 3
    epoch = Epoch(dialogues=300, updates=100, demonstrations=32)

    def reset(self, size, rng):
        self.cue, self.step_count = rng.integers(2, size=size), 0
        return self.observe(self.cue)

    def step(self, actions):
        self.step_count += 1
        self.right = actions == self.cue
        states = np.full(len(actions) * (self.step_count < 3), 2)
        return self.right * (self.step_count == 3), self.observe(states)

    def observe(self, states):
        return Observation(np.arange(len(states)), STATES[states], ALLOWED[states])

    def teacher_actions(self):
        return np.zeros(len(self.cue), dtype=int)

    def success_rate(self):
        return self.right.mean()
