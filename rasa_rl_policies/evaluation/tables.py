"""Scores as a table that reads well in a terminal and in Markdown."""

from __future__ import annotations

from typing import Any

from tabulate import tabulate


def score_table(summaries: dict[str, dict[str, Any]]) -> str:
    rows = []
    for name, summary in summaries.items():
        low, high = summary["intervals"]["success"]
        means = [
            f"{summary[key]:.2f} ± {summary['intervals'][key][1] - summary[key]:.2f}"
            for key in ("turns", "reward")
        ]
        rows.append([name, f"{summary['success']:.2%} ({low:.1%} to {high:.1%})", *means])
    return str(tabulate(rows, ["Policy", "Success", "Turns", "Reward"], tablefmt="github"))


def turn_difference(report: dict[str, Any]) -> str:
    difference = report["turns_over_handcrafted"]
    return f"{difference['mean']:+.2f} ± {difference['interval'][1] - difference['mean']:.2f}"
