"""The container of saved models and encoders: a zip of one JSON file and plain arrays.

Opening one runs no code from it, and takes memory in proportion to the file's size.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from catlab import migrate
from catlab.errors import CatlabError
from catlab.files import read_bytes
from catlab.stored import MALFORMED

T = TypeVar("T")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, OSError, *MALFORMED)
# About how many bytes of Python objects each of these characters stands for in parsed JSON.
BYTES_PER_MARK = {b"[": 90, b"{": 200, b":": 50, b",": 32, b'"': 16}
ALWAYS_PARSED = 150 * 10**6  # bytes of memory that the JSON of any file, however small, may take


@dataclass(frozen=True)
class FileType:
    noun: str
    title: str  # what to call such a file when it is given in place of another
    use: str
    suffix: str
    max_bytes: int  # packed or unpacked
    compression: int
    growth: int  # at most this many times the file's size, once its JSON is parsed

    @property
    def member(self) -> str:
        return f"{self.noun.replace(' ', '_')}.json"

    def dump(self, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", self.compression, compresslevel=1) as archive:
            with archive.open(self.member, "w") as file:
                file.write(
                    json.dumps({"format": migrate.FORMAT, **description}, allow_nan=False).encode()
                )
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w") as file:
                    np.save(file, array, allow_pickle=False)
            self._check_size(archive)
        return buffer.getvalue()

    def open(self, source: Path | bytes, build: Callable[[Any, "Arrays"], T]) -> T:
        """What `build` makes of the file's JSON and its arrays."""
        data = read_bytes(source, self.max_bytes) if isinstance(source, Path) else source
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
            self._check_type(archive)
            self._check_size(archive)
            description = _parse(_read(archive, self.member), self.growth * len(data))
            return build(migrate.archive(description, self.noun), Arrays(archive))
        except CatlabError:
            raise
        except DAMAGE as error:
            raise CatlabError(
                f"This is not a catlab {self.noun}, or it is damaged or cut short. "
                "Download or save it again."
            ) from error

    def _check_type(self, archive: zipfile.ZipFile) -> None:
        for other in (MODEL_FILE, ENCODER_FILE, TABLE_ENCODER_FILE):
            if other.noun != self.noun and other.member in archive.namelist():
                raise CatlabError(f"This is {other.title}, not {self.title}. {other.use}")

    def _check_size(self, archive: zipfile.ZipFile) -> None:
        if sum(member.file_size for member in archive.infolist()) > self.max_bytes:
            raise CatlabError(
                f"The {self.noun} holds more than the limit of {self.max_bytes // 10**6:,} MB. "
                "Fit it on fewer columns or levels."
            )


MODEL_FILE = FileType(
    noun="model",
    title="a saved VAE",
    use="Apply it with catlab embed --model, or on the Train page.",
    suffix=".catlab",
    max_bytes=100 * 10**6,  # the widest model that catlab trains is under 90 MB
    compression=zipfile.ZIP_STORED,
    growth=10,
)
ENCODER_FILE = FileType(
    noun="encoder",
    title="a saved encoder",
    use="Apply it with catlab encode --encoder, or with CategoryEncoder.load.",
    suffix=".catenc",
    max_bytes=1_000 * 10**6,
    compression=zipfile.ZIP_DEFLATED,
    growth=100,
)
TABLE_ENCODER_FILE = replace(
    ENCODER_FILE,
    noun="table encoder",
    title="a saved TableEncoder",
    use="Open it with TableEncoder.load.",
)


class Arrays(dict[str, np.ndarray]):
    """An archive's arrays by name. Each is read once, however often the JSON names it."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def __missing__(self, name: str) -> np.ndarray:
        found = np.load(io.BytesIO(_read(self._archive, f"{name}.npy")), allow_pickle=False)
        if found.dtype.kind not in "fiu":
            raise ValueError(f"{name} does not hold numbers")
        return self.setdefault(name, found)


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the member says that it holds. zipfile can bound only these two methods."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is compressed in a way that catlab does not use")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _parse(text: bytes, memory: int) -> Any:
    """Refuse JSON that would take more `memory` than this, before any of it is built."""
    needed = 2 * len(text) + sum(text.count(mark) * size for mark, size in BYTES_PER_MARK.items())
    if needed > max(memory, ALWAYS_PARSED):
        raise ValueError("the JSON is far larger than the file accounts for")
    return json.loads(text.decode("ascii"))
