"""PyDial's focus tracker: new evidence pushes old belief aside in proportion to its score."""

from __future__ import annotations

from collections import defaultdict

from benchmarks.cambridge.domains import NAME, NO_VENUE, Act, Domain, Items
from benchmarks.cambridge.noise import Hypotheses

METHODS = "byconstraints", "byname", "byalternatives"
DISCOURSE = "hello", "ack", "thankyou", "repeat", "reqmore"
REQUESTED_ABOVE = 0.5

Ranked = list[tuple[str, float]]  # best first; the rest of the mass is "none"


class Belief:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.slots: dict[str, Ranked] = {slot: [] for slot in domain.values}
        self.method: Ranked = []
        self.discourse: dict[str, float] = defaultdict(float)
        self.requested = dict.fromkeys(domain.requestable, 0.0)
        self.offered: list[str] = []
        self.venue: str | None = None  # offered last
        self.alternative_due = False
        self.last_act, self.repeats = Act("hello"), 0

    @property
    def top_method(self) -> str | None:
        return _top(self.method)

    @property
    def subject(self) -> str | None:
        """The venue that a question is about."""
        named = _top(self.slots[NAME])
        return named if named in self.domain.venues else self.venue

    @property
    def questions(self) -> list[str]:
        return [slot for slot, score in self.requested.items() if score > REQUESTED_ABOVE]

    def accepted(self) -> Items:
        """The surest first."""
        tops = [
            (slot, self.slots[slot][0]) for slot in self.domain.searchable if _top(self.slots[slot])
        ]
        return tuple(
            (slot, value)
            for slot, (value, score) in sorted(tops, key=lambda top: -top[1][1])
            if score > 1 / (len(self.domain.values[slot]) - 0.1)
        )

    def hear(self, heard: Hypotheses) -> None:
        evidence: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        methods: dict[str, float] = defaultdict(float)
        self.discourse = defaultdict(float)
        for act, score in heard:
            informed = self._informed(act)
            for slot, value in informed.items():
                evidence[slot][value] += score
            asks = act.kind in ("request", "confirm")
            for slot, _ in act.items if asks else ():
                if slot in self.requested:
                    self.requested[slot] = min(1, self.requested[slot] + score)
            self.discourse[act.kind] += score
            if act.kind == "reqalts":
                methods["byalternatives"] += score
            elif NAME in informed or (asks and self.venue):
                methods["byname"] += score
            elif informed:
                methods["byconstraints"] += score
        for slot, scores in evidence.items():
            self.slots[slot] = _focused(self.slots[slot], scores)
        self.method = _focused(self.method, methods)
        self.alternative_due |= self.discourse["reqalts"] > REQUESTED_ABOVE

    def say(self, act: Act) -> None:
        self.repeats += act == self.last_act
        self.last_act = act
        if act.kind != "inform":
            return
        self.requested |= {slot: 0.0 for slot, _ in act.items}
        name = act.items[0][1]
        self.alternative_due &= name == self.venue
        self.slots[NAME] = []
        if name == NO_VENUE:
            self.offered = []
        else:
            self.venue = name
            self.offered.append(name)

    def _informed(self, act: Act) -> dict[str, str]:
        question = self.last_act.items[0] if self.last_act.items else ("", "")
        asked = question[0] if self.last_act.kind != "inform" else ""
        informed = (
            dict([question]) if (act.kind, self.last_act.kind) == ("affirm", "confirm") else {}
        )
        for slot, value in act.items[act.kind == "deny" :]:
            if value and (slot or asked):
                informed[slot or asked] = value
        return informed


def _focused(old: Ranked, evidence: dict[str, float]) -> Ranked:
    kept = max(0.0, 1 - sum(evidence.values()))
    for value, score in old if kept else ():
        evidence[value] += kept * score
    return sorted(evidence.items(), key=lambda entry: -entry[1])


def _top(ranked: Ranked) -> str | None:
    """None where "none" is likelier than any value."""
    return ranked[0][0] if ranked and ranked[0][1] > 1 - sum(s for _, s in ranked) else None
