"""Scoring a system with ConvLab-2's own user and evaluator, from a checkout of it."""

from __future__ import annotations

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol
from unittest.mock import MagicMock

import numpy as np

from benchmarks.multiwoz.acts import Act
from rasa_rl_policies.dialogue.mistakes import mistake

_SHAREABLE = ("area", "pricerange", "day", "people")


class System(Protocol):
    def reset(self) -> None: ...

    def respond(self, user_acts: Sequence[Act]) -> list[list[str]]: ...


class ConvLab:
    def __init__(self, checkout: Path) -> None:
        if not (checkout / "convlab2").is_dir():
            raise mistake(checkout, (), "is not a checkout of ConvLab-2.")
        sys.path.append(str(checkout))
        if not find_spec("fuzzywuzzy"):
            raise mistake(checkout, (), "ConvLab-2 needs fuzzywuzzy. Install it with pip.")
        # Its rule policies import PyTorch only to name a device that they never use.
        stand_in = sys.modules.setdefault("torch", MagicMock())
        self._agenda = import_module("convlab2.policy.rule.multiwoz.policy_agenda_multiwoz")
        if isinstance(stand_in, MagicMock):
            del sys.modules["torch"]
        self._user = self._agenda.UserPolicyAgendaMultiWoz()
        self._evaluator = import_module("convlab2.evaluator.multiwoz_eval").MultiWozEvaluator()

    def goals(self, count: int, seed: int, sharing: bool = False) -> list[Any]:
        """With `sharing`, only those in which two domains want the same value."""
        _seed_all(seed)
        found: list[Any] = []
        while len(found) < count:
            goal = self._agenda.Goal(self._user.goal_generator)
            found += [vars(goal)] if _shares_a_value(goal.domain_goals) or not sharing else []
        return found

    def play(self, system: System, goal: Any, seed: int) -> dict[str, Any]:
        """One dialogue, counted as ConvLab-2's Analyzer counts it."""
        user, evaluator = self._user, self._evaluator
        _seed_all(seed)
        theirs = object.__new__(self._agenda.Goal)  # its constructor would draw a new one
        vars(theirs).update(deepcopy(goal))
        user.init_session(theirs)
        evaluator.add_goal(user.get_goal())
        system.reset()
        turns: list[tuple[list[Act], list[list[str]]]] = []
        while True:
            reply = turns[-1][1] if turns else []
            said = user.predict(reply)
            evaluator.add_sys_da(reply)
            evaluator.add_usr_da(said)
            if user.is_terminated():
                break
            turns.append((said, system.respond(said)))
        precision, recall, f1 = evaluator.inform_F1()
        return {
            "success": evaluator.task_success(),
            "complete": int(user.goal.task_complete()),
            "book": evaluator.book_rate(),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "turns": 2 * (len(turns) + 1),
            "premature": int(_books_too_soon(turns, goal["domain_goals"])),
            "dialogue": turns,
        }


class RulePolicy:
    """ConvLab-2's own."""

    def __init__(self) -> None:
        bots = import_module("convlab2.policy.rule.multiwoz.rule_based_multiwoz_bot")
        self._policy = bots.RuleBasedMultiwozBot()
        self._tracker = import_module("convlab2.dst.rule.multiwoz.dst").RuleDST()

    def reset(self) -> None:
        self._policy.init_session()
        self._tracker.init_session()

    def respond(self, user_acts: Sequence[Act]) -> list[list[str]]:
        self._tracker.state["user_action"] = user_acts
        return self._policy.predict(deepcopy(self._tracker.update(user_acts)))


def _seed_all(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def _shares_a_value(goals: dict[str, Any]) -> bool:
    wanted = ({**goal.get("info", {}), **goal.get("book", {})} for goal in goals.values())
    counts = Counter(pair for own in wanted for pair in own.items() if pair[0] in _SHAREABLE)
    return max(counts.values(), default=0) > 1


def _books_too_soon(turns: Sequence[tuple[Sequence[Act], Any]], goals: dict[str, Any]) -> bool:
    """Whether a reference came unwanted, or before the user had given every detail."""
    given, domain = defaultdict(set), ""
    for said, reply in turns:
        for intent, domain, slot, _ in said:
            given[domain.lower()].update([slot.lower()] * (intent == "Inform"))
        details = goals.get(domain.lower(), {}).get("book")
        is_ready = details and details.keys() <= given[domain.lower()]
        if not is_ready and any(act[2] == "Ref" for act in reply):
            return True
    return False
