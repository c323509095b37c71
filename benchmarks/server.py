"""A real catlab server on a free loopback port, for the benchmarks and the browser tests."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar, cast

import psutil

from catlab.server.queue import JobQueue
from catlab.server.store import Store
from catlab.workspace.workspace import Workspace

T = TypeVar("T")
CATLAB = (sys.executable, "-m", "catlab")


def wait_for(condition: Callable[[], T], seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.05)
    return value


def wait_until_idle() -> None:
    """Until the workers are warm, and have done all that they do ahead."""
    wait_for(lambda: psutil.cpu_percent(0.7) < 20, 600)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    """Runs in `folder`, with its runs folder and its log inside."""

    def __init__(self, folder: Path, command: Sequence[str] = CATLAB, **environment: str) -> None:
        self.folder, self.command, self.port = folder, command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.runs, self.log = folder / "runs", folder / "server.log"
        settings = {"CATLAB_RUNS": str(self.runs), "STREAMLIT_SERVER_HEADLESS": "true"}
        settings["CATLAB_AHEAD"] = "off"  # it would keep a core busy for minutes
        self.environment = os.environ | settings | environment

    def start(self) -> Self:
        flag = "--server.port" if "streamlit" in self.command else "--port"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, flag, str(self.port)],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: is_listening(self.port) or self.process.poll() is not None)
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text())
        return self

    def visitor(self, token: str | None = None) -> Workspace:
        """A visitor's stored work. Jobs must go through the server's own queue."""
        return Workspace(Store(self.runs), cast(JobQueue, None), token)

    def visitor_with(self, table: Path) -> Workspace:
        workspace = self.visitor()
        workspace.upload("main", table.name, table.read_bytes())
        return workspace

    def family(self) -> list[psutil.Process]:
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]

    def gigabytes(self) -> float:
        """Resident memory of the server and all its workers. Shared pages count in each."""
        total = 0
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / 1e9

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *error: object) -> None:
        self.stop()
