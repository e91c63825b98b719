import shutil

import pytest
from rasa.shared.exceptions import InvalidConfigException

from rasa_rl_policies.components.inputs import configured_tasks
from rasa_rl_policies.dialogue.files.text_files import read_yaml
from rasa_rl_policies.language.phrasebook import packaged
from tests.projects import BIKE_TASKS, PUBLIC_DATA, ROOT, Project

EXAMPLES = ROOT / "examples"
HELPDESK = PUBLIC_DATA.parent / "bots" / "helpdesk-assistant"


def test_the_german_phrasebook_leaves_nothing_in_english():
    german = read_yaml(EXAMPLES / "german" / "de.yml")
    assert german["say"].keys() == packaged("english.yml").keys()
    assert packaged("examples.yml").keys() - german["examples"].keys() == {"nonsense"}


def test_a_bot_searches_books_and_cancels_in_german(tmp_path):
    project = Project(shutil.copytree(EXAMPLES / "german", tmp_path / "kurse"))
    project.configure("HandcraftedPolicy")
    chat = project.bot().chat("ich suche einen Spanisch-Kurs für Anfänger unter 100 Euro")
    assert "Tapas und Grammatik ist ein Spanisch-Kurs für Anfänger zu 75.00 Euro." in chat.reply
    assert "Dienstag, 23. April 2030" in chat.say("wann beginnt das?")
    assert "für 2 Personen. Soll ich das so buchen?" in chat.say("bitte für zwei Personen buchen")
    chat.say("ja, aber warte")
    assert chat.slot("kurs_reference") is None
    assert chat.say("ja").startswith("Gebucht.")
    chat.say("Buchung stornieren")
    assert chat.say("ja bitte").startswith("Storniert:")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("say: {ofer: x}", "say.ofer: there is no such entry. Did you mean 'offer'"),
        (
            "say: {matches: '{number}'}",
            "say.matches: has an unknown placeholder. It takes: {count}",
        ),
        ("say: {good: 'a { b'}", "say.good: has an unknown placeholder"),
        ("say: {weekdays: [Mo]}", "say.weekdays: give 7"),
        ("hear: {not: [gar nicht]}", "hear.not: 'gar nicht' is not one word"),
        ("sey: {}", "sey: unknown key"),
    ],
)
def test_a_mistake_in_a_phrasebook_is_named(shop, written, message):
    shop.write("tasks.yml", BIKE_TASKS + "wording: own.yml\n")
    shop.write("own.yml", written)
    with pytest.raises(InvalidConfigException) as raised:
        configured_tasks(str(shop.folder / "tasks.yml"), "")
    assert f"own.yml: {message}" in str(raised.value)


@pytest.mark.skipif(not HELPDESK.is_dir(), reason="the public bots are not here")
def test_a_task_joins_a_public_bot_with_forms(tmp_path):
    project = Project(shutil.copytree(HELPDESK, tmp_path / "helpdesk"))
    shutil.copytree(EXAMPLES / "helpdesk", project.folder, dirs_exist_ok=True)
    project.configure("HandcraftedPolicy", others=("RulePolicy", "MemoizationPolicy"))
    chat = project.bot().chat("can I borrow a Linux laptop in Leeds")
    assert chat.slot("loaner_model") == "Slate 13"
    chat.say("book it for tomorrow")
    chat.say("yes")
    assert chat.slot("loaner_reference")
    chat.say("/open_incident")
    assert chat.actions[0] == "open_incident_form"
