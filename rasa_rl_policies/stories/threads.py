"""Story mode's belief state: which earlier turn each message carries on from.

People interrupt, repeat themselves and go back. Following each message to the turn that it
answers gives a thread that reads like a story, which is what the agent is shown.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from enum import Enum

from rasa_rl_policies.stories.book import ROOT, Reply, StoryBook, opening
from rasa_rl_policies.stories.turns import Facts, Message, active_form, ending

_TURNS_BACK = 8  # how far back a message may reach


class Link(Enum):
    CONTINUES = "carries on from the last turn"
    RESUMES = "carries on from before an interruption"
    RETURNS = "goes back to an earlier question"
    OPENS = "starts a story"
    UNKNOWN = "is in no story at this point"


@dataclass(slots=True, eq=False)
class Exchange:
    """A message, placed in its thread, and the reply so far."""

    message: Message | None
    link: Link
    previous: Exchange | None  # in time
    parent: Exchange | None  # in the thread
    question: Hashable  # the parent's last action, or an opening
    nodes: list[int]  # in the stories that the thread has followed, longest first
    reply: tuple[str, ...] = ()
    repaired: bool = False  # the message is a runner-up of the intent ranking

    @property
    def is_expected(self) -> bool:
        return self.link in (Link.CONTINUES, Link.RESUMES)

    @property
    def last_question(self) -> str | None:
        """What the bot could ask again once it has replied."""
        asked = self.parent or self.previous
        return ending(asked.reply) if asked and self.reply else None

    def act(self, book: StoryBook, action: str) -> None:
        self.reply += (action,)
        self.nodes = book.paths.children(self.nodes, action)


def place(
    book: StoryBook, previous: Exchange | None, message: Message | None, facts: Facts
) -> Exchange:
    if message is None:
        return Exchange(None, Link.OPENS, previous, None, opening(), [])
    intent = message.intent
    starts = list(dict.fromkeys([opening(active_form(facts)), opening()]))
    opens = next((start for start in starts if book.replies_to(intent, start)), None)
    link, parent = _link(book, previous, intent, can_open=opens is not None)
    question = ending(parent.reply) if parent else opens
    nodes = _nodes_after(book, parent) if parent else []
    nodes += [node for start in starts if (node := book.paths.child(ROOT, start))]
    return Exchange(message, link, previous, parent, question, book.paths.children(nodes, intent))


def written_replies(book: StoryBook, now: Exchange) -> Collection[Reply]:
    """Those of the stories that the thread has followed, else of any with its last question."""
    assert now.message
    intent = now.message.intent
    for node in book.paths.children(_nodes_after(book, now.parent), intent) if now.parent else ():
        return book.replies_on_path[node]
    return book.replies_to(intent, now.question)


def _link(
    book: StoryBook, previous: Exchange | None, intent: str, can_open: bool
) -> tuple[Link, Exchange | None]:
    def is_on_a_path(earlier: Exchange) -> bool:
        return bool(book.paths.children(_nodes_after(book, earlier), intent))

    def is_answered_somewhere(earlier: Exchange) -> bool:
        return bool(book.replies_to(intent, ending(earlier.reply)))

    recent = list(_newest_first(previous))
    asides = next((n for n, turn in enumerate(recent) if not _is_aside(book, turn)), len(recent))
    still_open = recent[: asides + 1]
    for fits in is_on_a_path, is_answered_somewhere:
        for earlier in filter(fits, still_open):
            return Link.CONTINUES if earlier is previous else Link.RESUMES, earlier

    is_repeated = previous and previous.message and previous.message.intent == intent
    if previous and is_repeated and previous.parent and previous.link is not Link.UNKNOWN:
        return Link.RETURNS, previous.parent
    if can_open:
        return Link.OPENS, None
    if intent not in book.general_intents:
        for earlier in filter(is_answered_somewhere, recent[len(still_open) :]):
            return Link.RETURNS, earlier
    return Link.UNKNOWN, previous


def _nodes_after(book: StoryBook, earlier: Exchange) -> list[int]:
    """A story that the bot opens can begin after any turn that ends as its opening does."""
    return earlier.nodes + book.paths.children([ROOT], ending(earlier.reply))


def _newest_first(exchange: Exchange | None) -> Iterator[Exchange]:
    for _ in range(_TURNS_BACK):
        if exchange is None:
            return
        yield exchange
        exchange = exchange.previous


def _is_aside(book: StoryBook, exchange: Exchange) -> bool:
    """Whether a question that was open before this exchange is still open after it."""
    if exchange.link is Link.UNKNOWN:
        return True
    answers_nothing = exchange.parent is None or _stands_alone(book, exchange.parent)
    return answers_nothing and _stands_alone(book, exchange)


def _stands_alone(book: StoryBook, exchange: Exchange) -> bool:
    reply, before = exchange.reply, exchange.previous
    if before and reply[-2:] == before.reply[-2:] and len(reply) > 2:
        reply = reply[:-2] + reply[-1:]  # it went back to the form or the question
    return bool(exchange.message and (exchange.message.intent, reply) in book.asides)
