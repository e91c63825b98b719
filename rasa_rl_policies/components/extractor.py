"""The NLU component that finds the tasks' values in a message. TaskImporter adds it."""

from __future__ import annotations

from datetime import date
from typing import Any, Dict, List, Optional  # noqa: UP035 (Rasa resolves these hints at run time)

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.extractors.extractor import EntityExtractorMixin
from rasa.shared.nlu.constants import ENTITIES, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_rl_policies.components.inputs import as_rasa_errors, configured_tasks, inputs_fingerprint
from rasa_rl_policies.language.spotter import Spotter
from rasa_rl_policies.multitask.storage import load_team, save_team
from rasa_rl_policies.multitask.team import Team


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=True)
class TaskEntityExtractor(GraphComponent, EntityExtractorMixin):
    """Matches against the tables, so it needs no labelled examples and knows every row."""

    def __init__(
        self, config: Dict[str, Any], model_storage: ModelStorage, resource: Resource
    ) -> None:
        self._config, self._model_storage, self._resource = config, model_storage, resource
        self._spotter: Spotter | None = None

    @staticmethod
    def get_default_config() -> Dict[str, Any]:
        return {"tasks": None}

    @classmethod
    def fingerprint_addon(cls, config: Dict[str, Any]) -> Optional[str]:
        return inputs_fingerprint(config.get("tasks"), cls.__name__)

    @classmethod
    def create(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> TaskEntityExtractor:
        return cls(config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> TaskEntityExtractor:
        extractor = cls(config, model_storage, resource)
        with model_storage.read_from(resource) as folder, as_rasa_errors():
            team, _ = load_team(lambda name: (folder / name).read_bytes(), resource.name)
        extractor._spotter = Spotter(team.task_set)
        return extractor

    def train(self, training_data: TrainingData) -> Resource:
        task_set = configured_tasks(self._config["tasks"], type(self).__name__)
        with self._model_storage.write_to(self._resource) as folder:
            save_team(Team(task_set), folder)
        return self._resource

    def process(self, messages: List[Message]) -> List[Message]:
        assert self._spotter is not None
        for message in messages:
            mentions = self._spotter.spot(message.get(TEXT) or "", date.today())
            found = self.add_extractor_name([mention.as_entity() for mention in mentions])
            message.set(ENTITIES, message.get(ENTITIES, []) + found, add_to_output=True)
        return messages
