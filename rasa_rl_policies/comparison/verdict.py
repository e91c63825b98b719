"""Which config to ship, and whether the first one passes the thresholds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from rasa_rl_policies.comparison.estimates import Estimate, ratio
from rasa_rl_policies.comparison.schedule import Showing

Config = dict[str, Any]


def verdict(
    showings: Sequence[Showing], configs: Sequence[Config], same_users: bool
) -> dict[str, Any]:
    """Of the configs not clearly beaten in success, the one with the highest reward."""
    by_name = {showing.name: showing for showing in showings}

    def lead(metric: str, first: Config, second: Config) -> Estimate:
        return _lead(metric, by_name[first["name"]], by_name[second["name"]], same_users)

    entrants = [config for config in configs if not config["control"]]
    best = max(entrants, key=lambda config: config["success"]["mean"])
    left = [c for c in entrants if c is best or lead("success", best, c)["interval"][0] <= 0]
    winner = max(left, key=lambda c: (c["reward"]["mean"], -c["training_seconds"]["mean"]))
    leads = {
        config["name"]: {metric: lead(metric, winner, config) for metric in ("success", "reward")}
        for config in configs
        if config is not winner
    }
    rivals = [config["name"] for config in entrants if config is not winner]
    level = [name for name in rivals if all(e["interval"][0] <= 0 for e in leads[name].values())]
    return {
        "ship": winner["name"],
        "level_with": level,
        "leads": leads,
        "reason": _reason(winner, rivals, level, leads),
    }


def unmet_thresholds(
    summary: dict[str, Any], fail_under: float | None, fail_behind: float | None
) -> list[str]:
    """Both judge the first config's success over all its dialogues."""
    first, *others = summary["configs"]
    success, unmet = first["success"]["mean"], []
    opening = f"{first['name']} succeeds in {success:.2%} of dialogues"
    if fail_under is not None and success < fail_under:
        unmet.append(f"{opening}, which is under {fail_under:.2%}.")
    for other in others if fail_behind is not None else ():
        if not other["control"] and other["success"]["mean"] - success > fail_behind:
            unmet.append(
                f"{opening}, behind the {other['success']['mean']:.2%} of {other['name']}."
            )
    return unmet


def _lead(metric: str, first: Showing, second: Showing, same_users: bool) -> Estimate:
    """User by user."""
    by_seed = []
    for ours, theirs in zip(first.played, second.played):
        differences = defaultdict(list)
        for own, other in zip(ours["records"], theirs["records"]):
            scores = {record["number"]: record["counts"][metric] for record in other}
            for record in (record for record in own if record["number"] in scores):
                number = record["number"]
                differences[number].append(record["counts"][metric] - scores[number])
        by_seed.append([(sum(user), len(user)) for user in differences.values()])
    return ratio(by_seed, False, same_users) or {"mean": 0.0, "interval": (0.0, 0.0)}


def _reason(winner: Config, rivals: list[str], level: list[str], leads: dict[str, Any]) -> str:
    opening = f"It succeeds in {winner['success']['mean']:.1%} of dialogues"
    if not rivals:
        return f"{opening}, and is the only config given."
    if level:
        return (
            f"{opening}, but it is too close to call against {', '.join(level)}: neither success "
            "nor reward differs clearly. More dialogues may part them."
        )
    nearest = min(rivals, key=lambda name: leads[name]["success"]["mean"])
    success, reward = leads[nearest]["success"], leads[nearest]["reward"]
    if success["interval"][0] > 0:
        low, high = (100 * end for end in success["interval"])
        margin = f"{100 * success['mean']:.1f} points ({low:.1f} to {high:.1f})"
        return f"{opening}, {margin} more than {nearest}."
    low, high = reward["interval"]
    return (
        f"{opening}. These dialogues cannot tell that from {nearest}, but its reward is higher by "
        f"{reward['mean']:.2f} ({low:.2f} to {high:.2f})."
    )
