"""The configs under comparison, read and checked before any of them trains."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os.path import abspath
from pathlib import Path
from typing import Any, NamedTuple

from rasa.shared.exceptions import RasaException
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_rl_policies.components.inputs import configured_tasks, inputs_fingerprint
from rasa_rl_policies.components.options import OPTIONS_BY_POLICY, TASK_POLICIES
from rasa_rl_policies.components.task_config import PACKAGE
from rasa_rl_policies.dialogue.files.text_files import path_in_config, read_yaml
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.storage.team import dip_network_in


class Project(NamedTuple):
    """Paths. A project with tasks can do without any of them."""

    domain: str | None
    stories: str | None
    tests: str | None


class Entrant(NamedTuple):
    name: str
    source: Path
    config: dict[str, Any]  # whose paths hold wherever it is saved
    tasks: str | None  # a digest of those that it plays
    fingerprint: str  # of all that its training depends on


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


@contextmanager
def blamed_on(source: Path) -> Iterator[None]:
    try:
        yield
    except RasaException as error:
        problem = str(error).removeprefix("config.yml: ").removeprefix(f"{source}: ")
        raise mistake(source, (), problem) from None


def read_entrants(paths: Sequence[Path], project: Project) -> list[Entrant]:
    stems = [path.stem for path in paths]
    entrants = []
    for place, path in enumerate(paths):
        if path.resolve() in map(Path.resolve, paths[:place]):
            raise mistake(path, (), "is named twice.")
        name = path.name if stems.count(path.stem) == 1 else str(path)
        with blamed_on(path):
            entrants.append(_read(name, path, project))
        if entrants[-1].tasks != entrants[0].tasks:
            problem = f"and {paths[0]} cannot meet the same users, as their tasks differ."
            raise mistake(path, (), f"{problem} Give both the same tasks file, or neither one.")
    return entrants


def _read(name: str, path: Path, project: Project) -> Entrant:
    config = read_yaml(path)
    if not isinstance(config, dict) or not config.keys() & {"policies", "language", "recipe"}:
        raise mistake(path, (), "is not a Rasa config. It should list 'policies:'.")
    importer = TrainingDataImporter.load_from_config(
        str(path), project.domain, [project.stories] if project.stories else None
    )
    playing = importer.get_config().get("policies") or []
    names = {PACKAGE + policy for policy in TASK_POLICIES}
    tasks = next((entry.get("tasks") for entry in playing if entry.get("name") in names), None)
    for option in ("domain", "stories") if tasks is None else ():
        if not getattr(project, option):
            raise mistake(path, (), f"needs the project's {option}. Give the path with --{option}.")
    for entry in config.get("importers") or []:
        if "tasks" in entry and tasks is None:
            raise mistake(
                path, ["policies"], "none of them plays the tasks. Add ours or TEDPolicy."
            )
        if "tasks" in entry:
            entry["tasks"] = abspath(path_in_config(path, entry["tasks"]))
    if config.get("imports"):  # Rasa's MultiProjectImporter reads them from beside the config
        config["imports"] = [abspath(path.parent / name) for name in config["imports"]]
    reusing = [entry for entry in config.get("policies") or [] if entry.get("base_model")]
    for entry in reusing:
        entry["base_model"] = abspath(path_in_config(path, entry["base_model"]))
    fingerprint = digest(
        {key: config.get(key) for key in ("recipe", "policies")},
        importer.get_domain().fingerprint(),
        importer.get_stories().fingerprint(),
        inputs_fingerprint(tasks, name),
        *(dip_network_in(Path(entry["base_model"])).name for entry in reusing),
    )
    played = digest(configured_tasks(tasks, name).as_dict()) if tasks else None
    return Entrant(name, path, config, played, fingerprint)


def seeded(config: dict[str, Any], seed: int, log_folder: Path) -> dict[str, Any]:
    """Each policy that takes them gets the seed, one core and a folder for its learning curve."""
    alone = {"workers": 1, "scheduler": None}
    settings = {"random_seed": seed, "tensorboard_log_directory": str(log_folder), **alone}
    taken: dict[str, Any] = {PACKAGE + k: v.__fields__ for k, v in OPTIONS_BY_POLICY.items()}
    taken["TEDPolicy"] = taken[PACKAGE + "TaskTEDPolicy"] = settings.keys() - alone.keys()
    taken["UnexpecTEDIntentPolicy"] = {"random_seed"}
    policies = [
        entry | {key: settings[key] for key in settings if key in taken.get(entry.get("name"), ())}
        for entry in config["policies"]
    ]
    return config | {"policies": policies}
