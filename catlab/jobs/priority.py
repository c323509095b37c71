"""Who gets the cores: pages first, then sliders, then jobs, and last long jobs and work ahead.

A process can lower its priority, but can never raise it again.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

SLIDERS, JOBS, IDLE = 3, 10, 19  # as niceness: each step cuts a share of a core by a fifth
LONG_SECONDS = 20  # of processor time, after which a job is long


def lower_priority(niceness: int) -> None:
    process = psutil.Process()
    if sys.platform == "win32":
        is_idle = niceness == IDLE
        process.nice(psutil.IDLE_PRIORITY_CLASS if is_idle else psutil.BELOW_NORMAL_PRIORITY_CLASS)
    elif sys.platform == "linux" and niceness == IDLE:
        # Only this policy hands a core over at once, and a page needs one dozens of times.
        for thread in process.threads():
            with suppress(ProcessLookupError):
                os.sched_setscheduler(thread.id, os.SCHED_IDLE, os.sched_param(0))
    else:
        process.nice(min(process.nice() + niceness, IDLE))


def give_way_if_long(job: Callable[[], object], seconds: float) -> bool:
    """Run the job. If it is long, this process falls to `IDLE` meanwhile, and True is returned."""
    ended, is_long, limit = threading.Event(), threading.Event(), time.process_time() + seconds

    def watch() -> None:
        while not is_long.is_set() and not ended.wait(seconds / 40):
            if time.process_time() > limit:
                lower_priority(IDLE)
                is_long.set()

    (watcher := threading.Thread(target=watch)).start()
    try:
        job()
    finally:
        ended.set()
        watcher.join()
    return is_long.is_set()
