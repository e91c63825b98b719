"""A comparison as one HTML page that needs no other file."""

from __future__ import annotations

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rasa_rl_policies.comparison import charts, tables


def report_page(summary: dict[str, Any]) -> str:
    loader = PackageLoader(__package__, "")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return templates.get_template("report.html").render(
        summary=summary, tables=tables, charts=charts
    )
