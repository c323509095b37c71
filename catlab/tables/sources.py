"""Opening a file: archives, delimited text and workbooks all become numbered rows of text."""

import csv
import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, islice
from pathlib import PurePosixPath

import chardet
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect
from python_calamine import CalamineWorkbook

from catlab.errors import CatlabError
from catlab.settings import Settings, setting
from catlab.tables.limits import Limits
from catlab.wording import listing, quote

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".parquet", ".xlsx")
FORMATS = "catlab reads CSV, TSV, Parquet and .xlsx files, also inside .zip or .gz."
DOCUMENT = re.compile(r"""\s*(%PDF|<!doctype|<html|<\?xml|\{\s*"|\[\s*[{\[])""", re.IGNORECASE)
QUOTED = re.compile(r'"[^"]*"')
LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')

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


@dataclass
class Source:
    """The rows of a file, and what was decided to get them."""

    rows: Iterator[Row]
    facts: dict[str, str]
    sheets: list[str] = field(default_factory=list)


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
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)[
        "encoding"
    ]
    if encoding is None:
        raise CatlabError(f"The file is not a table, or not in a known text encoding. {FORMATS}")
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    head = list(islice(lines, 100))
    sample = "".join(line.rstrip("\r\n")[:2_000] + "\n" for line in head if line.strip())
    if not sample:
        raise CatlabError("The file is empty.")
    if DOCUMENT.match(sample):
        raise CatlabError(f"The file is not a table. {FORMATS}")

    chosen = (options.separator or _separator(sample)).replace(r"\t", "\t")
    separator = SEPARATORS.get(chosen, chosen)
    limits.check_shape(0, max(QUOTED.sub("", line).count(separator) for line in head))
    name = next(name for name, mark in SEPARATORS.items() if mark == separator)
    facts = {"format": "text", "encoding": encoding, "separator": name}
    return Source(_text_rows(chain(head, lines), separator, limits), facts)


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
    cells: list[str] = []
    try:
        for cells in reader:
            yield line, cells
            start, line = line, reader.line_num + 1
    except csv.Error as error:
        raise limits.long_cell(line) from error
    if cells:
        raise CatlabError(f"Line {start} opens a quote that is never closed. Close or remove it.")


def open_workbook(data: bytes, options: ReadOptions, limits: Limits) -> Source:
    """The chosen sheet, or else the one with the most cells."""
    _check_sheet_sizes(data, limits)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = book.sheet_names
    if options.sheet is not None and options.sheet not in names:
        raise CatlabError(
            f"There is no sheet {quote(options.sheet)}. "
            f"The workbook has {listing(map(quote, names), at_most=20)}."
        )
    sheets = map(book.get_sheet_by_name, [options.sheet] if options.sheet else names)
    sheet = max(sheets, key=lambda each: each.height * each.width)
    rows = ([_cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False))
    return Source(enumerate(rows, start=1), {"format": "Excel", "sheet": sheet.name}, names)


def _check_sheet_sizes(data: bytes, limits: Limits) -> None:
    """A sheet is loaded as a full grid, so one stray cell far away could fill the memory."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in archive.namelist():
        with archive.open(name) as member:
            if corner := LAST_CELL.search(member.read(4_096)):
                columns = reduce(lambda total, letter: 26 * total + letter - 64, corner[1], 0)
                limits.check_shape(int(corner[2]) - 1, columns)


def _cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
