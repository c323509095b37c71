"""One visitor's tables and jobs, found again by their token."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, replace
from typing import Any

from catlab import __version__
from catlab.cache import bounded_cache, forget
from catlab.embedding.inputs import Inputs, fit_inputs
from catlab.embedding.model import Model
from catlab.embedding.saving import load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import read_embedding
from catlab.errors import CatlabError
from catlab.files import fingerprint, read_bytes, write_bytes, write_json
from catlab.jobs.examples import EXAMPLES, example_named, example_of
from catlab.jobs.kinds.train import MODEL, TrainJob
from catlab.jobs.kinds.tsne import TSNEJob
from catlab.jobs.progress import OUTCOME, read_progress
from catlab.jobs.queueing import JobQueue, Status
from catlab.jobs.record import TABLE_SLOTS, Entry, KeptTable, Record, TableRef, Upload
from catlab.jobs.spec import J, Job, TableSpec, job_exists
from catlab.jobs.store import ID, Store, content_id, read_record
from catlab.maps.settings import TSNESettings
from catlab.stored import pack
from catlab.tables.limits import APP_LIMITS
from catlab.tables.reading import AUTOMATIC, read_table
from catlab.tables.sources import ReadOptions
from catlab.tables.table import Table

LESSONS = "lesson.workspace"  # among the choices
_held_statuses: ContextVar[dict[str, Status]] = ContextVar("held_statuses")


class Workspace:
    """The record on disk is the only state, so two tabs with one token see the same."""

    def __init__(
        self, store: Store, queue: JobQueue, token: str | None = None, map_ahead: bool = False
    ) -> None:
        """With `map_ahead`, a run's t-SNE starts as soon as its training has ended."""
        self.store, self.queue, self._map_ahead = store, queue, map_ahead
        self._token, self._claims_record = token or "", True

    @property
    def token(self) -> str:
        """A token whose record is gone, or never was, is dead: the visitor gets a new one."""
        with self.store.lock:
            if self._claims_record and not self.store.visitor_path(self._token).exists():
                self._token, self._claims_record = secrets.token_urlsafe(24), False
            return self._token

    @property
    def is_stored(self) -> bool:
        return self.store.visitor_path(self.token).exists()

    @property
    def record(self) -> Record:
        return read_record(self.store.visitor_path(self.token), Record.from_stored) or Record()

    def touch(self) -> None:
        """Start the stored work's lifetime again."""
        with self.store.lock, suppress(OSError):
            if self.is_stored:
                self.store.visitor_path(self.token).touch()

    def table_ref(self, slot: str = "main") -> TableRef:
        record = self.record
        if slot in record.tables:
            return record.tables[slot]
        example = example_named(record.example if slot == "main" else "purchases").ref
        return record.kept.get(example.id, KeptTable(example)).table

    def table(self, ref: TableRef) -> Table:
        example = example_of(ref.id)
        table = example.table if example else self.store.table(ref.id)
        return table.with_roles(ref.roles).with_merges(ref.merges)

    def upload(self, slot: str, name: str, data: bytes, options: ReadOptions = AUTOMATIC) -> None:
        """Read a file. One that is refused changes nothing, but is kept to try other options on.

        A file that was here before, or a new version of one, gets its roles and merges back.
        """
        APP_LIMITS.check_file(len(data))
        upload = Upload(content_id(data), name, asdict(options))
        try:
            table = read_table(data, options, APP_LIMITS)
            if not len(table):
                raise CatlabError("The table has no rows.")
        except CatlabError:
            in_use = self.record.uploads.get(slot)
            if in_use is None or in_use.id != upload.id:
                with self._adding(upload, data) as record:
                    record.refused[slot] = upload
            raise
        ref = TableRef(fingerprint(__version__, upload.id, upload.options)[:32], name)
        with self._adding(upload, data, {ref.id: table}) as record:
            namesakes = (each for each in reversed(record.kept.values()) if each.table.name == name)
            if earlier := record.kept.get(upload.id) or next(namesakes, None):
                ref = replace(ref, roles=earlier.table.roles, merges=earlier.table.merges)
            _put_in_slot(record, slot, KeptTable(ref, upload), table)

    def read_again(self, slot: str, options: ReadOptions, refused: bool = False) -> None:
        """The slot's file with other options, or the file that it last `refused`."""
        upload = (self.record.refused if refused else self.record.uploads)[slot]
        self.upload(slot, upload.name, self.file(upload), options)

    def keep_file(self, slot: str, name: str, data: bytes) -> None:
        upload = Upload(content_id(data), name)
        with self._adding(upload, data) as record:
            record.uploads[slot] = upload

    def file(self, upload: Upload) -> bytes:
        return read_bytes(self.store.upload_path(upload.id))

    def upload_embedding(self, name: str, data: bytes, slot: str = "embedding") -> None:
        read_embedding(data, AUTOMATIC, APP_LIMITS)
        self.keep_file(slot, name, data)

    def empty(self, slot: str) -> None:
        with self._changing() as record:
            record.empty(slot)

    def tables_on_offer(self, slot: str = "main") -> dict[str, KeptTable]:
        """The slot's built-in tables and all that were uploaded, by their keys in `Record.kept`."""
        kept, refs = self.record.kept, [each.ref for each in EXAMPLES.values() if each.slot == slot]
        uploaded = {key: each for key, each in kept.items() if not example_of(key)}
        return {ref.id: kept.get(ref.id, KeptTable(ref)) for ref in refs} | uploaded

    def table_key(self, slot: str = "main") -> str:
        """Which of `tables_on_offer` is in the slot."""
        return (self.record.uploads.get(slot) or self.table_ref(slot)).id

    def switch_table(self, slot: str, key: str) -> None:
        if (kept := self.tables_on_offer(slot).get(key)) is None:
            raise CatlabError("That table has been removed. Upload it again.")
        table = self.table(TableRef(kept.table.id, kept.table.name))
        with self._changing() as record:
            _put_in_slot(record, slot, kept, table)
            if slot == "main" and (example := example_of(key)):
                record.example = example.name

    def choose_example(self, name: str) -> TableRef:
        """Put one of `EXAMPLES` in use. Uploaded tables stay on offer."""
        example = example_named(name)
        if self.table_key(example.slot) != example.ref.id:
            self.switch_table(example.slot, example.ref.id)
        return self.table_ref(example.slot)

    def remove_table(self, key: str) -> None:
        """Remove an uploaded file, with its roles and merges. Its runs are kept."""
        with self._changing() as record:
            record.kept.pop(key, None)
            holding = [slot for slot in TABLE_SLOTS if self.table_key(slot) == key]
            for slot in holding:
                record.empty(slot)

    def set_roles(self, slot: str, changes: Mapping[str, str]) -> None:
        ref = self.table_ref(slot)
        first, before = self.table(replace(ref, roles={})).roles, self.table(ref).roles
        after = self.table(ref).with_roles(changes).roles
        changed = {name: role for name, role in after.items() if role != before[name]}

        def correct(each: TableRef) -> TableRef:
            undone = {name for name, role in changed.items() if role == first[name]}
            roles = each.roles | changed
            return replace(each, roles={name: roles[name] for name in roles if name not in undone})

        self._correct(slot, correct)

    def set_merges(self, slot: str, merges: dict[str, dict[str, str]]) -> None:
        """Replace the merges of the columns that the slot's table now has."""
        present = self.table(self.table_ref(slot)).columns

        def correct(each: TableRef) -> TableRef:
            absent = {name: levels for name, levels in each.merges.items() if name not in present}
            return replace(each, merges=absent | merges)

        self._correct(slot, correct)

    def remember(self, key: str, changes: Mapping[str, Any]) -> None:
        """Keep these of a page's choices, as JSON. A `key` that holds a job's id goes with it."""
        with self.store.lock:
            if (choices := self.recall(key) | pack(changes)) != self.recall(key):
                with self._changing() as record:
                    record.choices[key] = choices

    def recall(self, key: str) -> dict[str, Any]:
        return self.record.choices.get(key, {})

    def table_spec(self, ref: TableRef) -> TableSpec:
        """How a job names a table."""
        table = self.table(ref)
        return TableSpec(table=ref.id, rows=len(table), roles=table.roles, merges=ref.merges)

    def keep(self, ref: TableRef) -> TableSpec:
        """As `table_spec`, and the table is on disk from here on."""
        self.store.put_table(ref.id, self.table(TableRef(ref.id, ref.name)))
        return self.table_spec(ref)

    def train(self, ref: TableRef, settings: VAESettings) -> Entry:
        table = self.table(ref)
        table.check_usable()
        planned_inputs(ref, table, settings)  # may refuse at once
        spec = TrainJob(**asdict(self.keep(ref)), settings=settings.for_rows(len(table)))
        return self.start(spec, ref.name, ref.synthetic)

    def upload_model(self, name: str, data: bytes) -> None:
        """Keep a saved model for any table that fits it, and apply it if the present one does."""
        model, ref = load_model(data), self.table_ref()
        self.keep_file("model", name, data)
        if not misfit(model, self.table(ref)):
            self.apply_model(ref, data, name)

    def apply_model(self, ref: TableRef, data: bytes, name: str = "") -> Entry:
        """A run made of a saved model and a table, with no training."""
        model = load_model(data)
        table = self.table(ref)
        model.inputs.check(table)
        roles = dict(zip(table.columns, model.adopt(table).roles.values(), strict=True))
        source = replace(self.keep(ref), roles=roles)
        spec = TrainJob(**asdict(source), settings=model.settings, loaded=True, model_name=name)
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

    def take_copy(
        self, ref: TableRef, entries: list[Entry], choices: Mapping[str, dict[str, Any]]
    ) -> None:
        """Add another visitor's table and jobs. A table that is here keeps its corrections."""
        table = self.table(TableRef(ref.id, ref.name))
        with self._changing() as record:
            own = (kept for kept in record.kept.values() if kept.table.id == ref.id)
            _put_in_slot(record, "main", next(own, KeptTable(ref)), table)
            for each in entries:
                record.enter(each.job, each.kind, each.table_name, each.synthetic)
            record.choices |= choices

    def start(self, spec: Job, table_name: str, synthetic: bool, spare: bool = False) -> Entry:
        def start_map(run: str) -> None:
            with self.store.lock:
                if any(entry.job == run for entry in self.record.entries):
                    layout = TSNEJob(run=run, settings=TSNESettings())
                    self.start(layout, table_name, synthetic, spare=True)

        then = start_map if self._map_ahead and isinstance(spec, TrainJob) else None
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

    def _correct(self, slot: str, correct: Callable[[TableRef], TableRef]) -> None:
        with self._changing() as record:
            ref, upload = self.table_ref(slot), record.uploads.get(slot)
            kept = record.kept.get(self.table_key(slot), KeptTable(ref, upload))
            record.tables[slot] = correct(ref)
            record.keep(correct(kept.table), kept.upload)

    @contextmanager
    def _adding(
        self, upload: Upload, data: bytes, tables: Mapping[str, Table] | None = None
    ) -> Iterator[Record]:
        """As `_changing`, with a file and its tables stored: all of them, or none."""

        def write() -> None:
            self.store.put_upload(upload.id, data)
            for table_id, table in (tables or {}).items():
                self.store.put_table(table_id, table)

        try:
            write()  # before the lock is taken, for which every visitor would wait
        except CatlabError:
            self.store.sweep(at_once=[upload.id])
            raise
        with self._changing() as record:
            write()  # nothing, unless someone has just deleted the same file
            yield record

    @contextmanager
    def _changing(self) -> Iterator[Record]:
        """Save the record after the block, and remove at once what it no longer leads to."""
        with self.store.lock:
            record, path = self.record, self.store.visitor_path(self.token)
            before = self.store.reachable([path])
            yield record
            self.store.put_visitor(self.token, pack(record))
            self._claims_record = True
            if dropped := before - self.store.reachable([path]):
                self.store.sweep(at_once=dropped)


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
    """Why the model cannot embed the table; "" if it can."""
    try:
        model.inputs.check(table)
    except CatlabError as error:
        return str(error)
    return ""


def _put_in_slot(record: Record, slot: str, kept: KeptTable, table: Table) -> None:
    """The slot gets those of the corrections that fit the table as it is now read."""
    roles: dict[str, str] = {}
    for name, role in kept.table.roles.items():
        with suppress(CatlabError):
            table.with_roles({name: role})
            roles[name] = role
    merges = {name: levels for name, levels in kept.table.merges.items() if name in table.columns}

    if (earlier := record.tables.get(slot)) and earlier.id != kept.table.id:
        forget([earlier.id])  # it stays on disk
    record.empty(slot)
    record.tables[slot] = replace(kept.table, roles=roles, merges=merges)
    if kept.upload:
        record.uploads[slot] = kept.upload
    if slot in TABLE_SLOTS:
        record.keep(kept.table, kept.upload)
