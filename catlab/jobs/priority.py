"""Who gets the cores: pages first, then sliders, then jobs, and last the work ahead.

Only the work ahead, which nobody is waiting for, can be starved by other programs.
"""

import os
import sys
from contextlib import suppress

import psutil

# As niceness: each step cuts a process's weight by a fifth. A job that shares a core with a page,
# or with any other busy program, gets a quarter of it.
SLIDERS, JOBS, IDLE = 3, 5, 19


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
