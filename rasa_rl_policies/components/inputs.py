"""The files that components read, with mistakes in them reported as Rasa reports its own."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.exceptions import InvalidConfigException

from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.files.text_files import read_text
from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.dialogue.spec import SharingSpec
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.language.phrasebook import check_phrasebook
from rasa_rl_policies.storage.files import Reader
from rasa_rl_policies.training.fingerprint import code_fingerprint

Loaded = TypeVar("Loaded")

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
        task_set = load_tasks(Path(path))
        check_phrasebook(task_set)
        return task_set


def stored(
    load: Callable[[Reader, object], Loaded], model_storage: ModelStorage, resource: Resource
) -> Loaded:
    """Raises a plain ValueError, as Rasa does, where the component saved nothing."""
    with model_storage.read_from(resource) as folder, as_rasa_errors():
        return load(lambda name: (folder / name).read_bytes(), resource.name)


def inputs_fingerprint(path: str | None, component: str) -> str:
    """Rasa's cache sees neither the tasks' files nor the code beyond a component's own class."""
    if path is None:  # in story mode, and when Rasa has put a cached result in its place
        return code_fingerprint()
    task_set = configured_tasks(path, component)
    tasks = json.dumps(task_set.as_dict()) + sharing_fingerprint(task_set.sharing)
    return hashlib.sha256((code_fingerprint() + tasks).encode()).hexdigest()


def sharing_fingerprint(spec: SharingSpec) -> str:
    with as_rasa_errors():
        dialogues = read_text(Path(spec.dialogues)) if spec.dialogues else ""
    return hashlib.sha256((spec.json() + dialogues).encode()).hexdigest()
