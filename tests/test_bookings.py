"""Changing and cancelling bookings, in the conversation and through the example's actions."""

import asyncio
import csv
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress

import pytest
import sqlalchemy as sql
from openpyxl import load_workbook
from rasa.core.tracker_store import RedisTrackerStore, SQLTrackerStore
from rasa.utils.endpoints import EndpointConfig

from benchmarks.servers import Server, free_port, postgres, postgres_programs, redis
from example_bot.diary import Diary, Refusal, Table, bookings
from tests.projects import BIKE_TASKS, REPAIR_TASK, ROOT, Bot, Project
from tests.test_cli import run

BOOKED = "I want the Heron bike", "book it", "3", "yes"
AT_READ_BACK = "tell me about Saffron Lantern", "book it for 4 people on Friday at 7pm"


@pytest.fixture(scope="module")
def hire(tmp_path_factory):
    project = Project.shop(tmp_path_factory.mktemp("hire"))
    project.write("tasks.yml", BIKE_TASKS + REPAIR_TASK)
    store = {"type": "SQL", "dialect": "sqlite", "db": str(project.folder / "talk.db")}
    project.write("endpoints.yml", json.dumps({"tracker_store": store}))
    project.served = project.bot(tracker_store=SQLTrackerStore(db=store["db"]))
    return project


def listed(project, chat, capsys):
    printed = run(capsys, "bookings", "--endpoints", project.folder / "endpoints.yml", "--json")[1]
    rows = json.loads(printed)["bookings"]
    return [(row["status"], row["bike_days"]) for row in rows if row["sender"] == chat.sender]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["make it 5 days", "yes"], [("changed", "5")]),
        (["change my booking", "the number of days", "2", "yes"], [("changed", "2")]),
        (["make it 5 days", "never mind", "yes"], [("booked", "3")]),
        (["make it 5 days", "no", "no", "yes"], [("booked", "3")]),
        (["book it again for 6 days", "yes"], [("booked", "3"), ("booked", "6")]),
        (["I want the Otter bike", "book it for 1 day", "yes"], [("booked", "3"), ("booked", "1")]),
        (["cancel my booking", "yes"], [("cancelled", "3")]),
        (["cancel it", "yes, cancel it"], [("cancelled", "3")]),
        (["cancel it", "no, don't cancel"], [("booked", "3")]),
        (["cancel it", "leave it"], [("booked", "3")]),
        (["cancel it", "yes but wait"], [("booked", "3")]),
        (["cancel it", "thanks", "yes"], [("booked", "3")]),
        (["/session_start", "cancel my booking", "yes"], [("cancelled", "3")]),
        (["/session_start", "change my booking to 4 days", "yes"], [("changed", "4")]),
        (
            ["book it again for 6 days", "yes", "cancel my booking", "no", "yes"],
            [("cancelled", "3"), ("booked", "6")],
        ),
        (
            ["I want Otter", "book it for 1 day", "yes", "cancel my booking of Heron", "yes"],
            [("cancelled", "3"), ("booked", "1")],
        ),
        (
            ["I want Otter", "book it for 1 day", "yes", "cancel it", "no, the Heron", "yes"],
            [("cancelled", "3"), ("booked", "1")],
        ),
        (
            ["I want Otter", "book it for 1 day", "yes", "change {first} to 9 days", "yes"],
            [("changed", "9"), ("booked", "1")],
        ),
    ],
)
def test_what_follows_a_booking(hire, capsys, messages, expected):
    chat = hire.served.chat(*BOOKED)
    first = chat.slot("bike_reference")
    for message in messages:
        chat.say(message.format(first=first))
    assert sorted(listed(hire, chat, capsys)) == sorted(expected)


@pytest.mark.parametrize("reference", ["GFI74NM7", "abcdefg2", "2QW3ER44", "ZZZZZZTO5"])
def test_a_references_last_digit_opens_no_range(hire, reference):
    def read(text):
        entities = asyncio.run(hire.served.agent.parse_message(text))["entities"]
        return [reading[1:3] for entity in entities for reading in entity["readings"]]

    assert ["days", "9"] in read(f"change {reference} to 9 days")
    assert ["day_rate", "20"] in read("a bike under20")


@pytest.mark.skipif(not shutil.which("redis-server"), reason="Redis is not installed")
def test_bookings_are_listed_from_redis_too(hire, capsys, tmp_path):
    project = Project(tmp_path)
    with redis() as server:
        store = RedisTrackerStore(None, host="127.0.0.1", port=server.port)
        chat = Bot(hire.model, tracker_store=store).chat(*BOOKED, "/session_start")
        address = {"type": "redis", "url": "127.0.0.1", "port": server.port}
        project.write("endpoints.yml", json.dumps({"tracker_store": address}))
        assert listed(project, chat, capsys) == [("booked", "3")]
    _, printed = run(capsys, "bookings", "--endpoints", tmp_path / "endpoints.yml")
    assert "endpoints.yml: tracker_store: cannot be read" in printed


def test_exported_cells_stay_text_and_nothing_is_overwritten(hire, capsys, tmp_path):
    hire.served.chat('/repair{"problem": "=1+1", "time": "10:00"}', "yes")
    export = "bookings", "--endpoints", hire.folder / "endpoints.yml", "--out"
    assert run(capsys, *export, tmp_path / "b.csv")[0] == 0
    with (tmp_path / "b.csv").open(encoding="utf-8-sig") as file:
        assert "'=1+1" in [row["repair_problem"] for row in csv.DictReader(file)]
    run(capsys, *export, tmp_path / "b.xlsx")
    cells = [cell for row in load_workbook(tmp_path / "b.xlsx").active for cell in row]
    assert [cell.data_type for cell in cells if cell.value == "=1+1"] == ["s"]
    assert "exists already" in run(capsys, *export, tmp_path / "b.csv")[1]


@pytest.fixture(scope="module")
def restaurant(with_actions, tmp_path_factory):
    url, port = f"sqlite:///{tmp_path_factory.mktemp('diary')}/bookings.db", free_port()
    settings = {"BOOKINGS_URL": url, "SEATS_PER_SITTING": "6", "SANIC_HOST": "127.0.0.1"}
    command = sys.executable, "-m", "rasa_sdk", "--actions", "example_bot.actions", "--port", port
    with Server(command, port, cwd=ROOT, env=os.environ | settings) as server:
        endpoint = EndpointConfig(f"http://127.0.0.1:{port}/webhook")
        bot = Bot(with_actions.model, action_endpoint=endpoint)
        bot.actions_server, bot.database = server, sql.create_engine(url)
        yield bot


def tables_of(bot, chat):
    query = sql.select(bookings.c.day, bookings.c.people, bookings.c.cancelled)
    with bot.database.connect() as connection:
        return connection.execute(query.where(bookings.c.sender == chat.sender)).all()


def test_a_full_sitting_is_refused_until_a_table_is_given_up(restaurant):
    first, second = (restaurant.chat(*AT_READ_BACK, "yes") for _ in range(2))
    assert "only has room for 2 at that hour. What would you like to change?" in second.reply
    assert second.slot("restaurant_reference") is None
    first.say("make it 7 people")
    assert "only has room for 6" in first.say("yes")
    first.say("never mind")
    assert tables_of(restaurant, first) == [("Friday", 4, False)]

    first.say("cancel my booking")
    assert "cancelled" in first.say("yes")
    second.say("5 people")
    second.say("yes")
    assert tables_of(restaurant, first) == [("Friday", 4, True)]
    assert tables_of(restaurant, second) == [("Friday", 5, False)]


def test_with_the_action_server_away_nothing_is_reported_done(restaurant):
    booked = restaurant.chat(*AT_READ_BACK, "on Monday", "yes", "cancel my booking")
    trying = restaurant.chat(*AT_READ_BACK, "on Tuesday")
    restaurant.actions_server.kill()
    for chat in booked, trying:
        assert "couldn't find out" in chat.say("yes")
    restaurant.actions_server.start()
    for chat in booked, trying:
        chat.say("yes")
    assert tables_of(restaurant, booked) == [("Monday", 4, True)]
    assert tables_of(restaurant, trying) == [("Tuesday", 4, False)]


def test_a_turn_that_was_lost_after_booking_does_not_book_twice(restaurant):
    chat = restaurant.chat(*AT_READ_BACK, "on Sunday")
    saved = chat.tracker
    chat.say("yes")
    asyncio.run(restaurant.agent.tracker_store.save(saved))
    chat.say("make it 2 people")
    chat.say("yes")
    assert tables_of(restaurant, chat) == [("Sunday", 2, False)]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_simultaneous_bookings_never_exceed_the_seats(tmp_path, kind):
    if kind == "postgresql" and not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with postgres() if kind == "postgresql" else nullcontext() as server:
        diary = Diary(server.url if server else f"sqlite:///{tmp_path}/b.db", seats=10)

        def book(user):
            with suppress(Refusal):
                return diary.save(user, user, Table("Fig", "Monday", "19:00", 2))

        with ThreadPoolExecutor(8) as pool:
            references = set(pool.map(book, [f"user{n % 12}" for n in range(36)]))
    assert len(references - {None}) == 5
