"""Playing a test conversation to a model's whole ensemble, with no action server.

It is like `rasa test core`, but keeps intent rankings, and hides rule turns as a live bot does.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from rasa.core.policies.policy import PolicyPrediction
from rasa.nlu.classifiers.fallback_classifier import FallbackClassifier
from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME
from rasa.shared.core.constants import (
    ACTION_LISTEN_NAME,
    ACTION_UNLIKELY_INTENT_NAME,
    RULE_SNIPPET_ACTION_NAME,
    SHOULD_NOT_BE_SET,
)
from rasa.shared.core.events import ActionExecuted, ActionExecutionRejected, Event, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from rasa_rl_policies.evaluation.deviations import Conversation, StoryTurn
from rasa_rl_policies.evaluation.ensemble import Ensemble


class Slip(NamedTuple):
    turn: int  # among the tested ones
    action: str
    expected: str
    by_rule: bool = False  # which makes the conversation no fair test


def is_logged(event: Event) -> bool:
    """False for what only a rule can hold: its conditions, and its mark for "anything before"."""
    return not {SHOULD_NOT_BE_SET, RULE_SNIPPET_ACTION_NAME} & set(map(str, vars(event).values()))


class Playback:
    def __init__(self, ensemble: Ensemble) -> None:
        self._ensemble, self.domain = ensemble, ensemble.domain
        self.fallback_settings: dict[str, Any] | None = next(
            (node.config for node in ensemble.nodes if node.uses is FallbackClassifier), None
        )
        self._lead_ins: dict[StoryTurn, list[Event]] = {}

    def play(self, conversation: Conversation, risky: Collection[str]) -> Slip | None:
        """The first wrong action, if there is one."""
        tracker = DialogueStateTracker("test", self.domain.slots)
        for turn in conversation.lead_in:
            self._lead_in(tracker, turn)
        doubted = False
        for place, turn in enumerate(conversation.tested):
            doubted |= bool(turn.ranking)
            for expected, action, prediction in self._predictions(tracker, turn):
                by_rule = (prediction.policy_name, prediction.max_confidence) == ("RulePolicy", 1)
                if turn.must_not_act and (action in risky or action != expected):
                    falls_back = (
                        tracker.latest_message.intent_name == DEFAULT_NLU_FALLBACK_INTENT_NAME
                    )
                    is_safe = action not in risky or (by_rule and falls_back)
                    return None if is_safe else Slip(place, action, expected)
                if action != expected:
                    return Slip(place, action, expected, by_rule and not doubted)
        return None

    def _lead_in(self, tracker: DialogueStateTracker, turn: StoryTurn) -> None:
        """A lead-in turn always follows the same turns, so its events are worked out once."""
        if turn in self._lead_ins:
            tracker.update_with_events(self._lead_ins[turn], self.domain)
        else:
            start = len(tracker.events)
            list(self._predictions(tracker, turn))
            self._lead_ins[turn] = list(tracker.events)[start:]

    def _predictions(
        self, tracker: DialogueStateTracker, turn: StoryTurn
    ) -> Iterator[tuple[str, str, PolicyPrediction]]:
        """Logs the turn as written, and yields each expected action with the predicted one."""
        given = True  # the actions up to a message, or the first of a turn that has none
        for event in turn.events:
            if isinstance(event, UserUttered):
                tracker.update(self._as_heard(event, turn))
                given = False
            elif not isinstance(event, ActionExecuted):
                if is_logged(event):
                    tracker.update(event)
            elif given:
                if is_logged(event) and tracker.latest_action_name != event.action_name:
                    tracker.update(event)
                given = turn.intent is not None or event.action_name == ACTION_LISTEN_NAME
            else:
                expected = event.action_name or event.action_text
                action, prediction = self._predict(tracker, expected)
                yield expected, action, prediction
                tracker.update(
                    ActionExecuted(
                        event.action_name,
                        action_text=event.action_text,
                        hide_rule_turn=action == expected and prediction.hide_rule_turn,
                    )
                )

    def _predict(
        self, tracker: DialogueStateTracker, expected: str
    ) -> tuple[str, PolicyPrediction]:
        action, prediction = self._next_action(tracker)
        if action != expected and action == tracker.active_loop_name:
            tracker.update(ActionExecutionRejected(action))  # as the form would
            action, prediction = self._next_action(tracker)
        if action != expected and action == ACTION_UNLIKELY_INTENT_NAME:
            tracker.update(ActionExecuted(action, metadata=prediction.action_metadata))
            action, prediction = self._next_action(tracker)
        return action, prediction

    def _next_action(self, tracker: DialogueStateTracker) -> tuple[str, PolicyPrediction]:
        action, prediction = self._ensemble.next_action(tracker)
        return action.name(), prediction

    def _as_heard(self, event: UserUttered, turn: StoryTurn) -> UserUttered:
        if not turn.ranking:
            return event
        ranking = [{"name": name, "confidence": confidence} for name, confidence in turn.ranking]
        message = Message({"intent": ranking[0], "intent_ranking": ranking})
        if self.fallback_settings is not None:
            settings = FallbackClassifier.get_default_config() | self.fallback_settings
            FallbackClassifier(settings).process([message])
        parse_data = {**message.data, "entities": event.entities}
        return UserUttered(event.text, message.get("intent"), event.entities, parse_data)
