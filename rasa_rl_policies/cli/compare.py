"""`rasa-rl compare`."""

from __future__ import annotations

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from tabulate import tabulate

from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.evaluation.quiet import quiet_rasa
from rasa_rl_policies.training.workers import executor_for

_USUAL_PATHS = {"domain": "domain.yml", "stories": "data", "tests": "tests"}
_IN_THE_TERMINAL = ("success", "completion", "booking_rate", "f1", "turns", "reward")


def run(options: Namespace) -> dict[str, Any]:
    with quiet_rasa():
        from rasa_rl_policies.comparison.entrants import Project, read_entrants
        from rasa_rl_policies.comparison.page import report_page
        from rasa_rl_policies.comparison.schedule import Contest, run_contest
        from rasa_rl_policies.comparison.summary import summarise
        from rasa_rl_policies.comparison.verdict import unmet_thresholds

        project = Project(
            *(_found(vars(options)[name], usual) for name, usual in _USUAL_PATHS.items())
        )
        entrants = read_entrants(options.configs, project)
    runs, page = options.out / "runs", options.out / "report.html"
    if project.stories and options.out.resolve().is_relative_to(Path(project.stories).resolve()):
        raise mistake(options.out, (), "lies among the stories, where Rasa would read it.")
    try:
        runs.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise mistake(options.out, (), f"cannot hold the results: {error.strerror}.") from None

    seeds = range(options.seed, options.seed + options.seeds)
    contest = Contest(project, seeds, options.dialogues, tuple(sorted(set(options.error_rates))))
    with executor_for(options.scheduler, options.workers, runs) as executor:
        showings = run_contest(entrants, contest, runs, executor)
    summary = summarise(showings, contest, has_tasks=bool(entrants[0].tasks))
    summary["unmet_thresholds"] = unmet_thresholds(summary, options.fail_under, options.fail_behind)
    (options.out / "report.json").write_text(json.dumps(summary, indent=1), encoding="utf-8")
    page.write_text(report_page(summary), encoding="utf-8")
    return summary | {"page": str(page)}


def as_text(report: dict[str, Any]) -> str:
    from rasa_rl_policies.comparison.tables import by_error_rate, overview

    parts = [
        f"{title}\n\n{tabulate(rows, headers, tablefmt='github', disable_numparse=True)}"
        for title, headers, rows in (*by_error_rate(report, _IN_THE_TERMINAL), overview(report))
    ]
    parts.append(f"Ship {report['verdict']['ship']}. {report['verdict']['reason']}")
    parts.append(f"Intervals are 95%. Curves, tasks and failed dialogues are in {report['page']}.")
    return "\n\n".join([*parts, *(f"FAILED: {problem}" for problem in report["unmet_thresholds"])])


def _found(given: Path | None, usual: str) -> str | None:
    if given and not given.exists():
        raise mistake(given, (), "no such file or folder.")
    return str(given or usual) if given or Path(usual).exists() else None
