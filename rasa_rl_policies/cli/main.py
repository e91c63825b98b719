"""The arguments of `rasa-rl`. A command's module loads only when it runs, to keep --help quick."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from rasa_rl_policies import __version__

MAX_DIALOGUES = 10_000_000


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    from rasa_rl_policies.dialogue.mistakes import InputError

    command = import_module(f"rasa_rl_policies.cli.{options.command}")
    try:
        report = command.run(options)
    except InputError as error:
        print(f"rasa-rl: {error}", file=sys.stderr)
        return 1
    print(json.dumps(report, indent=2) if options.json else command.as_text(report))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("rasa-rl", description="Look into RL dialogue policies.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        seed = _whole_number(0, 2**63)
        command.add_argument("--seed", type=seed, default=0, help="of anything random (default: 0)")
        command.add_argument("--json", action="store_true", help="print JSON")
        return command

    evaluate = add("evaluate", "score a model on simulated users")
    slots = add("slots", "list the slots that share values, and draw the evidence")
    for command in evaluate, slots:
        command.add_argument(
            "model",
            type=Path,
            nargs="?",
            default=Path("models"),
            help="a trained model, or a folder for its newest (default: models)",
        )
    slots.add_argument(
        "--out",
        type=Path,
        default=Path("results/slots.png"),
        help="the picture to write (default: results/slots.png)",
    )
    evaluate.add_argument(
        "--dialogues",
        type=_whole_number(2, MAX_DIALOGUES),
        help="(default: 2000 in task mode, 400 in story mode)",
    )
    evaluate.add_argument(
        "--error-rate",
        type=_share,
        default=0.0,
        help="the share of messages that are misheard (default: 0)",
    )
    evaluate.add_argument(
        "--stories",
        type=Path,
        default=Path("data"),
        help="story mode: the stories and rules that users follow (default: data)",
    )

    actions = add("actions", "list the responses, intents, entities and slots that tasks generate")
    actions.add_argument(
        "source",
        type=Path,
        nargs="?",
        default=Path("config.yml"),
        help="a config, a tasks file, a trained model or a folder of them (default: config.yml)",
    )
    return parser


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
