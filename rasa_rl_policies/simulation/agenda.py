"""The agenda-based user of one task. It knows its goal and the replies, never the bot's belief."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move, Signal, UserActs
from rasa_rl_policies.dialogue.batch import Batch
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, TAKEN_BACK, UNSET
from rasa_rl_policies.simulation.goals import Goals, pick_one, pick_some
from rasa_rl_policies.simulation.population import Traits

_CURT = 0.15  # chance of objecting without saying what would do instead
_EARLY = 0.25  # of their initiative, for bringing up a booking or question before any offer


@dataclass
class Agenda(Batch):
    """What each user has said, seen and still needs."""

    wants: np.ndarray  # (n, fields) the goal's first values until the user moves on from them
    told: np.ndarray  # (n, fields)
    unanswered: np.ndarray  # (n, columns)
    answer_rows: np.ndarray  # (n, columns) the row that each answer was about
    row: np.ndarray  # (n,) the row that the bot last spoke of
    browses: np.ndarray  # (n,) fitting offers still to turn down
    told_booking: np.ndarray  # (n,) has said whether they want to book
    disputed: np.ndarray  # (n,) has said no to a read-back or an alternative, and not yet why
    reopened: np.ndarray  # (n, fields) has just asked to change these, without saying to what
    returning: np.ndarray  # (n,) has just come back from another task
    booked: np.ndarray  # (n,)
    booked_right: np.ndarray  # (n,)
    closing: np.ndarray  # (n,) has all they came for, and one polite message left
    done: np.ndarray  # (n,)
    patience: np.ndarray  # (n,) turns left

    move: np.ndarray  # (n,) of the last reply
    asked: np.ndarray  # (n, fields) by the last reply
    details: np.ndarray  # (n, details) in the last read-back

    @classmethod
    def start(cls, task: Task, goals: Goals, traits: Traits) -> Agenda:
        size = len(goals)
        changes = (goals.first != goals.values).sum(axis=1)
        needed = np.isfinite(goals.values).sum(axis=1) + goals.questions.sum(axis=1)
        needed += 3 * goals.books + 3 * changes + traits.browses + task.search_part.stop

        def unset() -> np.ndarray:
            return np.zeros(size, dtype=bool)

        return cls(
            wants=goals.first.copy(),
            told=np.zeros(goals.values.shape, dtype=bool),
            unanswered=goals.questions.copy(),
            answer_rows=np.full(goals.questions.shape, NO_ROW),
            row=np.full(size, NO_ROW),
            browses=traits.browses * _searches(task, goals.first),
            told_booking=unset() | (task.table is None),
            disputed=unset(),
            reopened=np.zeros(goals.values.shape, dtype=bool),
            returning=unset(),
            booked=unset(),
            booked_right=unset(),
            closing=unset(),
            done=unset(),
            patience=needed + traits.slack,
            move=np.full(size, Move.WAIT.value),
            asked=np.zeros(goals.values.shape, dtype=bool),
            details=np.full((size, len(task.details)), UNSET),
        )


def succeeded(task: Task, goals: Goals, agenda: Agenda) -> np.ndarray:
    """The right row, every question answered from that row, and the booking as wished."""
    right = np.where(goals.books, agenda.booked_right, ~agenda.booked)
    right &= (~goals.questions | (agenda.answer_rows == agenda.row[:, None])).all(axis=1)
    return right & _is_right_row(task, goals, agenda.row)


def read_reply(task: Task, goals: Goals, traits: Traits, agenda: Agenda, reply: BotActs) -> np.ndarray:
    """Update the agenda in place. Returns where the reply was annoying, which costs patience."""
    annoyed = _is_annoying(task, goals, agenda, reply)
    new_row = (reply.row != agenda.row) & (reply.offer | (reply.row == NO_ROW))
    agenda.row = np.where(new_row, reply.row, agenda.row)
    agenda.answer_rows = np.where(reply.answered, reply.row[:, None], agenda.answer_rows)
    agenda.unanswered = goals.questions & (
        (agenda.answer_rows != agenda.row[:, None]) | (agenda.answer_rows == NO_ROW)
    )
    agenda.browses[reply.no_other] = 0
    agenda.move, agenda.asked, agenda.details = reply.move.copy(), reply.asked, reply.details

    books = reply.move == Move.BOOKED
    right = (reply.details == _as_booked(goals.values[:, task.detail_part])).all(axis=1)
    right &= _is_right_row(task, goals, reply.row) & ~agenda.booked
    agenda.booked_right = np.where(books, right, agenda.booked_right)
    agenda.booked |= books

    settled = _accepts_row(task, agenda) & (agenda.browses == 0)
    settled &= (agenda.wants == goals.values)[:, task.lookup_part].all(axis=1)
    satisfied = (settled | agenda.booked) & ~agenda.unanswered.any(axis=1)
    satisfied &= agenda.booked | ~goals.books
    agenda.done = agenda.closing | (satisfied & ~traits.polite)
    agenda.closing |= satisfied
    agenda.patience -= 1 + annoyed
    return annoyed


def speak(
    task: Task,
    goals: Goals,
    traits: Traits,
    agenda: Agenda,
    arriving: np.ndarray,
    rng: np.random.Generator,
) -> UserActs:
    """The users' next messages. Those `arriving` open the task or come back to it."""
    turn = _Turn(task, goals, traits, agenda, rng)
    turn.arrive(arriving)
    turn.drift()
    turn.close()
    turn.answer_question()
    turn.react_to_row()
    turn.settle_details()
    turn.ask_or_book()
    return turn.finish()


class _Turn:
    """One message for each user. The first step that applies to a user decides its gist."""

    def __init__(
        self, task: Task, goals: Goals, traits: Traits, agenda: Agenda, rng: np.random.Generator
    ) -> None:
        self.task, self.goals, self.traits, self.agenda, self.rng = task, goals, traits, agenda, rng
        self.acts = task.silence(len(agenda))
        self.free = np.ones(len(agenda), dtype=bool)
        self.says = np.zeros(agenda.told.shape, dtype=bool)
        self.may_add = np.zeros(agenda.told.shape)  # chance of each further value, per initiative
        self.is_wish = np.arange(len(task.fields)) < task.lookup_part.stop
        self.forthcoming = rng.random(len(agenda)) < traits.initiative

    def _take(self, where: np.ndarray) -> np.ndarray:
        taken = where & self.free
        self.free &= ~taken
        return taken

    def _untold(self) -> np.ndarray:
        return np.isfinite(self.agenda.wants) & ~self.agenda.told

    def _say_one(self, where: np.ndarray, options: np.ndarray) -> None:
        self.says[where] |= pick_one(options[where], self.rng)

    def _say_change(self, changed: np.ndarray) -> None:
        """Some say only what should change ("a different day"), and wait to be asked."""
        names_only = (self.rng.random(len(changed)) < _CURT)[:, None]
        self.acts.values[changed & names_only] = TAKEN_BACK
        self.says |= changed & ~names_only

    def _add_wishes(self, where: np.ndarray) -> None:
        self.may_add[where] = np.where(self.is_wish, 1.0, _EARLY if self.task.table else 1.0)

    def _move_on(self, where: np.ndarray, part: np.ndarray) -> np.ndarray:
        """Give up first choices in this part of the goal. Returns the fields that changed."""
        changed = (self.agenda.wants != self.goals.values) & part & where[:, None]
        self.agenda.wants[changed] = self.goals.values[changed]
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
        knows_row = ~_searches(task, agenda.wants)
        chance = self.traits.initiative * np.where(knows_row, 1.0, _EARLY)
        self._ask(opening & (self.rng.random(len(agenda)) < chance))

    def drift(self) -> None:
        self._take(self.rng.random(len(self.agenda)) < self.traits.distracted)

    def close(self) -> None:
        closing = self._take(self.agenda.closing)
        asked = self.agenda.move != Move.WAIT
        self.acts.signal[closing] = np.where(asked, Signal.DENY, Signal.AFFIRM)[closing]

    def answer_question(self) -> None:
        agenda = self.agenda
        asked_wish = self._take((agenda.asked & self.is_wish).any(axis=1))
        self.says |= agenda.asked & asked_wish[:, None]
        self._add_wishes(asked_wish)

        curt = ~self.forthcoming & (self.rng.random(len(agenda)) < _CURT)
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
        wrong, unsure = _objections(task, agenda)
        refuses = self._take(undecided & wrong.any(axis=1))
        self.acts.signal[refuses & ~self.forthcoming] = Signal.ANOTHER
        self._say_one(refuses & self.forthcoming, wrong)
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
        books = self.goals.books & ~agenda.booked
        asked = agenda.asked.any(axis=1)
        declines = self._take(~books & (asked | (agenda.move == Move.READ_BACK)))
        signal[declines] = Signal.DENY
        agenda.told_booking |= declines

        # Now and then a question comes first, even in the middle of a booking.
        interrupts = agenda.unanswered.any(axis=1) & (agenda.row != NO_ROW)
        interrupts &= self.rng.random(len(agenda)) < np.where(self.traits.books_first, 0.1, 0.3)
        self._ask(self._take(interrupts & books & agenda.told_booking & ~agenda.disputed))

        answers = self._take(books & asked)
        given = agenda.asked & np.isfinite(agenda.wants)
        for pair in task.alternatives:
            for field, other in (pair, pair[::-1]):
                given[:, other] |= agenda.asked[:, field] & (agenda.wants[:, field] == ANY)
        self.says |= pick_some(given & answers[:, None], self.traits.pace, self.rng)
        self.may_add[answers] = ~self.is_wish
        agenda.told_booking |= answers

        read_back = self._take(books & (agenda.move == Move.READ_BACK))
        self._move_on(read_back, ~self.is_wish)
        wrong = np.zeros_like(self.says)
        wanted = agenda.wants[:, task.detail_part]
        wrong[:, task.detail_part] = (agenda.details != wanted) & np.isfinite(wanted)
        objects = read_back & wrong.any(axis=1)
        signal[read_back] = np.where(objects, Signal.DENY, Signal.AFFIRM)[read_back]
        agenda.told &= ~(wrong & objects[:, None])
        self._say_one(objects & self.forthcoming, wrong)

        explains = self._take(agenda.disputed & (agenda.move == Move.ASK_CHANGE))
        self._say_change(pick_one(self._untold() & ~self.is_wish & explains[:, None], self.rng))
        agenda.disputed = (agenda.disputed & ~explains) | (objects & ~self.forthcoming)

    def ask_or_book(self) -> None:
        agenda, signal = self.agenda, self.acts.signal
        books = self.goals.books & ~agenda.booked
        invited = agenda.move == Move.ASK_BOOK
        curious = agenda.unanswered.any(axis=1)

        declines = self._take(invited & ~books & ~self.forthcoming)
        signal[declines] = Signal.DENY
        agenda.told_booking |= declines
        self._ask(self._take(curious & ~(books & (self.traits.books_first | agenda.told_booking))))

        # A reticent user who is not invited to book merely approves.
        approves = books & ~invited & ~self.forthcoming & (self.rng.random(len(agenda)) < 0.6)
        signal[self._take(approves)] = Signal.AFFIRM
        asks_to_book = self._take(books)
        signal[asks_to_book] = np.where(invited, Signal.AFFIRM, Signal.BOOK)[asks_to_book]
        self.may_add[asks_to_book] = ~self.is_wish
        agenda.told_booking |= asks_to_book

    def _ask(self, where: np.ndarray) -> None:
        eager = 1 + self.rng.binomial(self.traits.pace[where] - 1, self.traits.initiative[where])
        self.acts.asks[where] = pick_some(self.agenda.unanswered[where], eager, self.rng)

    def finish(self) -> UserActs:
        agenda, acts = self.agenda, self.acts
        chance = self.may_add * self.traits.initiative[:, None]
        extra = self._untold() & ~self.says & (self.rng.random(chance.shape) < chance)
        self.says |= pick_some(extra, self.traits.pace - self.says.sum(axis=1), self.rng)
        agenda.reopened = np.isnan(acts.values)
        acts.values[self.says] = agenda.wants[self.says]
        agenda.told |= self.says
        agenda.told_booking |= (self.says & ~self.is_wish).any(axis=1)
        agenda.disputed &= ~(self.says & ~self.is_wish).any(axis=1)
        has_content = self.says.any(axis=1) | acts.asks.any(axis=1)
        acts.signal[(acts.signal == Signal.START) & has_content] = Signal.NONE
        return acts


def _searches(task: Task, wants: np.ndarray) -> np.ndarray:
    """Whether the user is looking for a row, and not asking after one they know."""
    if task.table is None or task.table.size == 1:
        return np.zeros(len(wants), dtype=bool)
    return wants[:, task.key_field] == ANY


def _as_booked(details: np.ndarray) -> np.ndarray:
    return np.where(details == ANY, UNSET, details)


def _is_right_row(task: Task, goals: Goals, rows: np.ndarray) -> np.ndarray:
    if task.table is None:
        return np.ones(len(rows), dtype=bool)
    return (rows != NO_ROW) & task.table.fits(goals.values[:, task.lookup_part], rows).all(axis=1)


def _objections(task: Task, agenda: Agenda) -> tuple[np.ndarray, np.ndarray]:
    """Wishes that the offer visibly misses, and unspoken ones that it says nothing about."""
    wrong = np.zeros_like(agenda.told)
    if task.table:
        wrong[:, task.lookup_part] = ~task.table.fits(agenda.wants[:, task.lookup_part], agenda.row)
    unsure = np.isfinite(agenda.wants) & ~agenda.told & ~task.shown
    unsure[:, task.detail_part] = False
    return wrong & task.shown, unsure


def _accepts_row(task: Task, agenda: Agenda) -> np.ndarray:
    if task.table is None:
        return np.ones(len(agenda), dtype=bool)
    wrong, unsure = _objections(task, agenda)
    return (agenda.row != NO_ROW) & ~(wrong | unsure).any(axis=1)


def _is_annoying(task: Task, goals: Goals, agenda: Agenda, reply: BotActs) -> np.ndarray:
    """Replies that a person would find inattentive or pushy."""
    move = reply.move
    asks_detail = reply.asked[:, task.detail_part].any(axis=1)
    asks_wish = reply.asked.any(axis=1) & ~asks_detail
    in_view = (reply.row != NO_ROW) | (task.table is None)
    wants_booking = goals.books & agenda.told_booking & ~agenda.booked
    pushes = asks_detail | (move == Move.READ_BACK)
    return (
        (reply.asked & agenda.told).any(axis=1)  # asks for what was said
        | (agenda.reopened & ~reply.asked).any(axis=1)  # does not ask what it should become
        | (asks_wish & in_view)  # goes back to searching with an offer standing
        | (pushes & ~(wants_booking & in_view))  # presumes a booking
        | ((move == Move.ASK_BOOK) & agenda.told_booking)  # asks what is settled
        | (reply.offer & (reply.row == agenda.row) & ~agenda.returning)  # repeats the offer
        | ((move == Move.ASK_CHANGE) != agenda.disputed)  # misses an objection, or invents one
        | ((move == Move.WAIT) & (wants_booking | ~in_view))  # leaves the user hanging
    )
