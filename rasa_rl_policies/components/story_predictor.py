"""Story mode's next action for a tracker, allowing for what Rasa itself does with a turn."""

from __future__ import annotations

from rasa.core.processor import MAX_NUMBER_OF_PREDICTIONS
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActionExecutionRejected,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_rl_policies.components.options import EitherModeOptions
from rasa_rl_policies.components.quirks import applied_events, form_has_the_turn
from rasa_rl_policies.components.story_events import LatestReader
from rasa_rl_policies.stories.agent import MOST_CONFIDENCE, Decision, StoryAgent
from rasa_rl_policies.stories.turns import LISTEN

_MOVES = (ActionExecuted, ActionExecutionRejected, UserUttered, UserUtteranceReverted)
_STRIDE = 8  # the agent follows all its turns afresh whenever the first is another


class StoryPredictor:
    def __init__(self, agent: StoryAgent, options: EitherModeOptions) -> None:
        self.agent = agent
        self._reader = LatestReader(options.doubtful_below, options.repair_nlu_fallback)

    def decide(self, tracker: DialogueStateTracker, domain: Domain) -> Decision | None:
        if form_has_the_turn(tracker):
            return None  # RulePolicy runs the form
        last = next((e for e in reversed(tracker.events) if isinstance(e, _MOVES)), None)
        if isinstance(last, UserUtteranceReverted):
            return _listen("the message was taken back")
        events = applied_events(tracker)
        turns, facts = self._reader.of(domain).read(events, self.agent.reach, _STRIDE)
        if not turns:
            return _listen("nothing has been said")
        if len(turns[-1].steps) >= MAX_NUMBER_OF_PREDICTIONS - 1:
            return _listen("one more action would trip Rasa's circuit breaker")
        rejected = [last.action_name] if isinstance(last, ActionExecutionRejected) else []
        return self.agent.decide(turns, facts, barred=rejected)


def _listen(reason: str) -> Decision:
    return Decision(LISTEN, MOST_CONFIDENCE, {"reason": reason})
