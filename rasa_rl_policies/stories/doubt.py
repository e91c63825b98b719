"""Choosing among the readings of a doubtful message, by what the conversation expects."""

from __future__ import annotations

from rasa_rl_policies.stories.book import StoryBook
from rasa_rl_policies.stories.threads import Exchange, Link, place, written_replies
from rasa_rl_policies.stories.turns import Facts, Message


def hear(
    book: StoryBook, previous: Exchange | None, message: Message | None, facts: Facts
) -> Exchange | None:
    """None where a wrong guess would run a custom action or a form, or fail to."""
    top = place(book, previous, message, facts)
    if not (message and message.rivals):
        return top
    readings = [top, *(place(book, previous, rival, facts) for rival in message.rivals)]
    fitting = [reading for reading in readings if reading.is_expected] or [
        reading for reading in readings if reading.link is not Link.UNKNOWN
    ]
    if not fitting:
        return top
    best, risks = fitting[0], [_risks(book, reading) for reading in fitting]
    if any(risk != risks[0] for risk in risks) or (best is not top and risks[0]):
        return None
    best.repaired = best is not top
    return best


def _risks(book: StoryBook, reading: Exchange) -> set[str]:
    replies = written_replies(book, reading)
    return {action for reply in replies for action in reply if action in book.risky}
