"""The default data set at every stop of the sliders: worked out once, and kept on disk."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import sklearn

from catlab import __version__
from catlab.arrays import FloatArray
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.jobs.priority import IDLE
from catlab.jobs.progress import save_array
from catlab.jobs.workers import Process
from catlab.simulation.cells import FIGURES, Cell, cells_of
from catlab.simulation.run import score_cells
from catlab.simulation.scenario import (
    EXTRA_ENCODINGS,
    REFERENCE_ENCODINGS,
    SHARE_STEPS,
    SMOOTHING_STEPS,
    Scenario,
)

PROCESSES = 2


class Grid:
    def __init__(self, folder: Path, around: Scenario | None = None) -> None:
        self.around = around = around or Scenario()
        self.cells: dict[Cell, FloatArray] = {}
        self._models = cells_by_model(around)
        versions = (__version__, np.__version__, sklearn.__version__)
        self._paths = [folder / f"{fingerprint(versions, repr(each))}.npy" for each in self._models]
        self._folder = folder
        self._own: list[Process] = []
        for cells, path in zip(self._models, self._paths, strict=True):
            with suppress(OSError, ValueError, EOFError):  # what is absent or damaged is redone
                shape = len(cells), around.data.datasets, len(FIGURES)
                self.cells |= zip(cells, np.load(path).reshape(shape), strict=True)

    @property
    def share_done(self) -> float:
        return len(self.cells) / sum(map(len, self._models))

    def fill_in_background(
        self, borrowed: Process | None = None, after_defaults: Callable[[], object] = int
    ) -> None:
        """In processes of its own, or else in a `borrowed` one, between that one's other tasks.

        `after_defaults` is called once the default encodings have every stop, or never will.
        """
        self._own = [] if borrowed else [Process(niceness=IDLE) for _ in range(PROCESSES)]
        processes = [borrowed] if borrowed else self._own

        def fill() -> None:
            self._fill(REFERENCE_ENCODINGS, processes)
            after_defaults()
            self._fill(EXTRA_ENCODINGS, processes)
            self.close()

        threading.Thread(target=fill, daemon=True).start()

    def close(self) -> None:
        for process in self._own:
            process.close()

    def _fill(self, encodings: Sequence[str], processes: list[Process]) -> None:
        """A data set keeps to one process, which is handed its next task as the last one ends."""
        feeders = [ThreadPoolExecutor(1) for _ in processes]

        def score(cells: Sequence[Cell], dataset: int) -> Future[FloatArray]:
            at = dataset % len(processes)
            return feeders[at].submit(
                lambda: processes[at].submit(score_cells, cells, dataset).result()
            )

        # If a process dies or the server closes, stops are still computed on demand.
        with suppress(RuntimeError):
            planned = [
                (cells, path, [score(cells, each) for each in range(self.around.data.datasets)])
                for cells, path in zip(self._models, self._paths, strict=True)
                if cells[0].encoding in encodings and cells[0] not in self.cells
            ]
            for cells, path, futures in planned:
                scores = np.stack([future.result() for future in futures], axis=1)
                self._save(path, scores)
                self.cells |= zip(cells, scores, strict=True)
        for feeder in feeders:
            feeder.shutdown(cancel_futures=True)

    def _save(self, path: Path, scores: FloatArray) -> None:
        with suppress(OSError, CatlabError):  # then it is kept in memory only
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(exist_ok=True)
            for outdated in set(self._folder.glob("*.npy")) - set(self._paths):
                outdated.unlink()
            save_array(path, scores)


def cells_by_model(around: Scenario) -> list[Sequence[Cell]]:
    """All cells, in runs that differ only in the share. What most visitors see comes first."""
    smoothings = sorted(
        SMOOTHING_STEPS, key=lambda m: abs(np.log((m + 1) / (around.smoothing + 1)))
    )
    scenarios = [
        Scenario(0, smoothing, extra_encodings, around.attribute_signal, around.data)
        for extra_encodings in ((), EXTRA_ENCODINGS)
        for smoothing in smoothings
    ]
    firsts = dict.fromkeys(cell for each in scenarios for cell in cells_of(each))
    return [[cell._replace(unseen_share=share) for share in SHARE_STEPS] for cell in firsts]
