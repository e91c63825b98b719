"""The policies' entries in config.yml. docs/policies.md describes each option."""

from __future__ import annotations

from typing import Any

from pydantic import Field, validator

from rasa_rl_policies.agents.options import DQNOptions
from rasa_rl_policies.dialogue.mistakes import Settings, suggest
from rasa_rl_policies.dialogue.spec import SharingSpec
from rasa_rl_policies.dialogue.trust import NBest

AGENTS = ("dqn", "drqn", "handcrafted")


class PolicyOptions(Settings):
    priority: int = 5  # RulePolicy has 4
    tasks: str | None = None  # set by TaskImporter
    random_seed: int = Field(0, ge=0)
    slot_sharing: bool = False
    n_best: NBest = "nlu"


class LearningOptions(PolicyOptions, DQNOptions):
    max_error_rate: float = Field(0.5, ge=0, le=1)

    def for_agent(self) -> DQNOptions:
        return DQNOptions(**self.dict(include=set(DQNOptions.__fields__)))


class EitherModeOptions(LearningOptions):
    """Of a policy that also has a story mode, where alone these apply."""

    deviations: bool = True
    doubtful_below: float = Field(0.7, ge=0, le=1)
    harmless_actions: list[str] = []
    repair_nlu_fallback: bool = False


class DCDAOptions(LearningOptions):
    agent: Any = "dqn"  # one for all tasks, or by task
    workers: int | None = Field(None, ge=1)

    @validator("agent")
    def _is_known(cls, agent: Any) -> Any:
        for name in agent.values() if isinstance(agent, dict) else [agent]:
            if name not in AGENTS:
                choices = f"Choose from: {', '.join(AGENTS)}."
                hint = choices if name == "ppo" else suggest(name, AGENTS)
                raise ValueError(f"there is no agent '{name}'. {hint}".removesuffix("."))
        return agent

    def agent_of(self, task: str) -> str:
        return self.agent.get(task, "dqn") if isinstance(self.agent, dict) else self.agent


class SlotSharingOptions(SharingSpec):
    priority: int = 6  # its note comes before a rule's or another policy's action
    tasks: str | None = None  # set by TaskImporter, and of no use here


OPTIONS_BY_POLICY: dict[str, Any] = {
    "SlotSharingPolicy": SlotSharingOptions,
    "DCDAPolicy": DCDAOptions,
    "DQNPolicy": EitherModeOptions,
    "DRQNPolicy": EitherModeOptions,
    "HandcraftedPolicy": PolicyOptions,
}
