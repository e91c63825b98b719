"""A grid search that gives the handcrafted baseline a fair tuning."""

from __future__ import annotations

from argparse import Namespace
from itertools import product

from benchmarks import EXAMPLE_TASKS
from rasa_rl_policies.agents.handcrafted import TUNED, Thresholds, handcrafted_plans
from rasa_rl_policies.dialogue.task_file import load_tasks
from rasa_rl_policies.evaluation.scores import Outcomes, simulate
from rasa_rl_policies.evaluation.tables import score_table

DEVELOPMENT_SEED = 1
DIALOGUES = 20_000
GRID = (0.5, 0.6, 0.7, 0.8, 0.9), (0.3, 0.5, 0.6, 0.7), (0.0, 0.5, 1.0)


def run(options: Namespace) -> None:
    tasks = load_tasks(EXAMPLE_TASKS).tasks

    def score(thresholds: Thresholds) -> Outcomes:
        return simulate(
            tasks,
            lambda task, belief: handcrafted_plans(tasks[task], belief, thresholds),
            DIALOGUES,
            DEVELOPMENT_SEED,
        )

    scores = {point: score(point).summary() for point in map(Thresholds._make, product(*GRID))}
    best = sorted(scores, key=lambda point: -scores[point]["reward"])[:8]
    print(
        f"Best of {len(scores)} settings of {', '.join(Thresholds._fields)}; in use: {tuple(TUNED)}"
    )
    print(score_table({str(tuple(point)): scores[point] for point in best}))
