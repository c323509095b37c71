"""Writing files so that a reader sees the whole of one, or nothing."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from catlab.errors import CatlabError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, and rename it to `path` if the block ends well."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CatlabError(f"Cannot write {path.name}: {error.strerror or error}.") from error


def check_writable(path: Path) -> None:
    """Fail now, rather than after the work is done."""
    if not path.parent.is_dir():
        raise CatlabError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise CatlabError(f"Cannot write {path}: it is a folder, or its folder is read-only.")


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def write_json(path: Path, value: Any) -> None:
    write_bytes(path, json.dumps(value, allow_nan=False).encode())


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
