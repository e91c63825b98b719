"""TC-Bot's simulated user and its success rule (Li and others, 2016). One act a turn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

TICKET = "ticket"
DONT_CARE = "dontcare"
NO_MATCH = "no match"
MOST_TURNS = 20
_INTENTS = ("request", "inform", "deny", "thanks", "closing")


class Act(NamedTuple):
    intent: str
    informed: Mapping[str, str] = {}
    requested: Sequence[str] = ()


class User:
    """The system's intents are request, inform, book, confirm_answer, deny and thanks. A booking
    informs every tracked value, and the ticket."""

    def __init__(self, goal: dict[str, Any], chance: Random) -> None:
        self._constraints: dict[str, str] = goal["inform_slots"]
        self._wanted, self._chance = [*goal["request_slots"], TICKET], chance
        self._outstanding = [*self._constraints, *self._wanted]
        self._remembered: dict[str, str] = {}
        self._accepted = self.success = self.has_left = False
        self.turns = 0
        self._questions = [chance.choice(goal["request_slots"] or [TICKET])]
        self.opening = self._say("request", ["moviename", chance.choice(list(self._constraints))])

    def react(self, act: Act) -> Act:
        self.turns += 1
        if self.turns > MOST_TURNS or act.intent == "thanks":
            self.has_left, self.success = True, self.turns <= MOST_TURNS and self._is_served()
            return Act("closing")
        if act.intent == "request":
            return self._answer(act.requested[0])
        if act.intent == "inform":
            return self._take(*next(iter(act.informed.items())))
        if act.intent == "book":
            self._remembered[TICKET] = act.informed[TICKET]
            self._accepted, self._questions = self._agrees_with(act.informed, in_full=True), []
            return self._say("thanks" if self._accepted else "deny")
        if act.intent == "confirm_answer":
            return self._raise(self._outstanding)
        return self._say(self._intent)

    def _answer(self, slot: str) -> Act:
        if slot in self._constraints:
            self._questions = []
            return self._say("inform", [slot])
        if slot in self._outstanding:
            self._questions = list(dict.fromkeys([*self._questions, slot]))
            return self._say("request", [s for s in self._outstanding if s in self._constraints])
        known = self._remembered[slot] if slot in self._wanted else DONT_CARE
        return self._say("inform")._replace(informed={slot: known})

    def _take(self, slot: str, value: str) -> Act:
        if not self._agrees_with({slot: value}):
            self._questions = []
            return self._say("inform", [slot])
        self._remembered[slot] = value
        self._outstanding = [other for other in self._outstanding if other != slot]
        self._questions = [other for other in self._questions if other != slot]
        if self._questions:
            return self._say("request")
        return self._raise([s for s in self._outstanding if s != TICKET] or self._outstanding)

    def _raise(self, slots: Sequence[str]) -> Act:
        if not slots:
            return self._say("thanks")
        slot = self._chance.choice(slots)
        if slot in self._constraints:
            return self._say("inform", [slot])
        self._questions = list(dict.fromkeys([*self._questions, slot]))
        return self._say("request")

    def _say(self, intent: str, slots: Sequence[str] = ()) -> Act:
        informed = {slot: self._constraints[slot] for slot in slots}
        self._remembered |= informed
        self._outstanding = [slot for slot in self._outstanding if slot not in informed]
        self._intent = intent
        return Act(intent, informed, tuple(self._questions))

    def _agrees_with(self, values: Mapping[str, str], in_full: bool = False) -> bool:
        return all(
            values.get(slot, "" if in_full else wish).strip().lower() == wish.strip().lower()
            for slot, wish in self._constraints.items()
        )

    def _is_served(self) -> bool:
        is_settled = self._accepted and set(self._outstanding) <= {TICKET}
        all_found = NO_MATCH not in self._remembered.values()
        return is_settled and all_found and self._agrees_with(self._remembered)


class Noise(NamedTuple):
    """Each informed slot is given another value, swapped for another slot, or dropped."""

    slot_rate: float = 0.0
    intent_rate: float = 0.0

    def distort(self, act: Act, values: Mapping[str, Sequence[str]], chance: Random) -> Act:
        informed = {}
        for slot, value in act.informed.items():
            if chance.random() >= self.slot_rate:
                informed[slot] = value
            elif wrong := chance.choice([slot, chance.choice(list(values)), None]):
                informed[wrong] = chance.choice(values[wrong])
        intent = chance.choice(_INTENTS) if chance.random() < self.intent_rate else act.intent
        return Act(intent, informed, act.requested)
