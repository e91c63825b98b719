"""Several environments of one shape, behind the interface of one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rasa_rl_policies.agents.environment import Environment, Epoch, Observation

Draw = Callable[[np.random.Generator], Sequence[Environment]]


class Mixture:
    """A batch is shared out among the environments that `draw` gives, or else the `members`."""

    def __init__(
        self, members: Sequence[Environment], epoch: Epoch, draw: Draw | None = None
    ) -> None:
        self.members, self.epoch, self._draw = members, epoch, draw
        self.shape = members[0].shape
        self.feature_count, self.action_count = members[0].feature_count, members[0].action_count

    def reset(self, size: int, rng: np.random.Generator) -> Observation:
        self._playing = (self._draw(rng) if self._draw else self.members)[:size]
        self._starts = np.linspace(0, size, len(self._playing) + 1).astype(int)
        sizes = np.diff(self._starts)
        self._seen = [part.reset(share, rng) for part, share in zip(self._playing, sizes)]
        return self._observe()

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, Observation]:
        shares = np.split(actions, np.cumsum([len(seen.dialogues) for seen in self._seen]))
        rewards = []
        for place in self._running():
            reward, self._seen[place] = self._playing[place].step(shares[place])
            rewards.append(reward)
        return np.concatenate(rewards), self._observe()

    def teacher_actions(self) -> np.ndarray:
        return np.concatenate([self._playing[place].teacher_actions() for place in self._running()])

    def success_rate(self) -> float:
        return float(np.mean([part.success_rate() for part in self._playing]))

    def _running(self) -> list[int]:
        return [place for place, seen in enumerate(self._seen) if len(seen.dialogues)]

    def _observe(self) -> Observation:
        parts = (
            seen._replace(dialogues=seen.dialogues + start)
            for seen, start in zip(self._seen, self._starts)
        )
        return Observation(*map(np.concatenate, zip(*parts)))
