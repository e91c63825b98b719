import os
import shutil

import pytest
from hypothesis import settings

os.environ["RASA_TELEMETRY_ENABLED"] = "false"

from rasa_rl_policies.dialogue.task_file import load_tasks
from tests.projects import ROOT, Bot, Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def town():
    return load_tasks(ROOT / "example_bot" / "tasks.yml")


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The repository's own Rasa project, trained with its own config."""
    project = Project(tmp_path_factory.mktemp("example"))
    for folder in ("data", "example_bot"):
        shutil.copytree(ROOT / folder, project.folder / folder)
    for file in ("config.yml", "domain.yml"):
        shutil.copy(ROOT / file, project.folder)
    project.train()
    return project


@pytest.fixture(scope="session")
def guide(example):
    return Bot(example.model)


@pytest.fixture
def shop(tmp_path):
    return Project.shop(tmp_path)
