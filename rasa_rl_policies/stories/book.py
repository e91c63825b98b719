"""A project's stories and rules, indexed by the questions that a conversation asks of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence

from rasa_rl_policies.stories.turns import LISTEN, Facts, Story, active_form, ending

Reply = tuple[str, ...]
ROOT = 0
# Moves that name an action by its part in the conversation, and so carry over between stories.
THE_FORM, ASK_AGAIN = "(the active form)", "(the last question)"
_QUESTIONS_TO_BE_GENERAL = 3


class Trie:
    """Sequences that share their beginnings. A node is a number."""

    def __init__(self) -> None:
        self._children: dict[tuple[int, Hashable], int] = {}

    def add(self, node: int, token: Hashable) -> int:
        return self._children.setdefault((node, token), len(self._children) + 1)

    def child(self, node: int, token: Hashable) -> int | None:
        return self._children.get((node, token))

    def children(self, nodes: Iterable[int], token: Hashable) -> list[int]:
        return [child for node in nodes if (child := self._children.get((node, token)))]


class StoryBook:
    """`risky` holds the actions that do more than send a response: custom actions and forms."""

    def __init__(self, stories: Sequence[Story], risky: Collection[str]) -> None:
        self.stories, self.risky = stories, frozenset(risky)
        # By intents and actions alone, from an `opening` or the action that a story begins with.
        self.paths = Trie()
        self.replies_on_path: dict[int, set[Reply]] = defaultdict(set)
        self.moves_on_path: dict[int, set[str]] = defaultdict(set)
        # By intent, then by the action that it answers, or an `opening`.
        self.replies: dict[str, dict[Hashable, set[Reply]]] = defaultdict(dict)
        self.first_moves: dict[str, set[str]] = defaultdict(set)  # by intent
        self.next_moves: dict[str, set[str]] = defaultdict(set)  # by the last action
        self.asides: set[tuple[str, Reply]] = set()  # exchanges that are whole stories or rules
        self.asked_again: set[Hashable] = set()  # questions that some story repeats after a detour
        for story in stories:
            self._index(story)

        self.most_in_a_reply: Counter[str] = Counter()
        for reply in {turn.reply for story in stories for turn in story.turns}:
            self.most_in_a_reply |= Counter(reply)
        self.moves = sorted({LISTEN, THE_FORM, ASK_AGAIN, *self.most_in_a_reply})
        self.general_intents = {intent for intent in self.replies if self._is_general(intent)}

    def replies_to(self, intent: str, question: Hashable) -> Collection[Reply]:
        return self.replies.get(intent, {}).get(question, ())

    def _index(self, story: Story) -> None:
        first = story.turns[0]
        question = opening(active_form(first.steps[0].facts))
        node = self.paths.add(ROOT, question)
        for turn in story.turns:
            reply = turn.reply
            moves = [
                move_of(action, facts, question if place else None)
                for place, (action, facts) in enumerate(turn.steps)
            ]
            for action, move in zip(reply, moves[1:]):
                self.next_moves[action].add(move)
            if ASK_AGAIN in moves:
                self.asked_again.add(question)
            if turn.message:
                intent = turn.message.intent
                self.replies[intent].setdefault(question, set()).add(reply)
                self.first_moves[intent].add(moves[0])
                node = self.paths.add(node, intent)
                self.replies_on_path[node].add(reply)
                for action, move in zip(reply, moves):
                    self.moves_on_path[node].add(move)
                    node = self.paths.add(node, action)
            question = ending(reply)
            if not turn.message:
                node = self.paths.add(ROOT, question)
        if first.message and len(story.turns) == 1:
            self.asides.add((first.message.intent, first.reply))

    def _is_general(self, intent: str) -> bool:
        """Whether its reply begins the same way after most questions, as with small talk."""
        by_question = self.replies[intent].values()
        starts = Counter(start for known in by_question for start in {reply[0] for reply in known})
        return max(starts.values()) >= max(_QUESTIONS_TO_BE_GENERAL, 2 / 3 * len(by_question))


def opening(form: str | None = None) -> Hashable:
    """Stands for the question where a story or a rule begins, perhaps only within a form."""
    return ("opening", form)


def move_of(action: str, facts: Facts, last_question: Hashable) -> str:
    if action == active_form(facts):
        return THE_FORM
    return ASK_AGAIN if action == last_question and action != LISTEN else action
