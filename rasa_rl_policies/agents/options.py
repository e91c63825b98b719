"""The learning agents' options. docs/options.md describes each one."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from pydantic import Field, PositiveInt

from rasa_rl_policies.agents.exploration import falling
from rasa_rl_policies.agents.network import CHOICE_TEMPERATURE, Architecture
from rasa_rl_policies.dialogue.mistakes import Settings

USUAL_EPOCHS = 40
_FINAL_LEARNING_RATE = 0.02  # of the first
_FINE_TUNING_RATE = 0.0005


class AgentOptions(Settings):
    # Rasa scales the option of this name when it fine-tunes.
    epochs: int = Field(USUAL_EPOCHS, ge=1)

    @property
    def architecture(self) -> Architecture:
        return "plain"


class NetworkOptions(AgentOptions):
    usual_learning_rate: ClassVar[float] = 0.002

    use_stories: bool = True

    hidden_layers: list[PositiveInt] = [64, 64]
    batch_size: int = Field(256, ge=1)
    learning_rate: float | None = Field(None, gt=0, le=1)
    gamma: float = Field(0.97, gt=0, le=1)
    huber_delta: float = Field(20.0, gt=0)  # wide, so that values are means

    def learning_rate_at(self, progress: float) -> float:
        first = self.learning_rate or self.usual_learning_rate
        return first * falling(1, _FINAL_LEARNING_RATE, progress)


class DQNOptions(NetworkOptions):
    warm_up_dialogues: int = Field(500, ge=0)
    teacher_weight: float = Field(0.0, ge=0)
    # At this value, a story's action is as sure a bid among many open ones as among two.
    crowd_margin: float = Field(CHOICE_TEMPERATURE, ge=0)

    # Nishimoto cools from 2.0 to 0.5. Plans here differ by fractions of a turn, so we go lower.
    exploration: Literal["softmax", "epsilon_greedy"] = "softmax"
    temperature_start: float = Field(1.0, gt=0)
    temperature_end: float = Field(0.15, gt=0)
    epsilon_start: float = Field(0.3, ge=0, le=1)
    epsilon_end: float = Field(0.05, ge=0, le=1)

    replay_size: int = Field(300_000, ge=1000)
    flush_replay: bool = False
    target_update_interval: int = Field(50, ge=1)

    @property
    def heeds_teacher(self) -> bool:
        return self.warm_up_dialogues > 0 and self.teacher_weight > 0


class DRQNOptions(DQNOptions):
    @property
    def architecture(self) -> Architecture:
        return "recurrent"


class DIPOptions(DQNOptions):
    generated_share: float = Field(0.5, ge=0, le=1)
    standardise_inputs: bool = True
    rare_reward_tilt: float = Field(0.05, ge=0, le=1)

    @property
    def architecture(self) -> Architecture:
        return "slotwise"

    def for_fine_tuning(self, epochs: int, learning_rate: float | None) -> DIPOptions:
        """Gentle enough to keep what a trained network knows, unless a rate is given."""
        rate = learning_rate or _FINE_TUNING_RATE
        cool = {"temperature_start": 2 * self.temperature_end, "epsilon_start": self.epsilon_end}
        return self.copy(update={"epochs": epochs, "learning_rate": rate, **cool})


class PPOOptions(NetworkOptions):
    usual_learning_rate: ClassVar[float] = 0.0005  # at DQN's, the policy falls apart

    imitation_epochs: int = Field(8, ge=0)
    imitation_only: bool = False

    # The names are Stable-Baselines3's, and so is the clipping.
    clip_range: float = Field(0.2, gt=0)
    gae_lambda: float = Field(0.5, ge=0, le=1)
    ent_coef: float = Field(0.01, ge=0)


class GPSarsaOptions(AgentOptions):
    variant: Literal["per_task", "dip", "committee"] = "per_task"

    # The defaults are PyDial's.
    gamma: float = Field(1.0, gt=0, le=1)
    noise: float = Field(5.0, ge=0.1)
    dictionary_threshold: float = Field(0.001, ge=1e-9)
    exploration_scale: float = Field(3.0, ge=0)

    @property
    def architecture(self) -> Architecture:
        return "process" if self.variant == "per_task" else "slotwise_process"


OPTIONS_BY_AGENT: dict[str, type[AgentOptions]] = {
    "dqn": DQNOptions,
    "drqn": DRQNOptions,
    "ppo": PPOOptions,
    "dip": DIPOptions,
    "gp_sarsa": GPSarsaOptions,
}

# A task's returns are noisy and its teacher is good, so that these learn as much far sooner.
_QUICK_Q = {
    "huber_delta": 4,
    "teacher_weight": 0.1,
    "crowd_margin": 0,
    "temperature_start": 0.4,
    "learning_rate": 0.005,
}
_TASK_DEFAULTS: dict[str, dict[str, Any]] = {
    "dqn": _QUICK_Q | {"epochs": 8, "batch_size": 128},
    "drqn": _QUICK_Q | {"epochs": 8, "batch_size": 128},
    "dip": _QUICK_Q | {"epochs": 20, "replay_size": 100_000},
    "ppo": {"epochs": 15, "imitation_epochs": 2},
}


# With no read-back to catch them, rare wrong bookings must weigh in full, which takes longer.
_UNCHECKED_DEFAULTS: dict[str, dict[str, Any]] = {
    "dqn": {"huber_delta": 20, "epochs": 16},
    "drqn": {"huber_delta": 20, "epochs": 16},
    "dip": {"huber_delta": 20},
}


def for_tasks(kind: str, reads_back: bool = True, **written: Any) -> AgentOptions:
    """Task mode has defaults of its own."""
    usual = _TASK_DEFAULTS.get(kind, {}) | ({} if reads_back else _UNCHECKED_DEFAULTS.get(kind, {}))
    given = {name: value for name, value in written.items() if value is not None}
    return OPTIONS_BY_AGENT[kind](**usual | given)
