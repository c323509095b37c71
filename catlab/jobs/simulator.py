"""The simulation as a service: cached, in processes of its own, and working ahead while idle."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from cachetools import LRUCache, TTLCache
from loky import BrokenProcessPool

from catlab.errors import CatlabError
from catlab.jobs.workers import Process
from catlab.simulation.run import Simulation, WorldResult, run_world
from catlab.simulation.scenario import SHARE_STEPS, SMOOTHING_STEPS, Scenario

LANES = 2
WISH_SECONDS = 120  # a visitor who has not asked again by then has left


class Simulator:
    """World i always goes to lane i % LANES, which therefore still has its fitted models."""

    def __init__(self, training_is_busy: Callable[[], bool]) -> None:
        self._training_is_busy = training_is_busy
        self._lanes = [Process(_no_warm_up, polite=False) for _ in range(LANES)]
        self._changed = threading.Condition()
        self._results: LRUCache[Scenario, Simulation] = LRUCache(5_000)
        self._wishes: TTLCache[str, list[Scenario]] = TTLCache(200, WISH_SECONDS)
        self._awaited: set[Scenario] = set()
        self._closed = False
        threading.Thread(target=self._work_ahead, daemon=True).start()

    def peek(self, scenario: Scenario) -> Simulation | None:
        with self._changed:
            return self._results.get(scenario)

    def get(self, scenario: Scenario) -> Simulation:
        with self._changed:
            self._changed.wait_for(lambda: scenario not in self._awaited)
            if result := self._results.get(scenario):
                return result
            self._awaited.add(scenario)
        try:
            return self._keep(scenario, self._run(scenario, range(scenario.world.worlds)))
        finally:
            with self._changed:
                self._awaited.remove(scenario)
                self._changed.notify_all()

    def wish(self, visitor: str, scenarios: Iterable[Scenario]) -> None:
        """Compute these when nothing else needs the machine. Earlier wishes are dropped."""
        with self._changed:
            self._wishes[visitor] = list(scenarios)
            self._changed.notify_all()

    def close(self) -> None:
        self._closed = True
        for lane in self._lanes:
            lane.close()

    def _run(self, scenario: Scenario, worlds: Sequence[int]) -> list[WorldResult]:
        futures = [self._lanes[i % LANES].submit(run_world, scenario, i) for i in worlds]
        try:
            return [future.result() for future in futures]
        except BrokenProcessPool as error:
            raise CatlabError(
                "The simulation's worker died. Move a slider to try again."
            ) from error

    def _keep(self, scenario: Scenario, worlds: list[WorldResult]) -> Simulation:
        with self._changed:
            return self._results.setdefault(scenario, Simulation(scenario, worlds))

    def _next_wish(self) -> Scenario | None:
        """The first open wish of whoever has had the fewest granted, if the machine is idle."""
        if self._awaited or self._training_is_busy():
            return None
        open_wishes = [
            (rank, scenario)
            for scenarios in self._wishes.values()
            for rank, scenario in enumerate(scenarios)
            if scenario not in self._results
        ]
        return min(open_wishes, key=lambda wish: wish[0])[1] if open_wishes else None

    def _work_ahead(self) -> None:
        """One world per lane at a time, so that a slider never waits behind more than that."""
        current: Scenario | None = None
        worlds: list[WorldResult] = []
        while not self._closed:
            with self._changed:
                if (wish := self._next_wish()) is None:
                    self._changed.wait(timeout=0.5)
                    continue
            if wish != current:
                current, worlds = wish, []
            try:
                worlds += self._run(wish, range(wish.world.worlds)[len(worlds) :][:LANES])
            except (CatlabError, RuntimeError):  # a lane died, or the server is closing
                with self._changed:
                    self._wishes.clear()
            if len(worlds) == wish.world.worlds:
                self._keep(wish, worlds)


def neighbouring_steps(scenario: Scenario) -> list[Scenario]:
    """Where either slider is likely to go next."""
    shares = sorted(SHARE_STEPS, key=lambda step: abs(step - scenario.unseen_share))[1:3]
    at = min(
        range(len(SMOOTHING_STEPS)), key=lambda i: abs(SMOOTHING_STEPS[i] - scenario.smoothing)
    )
    smoothings = SMOOTHING_STEPS[max(at - 1, 0) : at + 2]
    return [replace(scenario, unseen_share=share) for share in shares] + [
        replace(scenario, smoothing=smoothing) for smoothing in smoothings
    ]


def _no_warm_up() -> None:
    pass
