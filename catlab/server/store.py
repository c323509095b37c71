"""The runs folder: uploads, tables, jobs and visitors. Its format is described in docs/formats.md.

Visitors' records point to jobs, tables and uploads by id, and jobs point to their inputs. Whatever
no record leads to is rubbish, and `sweep` removes it.
"""

import hashlib
import io
import json
import logging
import math
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from catlab.cache import bounded_cache, forget
from catlab.errors import CatlabError
from catlab.files import log_damage, read_bytes, read_json, write_bytes, write_json
from catlab.migrate import FORMAT, known_format
from catlab.stored import MALFORMED
from catlab.table.columns.judgement import Judgement
from catlab.table.export import METADATA_KEY
from catlab.table.formats.cells import Cells, categorical
from catlab.table.reading import table_of
from catlab.table.table import Table
from catlab.wording import quote

T = TypeVar("T")
ID = re.compile(r"\b[0-9a-f]{32}\b")
GRACE_SECONDS = 600  # a new file is left alone this long, so that a record can come to name it
CACHED_CELLS = 60_000_000
KEEP_DAYS = 7
DIGEST_MARK, BLANK_DIGEST = b"catlab-sha256:", b"0" * 64


class _Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Store:
    root: Path
    keep_days: float = field(default=math.inf, compare=False)
    gigabytes: float = field(default=5, compare=False)
    lock: threading.RLock = field(default_factory=threading.RLock, compare=False)

    @classmethod
    def from_environment(cls, for_others: bool = False) -> "Store":
        """Unless a lifetime is set, only a server that listens `for_others` deletes by age."""
        root = Path(os.environ.get("CATLAB_RUNS") or "~/.catlab/runs").expanduser().resolve()
        days = positive_number("CATLAB_KEEP_DAYS", KEEP_DAYS if for_others else math.inf)
        return cls(root, days, positive_number("CATLAB_DISK_GB", 5))

    def claim(self) -> ExitStack:
        """Keep other servers out until the result is closed, or this process ends in any way."""
        claim = ExitStack()
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            claim.enter_context(FileLock(self.root / "server.lock", timeout=0, thread_local=False))
        except Timeout as error:
            raise CatlabError(
                f"Another catlab server is using the runs folder {self.root}. Use that server, "
                "stop it, or set CATLAB_RUNS to another folder."
            ) from error
        except (OSError, NotImplementedError) as error:  # Simulate works without the folder
            logging.getLogger("catlab").warning("Cannot lock the runs folder: %s", error)
        return claim

    def upload_path(self, upload: str) -> Path:
        return self.root / "uploads" / upload

    def job_folder(self, job: str) -> Path:
        return self.root / "jobs" / job

    def job_path(self, job: str) -> Path:
        return self.job_folder(job) / "job.json"

    def put_upload(self, upload: str, data: bytes) -> None:
        if not self.upload_path(upload).exists():
            write_bytes(self._reserve(self.upload_path(upload), len(data)), data)

    def put_table(self, table_id: str, table: Table) -> None:
        """Keep the cells and their first roles, so that no later reader can change an old run."""
        if not (path := self.root / "tables" / table_id).exists():
            self._write_table(path, table)

    def _write_table(self, path: Path, table: Table) -> None:
        about: dict[str, Any] = {"facts": table.facts, "notes": table.notes, "sheets": table.sheets}
        about |= {"format": FORMAT, "judgements": table.judgements, "exact": table.exact}
        lines = pa.array(next(iter(table.columns.values())).lines)
        arrays = [lines, *(pa.array(column.cells) for column in table.columns.values())]
        saved = pa.table(arrays, ["", *table.columns], metadata={METADATA_KEY: json.dumps(about)})
        self._reserve(path, saved.nbytes)
        write_bytes(path, _with_digest(saved))

    def table(self, table_id: str, name: str = "") -> Table:
        """`name` is what the visitor calls it."""
        try:
            return _load_table(self.root / "tables" / table_id)
        except _Unreadable as error:
            which = f"The table {quote(name)}" if name else "This run's table"
            raise CatlabError(damaged(which)) from error

    def new_job(self, description: dict[str, Any]) -> str:
        job = secrets.token_hex(16)
        path = self._reserve(self.job_path(job), 0)
        write_json(path, {**description, "format": FORMAT})
        return job

    def copy_job(self, job: str) -> str:
        """A job's files as they are now. The cap does not apply: this is how a job is stopped."""
        copy = secrets.token_hex(16)
        self._reserve(self.job_path(copy), None)
        for path in self.job_folder(job).glob("[!.]*"):  # drafts start with a dot
            write_bytes(self.job_folder(copy) / path.name, read_bytes(path))
        return copy

    def jobs(self) -> list[str]:
        return [path.parent.name for path in self.root.glob("jobs/*/job.json")]

    def visitor_path(self, token: str) -> Path:
        """Named by a hash, so that no token can be a path and no listing gives a token away."""
        return self.root / "visitors" / f"{hashlib.sha256(token.encode()).hexdigest()}.json"

    def put_visitor(self, token: str, record: dict[str, Any]) -> None:
        write_json(self._reserve(self.visitor_path(token), None), {**record, "format": FORMAT})

    def remove_visitor(self, token: str) -> None:
        with self.lock:
            owned = self.reachable([self.visitor_path(token)])
            self.visitor_path(token).unlink(missing_ok=True)
            self.sweep(at_once=owned)

    def reachable(self, records: Iterable[Path]) -> set[str]:
        """Every id that these files name, directly or through jobs.

        A visitor's choices keep nothing alive, though they may name a run.
        """
        found: set[str] = set()
        waiting = list(records)
        while waiting:
            path = waiting.pop()
            new = set(ID.findall(str((read_json(path) or {}) | {"choices": None}))) - found
            found |= new
            waiting += [self.job_path(each) for each in new]
        return found

    def sweep(self, at_once: Iterable[str] = ()) -> None:
        """Remove visitors who have been away too long, then whatever nobody leads to.

        It leaves the disk and this process's memory alike.
        """
        with self.lock:
            now, urgent = time.time(), set(at_once)
            for record in self.root.glob("visitors/*.json"):
                if now - record.stat().st_mtime > self.keep_days * 86_400:
                    record.unlink()
            kept = self.reachable(self.root.glob("visitors/*.json"))
            rubbish = [
                path
                for kind in ("uploads", "tables", "jobs")
                for path in self.root.glob(f"{kind}/*")
                if ID.fullmatch(path.name) and path.name not in kept
                if path.name in urgent or now - path.stat().st_mtime > GRACE_SECONDS
            ]
            for path in rubbish:
                shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
            forget([path.name for path in rubbish])

    def used_bytes(self) -> int:
        return sum(_size(path) for path in self.root.rglob("*"))

    def _reserve(self, path: Path, size: int | None) -> Path:
        """Make sure that `path` has a folder and, unless `size` is None, room under the cap."""
        if size is not None and self.used_bytes() + size > self.gigabytes * 1e9:
            raise CatlabError(
                f"The server's runs folder is at its limit of {self.gigabytes:g} GB. Delete your "
                "old runs and tables, or ask whoever runs the server to raise "
                "CATLAB_DISK_GB."
            )
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CatlabError(
                f"The server cannot write to its runs folder ({error.strerror}). Ask whoever runs "
                "it to check CATLAB_RUNS. What you already have is unchanged."
            ) from error
        return path


def read_record(path: Path, build: Callable[[dict[str, Any]], T]) -> T | None:
    """What `build` makes of a JSON file. None if it is absent, or damaged, which is logged."""
    try:
        return None if (saved := read_json(path)) is None else build(saved)
    except CatlabError:
        raise
    except MALFORMED as error:
        log_damage(path, repr(error)[:200])
        return None


def content_id(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def positive_number(variable: str, default: float) -> float:
    if (text := os.environ.get(variable)) is None:
        return default
    if not re.fullmatch(r"\d*\.?\d+", text) or not float(text):
        raise CatlabError(f"{variable} must be a number above 0, not {text!r}.")
    return float(text)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:  # a worker's draft, renamed meanwhile
        return 0


def damaged(what: str) -> str:
    return f"{what} is damaged, or is no longer in the runs folder. Upload it again."


def _with_digest(table: pa.Table) -> bytes:
    """Parquet that holds its own SHA-256, which is taken with zeros in the digest's place."""
    buffer = io.BytesIO()
    with pq.ParquetWriter(buffer, table.schema) as writer:
        writer.write_table(table, row_group_size=len(table))
        writer.add_key_value_metadata({b"digest": DIGEST_MARK + BLANK_DIGEST})
    before, mark, after = buffer.getvalue().rpartition(DIGEST_MARK)
    digest = hashlib.sha256(buffer.getvalue()).hexdigest().encode()
    return b"".join([before, mark, digest, after.removeprefix(BLANK_DIGEST)])


def _check_digest(data: bytes) -> None:
    """It is found without parsing the file. A table may have none."""
    before, mark, after = data.rpartition(DIGEST_MARK)
    if mark:
        digest, rest = after[: len(BLANK_DIGEST)], after[len(BLANK_DIGEST) :]
        blanked = b"".join([before, mark, BLANK_DIGEST, rest])
        if hashlib.sha256(blanked).hexdigest().encode() != digest:
            raise ValueError("its SHA-256 is not the one that it was stored with")


@bounded_cache(CACHED_CELLS, lambda table: len(table) * len(table.columns) + 100_000)
def _load_table(path: Path) -> Table:
    data = read_bytes(path) if path.exists() else b""
    try:
        _check_digest(data)
        return _parse_table(data)
    except (CatlabError, MemoryError):
        raise
    except (*MALFORMED, OSError, pa.ArrowException) as error:
        if path.exists():
            log_damage(path, repr(error)[:200])
            path.unlink(missing_ok=True)  # so that the next upload writes it afresh
        raise _Unreadable from error


def _parse_table(data: bytes) -> Table:
    saved = pq.ParquetFile(pa.BufferReader(data)).read()
    saved.validate(full=True)
    about = json.loads(saved.schema.metadata[METADATA_KEY])
    known_format(about, "table")
    columns = {name: categorical(saved[name].combine_chunks()) for name in saved.column_names[1:]}
    frame = pd.DataFrame({"": saved[""].to_numpy(), **columns}).set_index("")
    judgements = {name: Judgement(*each) for name, each in about["judgements"].items()}
    cells = Cells(frame, about["facts"], about["notes"], about["sheets"], about.get("exact", []))
    return table_of(cells, judgements)
