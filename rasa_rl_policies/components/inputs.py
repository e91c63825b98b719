"""The files that components read, with mistakes in them reported as Rasa reports its own."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.exceptions import InvalidConfigException

from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.dialogue.task_file import load_tasks
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.storage import load_team
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.training.jobs import code_fingerprint

_NO_IMPORTER = (
    "config.yml: {component} needs tasks. Add these lines:\n"
    "importers:\n  - name: rasa_rl_policies.TaskImporter\n    tasks: tasks.yml"
)


@contextmanager
def as_rasa_errors() -> Iterator[None]:
    """Rasa prints its own exceptions as one line, and others as a traceback."""
    try:
        yield
    except InputError as error:
        raise InvalidConfigException(str(error)) from None


def configured_tasks(path: str | None, component: str) -> TaskSet:
    if not path:
        raise InvalidConfigException(_NO_IMPORTER.format(component=component))
    with as_rasa_errors():
        return load_tasks(Path(path))


def stored_team(model_storage: ModelStorage, resource: Resource) -> tuple[Team, dict[str, Any]]:
    """Raises a plain ValueError, as Rasa does, where the component saved nothing."""
    with model_storage.read_from(resource) as folder, as_rasa_errors():
        return load_team(lambda name: (folder / name).read_bytes(), resource.name)


def inputs_fingerprint(path: str | None, component: str) -> str | None:
    """Rasa's cache sees neither the tasks' files nor the code beyond a component's own class."""
    if path is None:  # as when Rasa has put a cached result in the component's place
        return None
    tasks = json.dumps(configured_tasks(path, component).as_dict())
    return hashlib.sha256((code_fingerprint() + tasks).encode()).hexdigest()
