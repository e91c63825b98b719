"""Conversations that follow a story word for word, and the stories that disagree about one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rasa_rl_policies.stories.book import ROOT, Trie
from rasa_rl_policies.stories.turns import Facts, Story, Turn


class Line(NamedTuple):
    """What the stories prescribe at one point."""

    action: str
    share: float  # of the stories that come this way
    story: Story


class Contradiction(NamedTuple):
    followed: Line
    other: Line


class Scripts:
    def __init__(self, stories: Sequence[Story]) -> None:
        self._trie = Trie()
        self._votes: dict[tuple[int, Facts], dict[str, list[Story]]] = {}
        for story in stories:
            if not story.is_rule:
                self._add(story)

    def line(self, turns: Sequence[Turn], facts: Facts) -> Line | None:
        """For the next action of the last turn."""
        node = ROOT
        for token in _tokens(turns):
            child = self._trie.child(node, token)
            if child is None:
                return None
            node = child
        votes = self._votes.get((node, facts))
        return _lines(votes)[0] if votes else None

    def agree_with(self, story: Story) -> bool:
        """Whether no other story contradicts this one."""
        return all(len(self._votes[point]) == 1 for point, _ in self._points(story))

    def contradictions(self) -> list[Contradiction]:
        """One for each pair of stories."""
        found: dict[tuple[str, str], Contradiction] = {}
        for votes in self._votes.values():
            followed, *others = _lines(votes)
            for other in others:
                pair = followed.story.name, other.story.name
                found.setdefault(pair, Contradiction(followed, other))
        return list(found.values())

    def _add(self, story: Story) -> None:
        for point, action in self._points(story):
            votes = self._votes.setdefault(point, {})
            votes[action] = votes.pop(action, [])  # moves it to the end
            votes[action].append(story)

    def _points(self, story: Story) -> Iterator[tuple[tuple[int, Facts], str]]:
        node = ROOT
        for message, steps in story.turns:
            if message:
                node = self._trie.add(node, message)
            for step in steps:
                if node != ROOT:  # nothing leads to the action that a story opens with
                    yield (node, step.facts), step.action
                node = self._trie.add(node, step)


def _tokens(turns: Sequence[Turn]) -> Iterator[object]:
    for message, steps in turns:
        if message:
            yield message._replace(rivals=())
        yield from steps


def _lines(votes: dict[str, list[Story]]) -> list[Line]:
    """The action of most stories comes first, and on a tie that of the later story."""
    total = sum(map(len, votes.values()))
    lines = [Line(action, len(found) / total, found[-1]) for action, found in votes.items()]
    return sorted(lines, key=lambda line: line.share)[::-1]
