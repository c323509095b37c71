"""Writing files so that a reader sees the whole of one or nothing, also after a power cut."""

import hashlib
import json
import logging
import math
import os
import secrets
import shutil
import stat
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from catlab.errors import CatlabError

T = TypeVar("T")
PATIENCE = 5  # seconds


class FileBusy(CatlabError):
    """Windows refuses to rename onto a file for as long as any reader has it open."""


class _Waiting(threading.local):
    drafts: dict[Path, Path] | None = None  # within `together`: each draft, and where it is to go


_waiting = _Waiting()


@contextmanager
def replacing(path: Path, patience: float = PATIENCE) -> Iterator[Path]:
    """Yield a draft, which takes the place of `path` if the block ends well.

    As with `cp`, a link is followed, and a file that exists keeps its permissions. Readers of
    `path` are waited for, up to `patience` seconds.
    """
    with together(patience) as drafts, _writing(path.name):
        draft, target = _new_draft(path)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            drafts[draft] = target
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


@contextmanager
def together(patience: float = PATIENCE) -> Iterator[dict[Path, Path]]:
    """The files that this thread writes in the block are put in place at its end: all, or none."""
    if _waiting.drafts is not None:
        yield _waiting.drafts
        return
    drafts: dict[Path, Path] = {}
    _waiting.drafts = drafts
    try:
        yield drafts
        _put_in_place(drafts, patience)
    finally:
        _waiting.drafts = None
        for draft in drafts:
            draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Fail now, rather than after the work is done."""
    with _writing(path):
        if not path.parent.is_dir():
            raise CatlabError(f"Cannot write {path}: there is no folder {path.parent}.")
        draft, _ = _new_draft(path)
        draft.unlink()


@contextmanager
def _writing(name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CatlabError(f"Cannot write {name}: {error.strerror or error}.") from error


def _new_draft(path: Path) -> tuple[Path, Path]:
    """An empty file with the permissions of `path`, and the file that it is to replace."""
    target = Path(os.path.realpath(path))
    try:
        earlier = path.stat()
    except FileNotFoundError:
        (draft := _spare_name(target.parent)).touch()
        return draft, target
    if stat.S_ISDIR(earlier.st_mode):
        raise OSError("it is a folder")
    if not (earlier.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError("it is read-only")
    if not stat.S_ISREG(earlier.st_mode):
        (draft := _spare_name(Path(tempfile.gettempdir()))).touch(0o600)
        return draft, path
    (draft := _spare_name(target.parent)).touch(0o600)
    if sys.platform != "win32":
        with suppress(OSError):  # only root may give a file away
            os.chown(draft, -1, earlier.st_gid)
            os.chown(draft, earlier.st_uid, -1)
    with suppress(OSError):  # some file systems have no permissions
        shutil.copystat(target, draft)
    return draft, target


def _spare_name(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(6)}.part"


def _put_in_place(drafts: dict[Path, Path], patience: float) -> None:
    """If one draft cannot be put in place, those before it are taken back."""
    with ExitStack() as backups, ExitStack() as undoing:
        for draft, target in drafts.items():
            with _writing(target.name):
                if target.exists() and not target.is_file():  # a pipe or a device stays one
                    with draft.open("rb") as source, target.open("wb") as sink:
                        shutil.copyfileobj(source, sink)
                    continue
                backup = _spare_name(target.parent)
                if len(drafts) > 1:
                    backups.callback(backup.unlink, missing_ok=True)
                    _back_up(target, backup)
                    undoing.callback(_take_back, draft, target, backup)
                _rename(draft, target, patience)
        undoing.pop_all()


def _back_up(target: Path, backup: Path) -> None:
    if target.exists():
        try:
            backup.hardlink_to(target)
        except OSError:  # the file system has no links
            shutil.copy2(target, backup)


def _take_back(draft: Path, target: Path, backup: Path) -> None:
    if not draft.exists():
        backup.replace(target) if backup.exists() else target.unlink()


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
    with suppress(OSError):
        return one.samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def write_bytes(path: Path, data: bytes, patience: float = PATIENCE) -> None:
    with replacing(path, patience) as draft:
        draft.write_bytes(data)


def append_bytes(path: Path, data: bytes) -> None:
    """For a file of records of one size, whose reader leaves out an unfinished one at the end."""
    with _writing(path.name), path.open("ab") as file:
        file.write(data)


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
