import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from rasa_rl_policies.cli.main import main
from rasa_rl_policies.storage.files import policy_files
from rasa_rl_policies.storage.story_agent import MANIFEST, load_story_agent
from tests.bank import STORIES, RankedBot, bank, written
from tests.projects import ROOT, Bot, Project

PUBLIC_BOTS = ROOT.parent / "shared" / "bots"


def agent_in(model):
    return load_story_agent(policy_files(model, MANIFEST), model)


def wrong_actions(model, stories):
    """By `rasa test core`."""
    import asyncio

    from rasa.core.test import test

    scores = asyncio.run(test(str(stories), Bot(model).agent, disable_plotting=True))
    assert scores["actions"]
    return [step for step in scores["actions"] if step["action"] != step["predicted"]]


def test_reproduces_checkpoints_or_steps_roles_and_a_long_memory(tmp_path):
    small_talk = "hours utter_hours rates utter_rates " * 6
    long = "".join(
        f"long {kind}: {kind} utter_which {small_talk}thank utter_{kind}_opened\n"
        for kind in ("savings", "current")
    )
    project = bank(tmp_path, stories=STORIES + long, epochs=1)
    project.write(
        "data/more.yml",
        """\
        version: "3.1"
        stories:
        - story: first half
          steps:
          - intent: unused
          - action: utter_terms
          - checkpoint: asked
        - story: second half
          steps:
          - checkpoint: asked
          - or: [intent: greet, intent: thank]
          - action: utter_pity
        """,
    )
    assert wrong_actions(project.train(), tmp_path / "data") == []
    assert project.warnings == []


def test_entity_roles_pick_the_reply_after_other_turns(tmp_path):
    model = bank(tmp_path).train()
    lines = (
        "a: greet utter_greet fly:from utter_where_to thank utter_welcome fly:to utter_where_from"
    )
    (tmp_path / "roles.yml").write_text(written("story", lines))
    assert wrong_actions(model, tmp_path / "roles.yml") == []


def test_contradictory_stories_are_named_and_the_later_is_followed(tmp_path):
    project = bank(tmp_path, stories=STORIES + "curt: greet utter_bye\n")
    chat = RankedBot(project.train()).chat("greet")
    [warning] = project.warnings
    assert "'curt' (data/stories.yml) and 'greet'" in warning
    assert chat.actions == ["utter_bye"]
    assert chat.first_prediction.confidence == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("story", "options", "problem"),
    [
        ("{user: hello there}, {action: utter_greet}", {}, "odd.yml: story 'odd' is end-to-end"),
        (None, {"epoch": 3}, "Did you mean 'epochs'"),
        (None, {"harmless_actions": ["action_logn"]}, "Did you mean 'action_login'"),
    ],
)
def test_what_cannot_be_learned_is_refused_by_name(tmp_path, story, options, problem):
    project = bank(tmp_path, **options)
    if story:
        project.write("data/odd.yml", f"stories:\n- {{story: odd, steps: [{story}]}}")
    with pytest.raises(Exception, match=problem):
        project.train()


def test_teds_options_may_stay_and_augmentation_changes_nothing(tmp_path):
    teds = {"max_history": 5, "batch_size": [32, 64], "random_seed": None, "stale_option": 0}
    project = bank(tmp_path / "a", **teds)
    first = agent_in(project.train())
    assert "ignores batch_size, max_history, random_seed, stale_option." in project.warnings[0]
    plain = bank(tmp_path / "b").train(core_additional_arguments={"augmentation_factor": 0})
    assert all(map(np.array_equal, first.weights, agent_in(plain).weights))


def test_options_let_it_repair_fallbacks_and_guess_before_harmless_actions(tmp_path):
    rules = {"name": "RulePolicy", "core_fallback_action_name": "utter_rephrase"}
    stories = STORIES + "lookup: greet utter_greet savings action_login utter_rates\n"
    options = {"repair_nlu_fallback": True, "harmless_actions": ["action_login"]}
    bot = RankedBot(bank(tmp_path, [rules], stories, **options).train())
    assert bot.chat("open_account", "nlu_fallback=.7 hours=.5 savings=.4").actions == [
        "utter_terms"
    ]
    assert bot.chat("open_account", "nlu_fallback=.7 hours=.5 rates=.4").actions == [
        "utter_rephrase"
    ]
    assert bot.chat("transfer", "nlu_fallback=.7 affirm=.5 rates=.4").actions == ["utter_rephrase"]
    assert bot.chat("transfer", "affirm=.5 deny=.4").actions == ["utter_rephrase"]
    assert bot.chat("greet", "hours=.5 savings=.4").actions == ["action_login", "utter_rates"]


def test_fine_tuning_keeps_what_was_learned_and_adds_a_story(tmp_path):
    project = bank(tmp_path)
    base = project.train()
    project.write("data/new.yml", written("story", "new: unused utter_terms"))
    model = project.train(model_to_finetune=str(base), finetuning_epoch_fraction=0.03)
    before, after = agent_in(base), agent_in(model)
    rows = [agent.weights[0][agent.encoding.places(["intent affirm"])] for agent in (before, after)]
    assert np.corrcoef(*rows)[0, 1] > 0.8
    assert RankedBot(model).chat("greet", "unused").actions == ["utter_terms"]


def test_evaluate_scores_ours_and_ted_by_kind(tmp_path, capsys, eager_tensorflow):
    def report(project):
        model = project.train()
        capsys.readouterr()
        stories = str(project.folder / "data")
        assert main(["evaluate", str(model), "--stories", stories, "--dialogues=80", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    ours, ted = report(bank(tmp_path / "ours")), bank(tmp_path / "ted")
    config = json.loads((ted.folder / "config.yml").read_text())
    config["policies"][-1] = {"name": "TEDPolicy", "epochs": 3, "max_history": 3, "random_seed": 0}
    ted.write("config.yml", json.dumps(config))
    ted = report(ted)
    assert (ours["policies"][-1], ted["policies"][-1]) == ("DQNPolicy", "TEDPolicy")
    assert ours["kinds"].keys() == ted["kinds"].keys() >= {"interrupted", "misheard", "switched"}
    assert ours["success"] >= 0.97
    assert ted["kinds"]["misheard"]["success"] < 0.5


def test_rasa_inits_project_trains_and_chats_with_one_line_changed(tmp_path, eager_tensorflow):
    import rasa

    shutil.copytree(Path(rasa.__file__).parent / "cli" / "initial_project", tmp_path / "init")
    project = Project(tmp_path / "init")
    project.write(
        "config.yml",
        """\
        recipe: default.v1
        assistant_id: test
        language: en
        pipeline: [name: KeywordIntentClassifier]
        policies:
        - name: MemoizationPolicy
        - name: RulePolicy
        - {name: UnexpecTEDIntentPolicy, max_history: 5, epochs: 1}
        - name: rasa_rl_policies.DQNPolicy
          max_history: 5
          epochs: 100
          constrain_similarities: true
        """,
    )
    chat = project.bot().chat("hello", "super sad", "are you a bot?", "hello", "super sad")
    assert "Did that help you?" in chat.reply
    assert chat.say("not really") == "Bye"


@pytest.mark.skipif(not PUBLIC_BOTS.exists(), reason="the public bots are not in ../shared")
@pytest.mark.parametrize("name", ["helpdesk-assistant", "financial-demo"])
def test_passes_a_public_bots_own_test_stories(tmp_path, name):
    from benchmarks.stories.projects import copy_of

    copy_of(PUBLIC_BOTS / name, tmp_path, {"name": "rasa_rl_policies.DQNPolicy"})
    assert wrong_actions(Project(tmp_path).train(), PUBLIC_BOTS / name / "tests") == []


def test_trains_when_its_only_choice_is_one_that_no_simulated_user_reaches(tmp_path):
    project = bank(tmp_path, stories="greet: greet utter_greet\n")
    rules = [
        {
            "rule": reply,
            "condition": [
                {"active_loop": "complaint_form"},
                {"slot_was_set": [{"signed_in": known}]},
            ],
            "steps": [{"intent": "hours"}, {"action": reply}],
        }
        for reply, known in (("utter_hours", True), ("utter_please_login", False))
    ]
    project.write("data/rules.yml", f'version: "3.1"\nrules: {json.dumps(rules)}')
    assert RankedBot(project.train()).chat("greet").actions == ["utter_greet"]
