"""A user who follows the stories as people do, with the replies that the stories prescribe."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from random import Random
from typing import NamedTuple

from rasa_rl_policies.stories.book import ASK_AGAIN, StoryBook, opening
from rasa_rl_policies.stories.doubt import hear
from rasa_rl_policies.stories.threads import Exchange, place
from rasa_rl_policies.stories.turns import (
    LISTEN,
    LOOP,
    Fact,
    Facts,
    Message,
    Step,
    Story,
    Turn,
    active_form,
    ending,
)
from rasa_rl_policies.stories.view import must_only_speak

_STORIES_IN_A_CONVERSATION = (1, 2, 2, 3)
# The chance of each at a turn, for the most wayward user. Others have a random share of it.
_ASIDE, _REPEAT, _CIRCLE_BACK, _LEAVE, _MISHEARD = 0.3, 0.1, 0.1, 0.1, 0.15
_MOST_TURNS = 30


class Moment(NamedTuple):
    """The bot is about to act. `exchange` moves on once the next moment is asked for."""

    exchange: Exchange
    facts: Facts
    action: str  # the prescribed one


def as_written(book: StoryBook, story: Story) -> Iterator[Moment]:
    now = None
    for turn in story.turns:
        now = place(book, now, turn.message, turn.steps[0].facts)
        yield from _reply(book, now, turn.steps)


def _reply(book: StoryBook, now: Exchange, steps: tuple[Step, ...]) -> Iterator[Moment]:
    for action, facts in steps:
        if now.message or now.reply:
            yield Moment(now, facts, action)
        now.act(book, action)


class StoryUser:
    def __init__(self, book: StoryBook) -> None:
        self._book = book
        whole = [story for story in book.stories if story.turns[-1].reply[-1] == LISTEN]
        self._stories = [story for story in whole if _can_start(story)]
        self._asides = [
            story.turns[0]
            for story in self._stories
            if len(story.turns) == 1
            and story.turns[0].message
            and not _ends_in_form(story.turns[0])
        ]
        self._intents = sorted(book.replies)
        self._telling = _telling_facts(book)

    @property
    def has_stories(self) -> bool:
        return bool(self._stories)

    def converse(self, chance: Random) -> Iterator[Moment]:
        book, waywardness = self._book, chance.random()
        now: Exchange | None = None
        left_over: dict[str, list[Fact]] = {}
        for count, (turn, question, in_order) in enumerate(self._turns(chance, waywardness)):
            facts = turn.steps[0].facts
            heard = place(book, now, turn.message, facts)
            if count == _MOST_TURNS or not (in_order or self._can_jump(heard, turn)):
                return
            if turn.message and chance.random() < _MISHEARD * waywardness:
                heard = self._misheard(heard, turn.message, facts, chance)
            now = heard
            steps = tuple(self._with_leftovers(turn, question, left_over))
            yield from _reply(book, now, steps)
            left_over |= _by_slot(steps[-1].facts)

    def _turns(self, chance: Random, waywardness: float) -> Iterator[tuple[Turn, Hashable, bool]]:
        """Each turn, the question that it answers in its story, and whether that was just asked."""

        def does(rate: float) -> bool:
            return chance.random() < rate * waywardness

        for number in range(chance.choice(_STORIES_IN_A_CONVERSATION)):
            turns = chance.choice(self._stories).turns
            at, in_order = 0, number == 0
            while at < len(turns):
                turn = turns[at]
                yield turn, ending(turns[at - 1].reply) if at else opening(), in_order
                form, in_order = _ends_in_form(turn), True
                at += 1
                while self._asides and form in (None, ending(turn.reply)) and does(_ASIDE):
                    yield self._aside_after(turn, chance), opening(), False
                    in_order = False
                if form:
                    continue  # only the stories know the ways out of a form
                if does(_LEAVE):
                    break
                back = 1 if does(_REPEAT) else chance.randint(1, at) if does(_CIRCLE_BACK) else 0
                again = turns[at - back] if back else None
                if again and again.message and not active_form(again.steps[0].facts):
                    at, in_order = at - back, False
            if form:
                return

    def _aside_after(self, turn: Turn, chance: Random) -> Turn:
        """The bot then goes back to its form, as it does after a rule, or asks again if the
        stories repeat both this question and others after this aside."""
        aside, form, question = chance.choice(self._asides), _ends_in_form(turn), ending(turn.reply)
        *steps, listen = aside.steps
        if form:
            steps = [*steps, listen._replace(action=form), listen]
            steps = [Step(action, ((LOOP, form), *facts)) for action, facts in steps]
            return Turn(aside.message, tuple(steps))
        book = self._book
        if question in book.asked_again and ASK_AGAIN in book.next_moves[ending(aside.reply)]:
            return Turn(aside.message, (*steps, listen._replace(action=question), listen))
        return aside

    def _can_jump(self, heard: Exchange, turn: Turn) -> bool:
        """A jump teaches nothing where the stories have their own reply to it."""
        book, message = self._book, turn.message
        if message is None:
            return True
        if must_only_speak(heard) and not book.risky.isdisjoint(turn.reply):
            return False
        known = book.replies_to(message.intent, heard.question)
        return turn.reply in known or (
            not heard.is_expected and (*turn.reply[:-2], LISTEN) in known
        )

    def _misheard(self, right: Exchange, said: Message, facts: Facts, chance: Random) -> Exchange:
        """Where the doubt cannot be settled the bot falls back, and the user says it again."""
        doubtful = Message(chance.choice(self._intents), said.entities, rivals=(said,))
        heard = hear(self._book, right.previous, doubtful, facts)
        return heard if heard and heard.message == said else right

    def _with_leftovers(
        self, turn: Turn, question: Hashable, left_over: dict[str, list[Fact]]
    ) -> Iterator[Step]:
        """Slots stay set from story to story, unless the stories would then act differently."""
        intent, last = turn.message.intent if turn.message else "", ""
        for action, facts in turn.steps:
            if left_over:
                own, telling = dict(facts), self._telling[question, intent, last]
                facts += tuple(
                    fact
                    for slot, held in left_over.items()
                    if slot not in own and all(telling.get(f, {action}) == {action} for f in held)
                    for fact in held
                )
            yield Step(action, facts)
            last = action


def _telling_facts(book: StoryBook) -> dict[tuple[Hashable, str, str], dict[Fact, set[str]]]:
    """By question, intent and last action: the actions that the stories take when a fact holds.

    A story can open after any question, so an opening gets the facts of them all.
    """
    found: dict[tuple[Hashable, str, str], dict[Fact, set[str]]] = defaultdict(dict)
    for story in book.stories:
        question = opening()
        for turn in story.turns:
            intent, last = turn.message.intent if turn.message else "", ""
            for action, facts in turn.steps:
                for asked in {question, opening()}:
                    for fact in facts:
                        found[asked, intent, last].setdefault(fact, set()).add(action)
                last = action
            question = ending(turn.reply)
    return found


def _by_slot(facts: Facts) -> dict[str, list[Fact]]:
    found: dict[str, list[Fact]] = {}
    for fact in facts:
        if fact[0] != LOOP:
            found.setdefault(fact[0], []).append(fact)
    return found


def _can_start(story: Story) -> bool:
    return not active_form(story.turns[0].steps[0].facts)


def _ends_in_form(turn: Turn) -> str | None:
    return active_form(turn.steps[-1].facts)
