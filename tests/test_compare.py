"""`rasa-rl compare` as a user runs it. The example's run is also the gate against TED."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from rasa_rl_policies.agents.options import for_tasks
from rasa_rl_policies.cli.main import BELOW_THRESHOLD, main
from rasa_rl_policies.comparison.entrants import Project, read_entrants
from rasa_rl_policies.evaluation.trials import Trials
from tests.bank import bank, written
from tests.projects import BIKE_TASKS, BIKES, REPAIR_TASK, ROOT, Bot

COMPARE = [sys.executable, "-m", "rasa_rl_policies.cli", "compare"]
MARKUP = "<img src=x onerror=alert(1)> $a_$"


def compare(folder, *arguments):
    return subprocess.run(
        [*COMPARE, *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def against_ted(tmp_path_factory):
    out = tmp_path_factory.mktemp("against_ted")
    configs = "config.yml", "example_bot/configs/ted.yml"
    users = "--seeds", 1, "--dialogues", 300, "--error-rates", 0.45  # where they differ most
    return compare(ROOT, *configs, *users, "--out", out, "--fail-behind", 0), out


@pytest.fixture
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs chromium or google-chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def opened(browser, folder, width=1200):
    page, problems = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda r: r.url.endswith("report.html") or problems.append(r.url))
    page.on("console", lambda message: problems.append(message.text))
    page.goto((folder / "report.html").as_uri())
    assert not problems
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 300)") == [True, True]
    return page


def test_our_default_succeeds_at_least_as_often_as_ted(against_ted):
    done, out = against_ted
    assert done.returncode == 0, done.stdout + done.stderr
    ours, ted, handcrafted, random = json.loads((out / "report.json").read_text())["configs"]
    assert ours["success"]["mean"] >= ted["success"]["mean"]
    assert ted["success"]["mean"] > 0.8  # or the gate would be too easy
    assert handcrafted["success"]["mean"] > 0.8 > 0.5 > random["success"]["mean"]
    assert ours["action_accuracy"]["mean"] == 1
    assert [len(curve) for c in (ours, ted) for curve in c["curves"].values()] == [
        for_tasks("dqn").epochs,
        30,
    ]
    assert len(ours["by_error_rate"][0]["parts"]) == 7


def test_ted_gets_our_lookups_and_wording(against_ted, eager_tensorflow):
    (model,) = (against_ted[1] / "runs").glob("ted_*/model.tar.gz")
    chat = Bot(model).chat('/restaurant{"name": "Saffron Lantern", "named_column": "phone"}')
    assert chat.actions[:2] == ["utter_restaurant_offer", "utter_restaurant_answer"]
    assert chat.slot("restaurant_phone") in chat.reply
    assert chat.events[-1].policy == "TaskTEDPolicy"


@pytest.mark.parametrize("width", [1200, 380])
def test_the_page_answers_first_and_opens_its_dialogues(against_ted, browser, width):
    page = opened(browser, against_ted[1], width)
    summary = json.loads((against_ted[1] / "report.json").read_text())
    assert page.inner_text("#verdict strong") == summary["verdict"]["ship"]
    assert page.locator("#verdict").bounding_box()["y"] < 200
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    failure = page.locator(".failure").first
    assert not failure.locator(".user").first.is_visible()
    failure.locator("summary").click()
    assert failure.locator(".user").first.is_visible()


def test_an_interrupted_run_resumes_and_users_text_stays_text(shop, request):
    (shop.folder / "domain.yml").unlink()  # tasks need neither
    shutil.rmtree(shop.folder / "data")
    shop.write("bikes.csv", re.sub("(red|blue|green)", rf"\1 {MARKUP}", BIKES))
    shop.configure("PPOPolicy", file=f"{MARKUP}.yml", epochs=2, imitation_epochs=1)
    arguments = ["config.yml", f"{MARKUP}.yml", "--seeds", "1", "--workers", "1", "--out", "out"]
    arguments += ["--dialogues", "30", "--error-rates", "0.8"]
    run = subprocess.Popen(
        [*COMPARE, *arguments],
        cwd=shop.folder,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job ignores it
    )
    assert any(line.startswith("Trained config.yml") for line in run.stderr)
    run.send_signal(signal.SIGINT)
    assert "Run it again to resume" in run.communicate()[1]

    resumed = compare(shop.folder, *arguments)
    assert resumed.returncode == 0, resumed.stderr
    assert "Reusing 1 of 2" in resumed.stderr
    assert "Trained config.yml" not in resumed.stderr
    gated = compare(shop.folder, *arguments, "--fail-under", 0.999)
    assert (gated.returncode, "Played" in gated.stderr) == (BELOW_THRESHOLD, False)
    assert gated.stdout.startswith(resumed.stdout)

    page = opened(request.getfixturevalue("browser"), shop.folder / "out")
    assert f"{MARKUP}.yml" in page.locator("h3").all_inner_texts()
    assert any(MARKUP in text for text in page.locator(".dialogue").all_text_contents())


def test_story_mode_is_compared_on_kinds_of_deviation(tmp_path):
    project = bank(tmp_path, policy="PPOPolicy")
    config = json.loads((tmp_path / "config.yml").read_text())
    memo = [{"name": "RulePolicy"}, {"name": "MemoizationPolicy"}]
    project.write("memo.yml", json.dumps(config | {"policies": memo}))
    project.write("tests/test_it.yml", written("story", "a: hours utter_hours rates utter_rates"))
    arguments = "memo.yml", "config.yml", "--seeds", 2, "--error-rates", 0, "--json"
    report = json.loads(compare(tmp_path, *arguments).stdout)
    assert (report["mode"], report["verdict"]["ship"]) == ("story", "config.yml")
    memoized, ours = report["configs"]
    assert memoized["action_accuracy"]["mean"] < ours["action_accuracy"]["mean"] == 1
    assert memoized["by_error_rate"][0]["parts"]["as written"]["success"]["mean"] == 1
    assert "in place of" in memoized["by_error_rate"][0]["failures"][0]["lines"][-1][2]


def test_a_config_keeps_the_projects_that_it_imports(tmp_path):
    project = bank(tmp_path, policy="DQNPolicy")
    config = json.loads((tmp_path / "config.yml").read_text())
    importing = {"importers": [{"name": "MultiProjectImporter"}], "imports": ["branch"]}
    project.write("config.yml", json.dumps(config | importing))
    project.write("branch/data/stories.yml", written("story", "more: unused utter_hours"))
    with project.as_working_folder():
        (entrant,) = read_entrants([Path("config.yml")], Project("domain.yml", "data", None))
    assert entrant.config["imports"] == [str(tmp_path / "branch")]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("missing.yml", "missing.yml: "),
        ("config.yml", "config.yml: is named twice."),
        ("tasks.yml", "tasks.yml: is not a Rasa config."),
        ("typo.yml", "typo.yml: policies.DQNPolicy.epocs: unknown key."),
        ("stories.yml", "stories.yml: and config.yml cannot meet the same users"),
        ("repairs.yml", "repairs.yml: and config.yml cannot meet the same users"),
        ("idle.yml", "idle.yml: policies: none of them plays the tasks."),
    ],
)
def test_a_bad_config_is_refused_before_any_training(shop, capsys, other, message):
    shop.configure("DQNPolicy", file="typo.yml", epocs=1)
    shop.write("stories.yml", "policies: [{name: TEDPolicy}]")
    config = (shop.folder / "config.yml").read_text()
    shop.write("more.yml", BIKE_TASKS + REPAIR_TASK)
    shop.write("repairs.yml", config.replace("tasks.yml", "more.yml"))
    shop.write("idle.yml", config.replace("rasa_rl_policies.Handcrafted", "Memoization"))
    with shop.as_working_folder():
        assert main(["compare", "config.yml", other]) == 1
    assert f"rasa-rl: {message}" in capsys.readouterr().err
    assert not (shop.folder / "results").exists()


def test_rasas_own_comparison_mode_trains_and_tests_our_policies(shop):
    from rasa.core.train import train_comparison_models

    stories = (f"{n}: bike utter_bike_request_size" for n in "ab")
    shop.write("data/stories.yml", written("story", "\n".join(stories)))
    shop.configure("PPOPolicy", file="ppo.yml", epochs=2, imitation_epochs=1)
    shop.configure("DCDAPolicy", file="dcda.yml", epochs=2)
    with shop.as_working_folder():
        train_comparison_models(
            "data", "domain.yml", "out", [0, 95], ["ppo.yml", "dcda.yml"], 1, {}
        )
    models = sorted((shop.folder / "out" / "run_1").glob("*.tar.gz"))
    assert len(models) == 4
    for model in models[::2]:
        assert all(Trials(model, None).test_actions(shop.folder / "data" / "stories.yml"))
