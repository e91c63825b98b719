"""`rasa-rl simulate`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.evaluation.quiet import quiet_rasa
from rasa_rl_policies.storage.files import model_file


def run(options: Namespace) -> dict[str, Any]:
    model, out = model_file(options.model), _output(options)
    with quiet_rasa():
        from rasa_rl_policies.evaluation.story_files import write_stories
        from rasa_rl_policies.evaluation.trials import Trials

        trials = Trials(model, options.stories)
        played = list(
            trials.play(options.dialogues, options.seed, options.error_rate, as_story=bool(out))
        )
        if out:
            # In story mode the actions are the stories' own, whatever the model made of them.
            kept = [record for record in played if not (trials.team and record.cause)]
            write_stories(kept, out, options.seed)
            return {"file": str(out), "stories": len(kept), "left_out": len(played) - len(kept)}
    return {
        "dialogues": [
            {"goal": r.goal, "failure": r.cause, "turns": [line._asdict() for line in r.lines]}
            for r in played
        ]
    }


def as_text(report: dict[str, Any]) -> str:
    if "file" in report:
        failed = f", leaving out {report['left_out']} that failed" if report["left_out"] else ""
        return f"Wrote {report['stories']:,} stories to {report['file']}{failed}."
    return "\n\n".join(map(_transcript, report["dialogues"]))


def _output(options: Namespace) -> Path | None:
    out = options.out or options.tests_out
    if out is None:
        return None
    if out.exists():
        raise mistake(out, (), "exists already. Name a new file, or delete it first.")
    if out.suffix not in (".yml", ".yaml"):
        raise mistake(out, (), "Rasa reads stories only from files that end in .yml or .yaml.")
    if options.tests_out and not out.name.startswith("test_"):
        raise mistake(out, (), "`rasa test` reads only files whose names start with 'test_'.")
    return out


def _transcript(dialogue: dict[str, Any]) -> str:
    lines = [f"Goal  {dialogue['goal']}"]
    for turn in dialogue["turns"]:
        lines += [f"User  {turn['heard']}", f"Bot   {turn['reply']}"]
        lines += [f"      ({turn['note']})"] if turn["note"] else []
    return "\n".join(
        [*lines, f"Failed: {dialogue['failure']}" if dialogue["failure"] else "Success"]
    )
