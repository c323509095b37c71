"""Opening a file: archives are unpacked, and delimited text becomes numbered rows of text."""

import csv
import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePosixPath

import chardet
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from catlab.errors import CatlabError
from catlab.settings import Settings, setting
from catlab.table.formats.limits import Limits
from catlab.wording import listing, quote

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".parquet", ".xlsx")
FORMATS = "catlab reads CSV, TSV, Parquet and .xlsx files, also inside .zip or .gz."
NOT_TEXT = (
    f"The file is not a table, or its text encoding must be chosen, such as utf-16-le. {FORMATS}"
)
DOCUMENT = re.compile(r"""\s*(%PDF|<!doctype|<html|<\?xml|\{\s*"|\[\s*[{\[])""", re.IGNORECASE)
DIGITS = re.compile(r"\s*[-+]?[\d.,/: -]+$")
QUOTED = re.compile(r'"[^"]*"')
BINARY = re.compile(r"[\0-\x08\x0e\x0f]")  # not \x19 and the like, which mangled quotes become
CELL_END = re.compile(rb"[,;\t\r\n]")
# What spreadsheets and databases write. Among rarer encodings, a few names are too little to go by.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp874", "cp932", "gb18030", "big5", "cp949"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "euc-jp"),
]
END_OF_FILE = b"\x1a"  # as DOS programs mark it, on a line of its own

Row = tuple[int, list[str]]  # the line it starts on, and its cells


@dataclass(frozen=True)
class ReadOptions(Settings):
    """Corrections to how a file is read. None leaves the choice to catlab."""

    separator: str | None = setting(
        None, "Separator", str, choices=(*SEPARATORS, *SEPARATORS.values(), r"\t")
    )
    header_row: int | None = setting(
        None, "Header row", int, low=0, help="The line that names the columns; 0 for no header."
    )
    decimal: str | None = setting(
        None, "Decimal mark", str, choices=(".", ","), help="Settles numbers such as 1,234."
    )
    sheet: str | None = setting(None, "Sheet", str, help="The sheet of a workbook, by name.")
    encoding: str | None = setting(
        None, "Encoding", str, help="The text encoding, such as utf-8, cp1251 or shift_jis."
    )


@dataclass
class Source:
    """The rows of a file, and what was decided to get them."""

    rows: Iterator[Row]
    facts: dict[str, str]
    sheets: list[str] = field(default_factory=list)
    exact: set[int] = field(default_factory=set)  # the columns in which fractions came as numbers
    spans: dict[int, list[range]] = field(default_factory=dict)  # each line's merged columns


def unpack(data: bytes, limits: Limits) -> bytes:
    """The table inside a .gz or .zip file. Anything else comes back as it is."""
    if data.startswith(b"\x1f\x8b"):
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as packed:
            limits.check_unpacked(packed.seek(limits.unpacked_megabytes * 10**6 + 1))
        return gzip.decompress(data)
    if not data.startswith(b"PK\x03\x04"):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    if "xl/workbook.xml" in archive.namelist():
        return data
    paths = [PurePosixPath(name) for name in archive.namelist()]
    tables = [
        path for path in paths if path.suffix.lower() in TABLE_SUFFIXES and path.name[0] != "."
    ]
    tables = [path for path in tables if path.suffix.lower() != ".txt"] or tables
    if len(tables) != 1:
        found = listing(quote(path) for path in tables) if tables else "no table"
        raise CatlabError(f"The archive holds {found}. It must hold exactly one table.")
    inner = archive.read(str(tables[0]))
    if inner.startswith(b"PK\x03\x04"):  # a workbook is an archive too
        members = zipfile.ZipFile(io.BytesIO(inner)).infolist()
        limits.check_unpacked(sum(member.file_size for member in members))
    return inner


def open_text(data: bytes, options: ReadOptions, limits: Limits) -> Source:
    encoding = options.encoding or _encoding(data)
    if encoding is None:
        raise CatlabError(NOT_TEXT)
    if data.endswith((b"\n" + END_OF_FILE, b"\r" + END_OF_FILE)):
        data = data.removesuffix(END_OF_FILE)
    lines = _lines(data, encoding)
    head = list(islice(lines, 100))
    sample = "".join(line.rstrip("\r\n")[:2_000] + "\n" for line in head if line.strip())
    if not sample:
        raise CatlabError("The file is empty.")
    if len(BINARY.findall(sample)) > max(2, len(sample) / 50):
        raise CatlabError(NOT_TEXT)
    if DOCUMENT.match(sample):
        raise CatlabError(f"The file is not a table. {FORMATS}")

    chosen = (options.separator or _separator(sample)).replace(r"\t", "\t")
    separator = SEPARATORS.get(chosen, chosen)
    limits.check_shape(0, max(QUOTED.sub("", line).count(separator) for line in head))
    name = next(name for name, mark in SEPARATORS.items() if mark == separator)
    facts = {"format": "text", "encoding": encoding, "separator": name}
    return Source(_text_rows(chain(head, lines), separator, limits), facts)


def _encoding(data: bytes) -> str | None:
    """Judged on the cells that are not ASCII, which the plain ones would drown."""
    lines = b"".join(islice((line for line in io.BytesIO(data) if not line.isascii()), 2_000))
    cells = dict.fromkeys(cell for cell in CELL_END.split(lines) if not cell.isascii())
    return chardet.detect(b" ".join(cells), include_encodings=ENCODINGS)["encoding"]


def _lines(data: bytes, encoding: str) -> Iterator[str]:
    try:
        yield from io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    except (LookupError, ValueError) as error:
        raise CatlabError(
            f"The file cannot be read in the encoding {quote(encoding)} ({error}). "
            "Choose its encoding, such as utf-8, cp1251 or shift_jis."
        ) from error


def _separator(sample: str) -> str:
    """The separator that gives the most regular table, by CleverCSV's measure."""
    dialects = [SimpleDialect(mark, '"', "") for mark in SEPARATORS.values()]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(
        sample.replace("\0", ""), dialects
    )
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _text_rows(lines: Iterator[str], separator: str, limits: Limits) -> Iterator[Row]:
    # One blank line is added. If it does not come out as a row, an open quote swallowed it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
    start = line = 1
    width = 0
    cells: list[str] = []
    try:
        for cells in reader:
            if reader.line_num == line:
                width = len(cells) or width
            elif _swallowed_rows(cells, separator, width):
                raise CatlabError(
                    f'Line {line} opens a quote (") that is not closed on that line, so the rows '
                    f"down to line {reader.line_num} would become one cell. Close or remove it."
                )
            yield line, cells
            start, line = line, reader.line_num + 1
    except csv.Error as error:
        raise limits.long_cell(line) from error
    if cells:
        raise CatlabError(f"Line {start} opens a quote that is never closed. Close or remove it.")


def _swallowed_rows(cells: list[str], separator: str, width: int) -> bool:
    """Whether the lines of a record are rows in their own right, with figures in the same places.

    The lines of a real cell, such as an address, are not as wide as the table, or not alike.
    """
    lines = [QUOTED.sub("q", line) for line in separator.join(cells).splitlines() if line.strip()]
    rows = [line.split(separator) for line in lines]
    if width < 2 or len(rows) < 2 or len(rows[0]) != width:
        return False
    figures = [bool(DIGITS.match(cell)) for cell in rows[0]]

    def is_like_the_first(row: list[str]) -> bool:
        return len(row) == width and all(
            bool(DIGITS.match(cell)) == figure or not cell or not first
            for cell, first, figure in zip(row, rows[0], figures, strict=True)
        )

    alike = sum(map(is_like_the_first, rows[1:]))
    return alike >= 0.6 * (len(rows) - 1) and (any(figures) or alike > 1)
