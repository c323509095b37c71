"""One visitor's tables and jobs, found again by their token."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any

from catlab import __version__
from catlab.embedding.inputs import fit_inputs
from catlab.embedding.saving import check_format, parse_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import read_embedding
from catlab.files import fingerprint, read_json, write_bytes, write_json
from catlab.jobs.kinds.train import MODEL, Training
from catlab.jobs.progress import OUTCOME, read_progress
from catlab.jobs.queueing import JobQueue, Status
from catlab.jobs.record import Entry, Record, TableRef, Upload, examples
from catlab.jobs.spec import J, Job, TableSpec
from catlab.jobs.store import FORMAT, Store
from catlab.tables.limits import APP_LIMITS
from catlab.tables.reading import AUTOMATIC, read_table
from catlab.tables.sources import ReadOptions
from catlab.tables.table import Table


class Workspace:
    """The record on disk is the only state, so two tabs with one token see the same."""

    def __init__(self, store: Store, queue: JobQueue, token: str | None = None) -> None:
        """A token that the store does not know is never adopted: the visitor gets a new one."""
        self.store, self.queue = store, queue
        known = token is not None and store.visitor_path(token).exists()
        self.token = token if token and known else secrets.token_urlsafe(24)

    @property
    def is_stored(self) -> bool:
        return self.store.visitor_path(self.token).exists()

    @property
    def record(self) -> Record:
        if (saved := read_json(self.store.visitor_path(self.token))) is None:
            return Record()
        check_format(saved, FORMAT, "workspace")
        return Record.from_dict(saved)

    def touch(self) -> None:
        """Start the stored work's lifetime again."""
        with self.store.lock, suppress(OSError):
            if self.is_stored:
                self.store.visitor_path(self.token).touch()

    def table_ref(self, slot: str = "main") -> TableRef:
        return self.record.tables.get(slot) or examples()[slot][0]

    def table(self, ref: TableRef) -> Table:
        built_in = {example.id: table for example, table in examples().values()}
        table = built_in[ref.id] if ref.id in built_in else self.store.table(ref.id)
        return table.with_roles(ref.roles)

    def upload(self, slot: str, name: str, data: bytes, options: ReadOptions = AUTOMATIC) -> None:
        """Keep the file, then read it. If it cannot be read, the slot's table stays as it was."""
        APP_LIMITS.check_file(len(data))
        before = self.store.reachable([self.store.visitor_path(self.token)])
        upload_id = self.store.put_upload(data)
        table_id = fingerprint(__version__, upload_id, asdict(options))[:32]
        upload = Upload(upload_id, name, asdict(options), table_id)
        if upload_id not in before:  # kept even if it is unreadable, to try other options on
            with self._changing() as record:
                record.uploads[slot] = upload
        table = read_table(data, options, APP_LIMITS)
        table.check_usable()
        self.store.put_table(table_id, table)
        with self._changing() as record:
            record.uploads[slot], record.tables[slot] = upload, TableRef(table_id, name)
        self.store.sweep(at_once=before)

    def read_again(self, slot: str, options: ReadOptions) -> None:
        upload = self.record.uploads[slot]
        self.upload(slot, upload.name, self.store.upload_path(upload.id).read_bytes(), options)

    def upload_embedding(self, name: str, data: bytes) -> None:
        read_embedding(data, AUTOMATIC, APP_LIMITS)
        upload = Upload(self.store.put_upload(data), name)
        with self._changing() as record:
            record.uploads["embedding"] = upload

    def use_example(self) -> None:
        with self._changing() as record:
            record.tables.pop("main", None)
            record.uploads.pop("main", None)

    def set_roles(self, slot: str, changes: Mapping[str, str]) -> None:
        ref = self.table_ref(slot)
        first = self.table(replace(ref, roles={})).roles
        roles = self.table(ref).with_roles(changes).roles
        with self._changing() as record:
            changed = {name: role for name, role in roles.items() if role != first[name]}
            record.tables[slot] = replace(ref, roles=changed)

    def table_spec(self, ref: TableRef) -> TableSpec:
        """How a job names a table."""
        table = self.table(ref)
        return TableSpec(table=ref.id, rows=len(table), roles=table.roles)

    def keep(self, ref: TableRef) -> TableSpec:
        """As `table_spec`, and the table is on disk from here on."""
        self.store.put_table(ref.id, self.table(replace(ref, roles={})))
        return self.table_spec(ref)

    def train(self, ref: TableRef, settings: VAESettings) -> Entry:
        table = self.table(ref)
        table.check_usable()
        fit_inputs(table, settings.preset)  # refuses a model that is too wide before it queues
        spec = Training(**asdict(self.keep(ref)), settings=settings.for_rows(len(table)))
        return self.start(spec, ref.name, ref.synthetic)

    def apply_model(self, ref: TableRef, data: bytes) -> Entry:
        """A run made of a saved model and a table, with no training."""
        model = parse_model(data)
        table = model.adopt(self.table(ref))
        model.inputs.surprises(table)  # refuses a table with none of the model's columns
        source = replace(self.keep(ref), roles=table.roles)
        spec = Training(**asdict(source), settings=model.settings, loaded=True)
        job = self.store.new_job(spec.to_dict() | {"key": ""})
        write_bytes(self.store.job_folder(job) / MODEL, data)
        write_json(self.store.job_folder(job) / OUTCOME, {"state": "done"})
        return self._enter(job, "train", ref.name, ref.synthetic)

    def start(self, spec: Job, table_name: str, synthetic: bool) -> Entry:
        job = self.queue.submit(self.token, spec)
        try:
            return self._enter(job, spec.kind, table_name, synthetic)
        except Exception:
            self.queue.leave(self.token, job)
            raise

    def start_again(self, entry: Entry) -> Entry:
        new = self.start(self.spec(entry, Job), entry.table_name, entry.synthetic)
        self.delete(entry)
        return new

    def entries(self, kind: str) -> list[Entry]:
        """The most recently used first."""
        return [entry for entry in reversed(self.record.entries) if entry.kind == kind]

    def spec(self, entry: Entry, kind: type[J]) -> J:
        return kind.load(self.store, entry.job)

    def find(self, spec: Job) -> Entry | None:
        """The visitor's job with this spec, if they have one."""
        return next(
            (each for each in self.entries(spec.kind) if self.spec(each, Job) == spec), None
        )

    def status(self, entry: Entry) -> Status:
        return self.queue.status(entry.job)

    def progress(self, entry: Entry) -> Any:
        return read_progress(self.store.job_folder(entry.job))

    def choose(self, entry: Entry) -> None:
        with self._changing() as record:
            record.entries.sort(key=lambda each: each == entry)

    def stop(self, entry: Entry) -> None:
        with self._changing() as record:
            if entry in record.entries:
                stopped = replace(entry, job=self.queue.stop(self.token, entry.job))
                record.entries[record.entries.index(entry)] = stopped

    def delete(self, entry: Entry) -> None:
        """Remove a job, with the maps and comparisons made from it."""

        def ids(each: Entry) -> set[str]:
            return {each.job} | self.store.reachable([self.store.job_folder(each.job) / "job.json"])

        with self._changing() as record:
            gone = {each: ids(each) for each in record.entries if entry.job in ids(each)}
            record.entries = [each for each in record.entries if each not in gone]
        for each in gone:
            self.queue.leave(self.token, each.job)
        self.store.sweep(at_once=set().union(*gone.values()))

    def delete_everything(self) -> None:
        for entry in self.record.entries:
            self.queue.leave(self.token, entry.job)
        path = self.store.visitor_path(self.token)
        owned = self.store.reachable([path])
        path.unlink(missing_ok=True)
        self.store.sweep(at_once=owned)
        self.token = secrets.token_urlsafe(24)

    def _enter(self, job: str, kind: str, table_name: str, synthetic: bool) -> Entry:
        with self._changing() as record:
            numbers = {each.job: each.number for each in record.entries if each.kind == kind}
            number = numbers.get(job, max(numbers.values(), default=0) + 1)
            entry = Entry(job, kind, table_name, synthetic, number)
            record.entries = [each for each in record.entries if each.job != job] + [entry]
        return entry

    @contextmanager
    def _changing(self) -> Iterator[Record]:
        with self.store.lock:
            record = self.record
            yield record
            self.store.put_visitor(self.token, asdict(record))
