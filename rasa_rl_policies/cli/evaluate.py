"""`rasa-rl evaluate`."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from rasa_rl_policies.evaluation.scores import evaluate
from rasa_rl_policies.evaluation.tables import score_table, turn_difference
from rasa_rl_policies.multitask.storage import load_team_from_model


def run(options: Namespace) -> dict[str, Any]:
    team, extras = load_team_from_model(options.model)
    return {"policy": extras["policy"], **evaluate(team, options.dialogues, options.seed)}


def as_text(report: dict[str, Any]) -> str:
    controls = {f"{name} control": scores for name, scores in report["controls"].items()}
    return (
        f"{score_table({report['policy']: report, **controls})}\n\n"
        f"Turns against the handcrafted control, user by user: {turn_difference(report)}.\n"
        f"{report['dialogues']:,} dialogues, seed {report['seed']}, 95% intervals. "
        "A turn is a user's message and the bot's reply."
    )
