import numpy as np
import pytest

from rasa_rl_policies.agents.exploration import uniform_choice
from rasa_rl_policies.agents.handcrafted import Thresholds, handcrafted_plans
from rasa_rl_policies.dialogue.acts import Move, Signal
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.hearing import hear
from rasa_rl_policies.dialogue.masks import MAX_STALLS, allowed_plans
from rasa_rl_policies.dialogue.saying import say
from rasa_rl_policies.dialogue.values import TAKEN_BACK
from rasa_rl_policies.evaluation.scores import random_decider, simulate, wilson_interval
from rasa_rl_policies.multitask import controller
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.goals import sample_goals

TASKS = ["restaurant", "hotel", "attraction", "train", "taxi", "hospital", "police"]


@pytest.fixture(params=TASKS)
def task(town, request):
    return town.tasks[town.index[request.param]]


def test_final_wishes_have_a_match_and_some_first_choices_have_none(town):
    task = town.tasks[town.index["restaurant"]]
    goals = sample_goals(task, 2000, np.random.default_rng(0))
    assert (task.table.count(goals.values[:, task.lookup_part]) > 0).all()
    assert 0.03 < (task.table.count(goals.first[:, task.lookup_part]) == 0).mean() < 0.2


def test_the_handcrafted_policy_serves_each_task_and_the_masks_alone_do_not(task):
    def handcrafted(_, belief, memory):
        return handcrafted_plans(task, belief)

    assert simulate([task], handcrafted, 1000, 0).success.mean() > 0.99
    assert simulate([task], random_decider([task], 0), 1000, 0).success.mean() < 0.9


def test_two_policies_meet_the_same_users(town):
    def curious(task, belief, memory):
        return handcrafted_plans(town.tasks[task], belief, Thresholds(ask_above=0.69))

    usual = simulate(town.tasks, Team(town).decide, 500, 3)
    assert (simulate(town.tasks, curious, 500, 3).turns == usual.turns).mean() > 0.9
    assert (simulate(town.tasks, Team(town).decide, 500, 4).turns == usual.turns).mean() < 0.3


def wrong_booking(reply):
    reply.details[reply.move == Move.BOOKED, 0] += 1


def answer_about_another_row(reply):
    reply.row[reply.answered.any(axis=1) & ~reply.offer] += 1


def no_answers(reply):
    reply.answered[:] = False


@pytest.mark.parametrize("fault", [wrong_booking, answer_about_another_row, no_answers])
def test_the_judge_notices_a_faulty_bot(town, monkeypatch, fault):
    task = town.tasks[town.index["restaurant"]]

    def faulty_say(task, belief, plans):
        reply = say(task, belief, plans)
        fault(reply)
        reply.row = np.minimum(reply.row, task.table.size - 1)
        return reply

    monkeypatch.setattr(controller, "say", faulty_say)
    outcomes = simulate([task], lambda _, belief, memory: handcrafted_plans(task, belief), 500, 0)
    assert outcomes.success.mean() < 0.6


def test_no_acts_and_no_allowed_plans_lead_to_an_unconfirmed_booking_or_a_false_offer(task):
    size, rng = 2000, np.random.default_rng(0)
    belief, last, bookings = Belief.empty(task, size), None, 0
    for _ in range(40):
        acts, wishes = task.silence(size), sample_goals(task, size, rng).first
        draw = rng.random(wishes.shape)
        acts.values[draw < 0.1] = wishes[draw < 0.1]
        acts.values[draw > 0.995] = TAKEN_BACK
        acts.signal = rng.integers(len(Signal), size=size)
        acts.asks = rng.random(acts.asks.shape) < 0.05
        hear(task, belief, acts)
        allowed = allowed_plans(task, belief)
        assert allowed.any(axis=1).all()
        assert belief.stalls.max() <= MAX_STALLS
        reply = say(task, belief, uniform_choice(allowed, rng))

        if task.table:
            wanted = belief.values[reply.offer][:, task.lookup_part]
            assert task.table.fits(wanted, reply.row[reply.offer]).all()
        booked = reply.move == Move.BOOKED
        if booked.any():
            bookings += booked.sum()
            assert (last.move[booked] == Move.READ_BACK).all()
            assert np.isin(acts.signal[booked], [Signal.AFFIRM, Signal.BOOK]).all()
            assert (last.details[booked] == reply.details[booked]).all()
            assert (last.row[booked] == reply.row[booked]).all()
        last = reply
    assert (bookings > 10) == bool(task.details)


def test_wilson_interval_of_a_perfect_score():
    assert wilson_interval(100, 100) == pytest.approx((0.963, 1), abs=1e-3)
