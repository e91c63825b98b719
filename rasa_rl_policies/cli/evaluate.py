"""`rasa-rl evaluate`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.evaluation.quiet import quiet_rasa
from rasa_rl_policies.evaluation.scores import evaluate
from rasa_rl_policies.evaluation.tables import kind_table, score_table, turn_difference
from rasa_rl_policies.multitask.layout import DOMAIN_INDEPENDENT
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.storage.files import model_file, policy_files
from rasa_rl_policies.storage.team import MANIFEST, load_team

_TASK_DIALOGUES = 2000
_STORY_DIALOGUES = 400  # each is played through Rasa
_NOT_PORTABLE = "knows only what it was trained on. For --tasks, train a model with DIPPolicy."


def run(options: Namespace) -> dict[str, Any]:
    model = model_file(options.model)
    read = policy_files(model, MANIFEST)
    if read is None and options.tasks:
        raise mistake(model, (), _NOT_PORTABLE)
    if read is None:
        return _story_report(model, options)
    team, extras = load_team(read, model)
    if options.tasks:
        team = _on_other_tasks(team, model, options.tasks)
    elif extras["policy"] == "TaskTEDPolicy":
        with quiet_rasa():
            from rasa_rl_policies.components.ted_policy import TaskTEDPolicy

            team = TaskTEDPolicy.team_in(model)
    scores = evaluate(team, options.dialogues or _TASK_DIALOGUES, options.seed, options.error_rate)
    return {"policy": extras["policy"], **scores}


def _on_other_tasks(team: Team, model: Path, tasks: Path) -> Team:
    """A model that shares slots shares those that the tasks file says to."""
    portable = [net for net in team.networks if net.architecture in DOMAIN_INDEPENDENT]
    if not portable:
        raise mistake(model, (), _NOT_PORTABLE)
    task_set, habits = load_tasks(tasks), team.habits
    if habits.shared:
        from rasa_rl_policies.multitask.slot_sharing import task_sharing

        habits = habits._replace(shared=task_sharing(task_set, [], tasks).pairs)
    return Team(task_set, [replace(portable[0], tasks=tuple(task_set.index))], habits)


def _story_report(model: Path, options: Namespace) -> dict[str, Any]:
    with quiet_rasa():  # Rasa takes seconds to load, which task mode does without
        from rasa_rl_policies.evaluation.story_scores import evaluate_stories

        dialogues = options.dialogues or _STORY_DIALOGUES
        return evaluate_stories(model, options.stories, dialogues, options.seed, options.error_rate)


def as_text(report: dict[str, Any]) -> str:
    if "kinds" in report:
        return (
            f"{kind_table({', '.join(report['policies']): report})}\n\n"
            f"Conversations with no wrong action, of {report['dialogues']:,} different ones. "
            f"Seed {report['seed']}, 95% intervals."
        )
    controls = {f"{name} control": scores for name, scores in report["controls"].items()}
    return (
        f"{score_table({report['policy']: report, **controls})}\n\n"
        f"Turns against the handcrafted control, user by user: {turn_difference(report)}.\n"
        f"{report['dialogues']:,} dialogues, seed {report['seed']}, "
        f"{report['error_rate']:.0%} of messages misheard, 95% intervals. "
        "A turn is a user's message and the bot's reply."
    )
