"""S2M (Nishimoto, 2023): learning which slots of different tasks tend to hold the same value."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from rasa_rl_policies.dialogue.files.text_files import read_text
from rasa_rl_policies.dialogue.mistakes import mistake, suggest
from rasa_rl_policies.dialogue.spec import SharingSpec
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.dialogue.values import ANY_TEXT, fold
from rasa_rl_policies.multitask.carry_over import Pair, field_places

LEAST_EVIDENCE = 10  # dialogues in which both slots of a pair have a value
_DIMENSIONS = 16
_REGULARISATION = 0.01
_NO_VALUE = {"", ANY_TEXT, "none", "dontcare", "notmentioned"}

FinalState = Mapping[str, object]  # by slot


class Sharing(NamedTuple):
    slots: list[str]
    similarity: list[list[float]]
    evidence: list[list[int]]
    embedding: list[list[float]]
    learned: list[Pair]
    declared: list[Pair]

    @property
    def pairs(self) -> tuple[Pair, ...]:
        return tuple(sorted({(first, second) for first, second in (*self.learned, *self.declared)}))


def task_sharing(task_set: TaskSet, states: Iterable[FinalState], source: object) -> Sharing:
    places = field_places(task_set.tasks)
    owners = {slot: task_set.tasks[task].name for slot, (task, _) in places.items()}
    return learn_sharing(owners, states, task_set.sharing, source)


def learn_sharing(
    owners: Mapping[str, str], states: Iterable[FinalState], spec: SharingSpec, source: object
) -> Sharing:
    """`owners` gives each slot's task. `source` is the file that holds `spec`."""
    slots = sorted(owners)
    never = _pairs_of(spec.never, owners, source, "never")
    declared = _pairs_of(spec.share, owners, source, "share")
    for first, second in declared:
        if owners[first] == owners[second]:
            raise mistake(source, ["share"], f"'{first}' and '{second}' belong to one task.")
    supplied = read_final_states(Path(spec.dialogues), slots) if spec.dialogues else []
    similarity, evidence = similarity_matrix(slots, [*states, *supplied])
    known = evidence >= LEAST_EVIDENCE
    embedding = node_embedding(similarity, known)
    # An embedding also draws together two slots that merely share with a third.
    close = known & (np.minimum(embedding @ embedding.T, similarity) >= spec.threshold)
    learned = {
        (slots[u], slots[v])
        for u, v in np.argwhere(np.triu(close, 1))
        if owners[slots[u]] != owners[slots[v]]
    }
    matrices = similarity.round(3).tolist(), evidence.tolist(), embedding.round(3).tolist()
    return Sharing(slots, *matrices, sorted(learned - never), sorted(declared - never))


def similarity_matrix(
    slots: Sequence[str], states: Iterable[FinalState]
) -> tuple[np.ndarray, np.ndarray]:
    """Algorithm 3: how often each pair agrees when both have a value, and how often both do."""
    places = {slot: place for place, slot in enumerate(slots)}
    agree, both = np.zeros((2, len(slots), len(slots)), dtype=int)
    for state in states:
        held = {
            places[slot]: fold(str(value))
            for slot, value in state.items()
            if slot in places and _letters(value) not in _NO_VALUE
        }
        grid, values = np.ix_(list(held), list(held)), np.array(list(held.values()))
        both[grid] += 1
        agree[grid] += values[:, None] == values
    return agree / np.maximum(both, 1), both


def node_embedding(similarity: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Algorithm 4's objective over the `known` pairs, minimised by L-BFGS in place of its SGD."""
    start = np.random.default_rng(0).normal(0, 0.1, (len(similarity), _DIMENSIONS))

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        vectors = flat.reshape(start.shape)
        error = (similarity - vectors @ vectors.T) * known
        loss = (error**2).sum() / 4 + _REGULARISATION * (vectors**2).sum() / 2
        return loss, (_REGULARISATION * vectors - error @ vectors).ravel()

    return minimize(loss_and_gradient, start.ravel(), jac=True, method="L-BFGS-B").x.reshape(
        start.shape
    )


def read_final_states(path: Path, slots: Sequence[str]) -> list[FinalState]:
    """JSON lines. Each is a state, or has a `final_state`, by slot or by task and column."""
    names, states = {_letters(slot): slot for slot in slots}, []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        try:
            record = json.loads(line.strip() or "{}")
            found = _flattened(record.get("final_state", record))
            states.append({names[key]: value for key, value in found if key in names})
        except (ValueError, AttributeError):
            raise mistake(path, [f"line {number}"], "expected one JSON object a line.") from None
    if not any(states):
        raise mistake(path, (), f"names none of the slots, such as '{slots[0]}'.")
    return list(states)


def _flattened(state: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in state.items():
        if isinstance(value, dict):
            yield from _flattened(value, prefix + key)
        else:
            yield _letters(prefix + key), value


def _letters(text: object) -> str:
    return "".join(filter(str.isalnum, str(text).lower()))


def _pairs_of(
    groups: list[list[str]], known: Mapping[str, str], source: object, key: str
) -> set[Pair]:
    for slot in (slot for group in groups for slot in group if slot not in known):
        raise mistake(source, [key], f"there is no slot '{slot}'. {suggest(slot, known)}")
    return {pair for group in groups for pair in combinations(sorted(set(group)), 2)}
