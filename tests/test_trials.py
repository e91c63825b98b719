"""Simulated users through real Rasa: what is counted, and the stories that come of it."""

import json

import numpy as np
import pytest

from rasa_rl_policies.cli.main import main
from rasa_rl_policies.dialogue.acts import Move
from rasa_rl_policies.dialogue.masks import allowed_plans
from rasa_rl_policies.evaluation.bots import Control
from rasa_rl_policies.evaluation.scores import simulate
from rasa_rl_policies.evaluation.task_trials import play_tasks
from rasa_rl_policies.evaluation.trials import Trials
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.users import World
from tests.bank import bank
from tests.projects import BIKE_TASKS, REPAIR_TASK


def test_users_fare_through_rasa_as_they_do_in_the_simulator(example):
    trials = Trials(example.model, None)
    team, played = trials.team, list(trials.play(60, seed=3, error_rate=0))
    world = World(shared=team.habits.shared)
    expected = simulate(team.task_set.tasks, team.decide, 60, 3, world, team.habits)
    assert [record.counts["reward"] for record in played] == pytest.approx(expected.reward)
    for record in played:
        assert sum(part["turns"] for part in record.parts.values()) == len(record.lines)
        assert record.counts["facts_right"] == record.counts["facts_wanted"]
        assert record.counts["bookings_right"] == record.counts["bookings_wanted"]


def test_a_custom_booking_action_is_never_called(shop):
    shop.write("tasks.yml", BIKE_TASKS + "    action: action_hire\n")
    played = list(Trials(shop.train(), None).play(20, seed=0, error_rate=0))
    assert not any(record.cause for record in played)
    assert any("SIMULATED" in line.reply for record in played for line in record.lines)


def test_each_failure_has_a_cause(town):
    def nags(task, belief, memory):
        asks = town.tasks[task].plan_moves == Move.ASK_CHANGE
        return np.argmax(allowed_plans(town.tasks[task], belief) * (1 + asks), axis=1)

    nagged = list(play_tasks(Control(nags), town, Habits(), World(), 30, 0))
    assert [record.cause for record in nagged].count("loop") > 20
    misheard = list(play_tasks(Control(Team(town).decide), town, Habits(), World(0.6), 150, 0))
    assert {"wrong row", "wrong booking", "user gave up"} <= {r.cause for r in misheard}
    for record in misheard:
        assert (record.cause is None) == record.counts["success"]
        assert record.counts["completion"] >= record.counts["success"]


def test_simulated_stories_train_without_complaint_and_pass_as_tests(shop, capsys):
    shop.write("tasks.yml", BIKE_TASKS + REPAIR_TASK)
    model, tests = shop.train(), shop.folder / "tests" / "test_simulated.yml"
    arguments = ["simulate", str(model), "--dialogues", "20", "--error-rate", "0.2"]
    assert main([*arguments, "--tests-out", str(tests)]) == 0
    right = Trials(model, None).test_actions(tests.parent)
    assert len(right) > 200
    assert all(right)

    assert main([*arguments, "--out", str(shop.folder / "data" / "simulated.yml")]) == 0
    shop.train()
    assert not [warning for warning in shop.warnings if "user turn" in warning]

    before = tests.read_text()
    assert main([*arguments, "--tests-out", str(tests)]) == 1
    assert "exists already" in capsys.readouterr().err
    assert tests.read_text() == before


def test_simulate_prints_and_writes_story_mode_conversations(tmp_path, capsys):
    project = bank(tmp_path)
    model, tests = project.train(), tmp_path / "test_strayed.yml"
    arguments = ["simulate", str(model), "--stories", str(tmp_path / "data"), "--dialogues", "12"]
    capsys.readouterr()
    main([*arguments, "--json"])
    dialogues = json.loads(capsys.readouterr().out)["dialogues"]
    assert len(dialogues) == 12
    assert len({dialogue["goal"] for dialogue in dialogues}) > 5
    main([*arguments, "--tests-out", str(tests)])
    assert "role: from" in tests.read_text()
    assert all(Trials(model, None).test_actions(tests))
