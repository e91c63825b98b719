"""Training and answering as a table grows, from a file and through SQL."""

from __future__ import annotations

import asyncio
import os
import time
from argparse import Namespace
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import sqlalchemy as sql

from benchmarks.products import (
    CATEGORIES,
    COLOURS,
    HEADER,
    TASK,
    product_name,
    products,
    write_products,
)
from benchmarks.servers import postgres
from benchmarks.tables import print_table
from benchmarks.training import saved_tasks, train
from rasa_rl_policies.evaluation.quiet import quiet_rasa

_CONVERSATIONS = 20


def run(options: Namespace) -> None:
    rows = []
    with TemporaryDirectory() as name, postgres() as server:
        work = Path(name)
        for size in 1000, 100_000:
            write_products(work / f"{size}.csv", size)
            rows.append([f"{size:,}", "CSV", *_measured(work, size, table=f"../{size}.csv")])
        for kind, url in ("SQLite", f"sqlite:///{work}/shop.db"), ("PostgreSQL", server.url):
            os.environ["PRODUCTS_URL"], engine = url, sql.create_engine(url)
            _fill(engine, size := 1_000_000)
            source = {"table": "products", "database_env": "PRODUCTS_URL"}
            rows.append([f"{size:,}", kind, *_measured(work, size, **source)])
    headers = ["Rows", "In", "`rasa train`, s", "A turn, ms", "95% within"]
    print_table(headers, rows)


def _fill(engine: Any, count: int) -> None:
    """With a primary key, and the one index that the docs advise."""
    types = {"price": sql.Integer}
    columns = (sql.Column(name, types.get(name, sql.Text)) for name in HEADER)
    key = sql.Column("id", sql.Integer, primary_key=True)
    table = sql.Table("products", sql.MetaData(), key, *columns)
    table.create(engine)
    with engine.begin() as connection:
        connection.execute(table.insert(), [dict(zip(HEADER, row)) for row in products(count)])
        connection.exec_driver_sql("CREATE INDEX by_name ON products (lower(name))")
        connection.exec_driver_sql("ANALYZE")


def _measured(work: Path, size: int, **source: str) -> list[str]:
    project = Path(mkdtemp(dir=work))
    (project / "data").mkdir()
    (project / "domain.yml").write_text('version: "3.1"\n', encoding="utf-8")
    tasks = saved_tasks(project / "tasks.yml", {"product": TASK | source})
    start = time.perf_counter()
    model = train(project, project, tasks, {"name": "rasa_rl_policies.DCDAPolicy"}, part="")
    seconds = time.perf_counter() - start
    with quiet_rasa():
        turns = asyncio.run(_turn_times(model, size))
    return [
        f"{seconds:.0f}",
        f"{1000 * median(turns):.0f}",
        f"{1000 * quantiles(turns, n=20)[-1]:.0f}",
    ]


async def _turn_times(model: Path, size: int) -> list[float]:
    """Of whole turns through Rasa, NLU included."""
    from rasa.core.agent import Agent

    agent, chance, times = Agent.load(str(model)), Random(1), []
    for conversation in range(_CONVERSATIONS + 1):
        number = chance.randrange(size)
        for message in (
            "I need a product",
            f"a {chance.choice(COLOURS)} {chance.choice(CATEGORIES)}",
            f"under {chance.randrange(300, 1900)}",
            "another one",
            f"what's the phone number of {product_name(number)}?",
        ):
            start = time.perf_counter()
            replies = await agent.handle_text(message, sender_id=str(conversation))
            times += [time.perf_counter() - start] * bool(conversation)  # the first warms up
        if f"{number:07d}" not in str(replies):
            raise RuntimeError(f"'{message}' was answered with {replies}")
    return times
