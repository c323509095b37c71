"""Running jobs on a Dask cluster. Every host must see the runs folder at one path."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from catlab.errors import CatlabError
from catlab.server.workers import WorkerLost, Workers

CONNECT_SECONDS, LOOK_SECONDS = 5, 0.5
PATIENCE_SECONDS = 90  # how long a job waits for a cluster that cannot take it
STARTED = ".started"  # in a job's folder, once a worker has begun it
NO_SCHEDULER = "the Dask scheduler does not answer"


class ClusterWorkers(Workers):
    """One job at a time for each Dask worker."""

    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client = self._connect()
        except ImportError as error:
            raise CatlabError(
                'A cluster needs Dask. In catlab\'s folder, run: pip install ".[cluster]"'
            ) from error
        except (OSError, ValueError) as error:
            raise CatlabError(
                f"No Dask scheduler answers at {address}. Check the address, which looks like "
                "tcp://HOST:8786, and that `dask scheduler` is running there."
            ) from error
        self._states = self._look()
        self._busy: set[str] = set()
        self._waiting: dict[str, str] = {}  # folder -> why
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_in_touch, daemon=True).start()

    def capacity(self) -> int:
        with self._lock:  # with no worker at all, one job gets to wait and to say why
            return max(len(self._ready() | self._busy), 1)

    def waiting_for(self, folder: str) -> str:
        return self._waiting.get(folder, "")

    def run(self, function: Callable[[str], None], folder: str) -> None:
        while worker := self._claim(folder):
            try:
                if self._run_on(worker, function, folder):
                    return
            finally:
                with self._lock:
                    self._busy.remove(worker)

    def close(self) -> None:
        self._closed.set()
        self._client.close()

    def _claim(self, folder: str) -> str | None:
        """Wait for a worker that can start at once. None if the job was given up meanwhile."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            while Path(folder).is_dir() and not self._closed.is_set():
                with self._lock:
                    if worker := min(self._ready() - self._busy, default=None):
                        self._busy.add(worker)
                        return worker
                why = self._waiting[folder] = self._trouble()
                if time.monotonic() > deadline:
                    raise CatlabError(f"This could not start, as {why}. Try again later.")
                self._closed.wait(LOOK_SECONDS)
            return None
        finally:
            self._waiting.pop(folder, None)

    def _run_on(self, worker: str, function: Callable[[str], None], folder: str) -> bool:
        """False if the worker was paused before it began. A paused worker starts nothing.

        The job is tied to this worker. Dask would pass it on to the next if this one died.
        """
        try:
            future = self._client.submit(_begin, function, folder, pure=False, workers=[worker])
            while not future.done():
                time.sleep(0.1)
                states = self._states
                if states is None:  # a slow scheduler may come back; a lost one cancels the job
                    continue
                if worker not in states:
                    future.cancel()
                    raise WorkerLost
                if states[worker] == "paused" and not Path(folder, STARTED).exists():
                    future.cancel()
                    return False
            future.result()
        except CancelledError as error:
            raise CatlabError(f"This was cut off, as {NO_SCHEDULER}. Start it again.") from error
        return True

    def _ready(self) -> set[str]:
        return {worker for worker, state in (self._states or {}).items() if state == "running"}

    def _trouble(self) -> str:
        if self._states is None:
            return NO_SCHEDULER
        if "paused" in self._states.values():
            return "Dask has paused its idle workers for lack of memory"
        return "the Dask cluster has no free worker"

    def _connect(self) -> Any:
        from distributed import Client

        return Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)

    def _look(self) -> dict[str, str] | None:
        """Each worker's state, or None without a scheduler."""
        with suppress(OSError, RuntimeError, CancelledError):
            if self._client.status == "running":
                # Unlike `scheduler_info`, this lists every worker in every version of Dask.
                ask = self._client.scheduler.identity
                found = self._client.sync(ask, callback_timeout=CONNECT_SECONDS)
                return {worker: about["status"] for worker, about in found["workers"].items()}
        return None

    def _keep_in_touch(self) -> None:
        """A client gives up on a lost scheduler after its connect timeout, so make a new one."""
        while not self._closed.wait(LOOK_SECONDS):
            self._states = self._look()
            if self._client.status == "closed" and not self._closed.is_set():
                with suppress(OSError):
                    self._client = self._connect()


def _begin(function: Callable[[str], None], folder: str) -> None:
    with suppress(OSError):  # the job itself says what is wrong with its folder
        Path(folder, STARTED).touch()
    function(folder)
