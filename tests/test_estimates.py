import numpy as np
import pytest

from rasa_rl_policies.comparison.estimates import over_seeds, ratio
from rasa_rl_policies.comparison.schedule import Contest, Showing
from rasa_rl_policies.comparison.summary import summarise
from rasa_rl_policies.comparison.verdict import unmet_thresholds
from rasa_rl_policies.evaluation.scores import wilson_interval


def width(estimate):
    return estimate["interval"][1] - estimate["interval"][0]


def test_a_ratio_weighs_dialogues_by_what_they_wanted():
    assert ratio([[(3, 3), (0, 1), (0, 0)]], True, False)["mean"] == 0.75
    assert ratio([[(0, 0)], []], True, False) is None


def test_a_perfect_score_keeps_its_doubt_and_the_same_users_count_once():
    seeds = [[(1, 1)] * 20] * 3
    assert ratio(seeds, True, same_users=False)["interval"] == wilson_interval(60, 60)
    assert ratio(seeds, True, same_users=True)["interval"] == wilson_interval(20, 20)


def test_seeds_that_disagree_widen_the_interval():
    good, bad = [(1, 1)] * 100, [(0, 1)] * 100
    mixed = good[:50] + bad[:50]
    assert width(ratio([good, bad], True, False)) > 4 * width(ratio([mixed, mixed], True, False))


@pytest.mark.parametrize("is_share", [True, False])
def test_intervals_cover_the_truth(is_share):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        wanted = rng.integers(4, size=(3, 60))
        fractions = np.stack([wanted * (rng.random(wanted.shape) < 0.8), wanted], axis=2)
        low, high = ratio(fractions, is_share, False)["interval"]
        covered += low <= 0.8 <= high
    assert 0.93 < covered / 400 < 0.995


def test_times_have_students_interval():
    assert over_seeds([1, 2, 3])["interval"] == pytest.approx((2 - 2.484, 2 + 2.484), abs=0.001)
    assert over_seeds([5])["interval"] is None


def compared(**configs):
    """Each config is its failures among 100 users, its turns and its seconds of training."""
    showings = []
    for name, (failures, turns, seconds) in configs.items():
        counts = [
            {"success": n >= failures, "turns": turns, "reward": 20 * (n >= failures) - turns}
            for n in range(100)
        ]
        records = [
            {"number": n, "counts": counts[n], "parts": {}, "cause": None} for n in range(100)
        ]
        played = {"records": [records], "policies": [], "test_actions": [], "milliseconds": 1}
        showings.append(Showing(name, [{"seconds": seconds, "curves": {}}], [played]))
    return summarise(showings, Contest(None, [0], 100, (0.0,)), has_tasks=False)


@pytest.mark.parametrize(
    ("second", "ship", "reason"),
    [
        ((20, 2, 1), "a", "18.0 points (10.4 to 25.6) more than b"),
        ((3, 2, 20), "b", "its reward is higher by 2.80"),
        ((3, 5, 1), "a", "too close to call against b"),
        ((2, 5, 1), "b", "too close to call against a"),
    ],
)
def test_success_decides_then_reward_then_time(second, ship, reason):
    verdict = compared(a=(2, 5, 10), b=second)["verdict"]
    assert verdict["ship"] == ship
    assert reason in verdict["reason"]


def test_thresholds_judge_the_first_config():
    summary = compared(a=(10, 5, 1), b=(5, 5, 1))
    assert unmet_thresholds(summary, 0.9, 0.06) == []
    assert "under 91.00%" in unmet_thresholds(summary, 0.91, None)[0]
    assert "behind the 95.00% of b" in unmet_thresholds(summary, None, 0.0)[0]
