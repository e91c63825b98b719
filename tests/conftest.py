import os
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["RASA_TELEMETRY_ENABLED"] = "false"
# Two test processes fill the cores, and idle threads of NumPy and TensorFlow would spin.
os.environ.update(OMP_NUM_THREADS="1", TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each subprocess would compile the package
os.environ["PYTHONPATH"] = str(Path(__file__).with_name("startup"))

from rasa_rl_policies.dialogue.files.task_file import load_tasks
from tests.projects import ROOT, Bot, Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Files that share a trained project go to one worker, so that it is trained once."""
    shared = {
        item.path: name
        for name in ("with_actions", "example")
        for item in items
        if name in item.fixturenames
    }
    for item in items:
        item.add_marker(pytest.mark.xdist_group(shared.get(item.path, item.path.stem)))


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


@pytest.fixture(scope="session")
def with_actions(tmp_path_factory):
    """The example's restaurant, with the lines for its actions uncommented."""
    project = Project.shop(tmp_path_factory.mktemp("actions"))
    written = (ROOT / "example_bot" / "tasks.yml").read_text().partition("  hotel:")[0]
    project.write("tasks.yml", re.sub(r"# (\w*action:)", r"\1", written).replace("..", str(ROOT)))
    project.train()
    return project


@pytest.fixture
def eager_tensorflow():
    """For a TED that takes few steps, tracing its graphs costs more than it saves."""
    import tensorflow as tf

    tf.config.run_functions_eagerly(True)
    yield
    tf.config.run_functions_eagerly(False)


@pytest.fixture
def shop(tmp_path):
    return Project.shop(tmp_path)
