import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rasa.shared.exceptions import InvalidConfigException

from rasa_rl_policies.agents.environment import Steps
from rasa_rl_policies.agents.replay import Replay
from rasa_rl_policies.agents.slotwise import SlotShape, initial_slotwise_weights, slotwise_q_values
from rasa_rl_policies.agents.slotwise_learning import Standardiser
from rasa_rl_policies.evaluation.scores import evaluate, random_decider, simulate
from rasa_rl_policies.multitask.layout import SlotLayout
from rasa_rl_policies.simulation.generated_tasks import MOST_FIELDS, generated_task
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.storage.team import dip_network_in, load_team_from_model
from tests.projects import BIKE_TASKS, REPAIR_TASK, ROOT, Project
from tests.test_cli import run
from tests.test_parity import acts_seen_in_both

SHAPE = SlotShape(general_features=4, general_acts=2, slot_features=3, slot_acts=2)
TOWN = ROOT / "example_bot" / "tasks.yml"


def random_features(rng, count, slots):
    by_slot = rng.random((count, slots, 3))
    by_slot[:, :, 0] = 1
    return np.hstack([rng.random((count, 4)), by_slot.reshape(count, -1)]).astype(np.float32)


@given(st.integers(0, 1000), st.integers(1, 6))
def test_a_slot_scores_the_same_wherever_it_stands_and_whatever_the_padding(seed, slots):
    rng = np.random.default_rng(seed)
    weights, features = initial_slotwise_weights(SHAPE, [8], rng), random_features(rng, 1, slots)
    order = rng.permutation(slots)
    general, by_slot = SHAPE.split(features)
    moved = np.hstack([general, by_slot[:, order].reshape(1, -1), np.zeros((1, 6))])
    (before,), (after,) = (slotwise_q_values(weights, seen) for seen in (features, moved))
    assert after[:2] == pytest.approx(before[:2], abs=1e-5)
    assert after[2:-4] == pytest.approx(before[2:].reshape(-1, 2)[order].ravel(), abs=1e-5)


def test_folded_weights_see_raw_features_as_the_learner_sees_standardised_ones():
    rng = np.random.default_rng(0)
    weights, raw = initial_slotwise_weights(SHAPE, [8], rng), random_features(rng, 500, 1)
    varies = raw.std(axis=0) > 0
    standard = raw.copy()
    standard[:, varies] = (raw - raw.mean(axis=0))[:, varies] / raw.std(axis=0)[varies]
    folded = Standardiser.fit(weights, raw).folded(weights)
    expected = slotwise_q_values(weights, standard)
    assert slotwise_q_values(folded, raw) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("tilt", "share"), [(0, 0.01), (0.5, 0.091), (1, 0.5)])
def test_replay_tilts_towards_rare_rewards(tilt, share):
    rewards, replay = np.where(np.arange(1000) < 10, -21.0, -1.0), Replay(1000, tilt)
    replay.add(Steps(rewards, np.ones((1000, 1), bool), *[rewards] * 3, ended=rewards < 0))
    sampled = replay[replay.draw((50_000,), np.random.default_rng(0))].reward
    assert (sampled == -21).mean() == pytest.approx(share, rel=0.15)


@settings(max_examples=25)
@given(st.integers(0, 10_000))
def test_every_generated_task_can_be_played_and_described(seed):
    task = generated_task("made_up", np.random.default_rng(seed))
    layout, choose = SlotLayout([task], MOST_FIELDS), random_decider([task], seed)
    assert layout.slots == MOST_FIELDS
    assert len(set(layout.actions[0])) == len(task.plans)

    def decide(member, belief, memory):
        seen, _ = layout.observe(member, belief)
        assert 0 <= seen.min() <= seen.max() <= 1
        return choose(member, belief, memory)

    simulate([task], decide, 20, seed, World(0.3))


@pytest.fixture(scope="module")
def hire(tmp_path_factory):
    project = Project.shop(tmp_path_factory.mktemp("dip"))
    project.configure("DIPPolicy", epochs=6)
    project.train()
    return project


def test_a_model_of_bikes_plays_the_town_at_once(hire, capsys):
    arguments = "evaluate", hire.model, "--tasks", TOWN, "--dialogues", 500, "--json"
    report = json.loads(run(capsys, *arguments)[1])
    assert report["success"] > 0.97 > report["controls"]["random"]["success"]


def test_another_project_reuses_it_as_it_is_or_fine_tuned(hire, shop, monkeypatch):
    shop.write("tasks.yml", BIKE_TASKS + REPAIR_TASK)
    shop.configure("DIPPolicy", base_model=str(hire.model))
    bot, base = shop.bot(), dip_network_in(hire.model)
    assert dip_network_in(shop.model).name == base.name
    assert "booked" in acts_seen_in_both(shop.model, bot, 20, World(), monkeypatch)

    agents = {"bike": "handcrafted", "repair": "dip"}
    shop.configure("DCDAPolicy", agent=agents, base_model=str(hire.model), finetune_epochs=1)
    (tuned,) = load_team_from_model(shop.train()).networks
    assert tuned.tasks == ("repair",)
    assert 0 < np.abs(tuned.weights[-2] - base.weights[-2]).max() < 0.2


def test_a_model_without_dip_is_refused_by_name(shop, capsys):
    model = ROOT / "tests" / "stored" / "format_2" / "model.tar.gz"
    status, printed = run(capsys, "evaluate", model, "--tasks", TOWN)
    assert status == 1
    assert f"{model}: knows only what it was trained on" in printed
    shop.configure("DIPPolicy", base_model=str(model))
    with pytest.raises(InvalidConfigException, match=r"model\.tar\.gz: has no DIP network"):
        shop.train()


@pytest.mark.parametrize("variant", ["per_task", "dip", "committee"])
def test_gp_sarsa_learns_and_books_through_rasa(shop, variant):
    shop.write("tasks.yml", BIKE_TASKS + REPAIR_TASK)
    shop.configure("GPSarsaPolicy", variant=variant, epochs=8)
    chat = shop.bot().chat('/bike{"name": "Heron"}')
    scores = evaluate(load_team_from_model(shop.model), 500, seed=0)
    assert scores["success"] > 0.9 > scores["controls"]["random"]["success"]
    chat.say('/book{"days": "2"}')
    chat.say("/affirm")
    assert chat.slot("bike_reference")
