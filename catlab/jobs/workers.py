"""Where jobs run: loky processes on this machine. `cluster` has the other kind of worker."""

import os
import queue
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Protocol

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

JOBS_PER_PROCESS = 8  # TensorFlow's memory grows with every fit
NICENESS = 3  # pages come first, but a job still gets a third of a core that they both want

# loky replaces a process whose memory has grown, which is wanted, and warns that it did.
warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs were given")


class WorkerLost(Exception):
    pass


class Workers(Protocol):
    def capacity(self) -> int:
        """How many jobs may run at once."""

    def waiting_for(self, folder: str) -> str:
        """Why a job that was handed over has not started yet, if that is so."""
        return ""

    def run(self, function: Callable[[str], None], folder: str) -> None:
        """Run a job to its end. Raises `WorkerLost` if its process dies."""

    def close(self) -> None: ...


class Process:
    """An executor of one process. A loky pool fails all its jobs when any one process dies."""

    def __init__(self, warm_up: Callable[[], object] = int, niceness: int = NICENESS) -> None:
        self._setup = (os.getpid(), warm_up, niceness)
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


class LocalWorkers(Workers):
    def __init__(self, count: int, warm_up: Callable[[], object]) -> None:
        self._jobs_done = {Process(warm_up): 0 for _ in range(count)}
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


def _prepare(server: int, warm_up: Callable[[], object], niceness: int) -> None:
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()
    process = psutil.Process()
    process.nice(
        psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else process.nice() + niceness
    )
    warm_up()


def _end_with(server: int) -> None:
    """End this process when the server has gone, even if the server was killed outright."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(server)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(0)
