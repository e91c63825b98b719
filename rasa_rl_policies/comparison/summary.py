"""A comparison's results as one JSON document, from which the table and the page are made."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rasa_rl_policies.comparison.estimates import METRICS, STORY_METRICS, over_seeds, ratio
from rasa_rl_policies.comparison.schedule import Contest, Showing
from rasa_rl_policies.comparison.verdict import verdict
from rasa_rl_policies.evaluation.records import Counts

FORMAT_VERSION = 1


def summarise(showings: Sequence[Showing], contest: Contest, has_tasks: bool) -> dict[str, Any]:
    configs = [_config(showing, contest.error_rates, has_tasks) for showing in showings]
    return {
        "format": FORMAT_VERSION,
        "mode": "task" if has_tasks else "story",
        "seeds": list(contest.seeds),
        "error_rates": list(contest.error_rates),
        "verdict": verdict(showings, configs, same_users=not has_tasks),
        "configs": configs,
    }


def _config(showing: Showing, rates: Sequence[float], has_tasks: bool) -> dict[str, Any]:
    _, trained, played = showing
    by_rate = list(zip(*(run["records"] for run in played)))  # then by seed
    by_user = [_by_user(run["records"]) for run in played]
    found = {
        "name": showing.name,
        "control": not trained,
        **_scores(by_user, has_tasks),
        "by_error_rate": [_at_rate(rate, runs, has_tasks) for rate, runs in zip(rates, by_rate)],
    }
    if not trained:
        return found
    tested = [[(right, 1) for right in run["test_actions"]] for run in played]
    return found | {
        "policies": played[0]["policies"],
        "action_accuracy": ratio(tested, is_share=True, same_users=True),
        "training_seconds": over_seeds([run["seconds"] for run in trained]),
        "prediction_milliseconds": over_seeds([run["milliseconds"] for run in played]),
        "curves": {
            measure: np.mean([run["curves"][measure] for run in trained], axis=0).tolist()
            for measure in trained[0]["curves"]
        },
    }


def _at_rate(rate: float, runs: Sequence[list[dict[str, Any]]], has_tasks: bool) -> dict[str, Any]:
    records = [record for run in runs for record in run]
    parts = {
        part: [[[r["parts"][part]] for r in run if part in r["parts"]] for run in runs]
        for part in sorted({part for record in records for part in record["parts"]})
    }
    return {
        "error_rate": rate,
        **_scores([_by_user([run]) for run in runs], has_tasks),
        "parts": {part: _scores(counts, has_tasks) for part, counts in parts.items()},
        "causes": dict(Counter(r["cause"] for r in records if r["cause"]).most_common()),
        "failures": list(_one_for_each_cause(records)),
    }


def _by_user(runs: Sequence[list[dict[str, Any]]]) -> list[list[Counts]]:
    """A user who comes at several error rates is still one sample."""
    users = defaultdict(list)
    for record in (record for run in runs for record in run):
        users[record["number"]].append(record["counts"])
    return list(users.values())


def _scores(by_seed: Sequence[list[list[Counts]]], has_tasks: bool) -> dict[str, Any]:
    scores: dict[str, Any] = {"dialogues": sum(len(user) for users in by_seed for user in users)}
    for name in METRICS if has_tasks else STORY_METRICS:
        _, fraction, is_share = METRICS[name]
        fractions = [[np.sum(list(map(fraction, user)), axis=0) for user in s] for s in by_seed]
        scores[name] = ratio(fractions, is_share, same_users=not has_tasks)
    return scores


def _one_for_each_cause(records: Sequence[dict[str, Any]]) -> Iterable[dict[str, Any]]:
    readable = sorted((r for r in records if "lines" in r), key=lambda r: -len(r["lines"]))
    return {
        r["cause"]: {key: r[key] for key in ("cause", "goal", "lines")} for r in readable
    }.values()
