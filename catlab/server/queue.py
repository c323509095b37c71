"""The queue: bounded, one running job per visitor, and identical jobs computed once."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from cachetools import LRUCache

from catlab.errors import CatlabError
from catlab.files import write_bytes, write_json
from catlab.server.job import WORKER_LOST, Job, job_exists, run_job
from catlab.server.progress import OUTCOME, STOP
from catlab.server.store import Store, read_record
from catlab.server.workers import WorkerLost, Workers
from catlab.stored import unpack

MAX_JOBS, MAX_JOBS_EACH = 64, 3
INTERRUPTED = "The server was restarted while this was running, so it did not finish."
UNEXPECTED = "This failed on the server for an unexpected reason. The server's log has the details."


@dataclass(frozen=True)
class Status:
    state: str  # waiting, running, done, stopped, failed or interrupted
    message: str = ""  # why it failed, or why it is waiting
    position: int = 0  # in the queue, from 1

    @property
    def is_live(self) -> bool:
        return self.state in ("waiting", "running")


@dataclass
class LiveJob:
    kind: type[Job]
    key: str
    spare: bool  # nobody has asked for it yet, so it gives way to jobs that were asked for
    # Who wants it, and what each wants done once it has ended well.
    watchers: dict[str, Callable[[str], object] | None] = field(default_factory=dict)
    running: bool = False


class JobQueue:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store, self._workers = store, workers
        self._lock = threading.RLock()
        self._live: dict[str, LiveJob] = {}  # in order of arrival
        self._failures: LRUCache[str, Status] = LRUCache(1_000)  # in case the disk is what failed
        self._let_go: LRUCache[tuple[str, str], Status] = LRUCache(1_000)  # see `stop`
        self._done: LRUCache[str, str] = LRUCache(10_000)  # key -> job
        self._closed = False
        for job in store.jobs():
            key = read_record(store.job_path(job), lambda saved: str(saved["key"]))
            if key and self.status(job).state == "done":
                self._done[key] = job

    @property
    def is_busy(self) -> bool:
        return bool(self._live)

    @property
    def audience(self) -> int:
        """How many visitors are waiting for a job that they asked for."""
        with self._lock:
            asked_for = (live for live in self._live.values() if not live.spare)
            return len({visitor for live in asked_for for visitor in live.watchers})

    def get_ready(self) -> None:
        self._workers.get_ready()

    def submit(
        self,
        visitor: str,
        spec: Job,
        then: Callable[[str], object] | None = None,
        spare: bool = False,
    ) -> str:
        """The id of a job that gives this result: a finished one, a live one, or a new one.

        `then` is called with that id when a job that was not yet finished has ended well.
        """
        with self._lock:
            if (job := self._find(spec.key)) is None:
                self._check_room(visitor)
                job = self._store.new_job(spec.to_dict())
                self._live[job] = LiveJob(type(spec), spec.key, spare)
            self._let_go.pop((visitor, job), None)
            if job in self._live:
                self._live[job].watchers[visitor] = then
                self._live[job].spare &= spare
                self._dispatch()
            return job

    def status(self, job: str, visitor: str = "") -> Status:
        with self._lock:
            if stopped := self._let_go.get((visitor, job)):
                return stopped
            if live := self._live.get(job):
                self._dispatch()  # a cluster may have grown
                if not live.running:
                    return Status("waiting", self._why_waiting(), self._waiting().index(job) + 1)
                why = self._workers.waiting_for(str(self._store.job_folder(job)))
                return Status("waiting", why, 1) if why else Status("running")
            if job in self._failures:
                return self._failures[job]
        outcome = read_record(self._store.job_folder(job) / OUTCOME, partial(unpack, Status))
        return outcome or Status("interrupted", INTERRUPTED)

    def stop(self, visitor: str, job: str, keep: Callable[[str], object]) -> None:
        """Hand `keep` a copy of the job as it stands. The job goes on if others are watching.

        If nothing can be written, the job itself counts as stopped for this visitor.
        """
        with self._lock:
            if job not in self._live:
                return
            self._let_go[visitor, job] = Status("stopped")
        try:
            with suppress(CatlabError):
                copy = self._store.copy_job(job)
                write_json(self._store.job_folder(copy) / OUTCOME, {"state": "stopped"})
                keep(copy)
        finally:
            self.leave(visitor, job)

    def leave(self, visitor: str, job: str) -> None:
        with self._lock:
            if (live := self._live.get(job)) is None:
                return
            live.watchers.pop(visitor, None)
            if not live.watchers and live.running:
                self._signal_stop(job)
            elif not live.watchers:
                del self._live[job]
            self._dispatch()

    def close(self) -> None:
        """Jobs that are cut off here get no outcome, and so count as interrupted."""
        with self._lock:
            self._closed = True
            for job in self._live:
                self._signal_stop(job)
        self._workers.close()

    def _find(self, key: str) -> str | None:
        job = self._done.get(key)
        if job and self.status(job).state == "done" and job_exists(self._store, job):
            return job
        wanted = (job for job, live in self._live.items() if live.key == key and live.watchers)
        return next(wanted, None)

    def _signal_stop(self, job: str) -> None:
        with suppress(CatlabError):  # a worker that cannot write there either stops by itself
            write_bytes(self._store.job_folder(job) / STOP, b"")

    def _check_room(self, visitor: str) -> None:
        asked_for = [live for live in self._live.values() if not live.spare]
        if sum(visitor in live.watchers for live in asked_for) >= MAX_JOBS_EACH:
            raise CatlabError(f"You have {MAX_JOBS_EACH} jobs under way. Wait for one, or stop it.")
        if len(asked_for) >= MAX_JOBS:
            raise CatlabError(f"The queue is full, at {MAX_JOBS} jobs. Try again in a minute.")

    def _waiting(self) -> list[str]:
        waiting = [job for job, live in self._live.items() if not live.running]
        return sorted(waiting, key=lambda job: self._live[job].spare)

    def _why_waiting(self) -> str:
        running = sum(each.running for each in self._live.values())
        if running < self._workers.capacity():
            return "another job of yours is running"
        return "every worker is busy"

    def _dispatch(self) -> None:
        """Start the oldest jobs that are wanted by someone who has nothing running."""
        capacity = 0 if self._closed else self._workers.capacity()
        for job in self._waiting():
            running = [each for each in self._live.values() if each.running]
            served = {visitor for each in running if not each.spare for visitor in each.watchers}
            if len(running) < capacity and self._live[job].watchers.keys() - served:
                self._live[job].running = True
                threading.Thread(
                    target=self._run, args=(job, self._live[job].kind), daemon=True
                ).start()

    def _run(self, job: str, kind: type[Job]) -> None:
        failure = ""
        try:
            self._workers.run(partial(run_job, kind), str(self._store.job_folder(job)))
        except WorkerLost:
            failure = WORKER_LOST
        except CatlabError as error:
            failure = str(error)
        except Exception:
            failure = UNEXPECTED
            if not self._closed:
                logging.getLogger("catlab").exception("Job %s failed", job)
        with self._lock:
            live = self._live.pop(job)
            if failure and not self._closed:
                self._failures[job] = Status("failed", failure)
                with suppress(CatlabError):
                    outcome = {"state": "failed", "message": failure}
                    write_json(self._store.job_folder(job) / OUTCOME, outcome)
            if done := self.status(job).state == "done":
                self._done[live.key] = job
            self._dispatch()
        with suppress(CatlabError, OSError):
            if not live.watchers:  # the worker may have written to it after it was removed
                self._store.sweep(at_once=[job])
            for then in filter(None, live.watchers.values() if done else ()):
                then(job)
