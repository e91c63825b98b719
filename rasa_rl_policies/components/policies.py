"""The policies that config.yml names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe

from rasa_rl_policies.agents.options import DIPOptions
from rasa_rl_policies.components.agent_cache import trained_networks
from rasa_rl_policies.components.inputs import as_rasa_errors
from rasa_rl_policies.components.options import (
    OPTIONS_BY_POLICY,
    DCDAOptions,
    DIPPolicyOptions,
    GPSarsaPolicyOptions,
)
from rasa_rl_policies.components.story_policy import StoryOrTaskPolicy
from rasa_rl_policies.components.task_policy import TaskPolicy
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.team import Network
from rasa_rl_policies.storage.team import dip_network_in
from rasa_rl_policies.training.jobs import Job
from rasa_rl_policies.training.lessons import Lesson

_register = DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)


@_register
class HandcraftedPolicy(TaskPolicy):
    """The rule baseline."""

    options_type = OPTIONS_BY_POLICY["HandcraftedPolicy"]


@_register
class DQNPolicy(StoryOrTaskPolicy):
    """DQN-DM. One network serves all the tasks, or all the stories."""

    options_type = OPTIONS_BY_POLICY["DQNPolicy"]
    agent = "dqn"


@_register
class DRQNPolicy(StoryOrTaskPolicy):
    """DRPO-DM: the same, with an LSTM over the conversation."""

    options_type = OPTIONS_BY_POLICY["DRQNPolicy"]
    agent = "drqn"


@_register
class PPOPolicy(StoryOrTaskPolicy):
    """PPO after imitation. One network serves all the tasks, or all the stories."""

    options_type = OPTIONS_BY_POLICY["PPOPolicy"]
    agent = "ppo"


@_register
class DIPPolicy(TaskPolicy):
    """DQN-DIP. One network serves all the tasks, and tasks that it has never seen."""

    options_type = OPTIONS_BY_POLICY["DIPPolicy"]
    _options: DIPPolicyOptions

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str | None:
        base = config.get("base_model")
        with as_rasa_errors():
            name = dip_network_in(Path(base)).name if base else ""
        return f"{super().fingerprint_addon(config)}{name}"

    def _networks(
        self, task_set: TaskSet, lessons: Sequence[Lesson], habits: Habits
    ) -> Sequence[Network]:
        reused, jobs = self._dip(task_set.tasks, lessons, habits)
        return [*reused, *trained_networks(jobs, self._options.venue)]

    def _dip(
        self, tasks: Sequence[Task], lessons: Sequence[Lesson], habits: Habits
    ) -> tuple[list[Network], list[Job]]:
        """A network to use as it is, or the job that trains one."""
        options, job = self._options, self._job(tasks, lessons, habits, "dip")
        if not options.base_model:
            return [], [job]
        base = dip_network_in(Path(options.base_model))
        if not options.finetune_epochs:
            return [replace(base, tasks=job.names)], []
        assert isinstance(job.options, DIPOptions)
        gentle = job.options.for_fine_tuning(options.finetune_epochs, options.learning_rate)
        return [], [replace(job, options=gentle, start=base.weights)]


@_register
class DCDAPolicy(DIPPolicy):
    """A controller, and one independent agent for each task. Tasks that have DIP share one."""

    options_type = OPTIONS_BY_POLICY["DCDAPolicy"]
    _options: DCDAOptions

    def _networks(
        self, task_set: TaskSet, lessons: Sequence[Lesson], habits: Habits
    ) -> Sequence[Network]:
        options = self._options
        agents = {task: options.agent_of(task.name) for task in task_set.tasks}
        with_dip = [task for task, agent in agents.items() if agent == "dip"]
        reused, jobs = self._dip(with_dip, lessons, habits) if with_dip else ([], [])
        jobs += [
            self._job([task], lessons, habits, agent)
            for task, agent in agents.items()
            if agent not in ("handcrafted", "dip")
        ]
        return [*reused, *trained_networks(jobs, options.venue)]


@_register
class GPSarsaPolicy(TaskPolicy):
    """The GP-SARSA baselines: GPS-IND, GPS-DIP and the Bayesian committee."""

    options_type = OPTIONS_BY_POLICY["GPSarsaPolicy"]
    _options: GPSarsaPolicyOptions

    def _networks(
        self, task_set: TaskSet, lessons: Sequence[Lesson], habits: Habits
    ) -> Sequence[Network]:
        options, tasks = self._options, task_set.tasks
        groups = [[task] for task in tasks] if options.variant == "per_task" else [tasks]
        jobs = [self._job(group, lessons, habits, "gp_sarsa") for group in groups]
        return trained_networks(jobs, options.venue)
