"""How a job speaks to the server: through files in its folder."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from catlab.cache import bounded_cache
from catlab.errors import CatlabError
from catlab.files import (
    FileBusy,
    log_damage,
    read_bytes,
    read_json,
    version,
    write_bytes,
    write_json,
)
from catlab.stored import MALFORMED

PROGRESS, OUTCOME, STOP = "progress.json", "outcome.json", "stop"

DAMAGED = "This result is damaged in the runs folder. Delete its run, and start a new one."

_unwritten: dict[Path, Any] = {}


class Progress(NamedTuple):
    done: float  # the share of the work
    text: str


class Stopped(Exception):
    pass


def report(folder: Path, progress: Any) -> None:
    """Tell the page how far the job is. Raises `Stopped` once nobody wants the job.

    A job does not wait for a reader of the file: the next report, or `flush`, makes up for it.
    """
    if (folder / STOP).exists() or not folder.is_dir():
        raise Stopped
    _unwritten[folder] = progress
    with suppress(FileBusy):
        write_json(folder / PROGRESS, progress, patience=0)
        del _unwritten[folder]


def stage(folder: Path, text: str, start: float, end: float) -> Callable[[float], None]:
    """A function that reports the share done of one part of a job, as a share of the whole."""
    return lambda done: report(folder, {"done": start + done * (end - start), "text": text})


def flush(folder: Path) -> None:
    if folder in _unwritten:
        write_json(folder / PROGRESS, _unwritten.pop(folder))


def read_progress(folder: Path) -> dict[str, Any] | None:
    """Parsed once for each report, however many visitors are watching. It must not be changed."""
    return _read_report(folder / PROGRESS, version(folder / PROGRESS))


@bounded_cache(16)
def _read_report(path: Path, file_version: object) -> dict[str, Any] | None:
    return read_json(path)


def save_array(path: Path, array: np.ndarray) -> None:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    write_bytes(path, buffer.getvalue())


def load_array(path: Path) -> np.ndarray:
    with reading_result(path):
        return np.asarray(np.load(io.BytesIO(read_bytes(path))))


@contextmanager
def reading_result(path: Path) -> Iterator[None]:
    """If the block cannot make sense of this file of a job's, say that it is damaged."""
    try:
        yield
    except CatlabError:
        raise
    except (*MALFORMED, EOFError, OSError, NotImplementedError) as error:
        log_damage(path, repr(error)[:200])
        raise CatlabError(DAMAGED) from error
