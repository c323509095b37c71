"""Where jobs run: loky processes on this machine, or a Dask cluster."""

import os
import queue
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Protocol

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from catlab.errors import CatlabError

JOBS_PER_PROCESS = 8  # TensorFlow's memory grows with every fit
CONNECT_SECONDS = 5

# loky replaces a process whose memory has grown, which is wanted, and warns that it did.
warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs were given")


class WorkerLost(Exception):
    pass


class Workers(Protocol):
    def capacity(self) -> int:
        """How many jobs may run at once."""

    def run(self, function: Callable[[str], None], folder: str) -> None:
        """Run a job to its end. Raises `WorkerLost` if its process dies."""

    def close(self) -> None: ...


class Process:
    """An executor of one process. A loky pool fails all its jobs when any one process dies."""

    def __init__(self, warm_up: Callable[[], None], polite: bool) -> None:
        self._setup = (os.getpid(), warm_up, polite)
        self._lock = threading.Lock()
        self._closed = False
        self._start()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Starts a new process if the last one has died."""
        with self._lock:
            try:
                return self._executor.submit(function, *arguments)
            except BrokenProcessPool:
                if self._closed:
                    raise
                self._start()
                return self._executor.submit(function, *arguments)

    def restart(self) -> None:
        with self._lock:
            if not self._closed:
                self._executor.shutdown(kill_workers=True)
                self._start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._executor.shutdown(kill_workers=True)

    def _start(self) -> None:
        # BLAS threads spin while they wait for each other, which a busy machine cannot afford.
        env = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_NUM_THREADS": "1"}
        self._executor = ProcessPoolExecutor(1, initializer=_prepare, initargs=self._setup, env=env)
        self._executor.submit(int)  # starts the process, so that it warms up now


class LocalWorkers:
    def __init__(self, count: int, warm_up: Callable[[], None]) -> None:
        self._jobs_done = {Process(warm_up, polite=True): 0 for _ in range(count)}
        self._idle: queue.SimpleQueue[Process] = queue.SimpleQueue()
        for process in self._jobs_done:
            self._idle.put(process)

    def capacity(self) -> int:
        return len(self._jobs_done)

    def run(self, function: Callable[[str], None], folder: str) -> None:
        process = self._idle.get()
        try:
            process.submit(function, folder).result()
        except BrokenProcessPool as error:
            raise WorkerLost from error
        finally:
            self._jobs_done[process] += 1
            with suppress(RuntimeError):  # the server is closing
                if self._jobs_done[process] % JOBS_PER_PROCESS == 0:
                    process.restart()
                process.submit(int)  # if it needs a new process, that warms up now
            self._idle.put(process)

    def close(self) -> None:
        for process in self._jobs_done:
            process.close()


class ClusterWorkers:
    """One job at a time for each Dask worker. Every host must see the runs folder at one path."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise CatlabError(
                'A cluster needs Dask. In catlab\'s folder, run: pip install ".[cluster]"'
            ) from error
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CatlabError(
                f"No Dask scheduler answers at {address}. Check the address, which looks like "
                "tcp://HOST:8786, and that `dask scheduler` is running there."
            ) from error
        self._busy: set[str] = set()
        self._lock = threading.Lock()

    def capacity(self) -> int:
        return max(len(self._addresses()), 1)  # with no worker, one job gets to fail and say so

    def run(self, function: Callable[[str], None], folder: str) -> None:
        """The job is tied to one worker. Dask would pass it on to the next if that one died."""
        with self._lock:
            if (worker := min(self._addresses() - self._busy, default=None)) is None:
                raise CatlabError("The Dask cluster has no free worker, or cannot be reached.")
            self._busy.add(worker)
        try:
            executor = self._client.get_executor(pure=False, workers=[worker])
            future = executor.submit(function, folder)
            while wait([future], timeout=1).not_done:
                if worker not in self._addresses():
                    future.cancel()
                    raise WorkerLost
            future.result()
        finally:
            with self._lock:
                self._busy.remove(worker)

    def _addresses(self) -> set[str]:
        with suppress(OSError, RuntimeError):
            if self._client.status == "running":
                return set(self._client.nthreads())
        return set()

    def close(self) -> None:
        self._client.close()


def _prepare(server: int, warm_up: Callable[[], None], polite: bool) -> None:
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()
    if polite:  # the server and the sliders come first
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else 19)
    warm_up()


def _end_with(server: int) -> None:
    """End this process when the server has gone, even if the server was killed outright."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(server)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(0)
