"""Spotting values that have entered a database since the model was trained."""

from __future__ import annotations

from contextlib import suppress
from datetime import date

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.mistakes import Unreachable
from rasa_rl_policies.dialogue.sql.vocabulary import spellings, values_that_are
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import Kind
from rasa_rl_policies.language.lexicon import Lexicon
from rasa_rl_policies.language.mentions import Mention
from rasa_rl_policies.language.spotter import MAX_MESSAGE_LENGTH, Spotter
from rasa_rl_policies.language.tokens import COMMON_WORDS, tokenize

_LONGEST_VALUE = 8  # words, where they are looked for word for word
_MOST_WORDS = 60


class LiveSpotter:
    def __init__(self, spotter: Spotter) -> None:
        self._spotter = spotter
        self._fields = [
            (task, field)
            for task in spotter.task_set.tasks
            for field in task.fields[task.lookup_part]
            if task.spec.database_env and field.kind is Kind.CATEGORY and not field.is_yes_no
        ]
        self._cells: dict[tuple[Task, Column], list[str]] = {}  # as last read
        self._lexicon = spotter.lexicon

    def spot(self, text: str, today: date) -> list[Mention]:
        cells, in_text = dict(self._cells), []
        for task, field in self._fields:
            with suppress(Unreachable):  # the policy will say so, if the message is for that task
                if (found := spellings(task, field)) is not None:
                    cells[task, field] = list(found.values())
                elif values := values_that_are(task, field, _phrases(text)):
                    in_text.append((task, field, values))
        if cells != self._cells:
            self._cells, self._lexicon = cells, self._knowing(cells)
        lexicon = self._lexicon.with_values(in_text) if in_text else self._lexicon
        return self._spotter.spot(text, today, lexicon)

    def _knowing(self, cells: dict[tuple[Task, Column], list[str]]) -> Lexicon:
        return self._spotter.lexicon.with_values(
            (
                task,
                field,
                [v for cell in held for v in field.values_in(cell) if field.parse(v) is None],
            )
            for (task, field), held in cells.items()
        )


def _phrases(text: str) -> list[str]:
    """Each run of words in lower case, but for single everyday words."""
    tokens = tokenize(text[:MAX_MESSAGE_LENGTH])[:_MOST_WORDS]
    return [
        text[first.start : last.end].lower()
        for place, first in enumerate(tokens)
        for last in tokens[place : place + _LONGEST_VALUE]
        if last is not first or first.word not in COMMON_WORDS
    ]
