"""Visitors' pages are drawn one after another.

Python runs one thread at a time, so thirty pages that are drawn at once all end late, and lose
more time by handing over to each other. In a queue, the first ends at once and the last no later.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

TURN_SECONDS = 0.15  # a page that takes longer, as when it waits for a worker, holds nobody up

_entrance = threading.Lock()
_last = threading.Event()  # set when the page that entered last has ended
_last.set()
_this_thread = threading.local()


@contextmanager
def in_turn() -> Iterator[None]:
    """A page that asks to be run again keeps its thread, and does not queue a second time."""
    global _last
    ended = threading.Event()
    if not getattr(_this_thread, "has_queued", False):
        _this_thread.has_queued = True
        with _entrance:
            _last.wait(TURN_SECONDS)
            _last = ended
    try:
        yield
    finally:
        ended.set()
