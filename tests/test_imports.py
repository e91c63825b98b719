"""Imports point one way, and only the outer folders know Rasa."""

import re

import pytest

from tests.projects import ROOT

WITHOUT_RASA = "dialogue agents stories multitask simulation training storage language starter"
FOLDERS = [*WITHOUT_RASA.split(), "components", "evaluation", "comparison", "cli"]
PACKAGE = ROOT / "rasa_rl_policies"


def test_every_folder_has_its_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(FOLDERS)


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_imports_only_those_before_it(folder):
    source = "".join(path.read_text() for path in (PACKAGE / folder).rglob("*.py"))
    imported = set(re.findall(r"^ *(?:from|import) rasa_rl_policies\.(\w+)", source, re.MULTILINE))
    assert imported <= set(FOLDERS[: FOLDERS.index(folder) + 1])
    knows_rasa = re.search(r"^ *(?:from|import) rasa\b", source, re.MULTILINE)
    assert not (knows_rasa and folder in WITHOUT_RASA.split())
