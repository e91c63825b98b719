"""A Rasa policy that is in story mode unless TaskImporter has given it tasks."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from rasa.core.policies.policy import PolicyPrediction
from rasa.core.policies.rule_policy import RulePolicy
from rasa.core.policies.ted_policy import TEDPolicy
from rasa.engine.graph import ExecutionContext
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME
from rasa.shared.core.constants import ACTION_DEFAULT_FALLBACK_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.structures import StoryGraph
from rasa.shared.utils.io import raise_warning

from rasa_rl_policies.agents.options import NetworkOptions
from rasa_rl_policies.components.agent_cache import trained_networks
from rasa_rl_policies.components.inputs import as_rasa_errors, stored
from rasa_rl_policies.components.options import EitherModeOptions
from rasa_rl_policies.components.story_predictor import StoryPredictor
from rasa_rl_policies.components.story_reading import (
    in_written_order,
    read_book,
    warn_of_contradictions,
)
from rasa_rl_policies.components.task_policy import TaskPolicy
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.team import Network
from rasa_rl_policies.storage.story_agent import load_story_agent, save_story_agent
from rasa_rl_policies.training.lessons import Lesson
from rasa_rl_policies.training.story_training import train_story_agent

logger = logging.getLogger(__name__)

WHY_KEY = "why"
_SURE_ENOUGH_TO_OVERRULE = 0.8
_MISSPELLING_LIKENESS = 0.8


class StoryOrTaskPolicy(TaskPolicy):
    _options: EitherModeOptions
    agent: str

    def __init__(
        self,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> None:
        super().__init__(config, model_storage, resource, execution_context)
        self._stories: StoryPredictor | None = None
        self._neighbours = {
            node.uses: node.config for node in execution_context.graph_schema.nodes.values()
        }

    def train(  # type: ignore[override]  # Rasa picks the inputs by these names
        self,
        story_graph: StoryGraph,
        domain: Domain,
        training_trackers: list[TrackerWithCachedStates],
        **kwargs: Any,
    ) -> Resource:
        options = self._options
        if options.tasks:
            return super().train(story_graph, domain)
        if options.slot_sharing:
            problem = (
                "story mode has no tasks. Add rasa_rl_policies.SlotSharingPolicy in its place."
            )
            with as_rasa_errors():
                raise mistake("config.yml", ["policies", "slot_sharing"], problem)
        ignored = sorted(super()._written().keys() - self._written().keys())
        if ignored:
            raise_warning(f"config.yml: {type(self).__name__} ignores {', '.join(ignored)}.")
        as_written = (tracker for tracker in training_trackers if not tracker.is_augmented)
        with as_rasa_errors():
            book = read_book(
                in_written_order(as_written, story_graph),
                domain,
                options.harmless_actions,
                others_read_text=TEDPolicy in self._neighbours,
            )
        base = self._stories.agent if self._stories else None
        settings = options.for_agent(self.agent)
        assert isinstance(settings, NetworkOptions)
        with as_rasa_errors():
            agent = train_story_agent(
                book,
                settings,
                options.random_seed,
                options.deviations,
                base,
                options.tensorboard_log_directory,
            )
        warn_of_contradictions(agent.scripts)
        with self._model_storage.write_to(self._resource) as folder:
            save_story_agent(agent, folder)
        return self._resource

    def _networks(
        self, task_set: TaskSet, lessons: Sequence[Lesson], habits: Habits
    ) -> Sequence[Network]:
        job = self._job(task_set.tasks, lessons, habits, self.agent)
        return trained_networks([job], self._options.venue)

    def _written(self) -> dict[str, Any]:
        """Changing only the name of a TEDPolicy entry leaves TED's options under ours."""
        written = super()._written()
        if written.get("tasks"):
            return written
        ours, teds = self.options_type.__fields__, TEDPolicy.get_default_config()

        def is_meant_for_us(key: str, value: Any) -> bool:
            if key in teds:
                return key in ours and isinstance(value, int | float | str)
            return bool(get_close_matches(key, ours, cutoff=_MISSPELLING_LIKENESS))

        return {key: value for key, value in written.items() if is_meant_for_us(str(key), value)}

    def _restore(self) -> None:
        if self._options.tasks:
            super()._restore()
        else:
            agent = stored(load_story_agent, self._model_storage, self._resource)
            self._stories = StoryPredictor(agent, self._options)

    def _predict(self, tracker: DialogueStateTracker, domain: Domain) -> PolicyPrediction | None:
        if self._stories is None:
            return super()._predict(tracker, domain)
        decision = self._stories.decide(tracker, domain)
        if decision is None:
            return None
        rules = self._neighbours.get(RulePolicy, {})
        action = decision.action or rules.get("core_fallback_action_name")
        action = action or ACTION_DEFAULT_FALLBACK_NAME
        # A memorised story scores 1, though it knows neither of the doubt nor of the interruption.
        overrules = decision.rereads and decision.confidence >= _SURE_ENOUGH_TO_OVERRULE
        confidence = 1.0 if overrules else decision.confidence
        logger.debug(f"Bidding {confidence:.2f} for '{action}': {decision.why}")
        return self._bid(
            action,
            confidence,
            domain,
            outranks_rules=bool(decision.why.get("intent_repaired"))
            and tracker.latest_message.intent_name == DEFAULT_NLU_FALLBACK_INTENT_NAME,
            action_metadata={WHY_KEY: decision.why},
        )
