"""All that a visitor has: their tables, and the jobs that work on them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, replace
from typing import Any

from catlab.cache import bounded_cache
from catlab.errors import CatlabError
from catlab.files import fingerprint, read_bytes, write_bytes, write_json
from catlab.maps.settings import TSNESettings
from catlab.server.job import J, Job, job_exists
from catlab.server.progress import OUTCOME, read_progress
from catlab.server.queue import JobQueue, Status
from catlab.server.store import ID, Store
from catlab.stored import pack
from catlab.table.table import Table
from catlab.vae.inputs import Inputs, fit_inputs
from catlab.vae.jobs import MODEL
from catlab.vae.model import Model
from catlab.vae.saving import load_model
from catlab.vae.settings import VAESettings
from catlab.workspace.jobs import TrainJob, TSNEJob
from catlab.workspace.record import Entry, Record, TableRef
from catlab.workspace.visitor import VisitorTables

LESSONS = "lesson.workspace"  # among the choices
_held_statuses: ContextVar[dict[str, Status]] = ContextVar("held_statuses")


class Workspace(VisitorTables):
    def __init__(
        self, store: Store, queue: JobQueue, token: str | None = None, map_ahead: bool = False
    ) -> None:
        """With `map_ahead`, a run's t-SNE starts as soon as its training has ended."""
        super().__init__(store, token)
        self.queue, self._map_ahead = queue, map_ahead

    def train(self, ref: TableRef, settings: VAESettings) -> Entry:
        table = self.table(ref)
        table.check_usable()
        planned_inputs(ref, table, settings)  # may refuse at once
        spec = TrainJob(
            **asdict(self.keep(ref)), settings=settings.for_table(len(table), table.roles)
        )
        return self.start(spec, ref.name, ref.synthetic)

    def upload_model(self, name: str, data: bytes) -> None:
        """Keep a saved model for any table that fits it, and apply it if the present one does."""
        model, ref = load_model(data), self.table_ref()
        self.keep_file("model", name, data)
        if not misfit(model, self.table(ref)):
            self.apply_model(ref, data, name)

    def apply_model(self, ref: TableRef, data: bytes, name: str = "") -> Entry:
        """A run made of a saved model and a table, with no training, unless there is one."""
        model, table = load_model(data), self.table(ref)
        if why_not := misfit(model, table):
            raise CatlabError(why_not)
        adopted = model.adopt(table)
        roles = dict(zip(table.columns, adopted.roles.values(), strict=True))
        as_read = zip(table.columns, model.inputs.read(adopted).columns.values(), strict=True)
        merges = {name: column.merges for name, column in as_read if column.merges}
        source = replace(self.keep(ref), roles=roles, merges=merges)
        spec = TrainJob(**asdict(source), settings=model.settings, loaded=True, model_name=name)
        for entry in self.entries(spec.kind()):
            is_alike = replace(self.spec(entry, TrainJob), model_name=name) == spec
            if is_alike and read_bytes(self.store.job_folder(entry.job) / MODEL) == data:
                self.choose(entry)
                return entry
        return self.add_finished(spec, ref.name, ref.synthetic, {MODEL: data})

    def add_finished(
        self, spec: Job, table_name: str, synthetic: bool, files: Mapping[str, bytes] | None = None
    ) -> Entry:
        """A job that needs no work, as its `files` are at hand. Nobody else's is the same."""
        job = self.store.new_job(spec.to_dict() | {"key": ""})
        for name, data in (files or {}).items():
            write_bytes(self.store.job_folder(job) / name, data)
        write_json(self.store.job_folder(job) / OUTCOME, {"state": "done"})
        return self._enter(job, spec.kind(), table_name, synthetic)

    def start(
        self,
        spec: Job,
        table_name: str,
        synthetic: bool,
        spare: bool = False,
        then: Callable[[str], object] | None = None,
    ) -> Entry:
        """`then` is called with the job once it has ended well, in place of starting its map."""

        def start_map(run: str) -> None:
            with self.store.lock:
                if any(entry.job == run for entry in self.record.entries):
                    layout = TSNEJob(run=run, settings=TSNESettings())
                    self.start(layout, table_name, synthetic, spare=True)

        if then is None and self._map_ahead and isinstance(spec, TrainJob):
            then = start_map
        with self.store.lock:  # so that a finished job is not swept away before it is entered
            job = self.queue.submit(self.token, spec, then, spare)
            try:
                return self._enter(job, spec.kind(), table_name, synthetic)
            except Exception:
                self.queue.leave(self.token, job)
                raise

    def start_again(self, entry: Entry) -> Entry:
        new = self.start(self.spec(entry, Job), entry.table_name, entry.synthetic)
        self.delete(entry)
        return new

    def entries(self, kind: str) -> list[Entry]:
        """The most recently used first."""
        found = [entry for entry in reversed(self.record.entries) if entry.kind == kind]
        return [entry for entry in found if job_exists(self.store, entry.job)]

    def spec(self, entry: Entry, kind: type[J]) -> J:
        return kind.load(self.store, entry.job)

    def find(self, spec: Job) -> Entry | None:
        """The visitor's job with this spec, if they have one."""
        return next(
            (each for each in self.entries(spec.kind()) if self.spec(each, Job) == spec), None
        )

    def status(self, entry: Entry) -> Status:
        held = _held_statuses.get({})
        if entry.job not in held:
            held[entry.job] = self.queue.status(entry.job, self.token)
        return held[entry.job]

    def progress(self, entry: Entry) -> dict[str, Any]:
        """What the job last reported; nothing if it has not yet."""
        return read_progress(self.store.job_folder(entry.job)) or {}

    def choose(self, entry: Entry) -> None:
        with self._changing() as record:
            record.entries.sort(key=lambda each: each == entry)

    def stop(self, entry: Entry) -> None:
        def keep(copy: str) -> None:
            with self._changing() as record:
                record.entries = [
                    replace(each, job=copy) if each == entry else each for each in record.entries
                ]

        with self.store.lock:
            if entry in self.record.entries:
                self.queue.stop(self.token, entry.job, keep)

    def delete(self, entry: Entry) -> None:
        """Remove a job, with all that was made from it or chosen for it."""

        def made_from_it(job: str) -> bool:
            return entry.job in {job, *self.store.reachable([self.store.job_path(job)])}

        with self._changing() as record:
            gone = {each.job for each in record.entries if made_from_it(each.job)}
            record.entries = [each for each in record.entries if each.job not in gone]
            record.choices = {
                key: choices
                for key, choices in record.choices.items()
                if gone.isdisjoint(ID.findall(key))
            }
            for slot in [*record.uploads, *record.refused]:
                if not gone.isdisjoint(ID.findall(slot)):
                    record.empty(slot)
        for job in gone:
            self.queue.leave(self.token, job)

    @property
    def has_begun_lessons(self) -> bool:
        return bool(self.recall(LESSONS))

    def for_lessons(self) -> "Workspace":
        """A second workspace of the visitor's, in which a lesson's steps may change anything."""
        with self.store.lock:
            token = self.recall(LESSONS).get("token")
            second = Workspace(self.store, self.queue, token, self._map_ahead)
            if not second.is_stored:
                self.store.put_visitor(second.token, pack(Record()))
                self.remember(LESSONS, {"token": second.token})
            second.touch()
            return second

    def delete_everything(self) -> None:
        if self.has_begun_lessons:
            self.for_lessons().delete_everything()
        for entry in self.record.entries:
            self.queue.leave(self.token, entry.job)
        self.store.remove_visitor(self.token)

    def _enter(self, job: str, kind: str, table_name: str, synthetic: bool) -> Entry:
        with self._changing() as record:
            return record.enter(job, kind, table_name, synthetic)


def _plan_key(ref: TableRef, table: Table, settings: VAESettings) -> tuple[str, str]:
    return ref.id, fingerprint(asdict(ref), settings.preset, settings.weights)


@bounded_cache(32, key=_plan_key)
def planned_inputs(ref: TableRef, table: Table, settings: VAESettings) -> Inputs:
    """Enough of a run's inputs to size its network, or to refuse it, before it starts."""
    return fit_inputs(table, settings.preset, settings.weights, sketch=True)


@contextmanager
def statuses_held() -> Iterator[None]:
    """Within the block, each job keeps the status that it had when it was first asked for."""
    token = _held_statuses.set({})
    try:
        yield
    finally:
        _held_statuses.reset(token)


def misfit(model: Model, table: Table) -> str:
    """Why the model cannot embed the table, which must have most of its columns; "" if it can."""
    try:
        if 2 * len(model.inputs.check(table)) == len(model.inputs.columns):
            model.inputs.require(table)
    except CatlabError as error:
        return str(error)
    return ""
