"""Every phrase that names a task, a column or a value, with forgiveness for typos."""

from __future__ import annotations

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, MutableMapping, Sequence, Set
from copy import copy
from itertools import chain, groupby
from operator import itemgetter

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.dialogue.values import Kind, fold
from rasa_rl_policies.language.bounds import BOUND_WORDS
from rasa_rl_policies.language.dates import DATE_WORDS
from rasa_rl_policies.language.glossary import task_words, wording
from rasa_rl_policies.language.grammar import plural
from rasa_rl_policies.language.keywords import DESCRIBES_THINGS
from rasa_rl_policies.language.mentions import (
    NAMED_COLUMN,
    NAMED_TASK,
    REFERENCE,
    VALUE,
    Reading,
    Strength,
)
from rasa_rl_policies.language.phrasebook import heard_as
from rasa_rl_policies.language.quantities import QUANTITY_WORDS
from rasa_rl_policies.language.tokens import COMMON_WORDS, words_of

Phrase = tuple[str, ...]
Meanings = dict[str, list[Reading]]  # by kind of mention

_SHORTEST_CORRECTED = 4
_TWO_TYPOS_FROM = 8  # letters


class Lexicon:
    def __init__(self, task_set: TaskSet) -> None:
        self._added: dict[Phrase, Meanings] = {}  # all but those of the lexicon that it copies
        self._meanings: MutableMapping[Phrase, Meanings] = self._added
        self._known: set[str] = set()
        self._own_words: set[str] = set()
        self._by_initial: dict[str, list[str]] = {}
        self._longest = 1
        examples = chain.from_iterable(task_set.phrasebook.examples.values())
        known = {*QUANTITY_WORDS, *heard_as(task_set)}.union(*map(words_of, examples))
        for task in task_set.tasks:
            self._add_task(task)
            for field in task.fields:
                known.update(*map(words_of, [*wording(field).cues, *wording(field).units]))
                known.update(BOUND_WORDS if field.spec.is_other_end else ())
                known.update(DATE_WORDS if field.kind is Kind.DATE else ())
        self._index(known - COMMON_WORDS)
        self._learn(COMMON_WORDS)  # last, so that a typo is sooner taken for a value
        self._own_words |= COMMON_WORDS

    def with_values(self, values: Iterable[tuple[Task, Column, Sequence[str]]]) -> Lexicon:
        """A copy that knows more."""
        more = copy(self)
        more._added, more._by_initial = {}, dict(self._by_initial)
        more._meanings = ChainMap(more._added, self._meanings)
        more._known, more._own_words = set(self._known), set(self._own_words)
        for task, field, new in values:
            more._add_values(task, field, new)
        more._index(set())
        return more

    def knows(self, word: str) -> bool:
        return word in self._known or not word.isalpha()

    def knows_apart_from_names(self, word: str) -> bool:
        """The "world" of a restaurant called World Kitchen may yet be a kind of food."""
        return word in self._own_words or not word.isalpha()

    def correct(self, word: str) -> str:
        """The known word that an unknown one is a typo of, else the word itself."""
        if self.knows(word) or len(word) < _SHORTEST_CORRECTED:
            return word
        typos = 2 if len(word) >= _TWO_TYPOS_FROM else 1
        candidates = self._by_initial.get(word[0], [])
        closest = extractOne(word, candidates, scorer=OSA.distance, score_cutoff=typos)
        return closest[0] if closest else word

    def matches(self, words: Sequence[str]) -> Iterator[tuple[int, int, Meanings]]:
        """The longest phrases from left to right, as word ranges."""
        start = 0
        while start < len(words):
            ends = range(min(len(words), start + self._longest), start, -1)
            end = next((end for end in ends if tuple(words[start:end]) in self._meanings), None)
            if end:
                yield start, end, self._meanings[tuple(words[start:end])]
            start = end or start + 1

    def _index(self, other_words: set[str]) -> None:
        self._own_words |= other_words
        for phrase, meanings in self._added.items():
            if len(phrase) == 1 or meanings.keys() != {VALUE}:
                self._own_words.update(phrase)
        self._longest = max([self._longest, *map(len, self._added)])
        self._learn(other_words.union(*self._added) - COMMON_WORDS)

    def _learn(self, words: Set[str]) -> None:
        for initial, group in groupby(sorted(words - self._known), itemgetter(0)):
            self._by_initial[initial] = [*self._by_initial.get(initial, ()), *group]
        self._known |= words

    def _add(self, phrase: Phrase, kind: str, reading: Reading) -> None:
        meanings = self._meanings.get(phrase, {})
        readings = meanings.get(kind, [])
        if phrase and not any(known[:2] == reading[:2] for known in readings):
            self._added[phrase] = meanings | {kind: [*readings, reading]}

    def _add_noun(self, text: str, kind: str, reading: Reading) -> None:
        self._add(words_of(text), kind, reading)
        if not set(words_of(plural(text))) <= COMMON_WORDS:
            self._add(words_of(plural(text)), kind, reading)

    def _add_task(self, task: Task) -> None:
        for word in task_words(task):
            self._add_noun(word, NAMED_TASK, Reading(task.name))
        if task.details:
            for word in (REFERENCE, "reference number", "booking number", "confirmation number"):
                self._add(words_of(word), NAMED_COLUMN, Reading(task.name, REFERENCE))
        for column in [*task.columns, *task.details]:
            if column.spec.is_other_end:
                continue
            searched_flag = column.is_yes_no and column.name in task.field_index
            for word in wording(column).words:
                if searched_flag:
                    self._add_noun(word, VALUE, Reading(task.name, column.name, "yes"))
                else:
                    self._add_noun(word, NAMED_COLUMN, Reading(task.name, column.name))
        for field in task.fields:
            self._add_values(task, field, field.choices)
            self._add_synonyms(task, field)

    def _add_values(self, task: Task, field: Column, values: Sequence[str]) -> None:
        is_name = field.name == task.spec.key
        for value in () if field.is_yes_no else values:
            reading = Reading(task.name, field.name, value, _strength(value))
            if is_name:
                self._add(words_of(value), VALUE, reading)
            else:
                self._add_noun(value, VALUE, reading)
        if is_name:
            for phrase, value in _short_names(values).items():
                self._add(phrase, VALUE, Reading(task.name, field.name, value))

    def _add_synonyms(self, task: Task, field: Column) -> None:
        for value, synonyms in wording(field).synonyms.items():
            code = field.parse(value)
            if code is not None or field.kind is Kind.TEXT:
                spelt = value if code is None else field.format(code)
                for synonym in synonyms:
                    reading = Reading(task.name, field.name, spelt, _strength(synonym))
                    self._add_noun(synonym, VALUE, reading)


def _strength(text: str) -> Strength:
    """A value that is also an everyday word counts only as an answer, or after a cue."""
    if fold(text) in DESCRIBES_THINGS:
        return Strength.IN_TASK
    everyday = fold(text) in COMMON_WORDS or len(text) < 3 or text.isdigit()
    return Strength.IF_ASKED if everyday else Strength.FIRM


def _short_names(names: Sequence[str]) -> dict[Phrase, str]:
    """Names without their "The", and their first words where no other name starts that way."""
    owners = defaultdict(list)
    for name in names:
        words = words_of(name)
        words = words[words[:1] == ("the",) :]
        for phrase in {words, *(words[:length] for length in range(2, len(words)))}:
            if not set(phrase) <= COMMON_WORDS and (
                phrase == words or phrase[-1] not in COMMON_WORDS
            ):
                owners[phrase].append(name)
    return {phrase: found[0] for phrase, found in owners.items() if len(found) == 1}
