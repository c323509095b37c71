"""How a job speaks to the server: through files in its folder."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from catlab.files import read_json, write_bytes, write_json

PROGRESS, OUTCOME, STOP = "progress.json", "outcome.json", "stop"


class Stopped(Exception):
    pass


def report(folder: Path, progress: Any) -> None:
    """Tell the page how far the job is. Raises `Stopped` once nobody wants the job."""
    if (folder / STOP).exists() or not folder.is_dir():
        raise Stopped
    write_json(folder / PROGRESS, progress)


def read_progress(folder: Path) -> Any:
    return read_json(folder / PROGRESS)


def save_array(path: Path, array: np.ndarray) -> None:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    write_bytes(path, buffer.getvalue())
