"""Writing files so that a reader sees the whole of one or nothing, also after a power cut."""

import hashlib
import json
import logging
import math
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from catlab.errors import CatlabError

T = TypeVar("T")
PATIENCE = 5  # seconds


class FileBusy(CatlabError):
    """Windows refuses to rename onto a file for as long as any reader has it open."""


@contextmanager
def replacing(path: Path, patience: float = PATIENCE) -> Iterator[Path]:
    """Yield a temporary path, and rename it to `path` if the block ends well.

    Readers of `path` are waited for, up to `patience` seconds.
    """
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            _rename(draft, path, patience)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CatlabError(f"Cannot write {path.name}: {error.strerror or error}.") from error


def _rename(draft: Path, path: Path, patience: float) -> None:
    try:
        _patiently(lambda: draft.replace(path), patience)
    except PermissionError as error:
        raise FileBusy(f"Cannot write {path.name}: another program has it open.") from error


def _patiently(action: Callable[[], T], seconds: float) -> T:
    """On Windows, a reader of a file and a rename onto it each shut the other out for a moment."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.02)


def same_file(one: Path, other: Path) -> bool:
    """However the paths are spelt or linked, and whether or not the file exists yet."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def check_writable(path: Path) -> None:
    """Fail now, rather than after the work is done."""
    if not path.parent.is_dir():
        raise CatlabError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise CatlabError(f"Cannot write {path}: it is a folder, or its folder is read-only.")


def write_bytes(path: Path, data: bytes, patience: float = PATIENCE) -> None:
    with replacing(path, patience) as draft:
        draft.write_bytes(data)


def append_bytes(path: Path, data: bytes) -> None:
    """For a file of records of one size, whose reader leaves out an unfinished one at the end."""
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError as error:
        raise CatlabError(f"Cannot write {path.name}: {error.strerror or error}.") from error


def write_json(path: Path, value: Any, patience: float = PATIENCE) -> None:
    write_bytes(path, json.dumps(value, allow_nan=False).encode(), patience)


def read_json(path: Path) -> dict[str, Any] | None:
    """The file's JSON object. None if there is no such file, or if it is damaged."""
    try:
        return {**json.loads(_patiently(path.read_bytes, 1))}
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, TypeError) as error:
        log_damage(path, repr(error)[:200])
        return None


@lru_cache(1_000)  # so that each is logged once
def log_damage(path: Path, cause: str) -> None:
    logging.getLogger("catlab").warning("%s is damaged, and is passed over: %s", path, cause)


def read_bytes(path: Path, limit: float = math.inf) -> bytes:
    try:
        if (size := path.stat().st_size) > limit:
            raise CatlabError(
                f"{path.name} is {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB."
            )
        return _patiently(path.read_bytes, 1)
    except OSError as error:
        raise CatlabError(f"Cannot read {path}: {error.strerror}.") from error


def version(path: Path) -> tuple[int, int] | None:
    """Changes when the file does, for use in a cache key. None if there is no such file."""
    with suppress(FileNotFoundError):
        return (status := path.stat()).st_mtime_ns, status.st_size
    return None


def fingerprint(*parts: Any) -> str:
    """A SHA-256 of values that JSON can hold, for use as a cache key."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
