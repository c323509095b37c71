"""The simulation as a service: cached on disk and in memory, and working ahead of the sliders."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import sklearn
from cachetools import LRUCache, TTLCache
from loky import BrokenProcessPool

from catlab.arrays import FloatArray
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.server.progress import save_array
from catlab.server.workers import IDLE, SLIDERS, Process, Thread
from catlab.simulation.cells import FIGURES, Cell, Simulation, cells_of
from catlab.simulation.own_column import ColumnResult, OwnColumn, study
from catlab.simulation.run import score_cells
from catlab.simulation.scenario import (
    EXTRA_ENCODINGS,
    REFERENCE_ENCODINGS,
    SHARE_STEPS,
    SMOOTHING_STEPS,
    DataSettings,
    Scenario,
    Stops,
)
from catlab.version import __version__

PROCESSES = 2
DIED = "The simulation's worker died. Move a slider to try again."

LANES = 2
REQUEST_SECONDS = 120  # a visitor who has not asked again by then has left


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


@dataclass
class Requests:
    needed: list[Scenario]  # by a curve on the screen
    likely: list[Scenario]  # to be asked for next; these wait until no job is running
    served: float = field(default_factory=time.monotonic)


class Simulator:
    """A lane is a process. A data set always goes to the same one, which still has its models."""

    def __init__(self, grid: Grid, may_guess: Callable[[], bool], frugal: bool = False) -> None:
        """If `frugal`, it starts no process: its one lane is a thread."""
        self.grid, self._may_guess = grid, may_guess
        self._lanes: list[Process | Thread] = (
            [Thread()] if frugal else [Process(_warm_up, SLIDERS) for _ in range(LANES)]
        )
        self._changed = threading.Condition()
        self._cells: LRUCache[Cell, FloatArray] = LRUCache(30_000)
        self._results: LRUCache[Scenario, Simulation] = LRUCache(5_000)
        self._updated: LRUCache[DataSettings, float] = LRUCache(5_000)
        self._requests: TTLCache[str, Requests] = TTLCache(500, REQUEST_SECONDS)
        self._under_way: set[Cell] = set()
        self._closed = False
        threading.Thread(target=self._work_ahead, daemon=True).start()

    def get_ready(self) -> None:
        """Warm up the lanes."""
        for lane in self._lanes:
            lane.submit(int)

    def peek(self, scenario: Scenario) -> Simulation | None:
        """The result, if it is known already."""
        with self._changed:
            if scenario not in self._results:
                known = {cell.encoding: self._cell(cell) for cell in cells_of(scenario)}
                scores = {encoding: each for encoding, each in known.items() if each is not None}
                if len(scores) < len(known):
                    return None
                self._results[scenario] = Simulation(scenario, scores)
            return self._results[scenario]

    def get(self, scenario: Scenario) -> Simulation:
        while (result := self.peek(scenario)) is None:
            self._compute(scenario, datasets_at_once=scenario.data.datasets)
        return result

    def study(self, column: OwnColumn, stops: Stops) -> ColumnResult:
        """The same questions, of a real column."""
        try:
            return self._lanes[-1].submit(study, column, stops).result()
        except BrokenProcessPool as error:
            raise CatlabError(DIED) from error

    def version(self, data: DataSettings) -> tuple[float, int]:
        """Changes whenever more is known about this data set."""
        with self._changed:
            in_grid = len(self.grid.cells) if data == self.grid.around.data else 0
            return self._updated.get(data, 0), in_grid

    def request(self, visitor: str, needed: Iterable[Scenario], likely: Iterable[Scenario]) -> None:
        """Compute these in the background. The visitor's earlier requests are dropped."""
        with self._changed:
            requests = self._requests.get(visitor) or Requests([], [])
            self._requests[visitor] = replace(requests, needed=list(needed), likely=list(likely))
            self._changed.notify_all()

    def close(self) -> None:
        self._closed = True
        self.grid.close()
        for lane in self._lanes:
            lane.close()

    def _cell(self, cell: Cell) -> FloatArray | None:
        return self.grid.cells.get(cell, self._cells.get(cell))

    def _compute(self, scenario: Scenario, datasets_at_once: int) -> None:
        """Whatever is neither known nor under way. Those who want the same wait for the first."""
        with self._changed:
            self._changed.wait_for(lambda: self._under_way.isdisjoint(cells_of(scenario)))
            if not (cells := [cell for cell in cells_of(scenario) if self._cell(cell) is None]):
                return
            self._under_way.update(cells)
        try:
            found: list[FloatArray] = []
            while datasets := range(scenario.data.datasets)[len(found) :][:datasets_at_once]:
                lanes = {i: self._lanes[i % len(self._lanes)] for i in datasets}
                futures = [lane.submit(score_cells, cells, i) for i, lane in lanes.items()]
                found += [future.result() for future in futures]
            with self._changed:
                self._cells.update(zip(cells, np.stack(found, axis=1), strict=True))
                self._updated[scenario.data] = time.monotonic()
        except BrokenProcessPool as error:
            raise CatlabError(DIED) from error
        finally:
            with self._changed:
                self._under_way.difference_update(cells)
                self._changed.notify_all()

    def _next_request(self) -> Scenario | None:
        """Visitors take turns, first for what they need, and then for what they are likely to."""
        if self._under_way:  # a slider is waiting
            return None
        in_turn = sorted(self._requests.values(), key=lambda requests: requests.served)
        lists = [(each, each.needed) for each in in_turn]
        if self._may_guess():
            lists += [(each, each.likely) for each in in_turn]
        for requests, scenarios in lists:
            while scenarios:
                if self.peek(scenario := scenarios.pop(0)) is None:
                    requests.served = time.monotonic()
                    return scenario
        return None

    def _work_ahead(self) -> None:
        """One data set per lane at a time, so that a slider never waits behind more than that."""
        while not self._closed:
            with self._changed:
                if (request := self._next_request()) is None:
                    self._changed.wait(timeout=0.5)
                    continue
            try:
                self._compute(request, datasets_at_once=len(self._lanes))
            except (CatlabError, RuntimeError):  # a lane died, or the server is closing
                with self._changed:
                    self._requests.clear()


def neighbouring_steps(scenario: Scenario) -> list[Scenario]:
    """Where either slider is likely to go next."""
    shares = sorted(SHARE_STEPS, key=lambda step: abs(step - scenario.unseen_share))[1:5]
    at = min(
        range(len(SMOOTHING_STEPS)), key=lambda i: abs(SMOOTHING_STEPS[i] - scenario.smoothing)
    )
    smoothings = SMOOTHING_STEPS[max(at - 1, 0) : at + 2]
    return [replace(scenario, unseen_share=share) for share in shares] + [
        replace(scenario, smoothing=smoothing) for smoothing in smoothings
    ]


def _warm_up() -> None:
    """To find this function, a new process has to import all that the simulation needs."""
