"""What a simulated user knows of one task: their goal and the replies, never the bot's belief."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move
from rasa_rl_policies.dialogue.batch import Batch, among
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, UNSET, Kind
from rasa_rl_policies.simulation.goals import Goals
from rasa_rl_policies.simulation.population import Traits


@dataclass
class Agenda(Batch):
    """What each user has said, seen and still needs."""

    seed: np.ndarray  # (n,) of the user's next choices
    wants: np.ndarray  # (n, fields) the goal's first values until the user moves on from them
    told: np.ndarray  # (n, fields)
    unanswered: np.ndarray  # (n, columns)
    answer_rows: np.ndarray  # (n, columns) the row that each answer was about
    row: np.ndarray  # (n,) the row that the bot last spoke of
    browses: np.ndarray  # (n,) fitting offers still to turn down
    books: np.ndarray  # (n,) means to book, for now
    told_booking: np.ndarray  # (n,) has said whether they want to book
    disputed: np.ndarray  # (n,) has said no to a read-back or an alternative, and not yet why
    reopened: np.ndarray  # (n, fields) has just asked to change these, without saying to what
    unheard: np.ndarray  # (n,) has just said something that the bot could not use
    pressed: np.ndarray  # (n,) has passed over a question to put their own
    drifts: np.ndarray  # (n,) such messages in a row
    invitations: np.ndarray  # (n,) to book this row, since the user last showed interest
    returning: np.ndarray  # (n,) has just come back from another task
    booked: np.ndarray  # (n,)
    booked_right: np.ndarray  # (n,)
    closing: np.ndarray  # (n,) has all they came for, and one polite message left
    done: np.ndarray  # (n,)
    patience: np.ndarray  # (n,) turns left

    move: np.ndarray  # (n,) of the last reply
    dismissed: np.ndarray  # (n,) that reply was a bare "anything else?"
    asked: np.ndarray  # (n, fields) by the last reply
    details: np.ndarray  # (n, details) in the last read-back
    misread: np.ndarray  # (n, fields) the last reply showed a value that the user does not want
    promised: np.ndarray  # (n, fields) wishes that the bot has spelt out for the row in view

    @classmethod
    def start(cls, task: Task, goals: Goals, traits: Traits, rng: np.random.Generator) -> Agenda:
        size = len(goals)
        changes = (goals.first != goals.values).sum(axis=1)
        needed = np.isfinite(goals.values).sum(axis=1) + goals.questions.sum(axis=1)
        needed += (
            3 * (goals.books | goals.backs_out)
            + 3 * changes
            + traits.browses
            + task.search_part.stop
        )

        def unset() -> np.ndarray:
            return np.zeros(size, dtype=bool)

        return cls(
            seed=rng.integers(2**63, size=size, dtype=np.uint64),
            wants=goals.first.copy(),
            told=np.zeros(goals.values.shape, dtype=bool),
            unanswered=goals.questions.copy(),
            answer_rows=np.full(goals.questions.shape, NO_ROW),
            row=np.full(size, NO_ROW),
            browses=traits.browses * is_searching(task, goals.first),
            books=goals.books | goals.backs_out,
            told_booking=unset() | (task.table is None),
            disputed=unset(),
            reopened=np.zeros(goals.values.shape, dtype=bool),
            unheard=unset(),
            pressed=unset(),
            drifts=np.zeros(size, dtype=int),
            invitations=np.zeros(size, dtype=int),
            returning=unset(),
            booked=unset(),
            booked_right=unset(),
            closing=unset(),
            done=unset(),
            patience=needed + traits.slack,
            move=np.full(size, Move.WAIT.value),
            dismissed=unset(),
            asked=np.zeros(goals.values.shape, dtype=bool),
            details=np.full((size, len(task.details)), UNSET),
            misread=np.zeros(goals.values.shape, dtype=bool),
            promised=np.zeros(goals.values.shape, dtype=bool),
        )


def succeeded(task: Task, goals: Goals, agenda: Agenda) -> np.ndarray:
    """The right row, every question answered from that row, and the booking as wished."""
    right = np.where(goals.books, agenda.booked_right, ~agenda.booked)
    right &= (~goals.questions | (agenda.answer_rows == agenda.row[:, None])).all(axis=1)
    return right & is_right_row(task, goals, agenda.row)


def read_reply(
    task: Task, goals: Goals, traits: Traits, agenda: Agenda, reply: BotActs
) -> np.ndarray:
    """Update the agenda in place. Returns how annoying the reply was, in turns of patience."""
    says_something = reply.offer | reply.no_other | reply.answered.any(axis=1)
    agenda.dismissed = (reply.move == Move.WAIT) & ~says_something
    annoyed = _annoyance(task, agenda, reply)
    new_row = (reply.row != agenda.row) & (reply.offer | (reply.row == NO_ROW))
    still_listening = ~agenda.closing
    agenda.row = np.where(new_row & still_listening, reply.row, agenda.row)
    answered = reply.answered & still_listening[:, None]
    agenda.answer_rows = np.where(answered.T, reply.row, agenda.answer_rows.T).T
    _notice_misreadings(task, traits, agenda, reply)
    agenda.unanswered = goals.questions & (
        (agenda.answer_rows != agenda.row[:, None]) | (agenda.answer_rows == NO_ROW)
    )
    agenda.browses[reply.no_other] = 0
    agenda.invitations = agenda.invitations * ~reply.offer + (reply.move == Move.ASK_BOOK)
    agenda.move, agenda.asked, agenda.details = reply.move.copy(), reply.asked, reply.details

    books = reply.move == Move.BOOKED
    right = (reply.details == _as_booked(goals.values[:, task.detail_part])).all(axis=1)
    right &= is_right_row(task, goals, reply.row) & ~agenda.booked
    agenda.booked_right = np.where(books, right, agenda.booked_right)
    agenda.booked |= books

    settled = _accepts_row(task, agenda) & (agenda.browses == 0)
    settled &= (agenda.wants == goals.values)[:, task.lookup_part].all(axis=1)
    satisfied = (settled | agenda.booked) & ~agenda.unanswered.any(axis=1)
    satisfied &= agenda.booked | ~(agenda.books | agenda.disputed)
    agenda.done = agenda.closing | (satisfied & ~(traits.polite & ~agenda.dismissed))
    agenda.closing |= satisfied
    agenda.patience -= annoyed + ~agenda.unheard
    return annoyed


def _notice_misreadings(task: Task, traits: Traits, agenda: Agenda, reply: BotActs) -> None:
    """Anyone sees a wrong value that they are asked about. Only the attentive see one given in
    passing, or that an offer leaves out a wish."""
    stated, in_view = np.isfinite(reply.stated), reply.row != NO_ROW
    at_issue = among(reply.move, Move.CHECK, Move.NO_MATCH)[:, None]
    wrong = stated & (reply.stated != agenda.wants)
    wrong &= at_issue | (np.isfinite(agenda.wants) & traits.attentive[:, None])
    # A row or a read-back is judged for itself.
    wrong[:, task.lookup_part] &= ~(in_view & (reply.move != Move.CHECK))[:, None]
    agenda.misread = wrong & (reply.move != Move.READ_BACK)[:, None]

    agenda.promised = stated & in_view[:, None]
    left_out = ~(stated | task.shown) & (in_view & traits.attentive & ~agenda.booked)[:, None]
    agenda.told[:, task.lookup_part] &= ~(left_out & np.isfinite(agenda.wants))[:, task.lookup_part]


def is_searching(task: Task, wants: np.ndarray) -> np.ndarray:
    """Whether the user is looking for a row, and not asking after one they know."""
    if task.table is None or task.table.size == 1:
        return np.zeros(len(wants), dtype=bool)
    return wants[:, task.key_field] == ANY


def _as_booked(details: np.ndarray) -> np.ndarray:
    return np.where(details == ANY, UNSET, details)


def is_right_row(task: Task, goals: Goals, rows: np.ndarray) -> np.ndarray:
    if task.table is None:
        return np.ones(len(rows), dtype=bool)
    return (rows != NO_ROW) & task.table.fits(goals.values[:, task.lookup_part], rows).all(axis=1)


def objections(task: Task, agenda: Agenda) -> tuple[np.ndarray, np.ndarray]:
    """Wishes that the offer visibly misses, and unspoken ones that it says nothing about."""
    wrong = np.zeros_like(agenda.told)
    if task.table:
        wrong[:, task.lookup_part] = ~task.table.fits(agenda.wants[:, task.lookup_part], agenda.row)
    # Dawn is "before 18:00", but whoever has a time in mind will name it.
    taken_as_shown = task.shown & [
        not (f.kind is Kind.TIME and f.spec.compare) for f in task.fields
    ]
    unsure = np.isfinite(agenda.wants) & ~agenda.told & ~taken_as_shown
    unsure[:, task.detail_part] = False
    return wrong & (task.shown | agenda.promised), unsure


def _accepts_row(task: Task, agenda: Agenda) -> np.ndarray:
    if task.table is None:
        return np.ones(len(agenda), dtype=bool)
    wrong, unsure = objections(task, agenda)
    return (agenda.row != NO_ROW) & ~(wrong | unsure).any(axis=1)


def _annoyance(task: Task, agenda: Agenda, reply: BotActs) -> np.ndarray:
    """1 for a reply that a person would find inattentive, and 2 for a pushy one."""
    move = reply.move
    asked = reply.asked & (move != Move.CHOOSE)[:, None]
    asks_detail = asked[:, task.detail_part].any(axis=1)
    asks_wish = asked.any(axis=1) & ~asks_detail
    in_view = (reply.row != NO_ROW) | (task.table is None)
    wants_booking = agenda.books & agenda.told_booking & ~agenda.booked
    was_question = ~among(agenda.move, Move.WAIT, Move.ASK_BOOK, Move.BOOKED)
    pushes = asks_detail | (move == Move.READ_BACK)
    inattentive = (
        (asked & agenda.told).any(axis=1)  # asks for what was said
        | (agenda.reopened & ~reply.asked).any(axis=1)  # does not ask what it should become
        | ((agenda.drifts == 1) & was_question & (move != agenda.move))  # ploughs on regardless
        | ((move == Move.ASK_BOOK) & ~reply.offer & (agenda.invitations >= 2))  # nags
        | (agenda.dismissed & agenda.books & ~agenda.booked)  # closes before the booking
        | (asks_wish & in_view)  # goes back to searching with an offer standing
        | ((move == Move.ASK_BOOK) & agenda.told_booking)  # asks what is settled
        | (reply.offer & (reply.row == agenda.row) & ~agenda.returning)  # repeats the offer
        | ((move == Move.ASK_CHANGE) != agenda.disputed)  # misses an objection, or invents one
        | ((move == Move.WAIT) & (wants_booking | ~in_view))  # leaves the user hanging
    )
    presumes_a_booking = pushes & ~(wants_booking & in_view)
    return np.where(presumes_a_booking, 2, inattentive)
