"""`rasa-rl bookings`."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from tabulate import tabulate

from rasa_rl_policies.evaluation.quiet import quiet_rasa
from rasa_rl_policies.storage.spreadsheets import check_target, write_records


def run(options: Namespace) -> dict[str, Any]:
    if options.out:
        check_target(options.out)
    with quiet_rasa():
        from rasa_rl_policies.components.recorded_bookings import recorded_bookings

        bookings = recorded_bookings(options.endpoints)
    if options.out:
        write_records(options.out, bookings)
    return {"bookings": bookings, "file": options.out and str(options.out)}


def as_text(report: dict[str, Any]) -> str:
    bookings = report["bookings"]
    if report["file"]:
        return f"Wrote {len(bookings)} bookings to {report['file']}."
    shown = [{name: _printable(cell) for name, cell in row.items()} for row in bookings]
    return tabulate(shown, "keys", disable_numparse=True) or "No bookings are recorded."


def _printable(cell: str | None) -> str:
    """A user's text must not drive the terminal."""
    return "".join(mark if mark.isprintable() else " " for mark in cell or "")
