"""The DQN agent's options. docs/policies.md describes each one."""

from __future__ import annotations

from typing import Literal

from pydantic import Field, PositiveInt

from rasa_rl_policies.dialogue.mistakes import Settings


class DQNOptions(Settings):
    # Rasa scales the option of this name when it fine-tunes.
    epochs: int = Field(40, ge=1)
    warm_up_dialogues: int = Field(500, ge=0)
    use_stories: bool = True

    # Nishimoto cools from 2.0 to 0.5. Plans here differ by fractions of a turn, so we go lower.
    exploration: Literal["softmax", "epsilon_greedy"] = "softmax"
    temperature_start: float = Field(1.0, gt=0)
    temperature_end: float = Field(0.15, gt=0)
    epsilon_start: float = Field(0.3, ge=0, le=1)
    epsilon_end: float = Field(0.05, ge=0, le=1)

    replay_size: int = Field(300_000, ge=1000)
    flush_replay: bool = False

    hidden_layers: list[PositiveInt] = [64, 64]
    batch_size: int = Field(256, ge=1)
    learning_rate: float = Field(0.002, gt=0, le=1)
    gamma: float = Field(0.97, gt=0, le=1)
    target_update_interval: int = Field(50, ge=1)
