"""The policies' entries in config.yml. docs/options.md describes each option."""

from __future__ import annotations

import math
from typing import Any

from pydantic import Field, validator

from rasa_rl_policies.agents.options import (
    OPTIONS_BY_AGENT,
    USUAL_EPOCHS,
    AgentOptions,
    DIPOptions,
    DQNOptions,
    GPSarsaOptions,
    NetworkOptions,
    PPOOptions,
    for_tasks,
)
from rasa_rl_policies.dialogue.mistakes import Settings, suggest
from rasa_rl_policies.dialogue.spec import SharingSpec
from rasa_rl_policies.dialogue.trust import NBest
from rasa_rl_policies.training.jobs import Venue

AGENTS = ("dqn", "drqn", "ppo", "dip", "handcrafted")  # that DCDA can have


class PolicyOptions(Settings):
    priority: int = 5  # RulePolicy has 4
    tasks: str | None = None  # set by TaskImporter
    random_seed: int = Field(0, ge=0)
    slot_sharing: bool = False
    n_best: NBest = "nlu"


class LearningOptions(PolicyOptions, AgentOptions):
    max_error_rate: float = Field(0.5, ge=0, le=1)
    tensorboard_log_directory: str | None = None
    # Set by TaskImporter. Rasa needs a number for `epochs`, which then scales each agent's usual.
    usual_epochs: bool = False

    @property
    def venue(self) -> Venue:
        return Venue(log_folder=self.tensorboard_log_directory)

    def for_agent(self, kind: str, reads_back: bool = True) -> AgentOptions:
        options_type = OPTIONS_BY_AGENT[kind]
        written = self.dict(include=set(options_type.__fields__), exclude_unset=True)
        if not self.tasks:
            return options_type(**written)
        if self.usual_epochs:
            usual = for_tasks(kind, reads_back).epochs
            written["epochs"] = math.ceil(usual * self.epochs / USUAL_EPOCHS)
        return for_tasks(kind, reads_back, **written)


class ManyJobsOptions(LearningOptions):
    workers: int | None = Field(None, ge=1)
    scheduler: str | None = None

    @property
    def venue(self) -> Venue:
        return Venue(self.workers, self.scheduler, self.tensorboard_log_directory)


class EitherModeOptions(LearningOptions, NetworkOptions):
    """Of a policy that also has a story mode, where alone these apply."""

    deviations: bool = True
    doubtful_below: float = Field(0.7, ge=0, le=1)
    harmless_actions: list[str] = []
    repair_nlu_fallback: bool = False


class DQNPolicyOptions(EitherModeOptions, DQNOptions):
    pass


class PPOPolicyOptions(EitherModeOptions, PPOOptions):
    pass


class DIPPolicyOptions(LearningOptions, DIPOptions):
    base_model: str | None = None
    finetune_epochs: int = Field(0, ge=0)

    @validator("finetune_epochs")
    def _has_a_base(cls, epochs: int, values: dict[str, Any]) -> int:
        if epochs and not values.get("base_model"):
            raise ValueError("there is nothing to fine-tune. Add 'base_model', or use 'epochs'")
        return epochs


class GPSarsaPolicyOptions(ManyJobsOptions, GPSarsaOptions):
    pass


class DCDAOptions(ManyJobsOptions, DIPPolicyOptions, PPOOptions):
    agent: Any = "dqn"  # one for all tasks, or by task

    @validator("agent")
    def _is_known(cls, agent: Any) -> Any:
        for name in agent.values() if isinstance(agent, dict) else [agent]:
            if name not in AGENTS:
                hint = suggest(name, AGENTS)
                raise ValueError(f"there is no agent '{name}'. {hint}".removesuffix("."))
        return agent

    @validator("agent", always=True)
    def _uses_the_base_model(cls, agent: Any, values: dict[str, Any]) -> Any:
        agents = agent.values() if isinstance(agent, dict) else [agent]
        if values.get("base_model") and "dip" not in agents:
            raise ValueError("only a 'dip' agent can use 'base_model'")
        return agent

    def agent_of(self, task: str) -> str:
        return self.agent.get(task, "dqn") if isinstance(self.agent, dict) else self.agent


class TaskTEDOptions(PolicyOptions):
    """Besides TED's own."""

    simulated_stories: int = Field(0, ge=0, le=100_000)


class SlotSharingOptions(SharingSpec):
    priority: int = 6  # its note comes before a rule's or another policy's action
    tasks: str | None = None  # set by TaskImporter, and of no use here


OPTIONS_BY_POLICY: dict[str, Any] = {
    "SlotSharingPolicy": SlotSharingOptions,
    "DCDAPolicy": DCDAOptions,
    "DQNPolicy": DQNPolicyOptions,
    "DRQNPolicy": DQNPolicyOptions,
    "PPOPolicy": PPOPolicyOptions,
    "DIPPolicy": DIPPolicyOptions,
    "GPSarsaPolicy": GPSarsaPolicyOptions,
    "TaskTEDPolicy": TaskTEDOptions,
    "HandcraftedPolicy": PolicyOptions,
}
TASK_POLICIES = OPTIONS_BY_POLICY.keys() - {"SlotSharingPolicy"}
