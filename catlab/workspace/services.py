"""What one server shares among its visitors."""

import ipaddress
import logging
import os
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from catlab.cache import expire_caches
from catlab.memory import use_one_allocator
from catlab.server.cluster import ClusterWorkers
from catlab.server.queue import JobQueue
from catlab.server.store import Store, positive_number
from catlab.server.workers import LocalWorkers, before_exit, put_pages_first
from catlab.simulation.simulator import Grid, Simulator
from catlab.vae.jobs import warm_up
from catlab.vae.support import CRASHED

SWEEP_SECONDS = 600


@dataclass
class Services:
    store: Store
    queue: JobQueue
    simulator: Simulator
    works_ahead: bool = True  # whether to compute what nobody has asked for yet
    claim: ExitStack = field(default_factory=ExitStack)  # on the runs folder
    closed: threading.Event = field(default_factory=threading.Event)
    _is_ready: bool = False

    def get_ready(self) -> None:
        """Warm up every process. On a first start that waits for the grid, or for a visitor."""
        if self.works_ahead and not self._is_ready:
            self._is_ready = True
            threading.Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        """The workers go first, one at a time, so that a first job has a core to itself."""
        with suppress(RuntimeError):  # the server is closing, or a worker has died
            self.queue.get_ready()
            self.simulator.get_ready()

    def keep_tidy(self) -> None:
        while not self.closed.is_set():
            try:
                self.store.sweep()
            except OSError as error:
                logging.getLogger("catlab").warning("Cannot tidy the runs folder: %s", error)
            expire_caches()
            self.closed.wait(SWEEP_SECONDS)

    def close(self) -> None:
        if not self.closed.is_set():
            self.closed.set()
            self.queue.close()
            self.simulator.close()
            self.claim.close()


_lock = threading.Lock()
_services: Services | None = None


def start_services(cluster: str | None = None, address: str | None = "127.0.0.1") -> Services:
    """This process's services, started by the first call. The server listens on `address`."""
    global _services
    with _lock:
        if _services is None or _services.closed.is_set():
            use_one_allocator()
            put_pages_first()
            store = Store.from_environment(for_others=not _is_loopback(address))
            count = max(int(positive_number("CATLAB_WORKERS", 2)), 1)
            claim = store.claim()
            cluster = cluster or os.environ.get("CATLAB_CLUSTER")
            ahead = os.environ.get("CATLAB_AHEAD") != "off"
            workers = ClusterWorkers(cluster) if cluster else LocalWorkers(count, warm_up, CRASHED)
            # A host that can afford one worker only gets no further process for the simulation.
            only = (
                workers.processes[0] if isinstance(workers, LocalWorkers) and count == 1 else None
            )
            queue = JobQueue(store, workers)
            grid = Grid(store.root / "simulation")
            simulator = Simulator(grid, lambda: ahead and not queue.is_busy, frugal=bool(only))
            _services = Services(store, queue, simulator, ahead, claim)
            if ahead:
                grid.fill_in_background(borrowed=only, after_defaults=_services.get_ready)
            threading.Thread(target=_services.keep_tidy, daemon=True).start()
            before_exit(_services.close)
        return _services


def _is_loopback(address: str | None) -> bool:
    """With no address, a server listens on every interface."""
    try:
        return ipaddress.ip_address(address or "::").is_loopback
    except ValueError:
        return str(address).lower() == "localhost"
