"""A Rasa policy in task mode."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from rasa.core.constants import RULE_POLICY_PRIORITY
from rasa.core.policies.policy import Policy, PolicyPrediction
from rasa.engine.graph import ExecutionContext
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.constants import ACTION_DEFAULT_FALLBACK_NAME, ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.structures import StoryGraph
from rasa.shared.utils.io import raise_warning

from rasa_rl_policies.components.conversation.heard import Claim
from rasa_rl_policies.components.conversation.predictor import Predictor
from rasa_rl_policies.components.inputs import (
    as_rasa_errors,
    configured_tasks,
    inputs_fingerprint,
    stored,
)
from rasa_rl_policies.components.options import (
    LearningOptions,
    PolicyOptions,
)
from rasa_rl_policies.components.task_stories import (
    final_states,
    project_replies,
    story_lessons,
    warn_of_unlearned,
)
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.multitask.carry_over import field_places
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.slot_sharing import Sharing, task_sharing
from rasa_rl_policies.multitask.team import Network, Team
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.storage.sharing import save_sharing
from rasa_rl_policies.storage.team import load_team, save_team
from rasa_rl_policies.training.jobs import Job
from rasa_rl_policies.training.lessons import Lesson, demonstrations
from rasa_rl_policies.training.practice import practice_layout

logger = logging.getLogger(__name__)

_ADDED_BY_RASA = "finetuning_epoch_fraction"
_LEFTOVER_CONFIDENCE = 0.5  # above Rasa's default fallback threshold
_LAST_RESORT_CONFIDENCE = 0.01
_BELOW_RULES = RULE_POLICY_PRIORITY - 0.5  # and above memorised stories


class TaskPolicy(Policy):
    """What the policies share. They differ only in the networks that they train."""

    options_type: type[PolicyOptions]

    def __init__(
        self,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> None:
        super().__init__(config, model_storage, resource, execution_context)
        with as_rasa_errors():
            keys = ["policies", type(self).__name__]
            self._options = self.options_type.read(self._written(), "config.yml", keys)
        self._predictor: Predictor | None = None

    @classmethod
    def get_default_config(cls) -> dict[str, Any]:
        """Only what Rasa itself reads, so that the options know which were written."""
        return cls.options_type.parse_obj({}).dict(include={"priority", "epochs"})

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str | None:
        return inputs_fingerprint(config.get("tasks"), cls.__name__)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> TaskPolicy:
        policy = cls(config, model_storage, resource, execution_context)
        try:
            policy._restore()
        except ValueError as error:
            if type(error) is not ValueError:
                raise
            logger.warning(f"The model holds no trained {cls.__name__}, which will stay silent.")
        return policy

    def train(self, story_graph: StoryGraph, domain: Domain, **kwargs: Any) -> Resource:
        task_set = configured_tasks(self._options.tasks, type(self).__name__)
        options = self._options
        sharing = self._sharing(story_graph, domain, task_set) if options.slot_sharing else None
        habits = Habits(sharing.pairs if sharing else (), options.n_best)
        lessons = story_lessons(story_graph, domain, task_set, habits)
        with as_rasa_errors():
            team = Team(task_set, self._networks(task_set, lessons, habits), habits)
        if self._uses_stories:
            warn_of_unlearned(team, lessons)
        with self._model_storage.write_to(self._resource) as folder:
            replies = project_replies(story_graph, domain, task_set)
            save_team(team, folder, policy=type(self).__name__, project_replies=replies)
            if sharing:
                save_sharing(sharing, folder)
        return self._resource

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        try:
            prediction = self._predict(tracker, domain)
        except Exception:  # raising would lose the user's whole turn
            logger.exception(f"{type(self).__name__} could not handle this turn, and abstains.")
            prediction = None
        if prediction:
            return prediction
        if tracker.latest_action_name == ACTION_LISTEN_NAME:
            # With no RulePolicy to fall back, the message would get no reply at all.
            return self._bid(ACTION_DEFAULT_FALLBACK_NAME, _LAST_RESORT_CONFIDENCE, domain)
        return self._prediction(self._default_predictions(domain))

    @property
    def _uses_stories(self) -> bool:
        return getattr(self._options, "use_stories", False)

    def _written(self) -> dict[str, Any]:
        return {key: value for key, value in self.config.items() if key != _ADDED_BY_RASA}

    def _restore(self) -> None:
        team, extras = stored(load_team, self._model_storage, self._resource)
        self._predictor = Predictor(self._playing(team), extras["project_replies"])

    def _playing(self, stored_team: Team) -> Team:
        return stored_team

    def _predict(self, tracker: DialogueStateTracker, domain: Domain) -> PolicyPrediction | None:
        bid = self._predictor.next_action(tracker) if self._predictor else None
        if not bid:
            return None
        return self._bid(
            bid.action,
            _LEFTOVER_CONFIDENCE if bid.claim == Claim.LEFTOVER else 1.0,
            domain,
            outranks_rules=bid.claim == Claim.ANSWER,
            optional_events=list(bid.events),
            hide_rule_turn=True,  # the project's TED never saw these turns in its stories
            action_metadata=bid.metadata,
        )

    def _bid(
        self,
        action: str,
        confidence: float,
        domain: Domain,
        outranks_rules: bool = False,
        **details: Any,
    ) -> PolicyPrediction:
        probabilities = self._default_predictions(domain)
        probabilities[domain.index_for_action(action)] = confidence
        priority = self.priority if outranks_rules else min(self.priority, _BELOW_RULES)
        return PolicyPrediction(probabilities, type(self).__name__, priority, **details)

    def _sharing(self, story_graph: StoryGraph, domain: Domain, task_set: TaskSet) -> Sharing:
        states = final_states(story_graph, domain, task_set)
        with as_rasa_errors():
            sharing = task_sharing(task_set, states, self._options.tasks)
        if not sharing.pairs:
            raise_warning(
                "slot_sharing is on, but the stories show no slots to share. Declare some, or "
                f"name dialogues to learn from, under 'sharing:' in {self._options.tasks}."
            )
        return sharing

    def _networks(
        self, task_set: TaskSet, lessons: Sequence[Lesson], habits: Habits
    ) -> Sequence[Network]:
        return []

    def _job(
        self, tasks: Sequence[Task], lessons: Sequence[Lesson], habits: Habits, agent: str
    ) -> Job:
        options = self._options
        assert isinstance(options, LearningOptions)
        reads_back = not any(task.details and task.spec.confirm == "none" for task in tasks)
        settings = options.for_agent(agent, reads_back)
        layout = practice_layout(tasks, settings)
        shown = demonstrations(layout, lessons) if self._uses_stories else None
        # When fine-tuning, a network carries on from the base model's if it still fits its tasks.
        base = self._predictor.team.networks if self._predictor else ()
        fitting = (net.weights for net in base if net.suits(layout, settings.architecture))
        # Only its own slots, so that sharing among other tasks retrains nothing here.
        own = sorted(field_places(tasks).keys() & {slot for pair in habits.shared for slot in pair})
        world = World(options.max_error_rate, shared=tuple((slot, slot) for slot in own))
        start = next(fitting, None)
        return Job(tasks, settings, options.random_seed, shown, start, world, habits.n_best)
