"""The next action for a tracker. Nothing is remembered between calls."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.events import SlotSet
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_rl_policies.components.conversation.booking import awaited_task, booking_outcome
from rasa_rl_policies.components.conversation.heard import Claim
from rasa_rl_policies.components.conversation.history import (
    METADATA_KEY,
    Checkpoint,
    last_checkpoint,
)
from rasa_rl_policies.components.conversation.listening import listen
from rasa_rl_policies.components.conversation.replay import Replayer, take_slots
from rasa_rl_policies.components.conversation.reply import Reply
from rasa_rl_policies.components.conversation.speaking import (
    reminder,
    reply_to,
)
from rasa_rl_policies.components.conversation.state import ONLY, State
from rasa_rl_policies.components.quirks import applied_events, fit_for_a_response, form_has_the_turn
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.mistakes import Unreachable
from rasa_rl_policies.dialogue.sql.live_table import with_live_tables
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.language.responses import (
    ACTIVE_TASK,
    BOOKINGS,
    LEAD,
    UNAVAILABLE,
    keeps_bookings,
)
from rasa_rl_policies.multitask.controller import NO_TASK
from rasa_rl_policies.multitask.team import Team

logger = logging.getLogger(__name__)

# At ten actions without a listen, Rasa stops answering the conversation.
_MOST_ACTIONS_BEFORE_REMINDER = 8


class Bid(NamedTuple):
    action: str
    claim: Claim
    events: Sequence[SlotSet] = ()
    metadata: dict[str, Any] | None = None


class Predictor:
    def __init__(self, team: Team, project_replies: dict[str, list[list[str]]]) -> None:
        self.team = team
        self._project_replies = project_replies
        self._replayer = Replayer(team.task_set)

    def next_action(self, tracker: DialogueStateTracker) -> Bid | None:
        """None where it is another policy's turn."""
        if form_has_the_turn(tracker):
            return None
        checkpoint = last_checkpoint(applied_events(tracker))
        if checkpoint.remaining:
            return Bid(checkpoint.remaining[0], Claim.ANSWER, _slot_events(tracker, {LEAD: ""}))
        turn = checkpoint.turns[-1]
        if turn.message is None:
            return None if turn.actions else self._after_our_reply(tracker, checkpoint)
        if self._replayer.own_actions.intersection(turn.actions):
            # A test story has put its own actions in place of ours.
            ours_last = turn.actions[-1] in self._replayer.own_actions
            return Bid(ACTION_LISTEN_NAME, Claim.OURS) if ours_last else None

        try:
            return self._reply(tracker, checkpoint)
        except Unreachable as error:
            logger.warning(error)
            return None if turn.actions else _unavailable(tracker, Claim.OURS)

    def _reply(self, tracker: DialogueStateTracker, checkpoint: Checkpoint) -> Bid | None:
        turn = checkpoint.turns[-1]
        assert turn.message
        if turn.actions:
            complete = self._project_replies.get(turn.message.intent_name or "", [])
            if turn.actions not in complete or len(turn.actions) > _MOST_ACTIONS_BEFORE_REMINDER:
                return None
            state = self._state(tracker, checkpoint)
            again = reminder(state)
            return _first_action(tracker, state, again, Claim.ANSWER) if again else None

        state = self._state(tracker, checkpoint)
        heard = listen(state, turn.message)
        if heard is None:
            return None
        meant = (
            state.active_name if heard.task == NO_TASK else state.task_set.tasks[heard.task].name
        )
        if stored := state.out_of_reach.get(meant):
            return _unavailable(tracker, Claim.ANSWER if stored["move"] else heard.claim)
        reply = reply_to(state, heard, partial(self._decide, state))
        return _first_action(tracker, state, reply, heard.claim)

    def _after_our_reply(self, tracker: DialogueStateTracker, checkpoint: Checkpoint) -> Bid | None:
        if checkpoint.snapshot is None:
            return None
        if not checkpoint.snapshot["awaiting"]:
            return Bid(ACTION_LISTEN_NAME, Claim.OURS)
        state = self._restored(tracker, checkpoint)
        outcome = booking_outcome(state, checkpoint.turns[0].slots)
        return _first_action(tracker, state, outcome, Claim.ANSWER)

    def _state(self, tracker: DialogueStateTracker, checkpoint: Checkpoint) -> State:
        """As it stands before the reply to the latest message."""
        task_set, state = self.team.task_set, self._restored(tracker, checkpoint)

        def remember(task: Task, belief: Belief, plan: int) -> None:
            self._decide(state, task_set.index[task.name], belief)

        if awaited_task(state):
            booking_outcome(state, checkpoint.turns[0].slots)
        for turn in checkpoint.turns[:-1]:
            self._replayer.replay(state, turn, remember)
        take_slots(state, checkpoint.turns[-1])
        return state

    def _restored(self, tracker: DialogueStateTracker, checkpoint: Checkpoint) -> State:
        codebook, identity = Codebook(), _conversation_id(tracker, checkpoint)
        task_set = with_live_tables(self.team.task_set, codebook)
        state = State(task_set, identity, self.team.habits, codebook)
        if checkpoint.snapshot:
            state.restore(checkpoint.snapshot)
        else:  # Rasa carries slots over into a new session
            state.take_bookings(checkpoint.turns[0].slots.get(BOOKINGS) or [])
        return state

    def _decide(self, state: State, task: int, belief: Belief) -> int:
        return int(self.team.decide(task, belief, state.controller.memory(ONLY))[0])


def _conversation_id(tracker: DialogueStateTracker, checkpoint: Checkpoint) -> str:
    """Differs between sessions of one sender, so that their references differ too."""
    return f"{tracker.sender_id} {checkpoint.began}"


def _first_action(tracker: DialogueStateTracker, state: State, reply: Reply, claim: Claim) -> Bid:
    active = state.active_name or None
    events = _slot_events(tracker, {LEAD: "", ACTIVE_TASK: active, **reply.slots})
    stored = {"actions": reply.actions, "state": state.snapshot()}
    if reply.booking:
        stored["booking"] = reply.booking
    if reply.booking and keeps_bookings(state.task_set):
        events.append(SlotSet(BOOKINGS, [booked._asdict() for booked in state.bookings]))
    return Bid(reply.actions[0], claim, events, {METADATA_KEY: stored})


def _unavailable(tracker: DialogueStateTracker, claim: Claim) -> Bid:
    """With no snapshot, so that the conversation stands as it did before the message."""
    return Bid(UNAVAILABLE, claim, _slot_events(tracker, {LEAD: ""}))


def _slot_events(tracker: DialogueStateTracker, slots: dict[str, Any]) -> list[SlotSet]:
    """Marked as ours, to tell them from other actions'. An older model has fewer slots."""
    safe = {name: value and fit_for_a_response(value) for name, value in slots.items()}
    return [
        SlotSet(name, value, metadata={METADATA_KEY: True})
        for name, value in safe.items()
        if name in tracker.slots and tracker.get_slot(name) != value
    ]
