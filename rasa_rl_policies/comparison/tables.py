"""A comparison's figures as tables of text, for the terminal and the page."""

from __future__ import annotations

from typing import Any, NamedTuple

from rasa_rl_policies.comparison.estimates import METRICS, Estimate


class Table(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]


def share(estimate: Estimate | None) -> str:
    if not estimate:
        return "-"
    low, high = (100 * end for end in estimate["interval"])
    return f"{estimate['mean']:.1%} ({low:.1f} to {high:.1f})"


def amount(estimate: Estimate | None, places: int = 2) -> str:
    if not estimate:
        return "-"
    mean, interval = estimate["mean"], estimate["interval"]
    return f"{mean:.{places}f}" + (f" ± {interval[1] - mean:.{places}f}" if interval else "")


def overview(summary: dict[str, Any]) -> Table:
    headers = ["Config", "Success", "Reward", "Test actions", "Training, s", "A prediction, ms"]
    rows = [
        [
            config["name"],
            share(config["success"]),
            amount(config["reward"]),
            share(config.get("action_accuracy")),
            amount(config.get("training_seconds"), 0),
            amount(config.get("prediction_milliseconds"), 1),
        ]
        for config in summary["configs"]
    ]
    return Table("Over all error rates", headers, rows)


def by_error_rate(summary: dict[str, Any], wanted: tuple[str, ...] = tuple(METRICS)) -> list[Table]:
    metrics = [name for name in wanted if name in summary["configs"][0]]
    return [
        Table(
            _misheard(rate),
            ["Config", *(METRICS[name].label for name in metrics)],
            [[name, *_cells(scores, metrics)] for name, scores in _at(summary, place)],
        )
        for place, rate in enumerate(summary["error_rates"])
    ]


def by_part(summary: dict[str, Any]) -> list[Table]:
    metrics = [name for name in METRICS if name in summary["configs"][0]]
    heading = "Task" if summary["mode"] == "task" else "Kind"
    tables = []
    for place, rate in enumerate(summary["error_rates"]):
        rows = [
            [part, name, str(scores["dialogues"]), *_cells(scores, metrics)]
            for name, at_rate in _at(summary, place)
            for part, scores in at_rate["parts"].items()
        ]
        headers = [heading, "Config", "Dialogues", *(METRICS[name].label for name in metrics)]
        tables.append(Table(_misheard(rate), headers, sorted(rows, key=lambda row: row[0])))
    return tables


def causes(summary: dict[str, Any]) -> Table:
    found = [(c["name"], at_rate) for c in summary["configs"] for at_rate in c["by_error_rate"]]
    names = sorted({cause for _, at_rate in found for cause in at_rate["causes"]})
    rows = [
        [name, f"{at_rate['error_rate']:.0%}", str(at_rate["dialogues"])]
        + [str(at_rate["causes"].get(cause, 0)) for cause in names]
        for name, at_rate in found
    ]
    headers = ["Config", "Error rate", "Dialogues", *map(str.capitalize, names)]
    return Table("Failed dialogues", headers, rows)


def leads(summary: dict[str, Any]) -> Table:
    rows = []
    for name, lead in summary["verdict"]["leads"].items():
        success = lead["success"]
        points = {"mean": 100 * success["mean"], "interval": [100 * e for e in success["interval"]]}
        rows.append([name, amount(points, 1), amount(lead["reward"])])
    title = f"The lead of {summary['verdict']['ship']}, user by user"
    return Table(title, ["Over", "Success, in points", "Reward"], rows)


def _at(summary: dict[str, Any], place: int) -> list[tuple[str, dict[str, Any]]]:
    return [(config["name"], config["by_error_rate"][place]) for config in summary["configs"]]


def _cells(scores: dict[str, Any], metrics: list[str]) -> list[str]:
    return [(share if METRICS[name].is_share else amount)(scores[name]) for name in metrics]


def _misheard(rate: float) -> str:
    return f"{rate:.0%} of messages misheard"
