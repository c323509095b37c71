"""Opening an .xlsx workbook as numbered rows of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import IO
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from catlab.errors import CatlabError
from catlab.parsing.cell_text import cell_text
from catlab.tables.limits import Limits
from catlab.tables.sources import ReadOptions, Row, Source
from catlab.wording import listing, quote

SHEET = re.compile(rb"<(?:\w+:)?worksheet[\s>]")


def open_workbook(data: bytes, options: ReadOptions, limits: Limits) -> Source:
    """The chosen sheet, or else the visible one with the most cells."""
    _check_sheet_sizes(data, limits)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = book.sheet_names
    if options.sheet is not None and options.sheet not in names:
        raise CatlabError(
            f"There is no sheet {quote(options.sheet)}. "
            f"The workbook has {listing(map(quote, names), at_most=20)}."
        )
    visible = [
        each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
    ]
    sheets = map(book.get_sheet_by_name, [options.sheet] if options.sheet else visible or names)
    sheet = max(sheets, key=lambda each: each.height * each.width)
    exact: set[int] = set()

    def rows() -> Iterator[Row]:
        for line, cells in enumerate(sheet.to_python(skip_empty_area=False), start=1):
            exact.update(at for at, cell in enumerate(cells) if type(cell) is float and cell % 1)
            yield line, [cell_text(cell) for cell in cells]

    return Source(rows(), {"format": "Excel", "sheet": sheet.name}, names, exact)


def _check_sheet_sizes(data: bytes, limits: Limits) -> None:
    """A sheet is loaded as a full grid, so one stray cell far away could fill the memory.

    Its own size tag is no guide: that is optional, and counts blank cells that have a colour.
    """
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in archive.namelist():
        with archive.open(name) as member:
            is_sheet = SHEET.search(member.read(4_096))
        if is_sheet:
            with archive.open(name) as member:
                rows, columns = _extent(member)
            limits.check_shape(rows - 1, columns)


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    """The last row and the last column that hold a value. A cell need not state its address."""
    row = column = last_row = last_column = 0
    numbers: dict[str, int] = {}

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, last_row, last_column
        tag = tag.rpartition(":")[2]
        if tag == "c" and (address := attributes.get("r")):
            letters = address.rstrip("0123456789")
            if letters not in numbers:
                numbers[letters] = reduce(lambda n, each: 26 * n + ord(each) % 32, letters, 0)
            row, column = int(address[len(letters) :]), numbers[letters]
        elif tag == "c":
            column += 1
        elif tag in ("v", "is"):
            last_row, last_column = max(row, last_row), max(column, last_column)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = on_element
    try:
        parser.ParseFile(sheet)
    except (expat.ExpatError, ValueError) as error:
        raise zipfile.BadZipFile(error) from error
    return last_row, last_column
