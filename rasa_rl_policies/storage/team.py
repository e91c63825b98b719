"""Task mode's team on disk: the tasks with their tables, and the weights."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.layout import Layout
from rasa_rl_policies.multitask.team import Network, Team
from rasa_rl_policies.storage.files import (
    Reader,
    model_file,
    opened_manifest,
    policy_files,
    weights_from_bytes,
    weights_to_bytes,
)

FORMAT_VERSION = 3
MANIFEST = "rl_team.json"


def save_team(team: Team, folder: Path, **extras: Any) -> None:
    """`extras` are kept in the manifest, and come back from `load_team`."""
    for place, network in enumerate(team.networks):
        (folder / _weights_file(place)).write_bytes(weights_to_bytes(network.weights))
    manifest = {
        "format": FORMAT_VERSION,
        "task_set": team.task_set.as_dict(),
        "networks": [network.tasks for network in team.networks],
        "architectures": [network.architecture for network in team.networks],
        "habits": team.habits,
        "extras": extras,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def load_team(read: Reader, source: object) -> tuple[Team, dict[str, Any]]:
    with opened_manifest(read, MANIFEST, FORMAT_VERSION, source) as manifest:
        if manifest["format"] <= 2:
            _tasks_from_format_2(manifest["task_set"])
        task_set, names = TaskSet.from_dict(manifest["task_set"]), manifest["networks"]
        weights = [weights_from_bytes(read(_weights_file(place))) for place in range(len(names))]
        if manifest["format"] == 1:
            weights = [_from_format_1(old, tasks, task_set) for old, tasks in zip(weights, names)]
            # Shown only top hypotheses, its agents have no doubts and need no plans for them.
            manifest |= {"recurrent": [False] * len(names), "habits": [[], "top"]}
        if manifest["format"] <= 2:
            manifest["architectures"] = [
                "recurrent" if recurrent else "plain" for recurrent in manifest["recurrent"]
            ]
        networks = list(map(Network, map(tuple, names), weights, manifest["architectures"]))
        shared, n_best = manifest["habits"]
        habits = Habits(tuple((first, second) for first, second in shared), n_best)
        return Team(task_set, networks, habits), manifest["extras"]


def _tasks_from_format_2(task_set: dict[str, Any]) -> None:
    """Their domain has no responses for changing or cancelling a booking."""
    task_set["phrasebook"] = {}
    for task in task_set["tasks"]:
        task["spec"]["amend"] = False


def _from_format_1(weights: Weights, names: list[str], task_set: TaskSet) -> Weights:
    """Format 2 put the features of doubt first, and each task's plans for it after its others."""
    tasks = [task_set.tasks[task_set.index[name]] for name in names]
    added = Layout(tasks).feature_count - len(weights[0])
    weights = [np.pad(weights[0], ((added, 0), (0, 0))), *weights[1:]]
    ends = 1 + np.cumsum([task.plain_plan_count for task in tasks])
    places = np.repeat(ends, [len(task.plans) - task.plain_plan_count for task in tasks])
    return [*weights[:-2], *(np.insert(part, places, 0, axis=-1) for part in weights[-2:])]


def team_in_model(model: Path) -> Team | None:
    """None in story mode."""
    read = policy_files(model, MANIFEST)
    return load_team(read, model)[0] if read else None


def load_team_from_model(model: Path) -> Team:
    model = model_file(model)
    team = team_in_model(model)
    if team is None:
        raise mistake(model, (), "has no tasks. It was trained without TaskImporter.")
    return team


def dip_network_in(model: Path) -> Network:
    for network in load_team_from_model(model).networks:
        if network.architecture == "slotwise":
            return network
    raise mistake(model, (), "has no DIP network. Train it with DIPPolicy, or with 'agent: dip'.")


def _weights_file(place: int) -> str:
    return f"rl_network_{place}.safetensors"
