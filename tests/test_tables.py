import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rasa_rl_policies.dialogue.spec import TaskSpec
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, UNSET

SPEC = TaskSpec(
    table="t.csv",
    key="name",
    search=["colour", "low", "high"],
    columns={"low": {"compare": "at_least"}, "high": {"compare": "at_most"}},
)
cell = st.sampled_from(["", "1", "2", "3", "5"])
rows = st.lists(st.tuples(st.sampled_from(["red", "blue", ""]), cell, cell), max_size=12)
bound = st.sampled_from([UNSET, ANY, 0, 1, 2.5, 3, 9])
wishes = st.tuples(st.sampled_from([UNSET, ANY, 0, 7]), bound, bound)


def table_of(rows):
    colours, lows, highs = map(list, zip(*rows))
    names = [f"row {place}" for place in range(len(rows))]
    return Task("t", SPEC, {"colour": colours, "low": lows, "high": highs, "name": names}).table


def search(table, wish, current=NO_ROW, keep=False, advance=False):
    return table.search(*(np.array([part]) for part in ([*wish, UNSET], current, keep, advance)))


@given(rows, wishes)
def test_asking_for_another_visits_each_match_once_and_closest_first(rows, wish):
    rows = [("red", "2", "2"), *rows]
    colour, low, high = wish
    expected = [
        place
        for place, row in enumerate(rows)
        if (np.isinf(colour) or (colour == 0 and row[0] == "red"))
        and (np.isinf(low) or (row[1] and float(row[1]) >= low))
        and (np.isinf(high) or (row[2] and float(row[2]) <= high))
    ]
    expected.sort(
        key=lambda place: sum(
            abs(float(rows[place][column]) - wish[column])
            for column in (1, 2)
            if np.isfinite(wish[column])
        )
    )
    table = table_of(rows)
    found = search(table, wish)
    assert found.count[0] == len(expected)
    visited = []
    for _ in expected:
        visited.append(found.row[0])
        found = search(table, wish, found.row[0], advance=True)
    assert visited == expected
    assert found.row[0] == (expected[0] if expected else NO_ROW)


def test_the_row_on_offer_is_kept_while_it_matches():
    table = table_of([("red", "1", "1"), ("red", "1", "1"), ("blue", "1", "1")])
    assert search(table, (0, UNSET, UNSET), current=1, keep=True).row[0] == 1
    assert search(table, (1, UNSET, UNSET), current=1, keep=True).row[0] == 2


def test_agreement_is_the_share_of_matches_like_the_chosen_row():
    table = table_of([("red", "1", "1"), ("red", "2", "1"), ("blue", "3", "1"), ("red", "5", "1")])
    assert search(table, (UNSET, UNSET, UNSET)).agreement[0, :3].tolist() == [0.75, 0.25, 1]


def test_ranks_hold_where_a_table_outgrows_one_byte():
    for size in (254, 255, 256, 257):
        table = table_of([("red", str(number), "1") for number in range(size)])
        assert search(table, (UNSET, 0, UNSET)).count[0] == size
        assert search(table, (UNSET, size - 1, UNSET)).count[0] == 1


def test_rows_that_can_answer_the_most_are_offered_first():
    cells = {"name": list("abcd"), "phone": ["", "1", "", "2"], "fax": ["", "", "3", "4"]}
    table = Task("t", TaskSpec(table="t.csv", key="name", answer=["phone", "fax"]), cells).table
    offered, yes = [NO_ROW], np.array([True])
    for _ in range(4):
        offered += list(table.search(np.array([[UNSET]]), np.array(offered[-1:]), ~yes, yes).row)
    assert offered[1:] == [3, 1, 2, 0]
