"""An agenda user who looks for one venue, as PyDial's does under its benchmark settings."""

from __future__ import annotations

from random import Random

from benchmarks.cambridge.domains import DONT_CARE, NAME, NO_VENUE, Act, Domain, Items, meets

HELLO, BYE = Act("hello"), Act("bye")
# Each user draws their chance of each habit from its range.
_HABITS = {
    "attaches_an_inform": (0.2, 0.7),
    "answers_another_slot": (0.1, 0.4),
    "omits_the_slot": (0.7, 0.9),
    "negates": (0.3, 0.5),
    "denies": (0.3, 0.5),
    "wants_another": (0.01, 0.3),
    "changes_their_mind": (0.01, 0.3),
    "says_what_changed": (0.5, 0.5),
    "stops_caring": (0.5, 0.8),
    "thanks": (0.01, 0.2),
    "acknowledges": (0.01, 0.2),
    "asks_one_more": (0.2, 0.4),
    "checks_a_wish": (0.01, 0.3),
}


class User:
    def __init__(self, domain: Domain, chance: Random) -> None:
        self._domain, self._chance = domain, chance
        self._habits = {habit: chance.uniform(*ends) for habit, ends in _HABITS.items()}
        (goal,) = chance.choices(list(domain.goals), list(domain.goals.values()))
        self.wishes, self._tried = dict(goal), set(goal)
        self._unsaid = chance.sample(list(self.wishes), len(goal))
        self.questions = chance.sample(domain.answers, chance.randint(0, 2))
        self._answered: set[str] = set()
        self._venue: str | None = None
        self._ruled_out: str | None = None
        self._has_had_an_offer = False
        self._patience = self._full_patience = chance.randint(4, 5)
        self._previous: Act | None = None

    @property
    def success(self) -> bool:
        if self._venue is None or not self._answered.issuperset(self.questions):
            return False
        return meets(self._domain.venues[self._venue], tuple(self.wishes.items()))

    def react(self, act: Act) -> Act:
        self._patience -= act == self._previous
        self._previous = act
        if not self._patience:
            return BYE
        if act.kind == "hello":
            return self._with_more("hello")
        if act.kind == "inform":
            return self._weigh_offer(dict(act.items))
        if act.kind == "reqmore":
            return self._carry_on()
        slot, value = act.items[0]
        if act.kind == "confirm":
            if value == self.wishes.get(slot, DONT_CARE) or self.wishes.get(slot) == DONT_CARE:
                return self._with_more("affirm")
            if slot not in self.wishes:
                return self._with_more("negate", (slot, DONT_CARE))
            return self._correct(slot, value)
        if act.kind == "request" and self._venue and self._open_questions():
            return self._ask()
        if act.kind == "request" and slot not in self.wishes and self._does("answers_another_slot"):
            slot = self._chance.choice(list(self.wishes))
            return self._with_more("inform", (slot, self.wishes[slot]))
        value = self.wishes.setdefault(slot, DONT_CARE)
        answer = self._with_more("inform", (slot, value))
        if value == DONT_CARE and self._does("omits_the_slot"):
            return answer._replace(items=(("", value), *answer.items[1:]))
        return answer

    def _weigh_offer(self, offer: dict[str, str]) -> Act:
        name = offer[NAME]
        if name != self._venue:
            self._forget()
        for slot, wish in self.wishes.items():
            if wish not in (DONT_CARE, offer.get(slot, wish)):
                return self._correct(slot, offer[slot])
        if name == NO_VENUE:
            self._ruled_out = None
            searched = [slot for slot in offer if slot != NAME]
            return Act("reqalts", (self._change(searched or list(self.wishes)),))
        if name == self._ruled_out:
            return BYE if self._loses_faith() else Act("reqalts")

        left_out = [(s, v) for s, v in self.wishes.items() if v != DONT_CARE and s not in offer]
        if left_out and not self._venue and self._does("checks_a_wish"):
            return Act("confirm", (self._chance.choice(left_out),))
        if not self._has_had_an_offer:
            self._has_had_an_offer = True
            if second_thought := self._second_thought(name):
                return second_thought
        self._venue = name
        self._answered.update(offer)
        self._unsaid = [slot for slot in self._unsaid if slot not in offer]
        courtesy = self._one_of("thanks", "acknowledges")
        return Act(("thankyou", "ack")[courtesy]) if courtesy < 2 else self._carry_on()

    def _second_thought(self, name: str) -> Act | None:
        thought = self._one_of("wants_another", "changes_their_mind")
        if thought == 2:
            return None
        change = self._change(list(self.wishes)) if thought == 1 else None
        if change and self._does("says_what_changed"):
            return Act("reqalts", (change,))
        if not change or change[1] == DONT_CARE:
            self._ruled_out = name
        return Act("reqalts")

    def _carry_on(self) -> Act:
        if self._venue and self._open_questions():
            return self._ask()
        if self._unsaid:
            slot = self._unsaid[-1]
            return self._with_more("inform", (slot, self.wishes[slot]))
        wishes = tuple(wish for wish in self.wishes.items() if wish[1] != DONT_CARE)
        return BYE if self._venue else Act("inform", wishes)

    def _ask(self) -> Act:
        asked, *others = [[slot] for slot in self._open_questions()]
        while others and self._does("asks_one_more"):
            asked += others.pop()
        return Act("request", tuple((slot, "") for slot in asked))

    def _correct(self, slot: str, wrong: str) -> Act:
        self._forget()
        if self._loses_faith():
            return BYE
        right = slot, self.wishes[slot]
        kind = ("negate", "deny", "inform")[self._one_of("negates", "denies")]
        return Act(kind, ((slot, wrong), right)) if kind == "deny" else self._with_more(kind, right)

    def _change(self, slots: list[str]) -> tuple[str, str]:
        slot = self._chance.choice(slots)
        unused = [value for value in self._domain.values[slot] if (slot, value) not in self._tried]
        stops_caring = slot not in self.wishes or not unused or self._does("stops_caring")
        self.wishes[slot] = DONT_CARE if stops_caring else self._chance.choice(unused)
        self._tried.add((slot, self.wishes[slot]))
        return slot, self.wishes[slot]

    def _with_more(self, kind: str, *first: tuple[str, str]) -> Act:
        items: Items = first
        self._unsaid = [slot for slot in self._unsaid if slot not in dict(first)]
        while self._unsaid and self._does("attaches_an_inform"):
            slot = self._unsaid.pop()
            items += ((slot, self.wishes[slot]),)
        return Act(kind, items)

    def _open_questions(self) -> list[str]:
        return [slot for slot in self.questions if slot not in self._answered]

    def _forget(self) -> None:
        self._venue, self._answered = None, set()

    def _loses_faith(self) -> bool:
        return self._chance.random() < (1 - self._patience / self._full_patience) ** 2

    def _does(self, habit: str) -> bool:
        return self._chance.random() < self._habits[habit]

    def _one_of(self, first: str, second: str) -> int:
        """0 or 1 for the habit that shows, and 2 for neither."""
        draw = self._chance.random() - self._habits[first]
        return (draw >= 0) + (draw >= self._habits[second])
