"""Scores as a table that reads well in a terminal and in Markdown."""

from __future__ import annotations

from typing import Any

from tabulate import tabulate


def score_table(summaries: dict[str, dict[str, Any]]) -> str:
    rows = []
    for name, summary in summaries.items():
        means = [
            f"{summary[key]:.2f} ± {summary['intervals'][key][1] - summary[key]:.2f}"
            for key in ("turns", "reward")
        ]
        rows.append([name, _success(summary), *means])
    return str(tabulate(rows, ["Policy", "Success", "Turns", "Reward"], tablefmt="github"))


def kind_table(reports: dict[str, dict[str, Any]]) -> str:
    """Story mode's success by kind of deviation, with a column for each report."""
    columns = [{**report["kinds"], "all": report} for report in reports.values()]
    rows = [
        [kind, summary["dialogues"], *(_success(column[kind]) for column in columns)]
        for kind, summary in columns[0].items()
    ]
    return str(tabulate(rows, ["Kind", "Conversations", *reports], tablefmt="github"))


def _success(summary: dict[str, Any]) -> str:
    low, high = summary["intervals"]["success"]
    return f"{summary['success']:.2%} ({low:.1%} to {high:.1%})"


def turn_difference(report: dict[str, Any]) -> str:
    difference = report["turns_over_handcrafted"]
    return f"{difference['mean']:+.2f} ± {difference['interval'][1] - difference['mean']:.2f}"
