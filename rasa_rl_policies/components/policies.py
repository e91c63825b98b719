"""The policies that config.yml names."""

from __future__ import annotations

from collections.abc import Sequence

from rasa.engine.recipes.default_recipe import DefaultV1Recipe

from rasa_rl_policies.components.agent_cache import trained_networks
from rasa_rl_policies.components.options import (
    OPTIONS_BY_POLICY,
    DCDAOptions,
)
from rasa_rl_policies.components.story_policy import StoryOrTaskPolicy
from rasa_rl_policies.components.task_policy import TaskPolicy
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.team import Network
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
class DCDAPolicy(TaskPolicy):
    """A controller, and one independent agent for each task."""

    options_type = OPTIONS_BY_POLICY["DCDAPolicy"]

    def _networks(
        self, task_set: TaskSet, lessons: Sequence[Lesson], habits: Habits
    ) -> Sequence[Network]:
        options = self._options
        assert isinstance(options, DCDAOptions)
        jobs = [
            self._job([task], lessons, habits, agent)
            for task in task_set.tasks
            if (agent := options.agent_of(task.name)) != "handcrafted"
        ]
        return trained_networks(jobs, options.workers, options.tensorboard_log_directory)
