import shutil

import pytest

from benchmarks.servers import postgres_programs
from benchmarks.serving import survive_a_kill


@pytest.mark.skipif(
    not (postgres_programs() and shutil.which("redis-server")),
    reason="PostgreSQL or Redis is not installed",
)
def test_bookings_survive_a_killed_server(with_actions, monkeypatch):
    monkeypatch.setenv("TICKET_LOCK_LIFETIME", "10")
    counts = survive_a_kill(with_actions.model, conversations=24)
    assert counts["Booked"] == 24
    assert counts["Lost"] == counts["Doubled"] == counts["Crossed"] == 0
    assert counts["Cut off by the kill"] > 0
