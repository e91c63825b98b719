"""NLU components that match messages against the tables, so that they know every row."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from datetime import date
from typing import Any

import numpy as np
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.constants import TOKENS_NAMES
from rasa.nlu.extractors.extractor import EntityExtractorMixin
from rasa.nlu.featurizers.sparse_featurizer.sparse_featurizer import SparseFeaturizer
from rasa.nlu.tokenizers.tokenizer import Tokenizer
from rasa.shared.nlu.constants import ENTITIES, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData
from scipy.sparse import coo_matrix

from rasa_rl_policies.components.inputs import (
    configured_tasks,
    inputs_fingerprint,
    stored,
)
from rasa_rl_policies.language.live_spotter import LiveSpotter
from rasa_rl_policies.language.mentions import (
    NAMED_COLUMN,
    NAMED_TASK,
    NO_PREFERENCE,
    QUESTIONED,
    VALUE,
    Mention,
    Strength,
)
from rasa_rl_policies.language.spotter import Spotter
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.storage.files import Reader
from rasa_rl_policies.storage.team import MANIFEST, load_team, save_team

_KINDS = (VALUE, NAMED_TASK, NAMED_COLUMN, NO_PREFERENCE, QUESTIONED)
_FEATURE_WEIGHT = 4.0  # one mention should count for about as much as a word's n-grams
_MENTIONS = "task_mentions"
_latest_spotter: dict[bytes, Spotter] = {}


class _SpottingComponent(GraphComponent):
    _spotter: Spotter
    _live_spotter: LiveSpotter

    def __init__(
        self,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> None:
        self._config, self._model_storage, self._resource = config, model_storage, resource

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"tasks": None}  # set by TaskImporter

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str | None:
        return inputs_fingerprint(config.get("tasks"), cls.__name__)

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> _SpottingComponent:
        return cls(config, model_storage, resource, execution_context)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> _SpottingComponent:
        component = cls(config, model_storage, resource, execution_context)
        component._spotter = stored(_load_spotter, model_storage, resource)
        component._live_spotter = LiveSpotter(component._spotter)
        return component

    def train(self, training_data: TrainingData) -> Resource:
        task_set = configured_tasks(self._config["tasks"], type(self).__name__)
        with self._model_storage.write_to(self._resource) as folder:
            save_team(Team(task_set), folder)
        return self._resource

    def _mentions(self, message: Message) -> list[Mention]:
        """Found once for both components, as it may take a look at a database."""
        if _MENTIONS not in message.data:
            message.set(_MENTIONS, self._live_spotter.spot(message.get(TEXT) or "", date.today()))
        return message.get(_MENTIONS)


def _load_spotter(read: Reader, source: object) -> Spotter:
    """Both components store the same tasks, and a large table takes seconds to index."""
    digest = hashlib.sha256(read(MANIFEST)).digest()
    if digest not in _latest_spotter:
        _latest_spotter.clear()
        _latest_spotter[digest] = Spotter(load_team(read, source)[0].task_set)
    return _latest_spotter[digest]


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=True)
class TaskEntityExtractor(_SpottingComponent, EntityExtractorMixin):
    """Finds the tasks' values, columns and names. It needs no labelled examples."""

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            found = self.add_extractor_name([m.as_entity() for m in self._mentions(message)])
            message.set(ENTITIES, message.get(ENTITIES, []) + found, add_to_output=True)
        return messages


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=True)
class TaskFeaturizer(_SpottingComponent, SparseFeaturizer):
    """Tells the intent classifier which words name a task, a column or a value, so that what it
    learns from a few rows holds for all of them."""

    def __init__(
        self,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> None:
        super().__init__(config, model_storage, resource, execution_context)
        SparseFeaturizer.__init__(self, execution_context.node_name, config)

    @classmethod
    def required_components(cls) -> list[type]:
        return [Tokenizer]

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return SparseFeaturizer.get_default_config() | _SpottingComponent.get_default_config()

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> None:
        """The tasks are checked when they are loaded."""

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        self._mark(
            training_data.training_examples, lambda m: self._spotter.spot(m.get(TEXT), date.today())
        )
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        self._mark(messages, self._mentions)
        return messages

    def _mark(self, messages: list[Message], spot: Callable[[Message], list[Mention]]) -> None:
        for message in messages:
            tokens = message.get(TOKENS_NAMES[TEXT])
            if not tokens:
                continue
            marks = np.zeros((len(tokens), len(_KINDS) + len(self._spotter.task_set.index)))
            for mention in spot(message):
                inside = [t.start < mention.end and mention.start < t.end for t in tokens]
                marks[np.ix_(inside, self._columns(mention))] = _FEATURE_WEIGHT
            sentence = marks.max(axis=0, keepdims=True)
            self.add_features_to_message(coo_matrix(marks), coo_matrix(sentence), TEXT, message)

    def _columns(self, mention: Mention) -> list[int]:
        columns = [_KINDS.index(QUESTIONED if mention.stance == QUESTIONED else mention.kind)]
        if mention.kind == NAMED_TASK:
            columns += [
                len(_KINDS) + self._spotter.task_set.index[r.task] for r in mention.readings
            ]
        # Any word after "to" may be a place, which says little about the intent.
        is_guess = mention.kind == VALUE and not any(
            reading.strength == Strength.FIRM or reading.value[:1].isdigit()
            for reading in mention.readings
        )
        return [] if is_guess else columns
