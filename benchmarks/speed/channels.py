"""A whole turn as a user waits for it: in `rasa shell`, and over REST."""

from __future__ import annotations

import json
import signal
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pexpect
import requests

from benchmarks import ROOT
from benchmarks.servers import Server, free_port
from benchmarks.speed.commands import program
from benchmarks.training import environment_for

_PROMPT = "\x1b[?2004h"  # the terminal's bracketed paste, which each new prompt turns on
_START_UP = 180  # seconds


def in_the_shell(model: Path, errands: list[list[str]]) -> tuple[float, float]:
    """Seconds to the first prompt, and for the median turn."""
    start, arguments = time.perf_counter(), ["shell", *_arguments(model, free_port())]
    settings = environment_for(model.parent) | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    with pexpect.spawn(
        program("rasa"), arguments, _START_UP, cwd=model.parent, env=settings, encoding="utf-8"
    ) as shell:
        shell.delaybeforesend = None
        shell.expect_exact(_PROMPT)

        def say(sender: int, message: str) -> None:
            shell.send(f"{message}\r")
            shell.expect_exact(_PROMPT)

        seconds = time.perf_counter() - start, _median_turn(say, errands[:3])
        shell.kill(signal.SIGKILL)
        shell.wait()  # closing would wait only a moment for it to end
        return seconds


def over_rest(model: Path, errands: list[list[str]]) -> float:
    """With trackers in SQLite, as a new project has them."""
    port, endpoints = free_port(), model.with_name("endpoints.yml")
    store = {"type": "SQL", "dialect": "sqlite", "db": str(model.with_name("trackers.db"))}
    endpoints.write_text(json.dumps({"tracker_store": store}), encoding="utf-8")
    command = program("rasa"), "run", *_arguments(model, port)
    files = "--endpoints", endpoints, "--credentials", ROOT / "credentials.yml"
    url, settings = f"http://127.0.0.1:{port}/webhooks/rest/webhook", environment_for(model.parent)
    server = Server([*command, *files], port, cwd=model.parent, env=settings)
    with server, requests.Session() as web:

        def say(sender: int, message: str) -> None:
            web.post(url, json={"sender": str(sender), "message": message}).raise_for_status()

        return _median_turn(say, errands)


def _arguments(model: Path, port: int) -> list[str]:
    return ["--model", str(model), "--interface", "127.0.0.1", "--port", str(port)]


def _median_turn(say: Callable[[int, str], None], errands: list[list[str]]) -> float:
    seconds = []
    for sender, errand in enumerate(errands):
        for message in errand:
            start = time.perf_counter()
            say(sender, message)
            seconds.append(time.perf_counter() - start)
    return median(seconds[len(errands[0]) :])
