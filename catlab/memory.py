"""When a process looks for rubbish, and when the memory that it has freed goes back."""

import gc

import psutil
import pyarrow as pa

SLACK = 30_000_000  # bytes

_last_size = 0  # the process's size when it last gave memory back


def collect_seldom() -> None:
    """Loading TensorFlow and reading rows make millions of objects, and hardly any rubbish."""
    gc.set_threshold(100_000)


def use_one_allocator() -> None:
    """Arrow's own keeps what ended threads have freed, and Streamlit has a thread for each run."""
    pa.set_memory_pool(pa.system_memory_pool())


def tidy_up() -> None:
    """Collect all rubbish, and return its memory."""
    gc.collect()
    give_back(always=True)


def give_back(always: bool = False) -> None:
    """Return freed memory to the system. Getting it again is slow, so only after some growth."""
    global _last_size
    process = psutil.Process()
    if always or process.memory_info().rss > _last_size + SLACK:
        pa.system_memory_pool().release_unused()
        _last_size = process.memory_info().rss
