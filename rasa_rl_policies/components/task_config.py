"""What TaskImporter adds to config.yml: the tasks' path, our extractor and a fast pipeline."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rasa_rl_policies.components.options import OPTIONS_BY_POLICY, TASK_POLICIES, LearningOptions
from rasa_rl_policies.dialogue.files.text_files import path_in_config
from rasa_rl_policies.dialogue.mistakes import mistake, suggest
from rasa_rl_policies.dialogue.tasks import TaskSet

PACKAGE = "rasa_rl_policies."
EXTRACTOR = PACKAGE + "TaskEntityExtractor"
FEATURIZER = PACKAGE + "TaskFeaturizer"

# Trains in seconds, where Rasa's default takes many minutes.
DEFAULT_PIPELINE: list[dict[str, Any]] = [
    {"name": "WhitespaceTokenizer"},
    {"name": "CountVectorsFeaturizer", "min_ngram": 1, "max_ngram": 2},
    {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 2, "max_ngram": 4},
    {"name": FEATURIZER},
    {"name": "LogisticRegressionClassifier", "max_iter": 300},
    {"name": "FallbackClassifier", "threshold": 0.55, "ambiguity_threshold": 0},
]


def with_tasks(
    config: dict[str, Any],
    source: str | None,
    tasks_path: str,
    task_set: TaskSet,
    has_other_stories: Callable[[], bool],
) -> dict[str, Any]:
    """Policies never see the importer, so their entries carry the path of the tasks."""
    policies = [dict(entry) for entry in config.get("policies") or []]
    policies = _with_ted_for_the_tasks(policies, has_other_stories)
    ours = [entry for entry in policies if str(entry.get("name")).startswith(PACKAGE)]
    for entry in ours:
        _check_policy(entry, source, task_set)
        entry["tasks"] = tasks_path
        if issubclass(OPTIONS_BY_POLICY[entry["name"].removeprefix(PACKAGE)], LearningOptions):
            entry["usual_epochs"] = "epochs" not in entry
        if entry.get("base_model"):
            entry["base_model"] = path_in_config(source, entry["base_model"])

    pipeline = [dict(entry) for entry in config.get("pipeline") or DEFAULT_PIPELINE]
    if all(entry.get("name") != EXTRACTOR for entry in pipeline):
        pipeline.append({"name": EXTRACTOR})
    for entry in pipeline:
        if entry.get("name") in (EXTRACTOR, FEATURIZER):
            entry["tasks"] = tasks_path
    return config | {"pipeline": pipeline} | ({"policies": policies} if policies else {})


def _with_ted_for_the_tasks(
    policies: list[dict[str, Any]], has_other_stories: Callable[[], bool]
) -> list[dict[str, Any]]:
    """Where no policy of ours plays the tasks, TED does, with all that ours would get."""
    names = [entry.get("name") for entry in policies]
    players = {PACKAGE + name for name in TASK_POLICIES}
    if "TEDPolicy" not in names or players.intersection(names):
        return policies
    ted = policies[names.index("TEDPolicy")]
    kept = [entry for entry in policies if entry is not ted or has_other_stories()]
    return [*kept, ted | {"name": PACKAGE + "TaskTEDPolicy"}]


def _check_policy(entry: dict[str, Any], source: str | None, task_set: TaskSet) -> None:
    name = entry["name"].removeprefix(PACKAGE)
    if name not in OPTIONS_BY_POLICY:
        problem = f"there is no policy '{name}'. {suggest(name, OPTIONS_BY_POLICY)}"
        raise mistake(source, ["policies"], problem)
    written = {key: value for key, value in entry.items() if key != "name"}
    if name != "TaskTEDPolicy":  # whose entry also holds TED's options
        OPTIONS_BY_POLICY[name].read(written, source, ["policies", name])
    for task in entry["agent"] if isinstance(entry.get("agent"), dict) else ():
        if task not in task_set.index:
            problem = f"there is no such task. {suggest(task, task_set.index)}"
            raise mistake(source, ["policies", name, "agent", task], problem)
