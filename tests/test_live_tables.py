"""Tasks whose table is in a real database."""

import itertools
import json
import sqlite3
import tarfile
import time
from contextlib import ExitStack, suppress
from datetime import date
from types import SimpleNamespace
from weakref import WeakKeyDictionary

import numpy as np
import pytest
import sqlalchemy as sql
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.servers import postgres, postgres_programs
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.mistakes import InputError, Unreachable
from rasa_rl_policies.dialogue.sql import database, vocabulary
from rasa_rl_policies.dialogue.sql.live_table import LiveTable
from rasa_rl_policies.dialogue.values import UNSET
from tests.projects import REPAIR_TASK, Project

TASKS = """\
tasks:
  bike:
    table: Bikes
    database_env: BIKES_URL
    timeout: 0.5
    key: name
    search: [colour, rate, electric, terrain, free_from]
    answer: [phone]
    booking: {days: number}
    columns:
      rate: {compare: at_most}
      terrain: {type: list}
      free_from: {compare: at_most}
"""
BIKES = sql.Table(
    "Bikes",
    sql.MetaData(),
    sql.Column("id", sql.Integer, primary_key=True),
    *(sql.Column(name, sql.Text) for name in ("Name", "colour", "terrain", "phone", "secret")),
    sql.Column("rate", sql.Integer),
    sql.Column("electric", sql.Boolean),
    sql.Column("free_from", sql.Date),
)
ROWS = [
    (1, "Swift", "red", "road", "0100 001", "hush-hush", 12, False, date(2030, 5, 1)),
    (2, "Heron", " Red", "road; gravel", "0100 002", None, 18, True, date(2030, 5, 9)),
    (3, "Otter", "blue", "gravel", "0100 003", None, 9, False, None),
    (4, "Otter", "blue", "gravel", "0100 004", None, 9, False, None),
    (5, "Falcon", None, None, None, None, 30, True, date(2030, 6, 1)),
]
AT_READ_BACK = "I want the Heron bike", "book it", "3"


class Shop:
    def __init__(self, folder, url, server=None):
        self.engine, self.server = sql.create_engine(url, pool_pre_ping=True), server
        BIKES.create(self.engine)
        self.restock()
        self.project = Project.shop(folder)
        self.project.write("tasks.yml", TASKS + REPAIR_TASK)

    def change(self, statement):
        with self.engine.begin() as connection:
            connection.execute(statement)

    def restock(self):
        self.change(BIKES.delete())
        self.change(BIKES.insert().values(ROWS))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def opened(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    if request.param == "postgresql" and not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with ExitStack() as stack:
        server = stack.enter_context(postgres()) if request.param == "postgresql" else None
        url = server.url.replace("@", ":hunter2@") if server else f"sqlite:///{folder}/hunter2.db"
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("BIKES_URL", url)
        patch.setattr(database, "_FIRST_PAUSE", 0.3)
        patch.setattr(database, "_LONGEST_PAUSE", 0.3)
        shop = Shop(folder, url, server)
        shop.bot = shop.project.bot()
        yield shop


@pytest.fixture
def shop(opened):
    yield opened
    opened.restock()


def test_the_model_holds_neither_the_url_nor_unused_columns(shop):
    with tarfile.open(shop.project.model) as archive:
        content = b"".join(archive.extractfile(m).read() for m in archive if m.isfile())
    assert b"Heron" in content
    assert b"hunter2" not in content
    assert b"hush-hush" not in content


@settings(max_examples=30)
@given(seed=st.integers(0, 10_000))
def test_the_database_finds_what_a_file_would(opened, seed):
    task, rng = (
        load_tasks(opened.project.folder / "tasks.yml").tasks[0],
        np.random.default_rng(seed),
    )
    wishes = [rng.choice(task.table.distinct(column)) for column in range(task.lookup_part.stop)]
    wanted = np.where(rng.random(len(wishes)) < 0.3, wishes, UNSET)
    live = LiveTable(task, Codebook())

    def phones(table):
        return sorted(table.fetch(row)["phone"] for row in table.matching_rows(wanted))

    assert phones(live) == phones(task.table)
    assert live.count(wanted[None]) == task.table.count(wanted[None])


def test_changed_and_new_rows_need_no_training(shop):
    chat = shop.bot.chat("an electric bike for gravel under 20")
    assert chat.slot("bike_name") == "Heron"
    assert {e.key for e in chat.events if e.type_name == "slot"} <= chat.tracker.slots.keys()
    shop.change(BIKES.update().where(BIKES.c.id == 2).values(phone="0199 {bike_name}"))
    assert "0199 {bike_name}" in chat.say("phone number?")
    new = {"id": 6, "Name": "Quetzal O'Hara", "colour": "mauve", "phone": "0100 006"}
    shop.change(BIKES.insert().values(new))
    assert "0100 006" in shop.bot.chat().say("phone number of quetzl o'hara")
    assert shop.bot.chat("a mauve bike").slot("bike_name") == "Quetzal O'Hara"


def test_past_the_vocabulary_names_are_found_word_for_word(shop, monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_VALUES", 3)
    monkeypatch.setattr(vocabulary, "_readings", WeakKeyDictionary())
    shop.change(BIKES.insert().values(id=6, Name="Red Kite", phone="0100 006"))
    assert "0100 006" in shop.bot.chat().say("what's the phone number of red kite?")


def test_rows_of_one_name_stay_apart(shop):
    chat = shop.bot.chat("tell me about Otter")
    first = chat.say("phone?")
    chat.say("another one")
    assert {first[:29], chat.say("phone?")[:29]} == {
        f"The phone number is 0100 00{n}." for n in "34"
    }


def test_a_row_that_changes_is_not_booked_unseen(shop):
    chat = shop.bot.chat(*AT_READ_BACK)
    shop.change(BIKES.update().where(BIKES.c.id == 2).values(rate=99))
    assert "99" in chat.say("yes")
    assert chat.slot("bike_reference") is None


def test_a_users_text_is_only_ever_a_value(shop):
    chat = shop.bot.chat("/bike" + json.dumps({"name": "x'; DELETE FROM Bikes; --"}))
    assert "utter_bike_no_match" in chat.actions
    assert shop.bot.chat("I want Heron").slot("bike_name") == "Heron"


def test_a_slow_database_costs_one_timeout_and_not_the_conversation(shop):
    chat = shop.bot.chat(*AT_READ_BACK)
    with shop.engine.connect() as holder:
        holder.exec_driver_sql('BEGIN; LOCK TABLE "Bikes"' if shop.server else "BEGIN EXCLUSIVE")
        chat.say("yes")
        assert chat.actions == ["utter_unavailable"]
        holder.exec_driver_sql("ROLLBACK")
    time.sleep(0.3)
    chat.say("yes")
    assert chat.actions == ["utter_bike_booked"]


def test_other_tasks_go_on_while_the_database_is_down(shop):
    if not shop.server:
        pytest.skip("a file has no server to stop")
    chat = shop.bot.chat("a red bike")
    shop.server.kill()
    try:
        chat.say("is it electric?")
        assert chat.actions == ["utter_unavailable"]
        chat.say("I need a repair")
        assert chat.slot("active_task") == "repair"
    finally:
        shop.server.start()
    time.sleep(0.3)
    chat.say("back to the bike")
    assert chat.slot("bike_colour").lower() == "red"


@pytest.mark.parametrize(
    ("url", "old", "new", "message"),
    [
        ("", "", "", "BIKES_URL cannot be read: that environment variable is not set"),
        ("hunter2", "", "", "that is no URL of a known dialect"),
        ("sqlite:///{}/none.db", "", "", "there is no file"),
        ("sqlite:///{}/empty.db", "", "", "it has no table 'Bikes'"),
        (
            "",
            "BIKES_URL",
            "postgresql://me:hunter2@host/db",
            "give the bare name of the environment",
        ),
        ("", "table: Bikes", "table: postgresql://me:hunter2@host/db", "put the URL in an environ"),
    ],
)
def test_a_mistake_is_named_and_the_url_is_not(tmp_path, monkeypatch, url, old, new, message):
    sqlite3.connect(tmp_path / "empty.db").close()
    monkeypatch.setenv("BIKES_URL", url.format(tmp_path))
    (tmp_path / "tasks.yml").write_text(TASKS.replace(old, new))
    with pytest.raises(InputError, match=message) as raised:
        load_tasks(tmp_path / "tasks.yml")
    assert "hunter2" not in str(raised.value)
    assert not (tmp_path / "none.db").exists()


def test_the_pause_doubles_while_only_some_queries_fail(tmp_path, monkeypatch):
    def pause_after_a_failure():
        with pytest.raises(Unreachable, match="no such table"):
            table.rows(sql.text("SELECT * FROM missing"), 5)
        for waited in itertools.count(1):
            clock.now += 1
            with suppress(Unreachable):
                table.rows(sql.text("SELECT 1"), 5)
                return waited

    clock = SimpleNamespace(now=1000, monotonic=lambda: clock.now)
    monkeypatch.setattr(database, "time", clock)
    monkeypatch.setattr(database, "_FIRST_PAUSE", 1)
    monkeypatch.setattr(database, "_LONGEST_PAUSE", 30)
    (tmp_path / "empty.db").touch()
    table = database.SqlTable("URL", f"sqlite:///{tmp_path}/empty.db", "missing")
    assert [pause_after_a_failure() for _ in range(7)] == [1, 2, 4, 8, 16, 30, 30]
    clock.now += 60
    assert pause_after_a_failure() == 1
