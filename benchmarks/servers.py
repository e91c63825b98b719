"""Real servers on free loopback ports, in folders of their own."""

from __future__ import annotations

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

_START_UP = 180  # seconds


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A process group, which can be killed and started again on its port."""

    def __init__(self, command: Sequence[object], port: int, **popen: Any) -> None:
        self.port, self._command, self._popen = port, list(map(str, command)), popen

    def __enter__(self) -> Server:
        self._log = TemporaryFile("w+")
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()
        self._log.close()

    def start(self) -> None:
        self._process = subprocess.Popen(
            self._command, stdout=self._log, stderr=self._log, start_new_session=True, **self._popen
        )
        deadline = time.monotonic() + _START_UP
        while not self._is_ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                self._log.seek(0)
                raise RuntimeError(f"{self._command[0]} did not start:\n{self._log.read()}")
            time.sleep(0.1)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Server):
    @property
    def url(self) -> str:
        return f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    def kill(self) -> None:
        """Its backends leave the process group, so it is asked to take them down with it."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def _is_ready(self) -> bool:
        ask = [Path(self._command[0]).with_name("pg_isready"), "-qh127.0.0.1", f"-p{self.port}"]
        return subprocess.run(list(map(str, ask)), check=False).returncode == 0


def postgres_programs() -> Path | None:
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


@contextmanager
def postgres() -> Iterator[Postgres]:
    programs, port = postgres_programs() or Path(), free_port()
    user: dict[str, Any] = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses root
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, "nobody")
        create = [
            str(programs / "initdb"),
            "-D",
            folder,
            "-U",
            "postgres",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run(create, check=True, capture_output=True, cwd=folder, **user)
        command = programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder
        server = Postgres(command, port, cwd=folder, **user)
        with server:
            yield server


def redis() -> Server:
    port = free_port()
    return Server(["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], port)
