"""One visitor's tables and jobs, found again by their token."""

import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any

from catlab import __version__
from catlab.cache import bounded_cache
from catlab.embedding.inputs import Inputs, fit_inputs
from catlab.embedding.saving import load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import read_embedding
from catlab.errors import CatlabError
from catlab.files import fingerprint, read_json, write_bytes, write_json
from catlab.jobs.examples import examples
from catlab.jobs.kinds.train import MODEL, Training
from catlab.jobs.kinds.tsne import Layout
from catlab.jobs.progress import OUTCOME, read_progress
from catlab.jobs.queueing import JobQueue, Status
from catlab.jobs.record import Entry, Record, TableRef, Upload
from catlab.jobs.spec import J, Job, TableSpec
from catlab.jobs.store import ID, Store, content_id
from catlab.maps.settings import TSNESettings
from catlab.stored import check_format, pack
from catlab.tables.limits import APP_LIMITS
from catlab.tables.reading import AUTOMATIC, read_table
from catlab.tables.sources import ReadOptions
from catlab.tables.table import Table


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
        if (saved := read_json(self.store.visitor_path(self.token))) is None:
            return Record()
        check_format(saved, "workspace")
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
        return table.with_roles(ref.roles).with_merges(ref.merges)

    def upload(self, slot: str, name: str, data: bytes, options: ReadOptions = AUTOMATIC) -> None:
        """Read a file. One that is refused changes nothing, but is kept to try other options on.

        The file in use, or a new version of it, keeps its roles and merges.
        """
        APP_LIMITS.check_file(len(data))
        upload = Upload(content_id(data), name, asdict(options))
        in_use, earlier = self.record.uploads.get(slot), self.record.tables.get(slot)
        try:
            table = read_table(data, options, APP_LIMITS)
            if not len(table):
                raise CatlabError("The table has no rows.")
        except CatlabError:
            if in_use is None or in_use.id != upload.id:
                with self._changing() as record:
                    self.store.put_upload(data)
                    record.refused[slot] = upload
            raise
        ref = TableRef(fingerprint(__version__, upload.id, upload.options)[:32], name)
        if in_use and earlier and (in_use.id == upload.id or in_use.name == name):
            ref = _with_corrections(ref, table, earlier)
        with self._changing() as record:
            self.store.put_table(ref.id, table, source=data)
            record.uploads[slot], record.tables[slot] = upload, ref
            record.refused.pop(slot, None)

    def read_again(self, slot: str, options: ReadOptions, refused: bool = False) -> None:
        """The slot's file with other options, or the file that it last `refused`."""
        upload = (self.record.refused if refused else self.record.uploads)[slot]
        self.upload(slot, upload.name, self.file(upload), options)

    def keep_file(self, slot: str, name: str, data: bytes) -> None:
        with self._changing() as record:
            record.uploads[slot] = Upload(self.store.put_upload(data), name)

    def file(self, upload: Upload) -> bytes:
        return self.store.upload_path(upload.id).read_bytes()

    def upload_embedding(self, name: str, data: bytes) -> None:
        read_embedding(data, AUTOMATIC, APP_LIMITS)
        self.keep_file("embedding", name, data)

    def use_example(self, slot: str = "main") -> None:
        with self._changing() as record:
            for by_slot in (record.tables, record.uploads, record.refused):
                by_slot.pop(slot, None)

    def set_roles(self, slot: str, changes: Mapping[str, str]) -> None:
        ref = self.table_ref(slot)
        first = self.table(replace(ref, roles={})).roles
        roles = self.table(ref).with_roles(changes).roles
        with self._changing() as record:
            changed = {name: role for name, role in roles.items() if role != first[name]}
            record.tables[slot] = replace(ref, roles=changed)

    def set_merges(self, slot: str, merges: dict[str, dict[str, str]]) -> None:
        ref = self.table_ref(slot)
        with self._changing() as record:
            record.tables[slot] = replace(ref, merges=merges)

    def remember(self, key: str, choices: dict[str, Any]) -> None:
        """Keep a page's choices, as JSON. If `key` holds a job's id, they go with that job."""
        if self.recall(key) != json.loads(json.dumps(choices)):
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
        spec = Training(**asdict(self.keep(ref)), settings=settings.for_rows(len(table)))
        return self.start(spec, ref.name, ref.synthetic)

    def apply_model(self, ref: TableRef, data: bytes, name: str = "") -> Entry:
        """A run made of a saved model and a table, with no training.

        A model that has a `name` stays in the slot "model", to be applied to other tables.
        """
        model = load_model(data)
        if name:
            self.keep_file("model", name, data)
        table = self.table(ref)
        model.inputs.check(table)
        roles = dict(zip(table.columns, model.adopt(table).roles.values(), strict=True))
        source = replace(self.keep(ref), roles=roles)
        spec = Training(**asdict(source), settings=model.settings, loaded=True, model_name=name)
        job = self.store.new_job(spec.to_dict() | {"key": ""})
        write_bytes(self.store.job_folder(job) / MODEL, data)
        write_json(self.store.job_folder(job) / OUTCOME, {"state": "done"})
        return self._enter(job, "train", ref.name, ref.synthetic)

    def start(self, spec: Job, table_name: str, synthetic: bool, spare: bool = False) -> Entry:
        def start_map(run: str) -> None:
            with self.store.lock:
                if any(entry.job == run for entry in self.record.entries):
                    layout = Layout(run=run, settings=TSNESettings())
                    self.start(layout, table_name, synthetic, spare=True)

        then = start_map if self._map_ahead and isinstance(spec, Training) else None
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
        return [entry for entry in reversed(self.record.entries) if entry.kind == kind]

    def spec(self, entry: Entry, kind: type[J]) -> J:
        return kind.load(self.store, entry.job)

    def find(self, spec: Job) -> Entry | None:
        """The visitor's job with this spec, if they have one."""
        return next(
            (each for each in self.entries(spec.kind()) if self.spec(each, Job) == spec), None
        )

    def status(self, entry: Entry) -> Status:
        return self.queue.status(entry.job, self.token)

    def progress(self, entry: Entry) -> Any:
        return read_progress(self.store.job_folder(entry.job))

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
        for job in gone:
            self.queue.leave(self.token, job)

    def delete_everything(self) -> None:
        for entry in self.record.entries:
            self.queue.leave(self.token, entry.job)
        self.store.remove_visitor(self.token)

    def _enter(self, job: str, kind: str, table_name: str, synthetic: bool) -> Entry:
        with self._changing() as record:
            numbers = {each.job: each.number for each in record.entries if each.kind == kind}
            number = numbers.get(job, max(numbers.values(), default=0) + 1)
            entry = Entry(job, kind, table_name, synthetic, number)
            record.entries = [each for each in record.entries if each.job != job] + [entry]
        return entry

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


def _with_corrections(ref: TableRef, table: Table, earlier: TableRef) -> TableRef:
    """`ref` with those of the earlier roles and merges that still fit its table."""
    roles: dict[str, str] = {}
    for name, role in earlier.roles.items():
        with suppress(CatlabError):
            table.with_roles({name: role})
            roles[name] = role
    merges = {name: levels for name, levels in earlier.merges.items() if name in table.columns}
    return replace(ref, roles=roles, merges=merges)
