"""A comparison's charts, as images that a page can hold within itself."""

from __future__ import annotations

import base64
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

_COLOURS = [*colormaps["tab20"].colors[::2], *colormaps["tab20"].colors[1::2]]
_FAR_BEHIND = 0.3  # a control this far below every config would flatten the chart


def success_chart(summary: dict[str, Any]) -> str:
    axes, lines = _axes("Messages misheard", "Success"), {}
    worst = min(c["success"]["mean"] for c in summary["configs"] if not c["control"])
    for place, config in enumerate(summary["configs"]):
        if config["success"]["mean"] < worst - _FAR_BEHIND:
            continue
        found = [at_rate["success"] for at_rate in config["by_error_rate"]]
        means = np.array([estimate["mean"] for estimate in found])
        reach = np.abs(np.array([estimate["interval"] for estimate in found]).T - means)
        lines[config["name"]] = axes.errorbar(
            summary["error_rates"],
            means,
            reach,
            fmt="o--" if config["control"] else "o-",
            capsize=4,
            color=_COLOURS[place % len(_COLOURS)],
        )
    axes.set_xticks(summary["error_rates"])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return _as_image(axes, lines)


def learning_chart(summary: dict[str, Any]) -> str | None:
    axes, lines = _axes("Epoch", ""), {}
    for place, config in enumerate(summary["configs"]):
        for measure, values in config.get("curves", {}).items():
            epochs, colour = np.arange(len(values)) + 1, _COLOURS[place % len(_COLOURS)]
            lines[f"{config['name']}: {measure}"] = axes.plot(epochs, values, ".-", color=colour)[0]
    return _as_image(axes, lines) if lines else None


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(6.5, 3.4)).subplots()
    axes.set(xlabel=across, ylabel=up)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    return axes


def _as_image(axes: Axes, lines: dict[str, Any]) -> str:
    axes.set_ylim(top=min(axes.get_ylim()[1], 1.005))
    # Matplotlib reads text between dollar signs as a formula, and drops labels that start with _.
    labels = [" " + name.replace("$", r"\$") for name in lines]
    axes.legend(lines.values(), labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    drawing = BytesIO()
    axes.figure.savefig(drawing, format="svg", bbox_inches="tight", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(drawing.getvalue()).decode()}"
