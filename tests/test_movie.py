from random import Random

import pytest

from benchmarks.movie.acts import booking
from benchmarks.movie.environment import MovieData
from benchmarks.movie.learning import Arm, final_scores, learn
from benchmarks.movie.user import MOST_TURNS, NO_MATCH, TICKET, Act, Noise, User
from rasa_rl_policies.agents.options import DQNOptions
from tests.projects import PUBLIC_DATA

WISHES = {"moviename": "Up", "city": "Ely", "numberofpeople": "2"}
GOAL = {"inform_slots": WISHES, "request_slots": ["theater"]}
ASK, TELL = Act("request", requested=["theater"]), Act("inform", {"theater": "Odeon"})
BOOK = Act("book", WISHES | {TICKET: "booked"})


@pytest.fixture(scope="module")
def data():
    if not (PUBLIC_DATA / "movie").exists():
        pytest.skip("the movie data is not in ../shared")
    return MovieData.read(PUBLIC_DATA)


@pytest.mark.parametrize(
    ("acts", "success"),
    [
        ([ASK, TELL, BOOK], True),
        ([ASK, BOOK], False),
        ([ASK, TELL], False),
        ([ASK, Act("inform", {"theater": NO_MATCH}), BOOK], False),
        ([ASK, TELL, BOOK, Act("book", {"moviename": "Up", TICKET: "booked"})], False),
        ([ASK, TELL, Act("book", WISHES | {TICKET: NO_MATCH})], False),
        ([ASK, TELL, BOOK, *[Act("deny")] * (MOST_TURNS - 3)], False),
    ],
)
def test_the_success_rule(acts, success):
    user = User(GOAL, Random(0))
    for act in [*acts, Act("thanks")]:
        user.react(act)
    assert (user.has_left, user.success) == (True, success)


def test_the_user_corrects_a_wrong_value_and_shrugs_at_other_slots():
    user = User(GOAL, Random(0))
    assert user.react(Act("inform", {"city": "Bath"})) == Act("inform", {"city": "Ely"})
    assert user.react(Act("request", requested=["zip"])).informed == {"zip": "dontcare"}


def test_noise_hits_each_slot_at_its_rate():
    chance, values = Random(0), {"city": ["Bath"], "zip": ["1"]}
    heard = [
        Noise(0.3).distort(Act("inform", {"city": "Ely"}), values, chance) for _ in range(3000)
    ]
    assert sum(act.informed == {"city": "Ely"} for act in heard) == pytest.approx(2100, abs=80)
    assert sum(not act.informed for act in heard) == pytest.approx(300, abs=50)


def test_only_the_known_goals_match_no_row(data):
    found = [booking(data.task, goal["inform_slots"]).informed[TICKET] for goal in data.goals]
    assert [number for number, ticket in enumerate(found) if ticket == NO_MATCH] == [16, 66, 91]


def test_dqn_learns_past_its_teacher_and_never_past_the_ceiling(data):
    arm = Arm(DQNOptions(epochs=30))
    run = learn(data, arm, seed=0)
    assert final_scores(data, arm, "handcrafted", 0)[0] < 0.85 < run.success
    assert max(run.curve) <= 118 / 128
