"""TED in task mode. TaskImporter puts this in the place of a TEDPolicy that plays the tasks."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rasa.core.policies.ted_policy import TEDPolicy
from rasa.engine.graph import ExecutionContext
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.utils.common import override_defaults

from rasa_rl_policies.components.options import TaskTEDOptions
from rasa_rl_policies.components.task_policy import TaskPolicy
from rasa_rl_policies.components.ted_team import TEDTeam
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.team import Network, Team
from rasa_rl_policies.training.lessons import Lesson, simulated_lessons

_MAX_HISTORY = 5  # as `rasa init` has it


@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class TaskTEDPolicy(TaskPolicy):
    """The lookups, belief, masks and wording are every policy's. TED only chooses the plan."""

    options_type = TaskTEDOptions
    _options: TaskTEDOptions

    def __init__(
        self,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> None:
        super().__init__(config, model_storage, resource, execution_context)
        settings = override_defaults(TEDPolicy.get_default_config(), config)
        settings |= {"max_history": settings["max_history"] or _MAX_HISTORY, "ranking_length": 0}
        self._for_ted = settings, model_storage, resource, execution_context

    def _written(self) -> dict[str, Any]:
        ours, teds = self.options_type.__fields__, {*TEDPolicy.get_default_config(), "featurizer"}
        written = super()._written().items()
        return {k: v for k, v in written if k not in teds or (k in ours and v is not None)}

    def _networks(
        self, task_set: TaskSet, lessons: Sequence[Lesson], habits: Habits
    ) -> Sequence[Network]:
        """TED stores its own weights, beside the team."""
        options = self._options
        rng = np.random.default_rng(options.random_seed)
        simulated = simulated_lessons(task_set.tasks, options.simulated_stories, habits, rng)
        if not (lessons or simulated):
            problem = "no story is about the tasks. Write some, or add 'simulated_stories: 500'."
            raise mistake("config.yml", ["policies", "TEDPolicy"], problem)
        ted = (TEDPolicy.load if self.finetune_mode else TEDPolicy)(*self._for_ted)
        TEDTeam(task_set, habits, ted).learn([*lessons, *simulated])
        return []

    def _playing(self, stored_team: Team) -> Team:
        return TEDTeam(stored_team.task_set, stored_team.habits, TEDPolicy.load(*self._for_ted))

    @classmethod
    def team_in(cls, model: Path) -> Team:
        with TemporaryDirectory() as folder:
            storage, metadata = LocalModelStorage.from_model_archive(Path(folder), model)
            schema = metadata.predict_schema
            node = next(node for node in schema.nodes.values() if node.uses is cls)
            config = cls.get_default_config() | node.config
            policy = cls.load(config, storage, node.resource, ExecutionContext(schema))
        assert policy._predictor
        return policy._predictor.team
