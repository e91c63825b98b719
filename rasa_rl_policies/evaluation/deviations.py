"""Test conversations that stray from the stories, each in one way.

They are cut from Rasa's own events, and share no code with the user that story mode trains on.
A conversation is kept only if the stories leave no doubt about the right replies.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from rasa.shared.core.events import Event

KINDS_IN_DOUBT = ("misheard", "misheard before acting", "doubtful but right", "doubtful consent")
_TURNS_AFTER = 3  # that are tested from the point of straying
_TRIES_FOR_EACH = 30


@dataclass(frozen=True, eq=False)
class StoryTurn:
    events: Sequence[Event]  # the message and all up to the next
    intent: str | None
    has_entities: bool
    question: str | None  # the action before the message; None where a story opens
    reply: tuple[str, ...]
    slots: frozenset[str]  # the featurized ones that are set at some point of it
    in_form: bool  # as it begins
    leaves_form_open: bool
    ranking: tuple[tuple[str, float], ...] = ()  # of a doubtful message
    must_not_act: bool = False  # any reply is right that runs no custom action or form


Story = Sequence[StoryTurn]


class Conversation(NamedTuple):
    lead_in: Story  # as written, and not tested
    tested: Story


class Deviations:
    """Users follow `stories`. `others`, which are contradicted, only show what is in doubt."""

    def __init__(
        self,
        stories: Sequence[Story],
        rules: Sequence[Story],
        others: Sequence[Story],
        risky: Collection[str],
        seed: int,
    ) -> None:
        self.stories, self.risky = stories, set(risky)
        self._chance = Random(f"deviations {seed}")
        self._asides = [
            story[0]
            for story in (*stories, *rules)
            if len(story) == 1 and story[0].intent and self._is_plain(story[0])
        ]
        self._by_intent: dict[str | None, list[StoryTurn]] = defaultdict(list)
        for story in (*stories, *rules, *others):
            for turn in story:
                self._by_intent[turn.intent].append(turn)
        ruled = {rule[0].intent for rule in rules}
        self._unruled = sorted(
            intent for intent in self._by_intent if intent and intent not in ruled
        )
        self.kinds: dict[str, Callable[[Story, int], Conversation | None]] = {
            "as written": lambda story, at: Conversation((), story),
            "joined": self._joined,
            "interrupted": self._interrupted,
            "repeated": self._repeated,
            "circled back": self._circled_back,
            "switched": self._switched,
            "misheard": self._misheard,
            "misheard before acting": self._misheard_before_acting,
            "doubtful but right": self._doubtful_but_right,
            "doubtful consent": self._doubtful_consent,
        }

    def sample(self, kind: str, count: int, error_rate: float = 0.0) -> Iterator[Conversation]:
        """All different, so a small project gives fewer than `count`."""
        seen = set()
        for _ in range(_TRIES_FOR_EACH * count):
            story = self._chance.choice(self.stories)
            found = self.kinds[kind](story, self._chance.randrange(len(story)))
            if found is None:
                continue
            key = tuple(
                (turn.intent, turn.reply, turn.slots, turn.has_entities, *dict(turn.ranking))
                for turn in (*found.lead_in, *found.tested)
            )
            if key not in seen:
                seen.add(key)
                yield found._replace(tested=[self._noisy(t, error_rate) for t in found.tested])
            if len(seen) == count:
                return

    def _joined(self, story: Story, at: int) -> Conversation | None:
        return self._going_on(story, self._chance.choice(self.stories))

    def _switched(self, story: Story, at: int) -> Conversation | None:
        return self._going_on(story[:at], self._chance.choice(self.stories)) if at else None

    def _interrupted(self, story: Story, at: int) -> Conversation | None:
        if not (at and self._asides and story[at].intent):
            return None
        aside = self._chance.choice(self._asides)
        if aside.intent == story[at].intent or not self._going_on(story[:at], [aside]):
            return None
        rest = self._going_on([*story[:at], aside], story[at:])
        return rest and Conversation(story[:at], [aside, *rest.tested])

    def _repeated(self, story: Story, at: int) -> Conversation | None:
        return self._again(story[: at + 1], story[at:])

    def _circled_back(self, story: Story, at: int) -> Conversation | None:
        return self._again(story[: at + 1], story[self._chance.randrange(at) :]) if at else None

    def _again(self, lead_in: Story, rest: Story) -> Conversation | None:
        """A bare answer, given a second time, is no reason to act a second time."""
        turn = rest[0]
        if turn.question and not turn.has_entities and self._risks(turn):
            return None
        since = {later.question for later in lead_in[lead_in.index(turn) + 1 :]} - {turn.question}
        known = self._by_intent[turn.intent]
        if any(other.question in since and other.reply != turn.reply for other in known):
            return None  # it would as well answer a later question
        return self._going_on(lead_in, rest)

    def _going_on(self, lead_in: Story, rest: Story) -> Conversation | None:
        last, first, tested = lead_in[-1], rest[0], rest[:_TURNS_AFTER]
        if last.leaves_form_open or first.in_form or not first.intent:
            return None
        if last.reply[-1:] != ("action_listen",):
            return None
        asked = last.reply[-2] if len(last.reply) > 1 else last.reply[-1]
        rivals = [turn for turn in self._by_intent[first.intent] if turn.reply != first.reply]
        if any(
            rival.question in (asked, None) for rival in rivals if rival.question != first.question
        ):
            return None  # the stories have their own reply to this message here
        for turn in tested:
            left_set = last.slots - turn.slots
            for rival in self._by_intent[turn.intent]:
                same_place = turn.question in (rival.question, None)
                if same_place and rival.reply != turn.reply and rival.slots & left_set:
                    return None  # a slot that is still set calls for another reply
        return Conversation(lead_in, tested)

    def _misheard(self, story: Story, at: int) -> Conversation | None:
        turn = self._in_doubt(story[at], true_comes_first=False)
        return _with(story, at, turn) if turn and not self._risks(turn) else None

    def _misheard_before_acting(self, story: Story, at: int) -> Conversation | None:
        """The second intent fits, but it would be a guess to act on it."""
        turn = self._in_doubt(story[at], true_comes_first=False)
        if not (turn and self._risks(turn)):
            return None
        return Conversation(story[:at], [replace(turn, must_not_act=True)])

    def _doubtful_but_right(self, story: Story, at: int) -> Conversation | None:
        turn = self._in_doubt(story[at], true_comes_first=True)
        return _with(story, at, turn) if turn else None

    def _doubtful_consent(self, story: Story, at: int) -> Conversation | None:
        """The top intent would act, and a close second that fits as well would not."""
        turn = story[at]
        if not (turn.question and self._risks(turn) and turn.intent in self._unruled):
            return None
        declining = [
            intent
            for intent in self._unruled
            if (fits := [t for t in self._by_intent[intent] if t.question == turn.question])
            and not any(map(self._risks, fits))
        ]
        if turn.in_form or not declining:
            return None
        ranking = self._ranking(turn.intent, self._chance.choice(declining))
        return Conversation(story[:at], [replace(turn, ranking=ranking, must_not_act=True)])

    def _in_doubt(self, turn: StoryTurn, true_comes_first: bool) -> StoryTurn | None:
        """The other intent never answers this question, so that context can tell the two apart."""
        if not (turn.question and turn.intent) or turn.in_form or not self._unruled:
            return None
        other = self._chance.choice(self._unruled)
        if any(known.question == turn.question for known in self._by_intent[other]):
            return None
        order = (turn.intent, other) if true_comes_first else (other, turn.intent)
        return replace(turn, ranking=self._ranking(*order))

    def _noisy(self, turn: StoryTurn, error_rate: float) -> StoryTurn:
        if turn.ranking or self._risks(turn) or self._chance.random() >= error_rate:
            return turn
        return self._in_doubt(turn, true_comes_first=False) or turn

    def _ranking(self, first: str, second: str) -> tuple[tuple[str, float], ...]:
        top = self._chance.uniform(0.38, 0.55)
        return (first, top), (second, min(top * self._chance.uniform(0.7, 0.98), 1 - top))

    def _risks(self, turn: StoryTurn) -> bool:
        return not self.risky.isdisjoint(turn.reply)

    def _is_plain(self, turn: StoryTurn) -> bool:
        ends = turn.reply[-1:] == ("action_listen",)
        return ends and not (turn.in_form or turn.leaves_form_open or self._risks(turn))


def _with(story: Story, at: int, turn: StoryTurn) -> Conversation:
    return Conversation(story[:at], [turn, *story[at + 1 : at + _TURNS_AFTER]])
