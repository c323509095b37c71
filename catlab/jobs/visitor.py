"""A visitor's token, and the record that it leads to."""

import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from catlab.jobs.record import Record
from catlab.jobs.store import Store, read_record
from catlab.stored import pack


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
        return read_record(self.store.visitor_path(self._token), Record.from_stored) or Record()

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
