"""What the agent is shown of a conversation, and which actions are open to it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from rasa_rl_policies.stories.book import ASK_AGAIN, THE_FORM, StoryBook, move_of
from rasa_rl_policies.stories.threads import Exchange, Link
from rasa_rl_policies.stories.turns import LISTEN, Facts, active_form, ending

AFTER_ANOTHER_STORY = "opens after another story"
THREAD_DEPTH = 8
_TURNS_IN_ORDER = 2  # earlier ones are shown as a bag


def cues(book: StoryBook, now: Exchange, facts: Facts, depth: int = THREAD_DEPTH) -> list[str]:
    """The names of the features that hold. `depth` is how much of the thread is shown."""
    intent = now.message.intent if now.message else ""
    last = now.reply[-1] if now.reply else ""
    found = [f"intent {intent}", f"last {last}", f"intent, last {intent} {last}"]
    found += [f"entity {name}" for name in (now.message.entities if now.message else ())]
    found += [f"reply holds {action}" for action in now.reply[:-1]]
    found += [f"fact {name} {value}" for name, value in facts]
    found += [f"last, fact {last or intent} {name} {value}" for name, value in facts]
    # A flag that is false has no fact but those that a true one has too.
    for name, own in groupby(facts, key=itemgetter(0)):
        found.append(f"slot {name} {' '.join(value for _, value in own)}")
    found.append(f"last, form {last} {active_form(facts)}")
    if now.last_question in book.asked_again:
        found.append(f"last, worth asking again {last}")
    if depth:
        found.append(f"question, intent, last {now.question} {intent} {last}")
        if now.link is Link.OPENS and now.previous:
            found.append(AFTER_ANOTHER_STORY)
        found += _thread(now.parent, depth)
    if depth >= THREAD_DEPTH:
        for node in now.nodes[:1]:
            found += [f"story has {action}" for action in sorted(book.moves_on_path.get(node, ()))]
    return list(dict.fromkeys(found))


def _thread(earlier: Exchange | None, depth: int) -> Iterator[str]:
    for back in range(1, depth + 1):
        if earlier is None:
            return
        when = str(back) if back <= _TURNS_IN_ORDER else "earlier"
        yield f"{when} ending {ending(earlier.reply)}"
        if earlier.message:
            yield f"{when} intent {earlier.message.intent}"
            yield f"answered {earlier.question} {earlier.message.intent}"
            yield from (f"{when} entity {name}" for name in earlier.message.entities)
        earlier = earlier.parent


def open_moves(book: StoryBook, now: Exchange, facts: Facts) -> dict[str, str]:
    """By action: what some story does after this last action or intent, less the unsafe."""
    form, question = active_form(facts), now.last_question
    if now.reply:
        moves = book.next_moves.get(now.reply[-1], set())
        whole = now.message.intent if now.message else "", (*now.reply, LISTEN)
        if form and form not in now.reply and not now.is_expected and whole in book.asides:
            moves = moves - {LISTEN} | {THE_FORM}  # back to it, as Rasa goes after a rule
    else:
        moves = book.first_moves.get(now.message.intent, set()) if now.message else set()
    again = question if question in book.asked_again or question not in book.risky else None
    actions = ({THE_FORM: form, ASK_AGAIN: again}.get(move, move) for move in moves)
    barred = book.risky if must_only_speak(now) else ()
    return {
        action: move_of(action, facts, question)
        for action in actions
        if action and action not in barred
        if now.reply.count(action) < book.most_in_a_reply[action]
    }


def narrowed(book: StoryBook, now: Exchange, moves: dict[str, str]) -> dict[str, str]:
    """A known answer to a known question begins as some story begins it.

    Practice does without this, since the wider choice teaches more about other questions.
    """
    if now.reply or not (now.message and now.parent):
        return moves
    starts = {reply[0] for reply in book.replies_to(now.message.intent, now.question)}
    return {action: move for action, move in moves.items() if action in starts or not starts}


def must_only_speak(now: Exchange) -> bool:
    """A guess runs no custom action or form. Nor does a second "yes", which brings nothing new."""
    if now.repaired:
        return True
    return now.link is Link.RETURNS and not (now.message and now.message.entities)
