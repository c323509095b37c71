"""Writing files so that a reader sees the whole of one, or nothing."""

import hashlib
import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from catlab.errors import CatlabError


class FileBusy(CatlabError):
    """Windows refuses to rename onto a file for as long as any reader has it open."""


@contextmanager
def replacing(path: Path, patience: float = 5) -> Iterator[Path]:
    """Yield a temporary path, and rename it to `path` if the block ends well.

    Readers of `path` are waited for, up to `patience` seconds.
    """
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        try:
            yield draft
            _rename(draft, path, time.monotonic() + patience)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CatlabError(f"Cannot write {path.name}: {error.strerror or error}.") from error


def _rename(draft: Path, path: Path, deadline: float) -> None:
    while True:
        try:
            draft.replace(path)
            return
        except PermissionError as error:
            if time.monotonic() >= deadline:
                raise FileBusy(f"Cannot write {path.name}: another program has it open.") from error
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


def write_bytes(path: Path, data: bytes, patience: float = 5) -> None:
    with replacing(path, patience) as draft:
        draft.write_bytes(data)


def write_json(path: Path, value: Any, patience: float = 5) -> None:
    write_bytes(path, json.dumps(value, allow_nan=False).encode(), patience)


def read_json(path: Path) -> Any:
    """The file's value, or None if there is no such file."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if (size := path.stat().st_size) > limit:
            raise CatlabError(
                f"{path.name} is {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB."
            )
        return path.read_bytes()
    except OSError as error:
        raise CatlabError(f"Cannot read {path}: {error.strerror}.") from error


def fingerprint(*parts: Any) -> str:
    """A SHA-256 of values that JSON can hold, for use as a cache key."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
