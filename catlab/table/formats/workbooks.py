"""Opening an .xlsx workbook as numbered rows of text, with each cell as its user sees it."""

import datetime
import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from catlab.errors import CatlabError
from catlab.table.formats.limits import Limits
from catlab.table.formats.text import ReadOptions, Row, Source
from catlab.table.parsing.cell_text import cell_text
from catlab.wording import listing, quote

BUILT_IN_FORMATS = dict.fromkeys([*range(14, 18), 22], "d") | dict.fromkeys(
    [*range(18, 22), *range(45, 48)], "h"
)
LITERALS = re.compile(r'"[^"]*"|\\.|_.|\[(?![hms]+\])[^\]]*\]|General')
PADDED = re.compile(r"00[-0 .]*0")  # as in 00000 or 00000-000
DAY_ZERO = datetime.datetime(1899, 12, 30)
DAYS = range(-693_593, 2_958_466 - 1_462)  # from year 1 to 9995, whichever day counts as zero


def open_workbook(data: bytes, options: ReadOptions, limits: Limits) -> Source:
    """The chosen sheet, or else the visible one with the most cells."""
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
    surveys = _survey(data, [options.sheet] if options.sheet else visible or names, limits)
    name = max(surveys, key=lambda each: surveys[each].area)
    if fault := surveys[name].fault:
        raise CatlabError(f"In sheet {quote(name)}, {fault}")
    sheet, shown = book.get_sheet_by_name(name), surveys[name].shown

    spans, merged_down = defaultdict(list), defaultdict(list)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        spans[top + 1].append(range(left, right + 1))
        merged_down[top + 1].append((left, bottom + 1))
    exact: set[int] = set()

    def rows() -> Iterator[Row]:
        carried: dict[int, tuple[str, int]] = {}  # by column: a merged cell, and its last line
        for line, cells in enumerate(sheet.to_python(skip_empty_area=False), start=1):
            exact.update(at for at, cell in enumerate(cells) if type(cell) is float and cell % 1)
            texts = [cell_text(cell) for cell in cells]
            carried = {at: each for at, each in carried.items() if each[1] >= line}
            for at, text in [
                *shown.get(line, []),
                *((at, each[0]) for at, each in carried.items()),
            ]:
                texts[at] = text
            for at, last in merged_down.get(line, []):
                if at < len(texts):
                    carried[at] = texts[at], last
            yield line, texts

    return Source(rows(), {"format": "Excel", "sheet": name}, names, exact, spans)


def _survey(data: bytes, names: list[str], limits: Limits) -> dict[str, "_Survey"]:
    """A sheet is loaded as a full grid, so one stray cell far away could fill the memory.

    Its own size tag is no guide: that is optional, and counts blank cells that have a colour.
    """
    archive = zipfile.ZipFile(io.BytesIO(data))

    def elements(member: str, path: str) -> list[dict[str, str]]:
        if member not in archive.namelist():
            return []
        found = ElementTree.fromstring(archive.read(member)).iterfind(path)
        return [{key.rpartition("}")[2]: value for key, value in each.items()} for each in found]

    try:
        codes = BUILT_IN_FORMATS | {
            int(each["numFmtId"]): each["formatCode"]
            for each in elements("xl/styles.xml", "{*}numFmts/*")
        }
        styles = elements("xl/styles.xml", "{*}cellXfs/*")
        formats = [codes.get(int(each.get("numFmtId", 0)), "") for each in styles]
        properties = elements("xl/workbook.xml", "{*}workbookPr")
        is_1904 = any(each.get("date1904") in ("1", "true") for each in properties)
        links = {each["Id"]: each["Target"] for each in elements("xl/_rels/workbook.xml.rels", "*")}
        surveys = {}
        for each in elements("xl/workbook.xml", "{*}sheets/*"):
            if each["name"] in names:
                survey = surveys[each["name"]] = _Survey(formats, is_1904)
                with archive.open(posixpath.join("/xl", links[each["id"]])[1:]) as sheet:
                    survey.parser.ParseFile(sheet)
                limits.check_shape(survey.last_row - 1, survey.last_column)
    except CatlabError:
        raise
    except (expat.ExpatError, ElementTree.ParseError, ValueError, LookupError) as error:
        raise zipfile.BadZipFile(error) from error
    if not surveys:
        raise CatlabError("The workbook has no sheet.")
    return surveys


class _Survey:
    """One pass over a sheet's XML, for its size and for the cells that calamine would misread."""

    def __init__(self, formats: list[str], is_1904: bool) -> None:
        self.last_row = self.last_column = 0  # that hold a value
        self.shown: dict[int, list[tuple[int, str]]] = defaultdict(list)  # positions and texts
        self.fault = ""  # the first cell that cannot be read, and why
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.buffer_text = self._start, True
        self._formats = {str(at): code for at, code in enumerate(formats) if _matters(code)}
        self._day_zero = DAY_ZERO + datetime.timedelta(1_462 * is_1904)
        self._row = self._column = 0
        self._cell: dict[str, str] = {}
        self._value, self._is_formula = "", False

    @property
    def area(self) -> int:
        return self.last_row * self.last_column

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        """A cell need not state its address. Only one that may be misread is followed further."""
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._cell, self._column = attributes, self._column + 1
            if address := attributes.get("r"):
                letters = address.rstrip("0123456789")
                self._row, self._column = int(address[len(letters) :]), _column_number(letters)
        elif tag in ("v", "is", "f"):
            self.last_row = max(self._row, self.last_row)
            self.last_column = max(self._column, self.last_column)
            self._is_formula |= tag == "f"
            self._value = ""
            if self._is_formula or self._cell.get("s") in self._formats:
                self.parser.EndElementHandler = self._end
                self.parser.CharacterDataHandler = None if tag == "f" else self._text
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0

    def _text(self, text: str) -> None:
        self._value += text.strip()

    def _end(self, tag: str) -> None:
        if tag.rpartition(":")[2] != "c":
            return
        code = self._formats.get(self._cell.get("s", ""))
        if self._cell.get("t", "n") == "n":
            if self._value and code:
                self._read(float(self._value), code)
            elif self._is_formula and not self._value:
                self._refuse(
                    "a formula whose result was never saved. Open the workbook in a spreadsheet "
                    "and save it again."
                )
        self._is_formula = False
        self.parser.EndElementHandler = self.parser.CharacterDataHandler = None

    def _read(self, number: float, code: str) -> None:
        if pattern := _padding(code):
            digits = list(f"{number:0{pattern.count('0')}.0f}")
            if number % 1 == 0 <= number and len(digits) == pattern.count("0"):
                self._show("".join(digits.pop(0) if mark == "0" else mark for mark in pattern))
        elif not DAYS.start <= number < DAYS.stop:
            self._refuse(
                f"{number:g} in the format of a date, which no calendar has. Correct the number "
                "or its format."
            )
        elif number < 1 and re.search("[dy]", LITERALS.sub("", code), re.IGNORECASE):
            self._show(
                cell_text(self._day_zero + datetime.timedelta(seconds=round(number * 86_400)))
            )

    def _show(self, text: str) -> None:
        self.shown[self._row].append((self._column - 1, text))

    def _refuse(self, what: str) -> None:
        address = self._cell.get("r", f"{self._column} of row {self._row}")
        self.fault = self.fault or f"cell {address} holds {what}"


def _matters(code: str) -> bool:
    """Whether a number in this format is shown with leading zeros, or as a date or a time."""
    return bool(_padding(code) or re.search("[dymhs]", LITERALS.sub("", code), re.IGNORECASE))


@cache
def _padding(code: str) -> str:
    plain = re.sub(r'[\\"]', "", code)
    return plain if PADDED.fullmatch(plain) and not re.search(r"(?<![\\\"])\.", code) else ""


@cache
def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) % 32, letters, 0)
