"""What there is to watch of a run so far: its frames and its loss curves."""

from dataclasses import dataclass

import numpy as np

from catlab.cache import MB, bounded_cache
from catlab.embedding.frames import frame_rows, frame_type, make_frame
from catlab.embedding.history import History
from catlab.files import log_damage, read_bytes, version
from catlab.jobs.kinds.train import FRAMES
from catlab.jobs.progress import PROGRESS
from catlab.runs.run import Run


@dataclass(frozen=True, eq=False)
class Replay:
    frames: np.ndarray  # of `frame_type`
    history: History


def replay(run: Run, is_live: bool) -> Replay:
    """Read once for each state of the run's files, however many visitors are watching."""
    return _replay(run, is_live, version(run.folder / FRAMES), version(run.folder / PROGRESS))


@bounded_cache(40 * MB, lambda found: found.frames.nbytes + MB // 2)
def _replay(run: Run, is_live: bool, *versions: object) -> Replay:
    history, record, path = run.history(), frame_type(run.spec.rows), run.folder / FRAMES
    data = read_bytes(path) if path.exists() else b""
    frames = np.frombuffer(data, record, len(data) // record.itemsize)  # the last may be half done
    if not _are_sound(frames, history.planned_epochs):
        log_damage(path, "these are not the run's frames")
        frames = frames[:0]
    if not len(frames) and not is_live and run.has_model:
        frames = _final_frame(run, history)[None]
    return Replay(frames, history)


def _are_sound(frames: np.ndarray, planned_epochs: int) -> bool:
    epochs, units = frames["epoch"], frames["unit"]
    in_range = (epochs >= 0) & (epochs <= planned_epochs) & np.isfinite(units)
    return bool(in_range.all() and (np.diff(epochs) > 0).all())


def _final_frame(run: Run, history: History) -> np.ndarray:
    """A saved model has no frames, nor has a run of format 1 or 2. It shows where it ended."""
    vectors = run.embedding().vectors[frame_rows(run.spec.rows)]
    if vectors.shape[1] == 2:
        vectors = vectors / run.model().arrays["axis_scale"]
    return make_frame(history.best.epoch if history.best else 0, vectors)
