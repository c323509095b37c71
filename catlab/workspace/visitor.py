"""A visitor's token, the record that it leads to, and their tables with their corrections."""

import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any

from catlab import migrate
from catlab.cache import forget
from catlab.errors import CatlabError
from catlab.files import fingerprint, read_bytes
from catlab.server.job import TableSpec
from catlab.server.store import Store, content_id, damaged, read_record
from catlab.stored import pack, unpack
from catlab.table.formats.limits import APP_LIMITS
from catlab.table.formats.text import ReadOptions
from catlab.table.reading import AUTOMATIC, read_table
from catlab.table.table import Table
from catlab.vae.vectors import read_embedding
from catlab.version import __version__
from catlab.wording import quote
from catlab.workspace.examples import EXAMPLES, example_named, example_of
from catlab.workspace.record import TABLE_SLOTS, Entry, KeptTable, Record, TableRef, Upload


class Visitor:
    """The record on disk is the only state, so two tabs with one token see the same."""

    def __init__(self, store: Store, token: str | None = None) -> None:
        self.store = store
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
        return self.store.visitor_path(self._token).exists()

    @property
    def record(self) -> Record:
        def build(saved: dict[str, Any]) -> Record:
            return unpack(Record, migrate.workspace(saved, self.store.root / "jobs"))

        return read_record(self.store.visitor_path(self._token), build) or Record()

    def touch(self) -> None:
        """Start the stored work's lifetime again."""
        with self.store.lock, suppress(OSError):
            os.utime(self.store.visitor_path(self._token))

    def remember(self, key: str, changes: Mapping[str, Any]) -> None:
        """Keep these of a page's choices, as JSON. A `key` that holds a job's id goes with it."""
        with self.store.lock:
            if (choices := self.recall(key) | pack(changes)) != self.recall(key):
                with self._changing() as record:
                    record.choices[key] = choices

    def recall(self, key: str) -> dict[str, Any]:
        return self.record.choices.get(key, {})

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


class VisitorTables(Visitor):
    """A slot is a place where a page takes a table or a file from: see `Record`."""

    def table_ref(self, slot: str = "main") -> TableRef:
        record = self.record
        if slot in record.tables:
            return record.tables[slot]
        example = example_named(record.example if slot == "main" else "purchases").ref
        return record.kept.get(example.id, KeptTable(example)).table

    def table(self, ref: TableRef) -> Table:
        example = example_of(ref.id)
        table = example.table if example else self.store.table(ref.id, ref.name)
        return table.with_roles(ref.roles).with_merges(ref.merges)

    def upload(self, slot: str, name: str, data: bytes, options: ReadOptions | None = None) -> None:
        """Read a file. One that is refused changes nothing, but is kept to try other options on.

        A file that was here before, or a new version of one, gets its roles and merges back. Unless
        `options` are given, the same file is also read as it was last.
        """
        APP_LIMITS.check_file(len(data))
        file_id = content_id(data)
        if options is None:
            known = self.record.kept.get(file_id)
            options = ReadOptions(**known.upload.options) if known and known.upload else AUTOMATIC
        upload = Upload(file_id, name, asdict(options))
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
        path = self.store.upload_path(upload.id)
        if path.exists() and content_id(data := read_bytes(path)) == upload.id:
            return data
        path.unlink(missing_ok=True)  # so that the next upload writes it afresh
        raise CatlabError(damaged(f"The file {quote(upload.name)}"))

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

    def table_spec(self, ref: TableRef) -> TableSpec:
        """How a job names a table."""
        table = self.table(ref)
        return TableSpec(table=ref.id, rows=len(table), roles=table.roles, merges=ref.merges)

    def keep(self, ref: TableRef) -> TableSpec:
        """As `table_spec`, and the table is on disk from here on."""
        self.store.put_table(ref.id, self.table(TableRef(ref.id, ref.name)))
        return self.table_spec(ref)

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
