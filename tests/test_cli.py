import json

import pytest

from rasa_rl_policies.cli.main import main
from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.storage.team import MANIFEST, load_team
from tests.projects import ROOT


def run(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    printed = capsys.readouterr()
    return status, printed.out + printed.err


def test_evaluate_reports_scores_beside_the_controls(example, capsys):
    arguments = "evaluate", example.model, "--dialogues", 300, "--error-rate", 0, "--json"
    report = json.loads(run(capsys, *arguments)[1])
    assert report["success"] > 0.98 > report["controls"]["random"]["success"]
    assert report["reward"] <= 20 * report["success"] - report["turns"]
    assert json.loads(run(capsys, *arguments)[1]) == report
    assert json.loads(run(capsys, *arguments, "--seed", 1)[1])["turns"] != report["turns"]
    assert "handcrafted control" in run(capsys, "evaluate", example.model.parent)[1]


def test_actions_lists_what_the_model_has(example, guide, capsys):
    sources = ROOT / "config.yml", ROOT / "example_bot" / "tasks.yml", example.model
    reports = [json.loads(run(capsys, "actions", source, "--json")[1]) for source in sources]
    assert reports[0] == reports[1] == reports[2]
    assert "utter_hotel_request_area" in reports[0]["responses"]
    assert set(reports[0]["responses"]) <= set(guide.agent.domain.action_names_or_texts)


def test_what_is_not_a_model_is_named(example, tmp_path, capsys):
    assert run(capsys, "evaluate", tmp_path) == (
        1,
        f"rasa-rl: {tmp_path}: no trained model here. Run `rasa train` first.\n",
    )
    cut = tmp_path / "cut.tar.gz"
    cut.write_bytes(example.model.read_bytes()[:5000])
    assert f"{cut}: not a Rasa model, or a damaged one" in run(capsys, "evaluate", cut)[1]


def test_a_newer_format_is_refused():
    with pytest.raises(InputError, match="m: the model has format 99"):
        load_team({MANIFEST: b'{"format": 99}'}.__getitem__, "m")
