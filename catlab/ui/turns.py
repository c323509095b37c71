"""Visitors' pages are drawn one after another.

Python runs one thread at a time, so thirty pages that are drawn at once all end late, and lose
more time by handing over to each other. In a queue, the first ends at once and the last no later.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

TURN_SECONDS = 0.15  # a page that takes longer holds nobody up

_entrance = threading.Lock()
_last = threading.Event()  # set when the page that entered last has ended
_last.set()
_this_thread = threading.local()


@contextmanager
def in_turn() -> Iterator[None]:
    """A page that asks to be run again keeps its thread, and does not queue a second time."""
    global _last
    if not hasattr(_this_thread, "ended"):
        _this_thread.ended = threading.Event()
        with _entrance:
            _last.wait(TURN_SECONDS)
            _last = _this_thread.ended
    try:
        yield
    finally:
        end_turn()


def has_queue() -> bool:
    return _entrance.locked()


def end_turn() -> None:
    """Let the next page in, as this one has ended or is about to wait for another process."""
    if hasattr(_this_thread, "ended"):
        _this_thread.ended.set()
