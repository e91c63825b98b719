"""`rasa train` and the commands around it."""

import logging
import re
import subprocess
import sys

import numpy as np
import pytest
from rasa.shared.exceptions import InvalidConfigException

from rasa_rl_policies.evaluation.scores import evaluate
from rasa_rl_policies.storage.team import load_team_from_model
from tests.projects import BIKE_TASKS, BIKES, REPAIR_TASK, ROOT, Bot


def story(name, *steps):
    return f"- story: {name}\n  steps:\n" + "".join(f"  - {step}\n" for step in steps)


def write_stories(project, *stories):
    project.write("data/stories.yml", 'version: "3.1"\nstories:\n' + "".join(stories))


def asks_in_order(first, value, second):
    return story(
        f"{first} first",
        "intent: bike",
        f"action: utter_bike_request_{first}",
        f"{{intent: inform, entities: [{first}: {value}]}}",
        f"action: utter_bike_request_{second}",
    )


def test_the_example_trains_without_warnings_and_beats_its_controls(example):
    assert example.warnings == []
    report = evaluate(load_team_from_model(example.model), 10_000, seed=0)
    assert report["success"] >= 0.99
    assert report["turns"] <= report["controls"]["handcrafted"]["turns"]
    assert report["controls"]["random"]["success"] < 0.5


@pytest.mark.parametrize(
    "command",
    [
        ["data", "validate", "--fail-on-warnings"],
        ["test", "core", "--stories", "data", "--fail-on-prediction-errors", "--no-plot"],
        [
            "test",
            "core",
            "--stories",
            str(ROOT / "tests"),
            "--fail-on-prediction-errors",
            "--no-plot",
        ],
    ],
    ids=["validate", "training stories", "test stories"],
)
def test_rasas_commands_accept_the_example(example, command):
    done = subprocess.run(
        [sys.executable, "-m", "rasa", *command], cwd=example.folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("policy", ["DCDAPolicy", "DQNPolicy"])
@pytest.mark.parametrize(
    ("first", "told", "other", "second"),
    [("colour", "red", "blue", "size"), ("size", "small", "large", "colour")],
)
def test_a_story_decides_what_is_asked_first(shop, policy, first, told, other, second):
    shop.configure(policy, epochs=8)
    write_stories(shop, asks_in_order(first, told, second))
    chat = shop.bot().chat("I need a bike")
    assert chat.actions == [f"utter_bike_request_{first}"]
    chat.say(other)
    assert chat.actions == [f"utter_bike_request_{second}"]
    assert shop.warnings == []


def test_stories_that_cannot_happen_are_named(shop):
    red = "{intent: bike, entities: [colour: red]}"
    offer = "action: utter_bike_offer"
    write_stories(
        shop,
        story("too eager", red, offer, "intent: book", "action: utter_bike_booked"),
        story("wishful", "{intent: bike, entities: [colour: pink]}", offer),
        story("gloomy", red, "action: utter_bike_no_match"),
        story("mistaken", red, offer, "slot_was_set: [bike_name: Otter]"),
        story("truthful", red, offer, "slot_was_set: [bike_name: Lynx]"),
        asks_in_order("colour", "red", "size"),
        asks_in_order("size", "small", "colour"),
    )
    shop.train()
    warnings = "\n".join(shop.warnings)
    assert re.search(r"'too eager' in .*stories.yml, user turn 2: .*detail is missing", warnings)
    assert re.search(r"'wishful'.*no row of the table matches", warnings)
    assert re.search(r"'gloomy'.*the table has rows that match", warnings)
    assert re.search(r"'mistaken'.*bikes.csv has no row with name 'Otter'", warnings)
    assert "Stories 'colour first' and 'size first' reply differently" in warnings
    assert "Story 'truthful'" not in warnings


def test_only_the_changed_task_is_retrained_unless_forced(shop, caplog):
    def trained(**arguments):
        caplog.clear()
        with caplog.at_level(logging.INFO, "rasa_rl_policies"):
            shop.train(**arguments)
        return re.findall(r"Training the agents of: (.*)\.", caplog.text)

    shop.cache = shop.folder / ".rasa"
    shop.configure("DCDAPolicy", epochs=1)
    assert trained() == ["bike"]
    assert trained() == []
    shop.write("tasks.yml", BIKE_TASKS + REPAIR_TASK)
    assert trained() == ["repair"]
    shop.write("bikes.csv", BIKES + "Stoat,black,small,£10,no,0100 009\n")
    assert trained() == ["bike"]
    shop.write("bikes.csv", BIKES + "Stoat,black,small,£10,no,0100 999\n")
    assert trained() == []
    assert "0100 999" in Bot(shop.model).chat().say("what's the phone number of Stoat?")
    assert trained(force_training=True) == ["bike, repair"]


@pytest.mark.parametrize("kind", ["dqn", "ppo"])
def test_each_task_may_have_its_own_agent_and_fine_tuning_carries_on(shop, kind):
    shop.write("tasks.yml", BIKE_TASKS + REPAIR_TASK)
    shop.configure("DCDAPolicy", agent={"bike": kind, "repair": "handcrafted"}, epochs=4)
    base = shop.train(fixed_model_name="base")
    (before,) = load_team_from_model(base).networks
    tuned = shop.train(model_to_finetune=str(base), finetuning_epoch_fraction=0.25)
    (after,) = load_team_from_model(tuned).networks
    assert before.tasks == ("bike",)
    assert not np.array_equal(before.weights[0], after.weights[0])
    assert np.corrcoef(before.weights[2].ravel(), after.weights[2].ravel())[0, 1] > 0.9


def test_tensorboard_gets_each_agents_epochs_even_if_they_were_cached(shop):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    shop.write("tasks.yml", BIKE_TASKS + REPAIR_TASK)
    for logging_options in {}, {"tensorboard_log_directory": "logs"}:
        shop.configure("DCDAPolicy", agent={"bike": "ppo"}, epochs=2, **logging_options)
        shop.train()
    for task in "bike", "repair":
        logged = EventAccumulator(str(shop.folder / "logs" / task)).Reload()
        assert set(logged.Tags()["tensors"]) == {"epoch_success", "epoch_reward", "epoch_steps"}
        assert [event.step for event in logged.Tensors("epoch_success")] == [0, 1]


@pytest.mark.parametrize(
    ("policy", "options", "message"),
    [
        ("DQNPolicy", {"epocs": 3}, "DQNPolicy.epocs: unknown key. Did you mean 'epochs'?"),
        ("DQNPolicy", {"epochs": 0}, "DQNPolicy.epochs: make it greater than or equal to 1."),
        ("DQNPolicy", {"epochs": "many"}, "DQNPolicy.epochs: expected a whole number"),
        ("DQNPolicy", {"exploration": "sofmax"}, "Did you mean 'softmax'?"),
        ("DCDAPolicy", {"agent": "dnq"}, "agent: there is no agent 'dnq'. Did you mean 'dqn'?"),
        ("DCDAPolicy", {"agent": {"bikes": "dqn"}}, "agent.bikes: there is no such task. Did you"),
        ("PPOPolicy", {"replay_size": 5000}, "PPOPolicy.replay_size: unknown key."),
        ("DCDPolicy", {}, "there is no policy 'DCDPolicy'. Did you mean 'DCDAPolicy'?"),
    ],
)
def test_a_mistake_in_an_option_stops_training(shop, policy, options, message):
    shop.configure(policy, **options)
    with pytest.raises(InvalidConfigException, match=r"config\.yml: policies") as raised:
        shop.train()
    assert message in str(raised.value)


def test_a_mistake_in_the_tasks_stops_rasa_train_with_one_line(shop):
    shop.write("tasks.yml", BIKE_TASKS.replace("search", "serach"))
    done = subprocess.run(
        [sys.executable, "-m", "rasa", "train"], cwd=shop.folder, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "tasks.yml: tasks.bike.serach: unknown key. Did you mean 'search'?" in done.stdout
    assert "Traceback" not in done.stderr


def test_each_kind_of_agent_has_its_own_usual_epochs_unless_some_are_written(shop):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    wash, oil = (REPAIR_TASK.replace("repair", name) for name in ("wash", "oil"))
    shop.write("tasks.yml", f"tasks:\n{REPAIR_TASK}{wash}{oil}    confirm: none\n")
    shop.configure("DCDAPolicy", agent={"wash": "ppo"}, tensorboard_log_directory="logs")
    shop.train()
    for task, epochs in ("repair", 8), ("wash", 15), ("oil", 16):
        logged = EventAccumulator(str(shop.folder / "logs" / task), {"tensors": 0}).Reload()
        assert len(logged.Tensors("epoch_success")) == epochs
