"""The short cuts that keep a late turn cheap change no answer."""

from copy import copy

from hypothesis import given
from hypothesis import strategies as st
from rasa.shared.core import events
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_rl_policies.components.quirks import applied_events
from rasa_rl_policies.components.story_events import EventReader

DOMAIN = Domain.from_dict(
    {"intents": ["hi"], "slots": {"member": {"type": "bool", "mappings": [{"type": "custom"}]}}}
)
PLAIN = st.one_of(
    st.builds(events.UserUttered, intent=st.just({"name": "hi"})),
    st.builds(events.ActionExecuted, st.sampled_from(["action_listen", "utter_hi", "form"])),
    st.builds(events.SlotSet, st.just("member"), st.booleans()),
    st.builds(events.AllSlotsReset),
    st.builds(events.SessionStarted),
)
UNDOING = st.one_of(
    *map(st.builds, [events.Restarted, events.ActionReverted, events.UserUtteranceReverted]),
    st.builds(events.ActiveLoop, st.sampled_from(["form", None])),
)


def tracker_of(logged):
    return DialogueStateTracker.from_events("user", logged, DOMAIN.slots)


@given(st.lists(PLAIN) | st.lists(PLAIN | UNDOING))
def test_applied_events_are_rasas(logged):
    tracker = tracker_of(logged)
    assert list(map(id, applied_events(tracker))) == list(map(id, tracker.applied_events()))


@given(st.lists(PLAIN, min_size=8), st.integers(1, 3), st.integers(1, 3))
def test_the_latest_turns_keep_the_slots_that_earlier_ones_set(logged, latest, stride):
    (turns, facts), (last, same_facts) = (
        EventReader(DOMAIN).read(logged, n, stride) for n in (0, latest)
    )
    assert (last, same_facts) == (turns[len(turns) - len(last) :], facts)
    assert len(last) >= min(latest, sum(turn.message is not None for turn in turns))
    assert sum(turn.message is not None for turn in last) < latest + stride


@given(st.lists(PLAIN | UNDOING))
def test_subclasses_of_events_read_alike_as_rasa_test_logs_them_after_a_mistake(logged):
    def as_a_subclass(event):
        other = copy(event)
        other.__class__ = type("Annotated", (type(event),), {"type_name": "annotated"})
        return other

    plain, annotated = (
        EventReader(DOMAIN).read(applied_events(tracker_of(each)), 2)
        for each in (logged, list(map(as_a_subclass, logged)))
    )
    assert annotated == plain
