from random import Random
from statistics import fmean

import pytest

from benchmarks.cambridge.domains import Act, read_domains
from benchmarks.cambridge.environment import Setting
from benchmarks.cambridge.noise import hypotheses
from benchmarks.cambridge.systems import SYSTEMS, control, learn
from tests.projects import PUBLIC_DATA

pytestmark = pytest.mark.skipif(not PUBLIC_DATA.is_dir(), reason="the public data is not here")


@pytest.fixture(scope="module")
def domains():
    return {domain.name: domain for domain in read_domains(PUBLIC_DATA)}


def success(run, rate):
    return fmean(result.success for result in run.results[rate])


def test_goals_and_the_order_of_slots_are_pydials(domains):
    assert [len(domain.goals) for domain in domains.values()] == [14, 168, 56, 8]
    assert domains["attractions"].searchable == ["area", "pricerange", "kind"]


@pytest.mark.parametrize("rate", [0.15, 0.3, 0.45])
def test_the_top_hypothesis_is_wrong_at_the_error_rate(domains, rate):
    act, chance = Act("inform", (("area", "north"),)), Random(0)
    lists = [hypotheses(act, domains["shops"], rate, chance) for _ in range(3000)]
    assert fmean(heard[0][0] != act for heard in lists) == pytest.approx(rate, abs=0.025)
    assert all(len(dict(heard)) == len(heard) and sum(dict(heard).values()) < 1 for heard in lists)


def test_the_users_are_as_hard_as_pydials(domains):
    measured = {0: 0.998, 0.15: 0.954, 0.3: 0.898}
    run = control(Setting([domains["restaurants"]], list(measured), 25), False, seed=0)
    for rate, expected in measured.items():
        assert expected - 0.05 < success(run, rate) < expected + 0.01


def test_dip_beats_the_paper_on_its_budget(domains):
    assert success(learn(list(domains.values()), SYSTEMS["DQN-DIP"], [0.3], seed=0), 0.3) > 0.828
