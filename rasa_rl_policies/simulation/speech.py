"""What an agenda-based user says next."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.acts import Move, Signal, UserActs
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import REFERENCE_TRUST
from rasa_rl_policies.dialogue.values import TAKEN_BACK
from rasa_rl_policies.simulation.agenda import Agenda, is_searching, objections
from rasa_rl_policies.simulation.chance import Luck, pick_one, pick_some
from rasa_rl_policies.simulation.goals import Goals
from rasa_rl_policies.simulation.population import Traits

_CURT = 0.15  # chance of objecting without saying what would do instead
_DRIFTS_AGAIN = 0.4
_EARLY = 0.25  # of their initiative, for bringing up a booking or question before any offer


def speak(
    task: Task,
    goals: Goals,
    traits: Traits,
    agenda: Agenda,
    arriving: np.ndarray,
) -> UserActs:
    """The users' next messages. Those `arriving` open the task or come back to it."""
    turn = _Turn(task, goals, traits, agenda)
    turn.arrive(arriving)
    turn.drift()
    turn.close()
    turn.correct()
    turn.press()
    turn.answer_question()
    turn.react_to_row()
    turn.settle_details()
    turn.ask_or_book()
    return turn.finish()


class _Turn:
    """One message for each user. The first step that applies to a user decides its gist."""

    def __init__(self, task: Task, goals: Goals, traits: Traits, agenda: Agenda) -> None:
        self.task, self.goals, self.traits, self.agenda = task, goals, traits, agenda
        agenda.seed += np.uint64(1)
        self.luck = Luck(agenda.seed)
        self.acts = task.silence(len(agenda))
        self.free = np.ones(len(agenda), dtype=bool)
        self.says = np.zeros_like(agenda.told)
        self.may_add = np.zeros_like(agenda.wants)  # chance of each further value, per initiative
        self.is_wish = np.arange(len(task.fields)) < task.lookup_part.stop
        self.forthcoming = self._chance(traits.initiative)

    def _chance(self, probability: float | np.ndarray) -> np.ndarray:
        return self.luck.random(len(self.agenda)) < probability

    def _take(self, where: np.ndarray) -> np.ndarray:
        taken = where & self.free
        self.free &= ~taken
        return taken

    def _untold(self) -> np.ndarray:
        return np.isfinite(self.agenda.wants) & ~self.agenda.told

    def _say_one(self, where: np.ndarray, options: np.ndarray) -> None:
        self.says |= pick_one(options & where[:, None], self.luck)

    def _say_change(self, changed: np.ndarray) -> None:
        """Some say only what should change ("a different day"), and wait to be asked."""
        names_only = self._chance(_CURT)[:, None]
        np.copyto(self.acts.values, TAKEN_BACK, where=changed & names_only)
        self.says |= changed & ~names_only

    def _answers(self) -> np.ndarray:
        """The fields asked for. Asked when to leave, a user may say when to arrive."""
        fields, has_wish = np.copy(self.agenda.asked), np.isfinite(self.agenda.wants)
        for pair in self.task.alternatives:
            for field, other in (pair, pair[::-1]):
                instead = fields[:, field] & ~has_wish[:, field] & has_wish[:, other]
                instead &= self.forthcoming | ~self._chance(2 * _CURT)
                fields[:, field] &= ~instead
                fields[:, other] |= instead
        return fields

    def _add_wishes(self, where: np.ndarray) -> None:
        self.may_add[where] = np.where(self.is_wish, 1.0, _EARLY if self.task.table else 1.0)

    def _move_on(self, where: np.ndarray, part: np.ndarray) -> np.ndarray:
        """Give up first choices in this part of the goal. Returns the fields that changed."""
        changed = (self.agenda.wants != self.goals.values) & part & where[:, None]
        np.copyto(self.agenda.wants, self.goals.values, where=changed)
        self.agenda.told &= ~changed
        return changed

    def arrive(self, arriving: np.ndarray) -> None:
        task, agenda = self.task, self.agenda
        agenda.returning = self._take(arriving)
        agenda.disputed &= ~arriving | (agenda.row != NO_ROW) | (task.table is None)
        self.acts.signal[arriving] = Signal.START
        opening = arriving & ~agenda.told.any(axis=1) & (agenda.row == NO_ROW)
        self._add_wishes(opening)
        if task.table and task.key_is_separate:
            self.says[:, task.key_field] = opening & self._untold()[:, task.key_field]
        knows_row = ~is_searching(task, agenda.wants)
        chance = self.traits.initiative * np.where(knows_row, 1.0, _EARLY)
        keen = opening & agenda.books & self._chance(chance * _EARLY)
        self.acts.signal[keen] = Signal.BOOK
        agenda.told_booking |= keen
        self._ask(opening & ~keen & self._chance(chance))

    def drift(self) -> None:
        """Something unintelligible or a question out of the blue, often twice."""
        agenda = self.agenda
        chance = np.where(
            agenda.drifts, _DRIFTS_AGAIN * (agenda.drifts == 1), self.traits.distracted
        )
        agenda.unheard = self._take(self._chance(chance) & ~agenda.closing)
        agenda.drifts = (agenda.drifts + 1) * agenda.unheard
        asks = agenda.unheard & self._chance(0.3)
        self.acts.asks |= pick_one(np.ones_like(self.acts.asks) & asks[:, None], self.luck)

    def close(self) -> None:
        closing = self._take(self.agenda.closing)
        asked = self.agenda.move != Move.WAIT
        self.acts.signal[closing] = np.where(asked, Signal.DENY, Signal.AFFIRM)[closing]

    def correct(self) -> None:
        """Put right what the bot misread. In passing, the user also goes on with the talk."""
        agenda = self.agenda
        wrong = agenda.misread & self.free[:, None]
        objects = wrong.any(axis=1)
        checked = self._take(agenda.move == Move.CHECK)
        self.acts.signal[checked] = np.where(objects, Signal.DENY, Signal.AFFIRM)[checked]
        self._take(objects & (agenda.move == Move.NO_MATCH))
        self.says |= wrong & (np.isfinite(agenda.wants) | self.is_wish)

    def press(self) -> None:
        agenda = self.agenda
        asked_for_more = (agenda.asked & self.is_wish).any(axis=1) & agenda.told.any(axis=1)
        curious = self.traits.headstrong & ~agenda.pressed & agenda.unanswered.any(axis=1)
        presses = self._take(asked_for_more & curious)
        self._ask(presses)
        agenda.pressed |= presses
        agenda.unheard |= presses  # their own doing, so it costs no patience

    def answer_question(self) -> None:
        agenda = self.agenda
        asked_wish = self._take((agenda.asked & self.is_wish).any(axis=1))
        self.says |= self._answers() & asked_wish[:, None]
        self._add_wishes(asked_wish)

        curt = ~self.forthcoming & self._chance(_CURT)
        objects = self._take((agenda.move == Move.NO_MATCH) & curt)
        self.acts.signal[objects] = Signal.DENY
        explains = (agenda.move == Move.ASK_CHANGE) & agenda.disputed & (agenda.row == NO_ROW)
        no_match = self._take((agenda.move == Move.NO_MATCH) | (explains & bool(self.task.table)))
        agenda.disputed = (agenda.disputed & ~no_match) | objects
        changed = self._move_on(no_match, self.is_wish)
        self._say_change(changed)
        self._say_one(no_match & ~changed.any(axis=1), np.isfinite(agenda.wants) & self.is_wish)

    def react_to_row(self) -> None:
        task, agenda = self.task, self.agenda
        if task.table is None:
            return
        undecided = ~agenda.booked
        # With no row in view, details that are asked for are given; otherwise the user prompts.
        waiting = undecided & (agenda.row == NO_ROW)
        waiting = self._take(waiting & ~agenda.asked.any(axis=1))
        self._say_one(waiting, self._untold() & self.is_wish)
        self._add_wishes(waiting)

        undecided &= agenda.row != NO_ROW
        wrong, unsure = objections(task, agenda)
        refuses = self._take(undecided & wrong.any(axis=1))
        ignored = (wrong & agenda.told).any(axis=1)  # anyone repeats a wish that went unheard
        self.acts.signal[refuses & ~(self.forthcoming | ignored)] = Signal.ANOTHER
        self._say_one(refuses & self.forthcoming & ~ignored, wrong)
        self.says |= wrong & agenda.told & refuses[:, None]
        checks = self._take(undecided & unsure.any(axis=1))
        self._say_one(checks, unsure)
        self._add_wishes(checks | (refuses & self.forthcoming))

        changed = self._move_on(undecided & self.free, self.is_wish)
        self._say_change(changed)
        self._take(changed.any(axis=1))

        browses = self._take(undecided & (agenda.browses > 0))
        self.acts.signal[browses] = Signal.ANOTHER
        agenda.browses -= browses

    def settle_details(self) -> None:
        task, agenda, signal = self.task, self.agenda, self.acts.signal
        if not task.details:
            return
        asked, is_read_back = agenda.asked.any(axis=1), agenda.move == Move.READ_BACK
        last_chance = is_read_back | (asked & self._chance(_CURT))
        agenda.books &= ~(self.free & self.goals.backs_out & last_chance)
        books = agenda.books & ~agenda.booked
        declines = self._take(~books & (asked | is_read_back | agenda.disputed))
        signal[declines] = Signal.DENY
        agenda.disputed[declines] = is_read_back[declines]
        agenda.told_booking |= declines

        # Now and then a question comes first, even in the middle of a booking.
        interrupts = agenda.unanswered.any(axis=1) & (agenda.row != NO_ROW)
        interrupts &= self._chance(np.where(self.traits.books_first, 0.1, 0.3))
        self._ask(self._take(interrupts & books & agenda.told_booking & ~agenda.disputed))

        answers = self._take(books & asked)
        self.says |= pick_some(self._answers() & answers[:, None], self.traits.pace, self.luck)
        self.may_add[answers] = ~self.is_wish
        agenda.told_booking |= answers

        read_back = self._take(books & is_read_back)
        self._move_on(read_back, ~self.is_wish)
        wrong = np.zeros_like(self.says)
        wanted = agenda.wants[:, task.detail_part]
        wrong[:, task.detail_part] = (agenda.details != wanted) & np.isfinite(wanted)
        objects = read_back & wrong.any(axis=1)
        signal[read_back] = np.where(objects, Signal.DENY, Signal.AFFIRM)[read_back]
        agenda.told &= ~(wrong & objects[:, None])
        self._say_one(objects & self.forthcoming, wrong)

        explains = self._take(agenda.disputed & (agenda.move == Move.ASK_CHANGE))
        self._say_change(pick_one(self._untold() & ~self.is_wish & explains[:, None], self.luck))
        agenda.disputed = (agenda.disputed & ~explains) | (objects & ~self.forthcoming)

    def ask_or_book(self) -> None:
        agenda, signal = self.agenda, self.acts.signal
        books = agenda.books & ~agenda.booked
        invited = agenda.move == Move.ASK_BOOK
        curious = agenda.unanswered.any(axis=1)

        # "No, just the address, please"; the curt leave out the second half.
        declines = self.free & invited & ~books & self._chance(0.7)
        self._take(declines & ~self.forthcoming & self._chance(_CURT))
        signal[declines] = Signal.DENY
        agenda.told_booking |= declines
        self._ask(self._take(curious & ~(books & (self.traits.books_first | agenda.told_booking))))

        # A reticent user who is not invited to book merely approves.
        approves = books & ~invited & ~agenda.dismissed & ~self.forthcoming & self._chance(0.6)
        signal[self._take(approves)] = Signal.AFFIRM
        asks_to_book = self._take(books)
        signal[asks_to_book] = np.where(invited, Signal.AFFIRM, Signal.BOOK)[asks_to_book]
        self.may_add[asks_to_book] = ~self.is_wish
        agenda.told_booking |= asks_to_book

    def _ask(self, where: np.ndarray) -> None:
        limit = np.where(self._chance(self.traits.initiative), self.traits.pace, 1)
        self.acts.asks |= pick_some(self.agenda.unanswered, limit * where, self.luck)

    def finish(self) -> UserActs:
        agenda, acts = self.agenda, self.acts
        chance = self.may_add * self.traits.initiative[:, None]
        extra = self._untold() & ~self.says & (self.luck.random(chance.shape) < chance)
        self.says |= pick_some(extra, self.traits.pace - self.says.sum(axis=1), self.luck)
        agenda.reopened = np.isnan(acts.values) | (agenda.reopened & agenda.unheard[:, None])
        np.copyto(acts.values, agenda.wants, where=self.says)
        refers = self.says & ~agenda.told & self.goals.referred
        np.copyto(acts.confidence, REFERENCE_TRUST, where=refers)
        agenda.told |= self.says
        gives_detail = self.says[:, self.task.detail_part].any(axis=1)
        agenda.told_booking |= gives_detail
        agenda.disputed &= ~gives_detail
        agenda.invitations[(acts.signal == Signal.AFFIRM) & (agenda.move == Move.WAIT)] = 0
        has_content = self.says.any(axis=1) | acts.asks.any(axis=1)
        acts.signal[(acts.signal == Signal.START) & has_content] = Signal.NONE
        return acts
