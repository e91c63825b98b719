"""The manual's links lead somewhere, and it names every option."""

import re

import pytest

from rasa_rl_policies.components.options import OPTIONS_BY_POLICY
from tests.projects import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])
SET_BY_THE_IMPORTER = {"tasks", "usual_epochs"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}


def test_every_option_is_described():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    options = {name for kind in OPTIONS_BY_POLICY.values() for name in kind.__fields__}
    assert {name for name in options if f"`{name}`" not in manual} <= SET_BY_THE_IMPORTER
