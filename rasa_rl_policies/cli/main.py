"""The arguments of `rasa-rl`. A command's module loads only when it runs, to keep --help quick."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from rasa_rl_policies import __version__

MAX_DIALOGUES = 10_000_000
MAX_DIALOGUES_THROUGH_RASA = 100_000
BELOW_THRESHOLD = 3  # argparse has 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    from rasa_rl_policies.dialogue.mistakes import InputError

    command = import_module(f"rasa_rl_policies.cli.{options.command}")
    try:
        report = command.run(options)
    except InputError as error:
        print(f"rasa-rl: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        resumes = " Run it again to resume." if options.command == "compare" else ""
        print(f"rasa-rl: interrupted.{resumes}", file=sys.stderr)
        return _INTERRUPTED
    print(json.dumps(report, indent=2) if options.json else command.as_text(report))
    return BELOW_THRESHOLD if report.get("unmet_thresholds") else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("rasa-rl", description="Build and test RL dialogue bots.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, add_arguments in (
        ("init", "write a Rasa project that searches your tables", _init),
        ("compare", "train configs, and play the same simulated users against each", _compare),
        ("evaluate", "score a model on simulated users", _evaluate),
        ("simulate", "print a model's dialogues, or write them as stories", _simulate),
        ("slots", "list the slots that share values, and draw the evidence", _slots),
        ("actions", "list the responses, intents, entities and slots of tasks", _actions),
        ("bookings", "list or export the bookings in the tracker store", _bookings),
    ):
        command = commands.add_parser(name, help=summary, description=summary)
        add_arguments(command)
        most = 2**31 if name == "compare" else 2**63  # TED's seed has 32 bits
        _add(command, "--seed", _whole_number(0, most), "0", "of anything random")
        command.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _init(command: argparse.ArgumentParser) -> None:
    kinds = "a .csv, .tsv, .xlsx or .json file"
    command.add_argument("tables", type=Path, nargs="+", metavar="TABLE", help=kinds)
    _add(command, "--out", Path, "bot", "the project's folder")
    order = "whether the day or the month comes first in dates like 03/04/2027"
    command.add_argument("--date-order", choices=["dmy", "mdy"], help=order)


def _bookings(command: argparse.ArgumentParser) -> None:
    _add(command, "--endpoints", Path, "endpoints.yml", "the file that names the tracker store")
    _add(command, "--out", Path, None, "write them to this new .csv or .xlsx file")


def _compare(command: argparse.ArgumentParser) -> None:
    command.add_argument("configs", type=Path, nargs="+", metavar="CONFIG", help="a Rasa config")
    _add(command, "--out", Path, "results/compare", "the folder for the report and the models")
    _add(command, "--seeds", _whole_number(1, 100), "3", "trainings of each, from --seed up")
    dialogues = _whole_number(2, MAX_DIALOGUES_THROUGH_RASA)
    _add(command, "--dialogues", dialogues, "200", "for each seed and error rate")
    command.add_argument(
        "--error-rates",
        type=_share,
        nargs="+",
        default=[0.0, 0.15, 0.3],
        help="shares of messages that are misheard (default: 0 0.15 0.3)",
    )
    _add(command, "--domain", Path, None, "the domain (default: domain.yml)")
    _add(command, "--stories", Path, None, "the stories and rules to train on (default: data)")
    _add(command, "--tests", Path, None, "the test stories (default: tests)")
    where = command.add_mutually_exclusive_group()
    _add(where, "--workers", _whole_number(1, 1000), None, "processes (default: one a core)")
    _add(where, "--scheduler", str, None, "the address of a Dask scheduler, to run on its cluster")
    fails = f"exit with {BELOW_THRESHOLD} if the first config's success"
    _add(command, "--fail-under", _share, None, f"{fails} is under this share")
    _add(command, "--fail-behind", _share, None, f"{fails} trails another's by more than this")


def _evaluate(command: argparse.ArgumentParser) -> None:
    _add_users(command)
    _add(command, "--tasks", Path, None, "score a DIP model on this tasks file, not on its own")
    defaults = "(default: 2000 in task mode, 400 in story mode)"
    _add(command, "--dialogues", _whole_number(2, MAX_DIALOGUES), None, defaults)


def _simulate(command: argparse.ArgumentParser) -> None:
    _add_users(command)
    _add(command, "--dialogues", _whole_number(1, MAX_DIALOGUES_THROUGH_RASA), "5", "how many")
    written = command.add_mutually_exclusive_group()
    written.add_argument("--out", type=Path, help="write them to this new file, as stories")
    written.add_argument("--tests-out", type=Path, help="write them to a new test_*.yml")


def _slots(command: argparse.ArgumentParser) -> None:
    _add_model(command)
    _add(command, "--out", Path, "results/slots.png", "the picture to write")


def _actions(command: argparse.ArgumentParser) -> None:
    what = "a config, a tasks file, a trained model or a folder of them"
    _add(command, "source", Path, "config.yml", what, nargs="?")


def _add_model(command: argparse.ArgumentParser) -> None:
    _add(command, "model", Path, "models", "a trained model, or a folder for its newest", nargs="?")


def _add_users(command: argparse.ArgumentParser) -> None:
    _add_model(command)
    _add(command, "--error-rate", _share, "0", "the share of messages that are misheard")
    _add(command, "--stories", Path, "data", "story mode: the stories and rules that users follow")


def _add(
    command: argparse._ActionsContainer,
    name: str,
    parse: Callable[[str], object],
    default: str | None,
    summary: str,
    **more: Any,
) -> None:
    summary += f" (default: {default})" if default else ""
    command.add_argument(name, type=parse, default=default, help=summary, **more)


def _share(text: str) -> float:
    if not (text.replace(".", "", 1).isdecimal() and float(text) <= 1):
        raise argparse.ArgumentTypeError("expected a number from 0 to 1")
    return float(text)


def _whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"expected a whole number from {low} to {high:,}")
        return int(text)

    return parse
