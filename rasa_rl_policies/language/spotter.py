"""Finding tasks, columns and values in a message. It knows the tables, not the conversation."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date

from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.lexicon import Lexicon
from rasa_rl_policies.language.mentions import (
    VALUE,
    Mention,
    Reading,
    Strength,
)
from rasa_rl_policies.language.new_values import add_new_values
from rasa_rl_policies.language.numbers import bounds_at, plain_readings
from rasa_rl_policies.language.phrasebook import heard_as
from rasa_rl_policies.language.quantities import read_quantity
from rasa_rl_policies.language.ranges import dates
from rasa_rl_policies.language.sentence import Field
from rasa_rl_policies.language.spans import MarkedMessage
from rasa_rl_policies.language.stances import add_indifference, only_labels_a_value, stance
from rasa_rl_policies.language.tokens import COMMON_WORDS, words_of

MAX_MESSAGE_LENGTH = 1000  # characters read; the rest of a longer message is ignored
_SHORTEST_CODE = 4  # characters before a number; "qty2" is no code


class Spotter:
    def __init__(self, task_set: TaskSet) -> None:
        self.task_set, self.lexicon = task_set, Lexicon(task_set)
        self.heard_as = heard_as(task_set)
        self.fields: dict[tuple[str, str], Field] = {}
        for task in task_set.tasks:
            for column in task.fields:
                words = wording(column)
                cues = [*words.cues, *(("called", "named") if column.name == task.spec.key else ())]
                phrases = (
                    [tuple(self.in_english(words_of(text))) for text in texts]
                    for texts in (cues, words.units, words.words)
                )
                self.fields[task.name, column.name] = Field(task.name, column, *phrases)

    def in_english(self, words: Iterable[str]) -> list[str]:
        return [self.heard_as.get(word, word) for word in words]

    def spot(self, text: str, today: date, lexicon: Lexicon | None = None) -> list[Mention]:
        """`lexicon` is one that knows more values than the spotter's own."""
        text, lexicon = text[:MAX_MESSAGE_LENGTH], lexicon or self.lexicon
        message = MarkedMessage(text, today, lexicon, self.fields, self.in_english)
        for add in _add_known_phrases, _add_quantities, add_new_values, add_indifference:
            add(message)
        message.spans.sort(key=lambda span: span.first)
        for span in message.spans:
            if span.mention.kind == VALUE:
                span.mention.stance = stance(message, span)
        return [span.mention for span in message.spans if not only_labels_a_value(message, span)]


def _add_known_phrases(message: MarkedMessage) -> None:
    for first, end, meanings in message.known_phrases:
        if _is_part_of_a_nationality(message, first, end):
            continue
        for kind, readings in meanings.items():
            found = _by_cue(message, first, end, readings) if kind == VALUE else list(readings)
            message.add(kind, first, end, found)


def _is_part_of_a_nationality(message: MarkedMessage, first: int, end: int) -> bool:
    """A wish for "north Indian" is none for the north."""
    if end == len(message.words) or message.words[first - 1 : first] == ["the"]:
        return False
    is_compass = keywords.COMPASS.fullmatch(" ".join(message.words[first:end]))
    is_adjacent = message.tokens[end].clause == message.tokens[first].clause
    return bool(is_compass and is_adjacent and keywords.NATIONALITY.fullmatch(message.words[end]))


def _by_cue(message: MarkedMessage, first: int, end: int, readings: list[Reading]) -> list[Reading]:
    """Where a value fits several columns of a task, "from" or "to" says which."""
    first -= message.words[first - 1 : first] == ["the"]
    name_end = first - (first > 0 and message.words[first - 1] in keywords.BEFORE_ITS_VALUE)
    cued = [
        reading._replace(strength=Strength.FIRM)
        for reading in readings
        for field in [message.fields[reading[:2]]]
        if message.sentence.ends_with(first, field.cues)
        or message.sentence.ends_with(name_end, field.names)
        or message.sentence.starts_with(end, field.names)
    ]
    return cued + [r for r in readings if all(r.task != other.task for other in cued)]


def _is_in_a_code(message: MarkedMessage, position: int) -> bool:
    """In "change GFI74NM7 to 9 days", 7 opens no range. In "under200", 200 is a number."""
    start, glued = message.tokens[position].start, ""
    for token in reversed(message.tokens[:position]):
        if token.end != start:
            break
        start, glued = token.start, token.word + glued
    is_word = glued.isalpha() and (glued in COMMON_WORDS or message.lexicon.knows(glued))
    return len(glued) >= _SHORTEST_CODE and glued.isalnum() and not is_word


def _add_quantities(message: MarkedMessage) -> None:
    fields, in_dates = list(message.fields.values()), set[int]()
    for found in dates(message.sentence, fields, message.today):
        message.add(VALUE, *found)
        in_dates.update(range(found.first, found.end))
    position = previous_end = 0
    while position < len(message.words):
        inside = message.value_at(position)
        quantity = read_quantity(message.sentence.plain_words, position)
        is_taken = position in in_dates or (inside and inside.end - inside.first > 1)
        if quantity is None or is_taken or _is_in_a_code(message, position):
            position += 1
            continue
        if bounds := bounds_at(message.sentence, fields, position, quantity):
            message.spans = [
                s for s in message.spans if not quantity.end <= s.first < bounds[-1].end
            ]
            for found in bounds:
                message.add(VALUE, *found)
            position = previous_end = bounds[-1].end
            continue
        end, readings = plain_readings(message.sentence, fields, position, quantity, previous_end)
        # "One" is mostly a pronoun, as in "a cheap one".
        is_pronoun = message.words[position] == "one" and not set(
            message.words[:position]
        ) <= keywords.FILLERS | {"only"}
        readings = [r for r in readings if r.strength > Strength.IF_ASKED or not is_pronoun]
        if readings:
            message.spans = [s for s in message.spans if not quantity.end <= s.first < end]
            message.add(VALUE, position, end, readings)
            previous_end = end
        position = end
