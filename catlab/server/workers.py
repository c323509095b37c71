"""Where jobs run, and who gets the cores: loky processes on this machine. See also `cluster`."""

import os
import queue
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Protocol

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from catlab.errors import CatlabError
from catlab.memory import collect_seldom, tidy_up

# As niceness: each step cuts a process's weight by a fifth. A job that shares a core with a page,
# or with any other busy program, gets a quarter of it. Only the work ahead can be starved.
SLIDERS, JOBS, IDLE = 3, 5, 19

# The public `atexit` runs only after threads are joined, which is too late. So this private name
# is used, and pyproject.toml bounds the version of Python.
_at_exit = threading._register_atexit  # type: ignore[attr-defined]
_exit_hooks: list[Callable[[], object]] = []


def put_pages_first() -> None:
    """On Windows a lower class gets only what a higher one leaves, so there the server steps up."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.ABOVE_NORMAL_PRIORITY_CLASS)


def lower_priority(niceness: int) -> None:
    process = psutil.Process()
    if sys.platform == "win32":
        if niceness == IDLE:
            process.nice(psutil.IDLE_PRIORITY_CLASS)
    elif sys.platform == "linux" and niceness == IDLE:
        # Only this policy hands a core over at once, and a page needs one dozens of times.
        for thread in process.threads():
            with suppress(ProcessLookupError):
                os.sched_setscheduler(thread.id, os.SCHED_IDLE, os.sched_param(0))
    else:
        process.nice(min(process.nice() + niceness, IDLE))


# TensorFlow's memory grows with every fit. loky replaces a process that has grown by 300 MB since
# its first job, and warns that it did.
warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs were given")


class WorkerLost(Exception):
    pass


class Workers(Protocol):
    def capacity(self) -> int:
        """How many jobs may run at once."""

    def get_ready(self) -> None:
        """Warm up now, and stay warm, so that a job starts at once."""
        return

    def waiting_for(self, folder: str) -> str:
        """Why a job that was handed over has not started yet, if that is so."""
        return ""

    def run(self, function: Callable[[str], None], folder: str) -> None:
        """Run a job to its end. Raises `WorkerLost` if its process dies."""

    def close(self) -> None: ...


class Process:
    """An executor of one process. A loky pool fails all its jobs when any one process dies.

    The process starts, and does its `warm_up`, when it is given a job.
    """

    def __init__(self, warm_up: Callable[[], object] = int, niceness: int = JOBS) -> None:
        self._warm_up, self._niceness = warm_up, niceness
        self._lock = threading.Lock()
        self._closed = self.is_cold = False
        self._executor: ProcessPoolExecutor | None = None

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Starts a new process if there is none, or the last one has died."""
        with self._lock:
            if self._closed:
                raise RuntimeError("The server is closing.")
            if self._executor:
                with suppress(BrokenProcessPool):
                    return self._executor.submit(function, *arguments)
            self._executor = self._new_executor()
            future = self._executor.submit(function, *arguments)
            for hook in _exit_hooks:  # again, as loky has just added its own again
                _at_exit(hook)
            return future

    def start(self) -> None:
        """Wait until the process is warm. If warming up kills it twice, it does without."""
        for _ in range(2):
            with suppress(BrokenProcessPool):
                self.submit(int).result()
                return
        self._warm_up, self.is_cold = int, True

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._executor:
                self._executor.shutdown(kill_workers=True)

    def _new_executor(self) -> ProcessPoolExecutor:
        # BLAS threads spin while they wait for each other, which a busy machine cannot afford.
        env = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_NUM_THREADS": "1"}
        setup = (os.getpid(), self._warm_up, self._niceness)
        return ProcessPoolExecutor(1, initializer=_prepare, initargs=setup, env=env)


class Thread:
    """Stands in for a `Process` where there is no memory for one."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1)
        self.submit = self._executor.submit

    def close(self) -> None:
        self._executor.shutdown(wait=False)


class LocalWorkers(Workers):
    def __init__(self, count: int, warm_up: Callable[[], object], if_cold: str = "") -> None:
        """`if_cold` is what to say of a job whose process died while it was warming up."""
        self._keep_ready, self._if_cold = False, if_cold
        self.processes = [Process(warm_up) for _ in range(count)]
        self._idle: queue.SimpleQueue[Process] = queue.SimpleQueue()
        for process in self.processes:
            self._idle.put(process)

    def get_ready(self) -> None:
        self._keep_ready = True
        for process in self.processes:
            process.start()
            process.submit(tidy_up).result()

    def capacity(self) -> int:
        return len(self.processes)

    def run(self, function: Callable[[str], None], folder: str) -> None:
        process = self._idle.get()
        try:
            process.start()
            process.submit(function, folder).result()
        except BrokenProcessPool as error:
            if process.is_cold and self._if_cold:
                raise CatlabError(self._if_cold) from error
            raise WorkerLost from error
        finally:
            self._release(process)

    def close(self) -> None:
        for process in self.processes:
            process.close()

    def _release(self, process: Process) -> None:
        if self._keep_ready:
            with suppress(RuntimeError):  # the server is closing
                process.submit(tidy_up)  # or, if it needs a new process, that warms up now
        self._idle.put(process)


def before_exit(hook: Callable[[], object]) -> None:
    """At exit loky waits for running jobs. Only a hook of this kind, added later, comes first.

    It may be called more than once.
    """
    _exit_hooks.append(hook)
    _at_exit(hook)


def _prepare(server: int, warm_up: Callable[[], object], niceness: int) -> None:
    lower_priority(niceness)
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()
    collect_seldom()
    warm_up()


def _end_with(server: int) -> None:
    """End this process when the server has gone, even if the server was killed outright."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(server)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(0)
