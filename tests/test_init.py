"""From users' own tables to tasks, and from their words to searches."""

import json
import re
from datetime import date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from rasa_rl_policies.cli.main import main
from rasa_rl_policies.dialogue.files.table_files import read_table
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.limits import MOST_ROWS, MOST_TASKS
from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.evaluation.scores import evaluate
from rasa_rl_policies.language.spotter import Spotter
from rasa_rl_policies.multitask.team import Team
from tests.projects import PUBLIC_DATA, Project
from tests.test_cli import run

GEAR = """\
SKU,Product Name,Category,Price,Rating,Weight (kg),In Stock,Tags,Released,Shop Phone,Postcode
P1,Aero Pro,Laptop,1299.50,4.5,1.4,yes,work | travel,2026-03-25,01632 960001,02134
P2,Aero Lite,Laptop,499.00,3.9,2.2,no,work,2026-05-04,01632 960002,10001
P3,Halo,Speaker,89.99,4.8,0.6,yes,travel | outdoor,2026-06-01,01632 960003,02134
P4,Halo,Speaker,149.00,4.1,3.5,yes,home,2026-11-30,,94105
P5,{Kite},Camera,640.00,,0.5,no,outdoor,2026-12-15,01632 960005,10001
"""
AS_SAVED = {
    "German Excel": "\ufeff"
    + re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3.\2.\1", GEAR.replace(",", ";").replace(".", ",")),
    "US dates": re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\2/\3/\1", GEAR),
    "dates in words": GEAR.replace("2026-03-25", "25 March 2026").replace("2026-05-04", "4-May-26"),
    "title and gaps": "Our gear, spring list,,,,,,,,,\r\r" + GEAR.replace("\n", "\r,,,,,,,,,,\r"),
    "true and false": GEAR.replace("yes", "TRUE").replace(",no,", ",FALSE,"),
    "spaces and capitals": GEAR.replace(",", " , ").replace("Product Name", "PRODUCT  NAME"),
}


def started(tmp_path, capsys, table):
    out = tmp_path / f"from_{len(list(tmp_path.iterdir()))}"
    status, printed = run(capsys, "init", table, "--out", out)
    assert status == 0, printed
    return load_tasks(out / "tasks.yml")


def saved(tmp_path, text, name="Our Products 2027.csv"):
    (tmp_path / name).write_bytes(text.encode())
    return tmp_path / name


def shape(task_set):
    (task,) = task_set.tasks
    return task.name, [(field.name, field.kind) for field in task.fields], task.cells


@pytest.fixture
def gear(tmp_path, capsys):
    return started(tmp_path, capsys, saved(tmp_path, GEAR))


def test_columns_are_proposed_by_what_they_hold(gear):
    (task,) = gear.tasks
    assert (task.name, task.spec.key) == ("product", "product_name")
    assert task.spec.answer == ["sku", "shop_phone", "postcode"]
    assert task.cells["postcode"][0] == "02134"
    assert task.fields[task.field_index["tags"]].choices == ("work", "travel", "outdoor", "home")
    assert task.fields[task.field_index["in_stock"]].is_yes_no
    assert evaluate(Team(gear), 500, seed=0)["success"] > 0.98


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_gives_the_same_bot_however_it_was_saved(gear, tmp_path, capsys, form):
    assert shape(started(tmp_path, capsys, saved(tmp_path, AS_SAVED[form]))) == shape(gear)


def test_a_workbook_gives_the_same_bot(gear, tmp_path, capsys):
    book = Workbook()
    header, *rows = (line.split(",") for line in GEAR.splitlines())
    for row in ["Price list"], [], header:
        book.active.append(row)
    for sku, name, kind, price, rating, weight, stock, tags, day, phone, postcode in rows:
        numbers = float(price), float(rating) if rating else None, float(weight)
        rest = stock == "yes", tags, datetime.fromisoformat(day), phone, int(postcode)
        book.active.append([sku, name, kind, *numbers, *rest])
        book.active.cell(book.active.max_row, 4).number_format = "0.00"
        book.active.cell(book.active.max_row, 11).number_format = "00000"
    book.create_sheet("Notes").append(["Ask before discounting."])
    book.save(tmp_path / "products.xlsx")
    assert shape(started(tmp_path, capsys, tmp_path / "products.xlsx")) == shape(gear)


def test_a_workbooks_cells_read_as_they_are_shown(tmp_path):
    book, formats = Workbook(), ["[$£-809]#,##0.00", "0%", "(000) 000-0000", "h:mm", "General"]
    book.active.append(list("abcde"))
    book.active.append([12.5, 0.07, 2025550143, time(18, 30), 447700900123])
    for cell, style in zip(book.active[2], formats):
        cell.number_format = style
    book.save(tmp_path / "t.xlsx")
    cells = [column[0] for column in read_table(tmp_path / "t.xlsx", ["a"]).values()]
    assert cells == ["£12.50", "7%", "(202) 555-0143", "18:30", "447700900123"]


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    book = Workbook()
    rows = [["Stock"], ["name", "kind", "shelf"], ["Alp", "tent", "top"], ["Bay"], [], ["Cove"]]
    for row in *rows, ["Dune"]:
        book.active.append(row)
    for cells in "A1:C1", "A4:A5", "B3:B6", "C3:C4":
        book.active.merge_cells(cells)
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", ["name"]) == {
        "name": ["Alp", "Bay", "Cove", "Dune"],
        "kind": ["tent", "tent", "tent", ""],
        "shelf": ["top", "top", "", ""],
    }


def test_nothing_is_overwritten_or_half_written(tmp_path, capsys):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "domain.yml").write_text("mine")
    status, printed = run(capsys, "init", saved(tmp_path, GEAR), "--out", tmp_path / "bot")
    assert (status, "domain.yml: exists already" in printed) == (1, True)
    assert [path.read_text() for path in (tmp_path / "bot").iterdir()] == ["mine"]


def test_a_stray_word_does_not_stop_numbers_from_being_compared(tmp_path, capsys):
    rows = "".join(f"Item {letter},{n}.0E+01\n" for n, letter in enumerate("abcdefghijk", 1))
    (task,) = started(tmp_path, capsys, saved(tmp_path, f"name,price\n{rows}Last,ask us\n")).tasks
    assert task.fields[task.field_index["price"]].extent == (10, 110)
    assert task.cells["price"][-1] == ""


def test_dates_in_doubt_are_not_guessed(tmp_path, capsys):
    table = saved(tmp_path, "name,starts\nA,03/04/2030\nB,05/06/2030\n", "events.csv")
    arguments = "init", table, "--out", tmp_path / "bot"
    assert "'03/04/2030' may put the day or month first. Add --date-" in run(capsys, *arguments)[1]
    run(capsys, *arguments, "--date-order", "mdy")
    assert load_tasks(tmp_path / "bot" / "tasks.yml").tasks[0].cells["starts"][0] == "2030-03-04"


@pytest.mark.skipif(not PUBLIC_DATA.is_dir(), reason="the public data is not here")
@pytest.mark.parametrize("table", ["cambridge/attractions", "multiwoz/hotel", "multiwoz/train"])
def test_public_tables_give_tasks_that_can_be_played(tmp_path, capsys, table):
    task_set = started(tmp_path, capsys, PUBLIC_DATA / f"{table}.csv")
    assert evaluate(Team(task_set), 300, seed=0)["success"] > 0.95


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tasks: " + "[" * 5000, "nests deeper than the limit"),
        ("a: &a [*a]", "its aliases stand for more than the limit"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)),
            "its aliases stand for more than the limit",
        ),
        (json.dumps({"tasks": {f"t{n}": {} for n in range(MOST_TASKS + 1)}}), "limit of 200 tasks"),
        ("tasks: {t: {table: long.csv, key: a}}", "limit of 500,000 rows"),
        ("tasks: {t: {table: wide.csv, key: a}}", "limit of 1,000 columns"),
        (
            f"tasks: {{t: {{table: x.csv, key: a, search: {list(range(51))}}}}}",
            "limit of 50 search",
        ),
    ],
    ids=["depth", "loop", "aliases", "tasks", "rows", "columns", "fields"],
)
def test_input_past_a_limit_is_refused(tmp_path, text, message):
    saved(tmp_path, "a\n" + "x\n" * (MOST_ROWS + 1), "long.csv")
    saved(tmp_path, "a," * 1001, "wide.csv")
    with pytest.raises(InputError, match=message):
        load_tasks(saved(tmp_path, text, "tasks.yml"))


MONDAY = date(2027, 1, 4)
WISHES = {
    "under 500": {"price": "500"},
    "over £200 but no more than 1.2k": {"price_min": "200", "price": "1200"},
    "between 100 and 300 pounds": {"price_min": "100", "price": "300"},
    "$100-$300": {"price_min": "100", "price": "300"},
    "price 300 or more": {"price_min": "300"},
    "rating of at least 4 and under 2 kg": {"rating": "4", "weight_kg": "2"},
    "rating 4+": {"rating": "4"},
    "1 to 2 kg": {"weight_kg_min": "1", "weight_kg": "2"},
    "released after 3rd of May": {"released": "2026-05-04"},
    "before 2026-06-01": {"released_max": "2026-05-31"},
    "in June": {"released": "2026-06-01", "released_max": "2026-06-30"},
    "between 1 May and 3 June": {"released": "2026-05-01", "released_max": "2026-06-03"},
    "may I have a speeker": {"category": "Speaker"},
}
DAYS = {
    "tomorrow": "2027-01-05",
    "the day after tomorrow": "2027-01-06",
    "on Friday": "2027-01-08",
    "next Monday": "2027-01-11",
    "Wednesday next week": "2027-01-13",
    "in two weeks": "2027-01-18",
    "the 2nd": "2027-02-02",
    "Jan 3": "2028-01-03",
    "12/02": "2027-02-12",
    "Friday 5 March 2027": "2027-03-05",
}


def spotted(spotter, text):
    mentions = spotter.spot(text, MONDAY)
    return {m.readings[0].column: m.readings[0].value for m in mentions if m.kind == "value"}


@pytest.mark.parametrize("text", WISHES)
def test_ranges_and_dates_are_read_as_people_say_them(gear, text):
    assert spotted(Spotter(gear), text) == WISHES[text]


def test_a_month_with_no_year_is_the_one_that_the_table_has(gear):
    for today in date(2020, 8, 1), date(2031, 1, 1):
        assert Spotter(gear).spot("from June", today)[0].readings[0].value == "2026-06-01"


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    project = Project.shop(tmp_path_factory.mktemp("gear"))
    main(["init", str(saved(project.folder, GEAR)), "--out", str(project.folder / "new")])
    written = (project.folder / "new" / "tasks.yml").read_text().replace("tables/", "new/tables/")
    project.write("tasks.yml", written + "    booking: {day: date}\n")
    found = project.bot()
    found.spotter = Spotter(load_tasks(project.folder / "tasks.yml"))
    return found


@pytest.mark.parametrize("text", DAYS)
def test_a_day_to_book_is_read_as_people_say_it(bot, text):
    (mention,) = bot.spotter.spot(text, MONDAY)
    assert {reading.column: reading.value for reading in mention.readings}["day"] == DAYS[text]


_BITS = "between from to and under over or more - / + £ k kg 0 3 31 2027 1.5 rd the may feb in"


@given(st.lists(st.sampled_from(_BITS.split()), max_size=7), st.sampled_from([" ", ""]))
def test_no_jumble_of_numbers_and_dates_breaks_the_spotter(bot, bits, gap):
    text = gap.join(bits)
    assert all(0 <= m.start <= m.end <= len(text) for m in bot.spotter.spot(text, MONDAY))


def test_a_search_by_range_list_and_feature(bot):
    chat = bot.chat("something for travel under 200, in stock")
    assert chat.slot("product_sku") == "P3"
    chat.say("over 1000")
    assert chat.slot("product_sku") == "P1"
    assert "01632 960001" in chat.say("what's the phone?")
    chat = bot.chat("a speaker under 200, any tags", "something cheaper")
    assert chat.slot("product_sku") == "P3"


def test_namesakes_are_offered_in_turn_and_braces_stay_text(bot):
    chat = bot.chat("tell me about Halo", "another one")
    assert (chat.slot("product_product_name"), chat.slot("product_sku")) == ("Halo", "P4")
    assert "{Kite} is a Camera" in bot.chat("I need a camera").reply
