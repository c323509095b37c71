"""Finding the table in a file: where it starts, how wide it is, and what its columns are called."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest
from statistics import multimode

from catlab.errors import CatlabError
from catlab.table.formats.text import FORMATS, Row
from catlab.table.parsing.numbers import NO_VALUE

FIGURE = re.compile(r"[-+−(]?(R?\$|[€£¥])?\s?[.,]?\d[-+\d.,/:\s'eETZ]*[%€)]?")  # number or date
FENCE = re.compile(r"```\w*|~~~\w*")  # as Markdown puts round a block of text
YEARS = range(1800, 2200)


@dataclass(frozen=True)
class Header:
    line: int  # 0 when there is no header
    first_data_line: int  # rows before this line are not data
    names: list[str]  # as written, so possibly blank or repeated
    notes: list[str]


def find_header(
    head: list[Row], header_row: int | None, spans: Mapping[int, list[range]]
) -> Header:
    """Decide from a file's first rows, with blank ones left out and cells stripped.

    `spans` has the columns that a workbook merges on each line.
    """
    if not head:
        raise CatlabError("The file is empty.")
    first_line = head[0][0]
    fences = [at for at, (_, cells) in enumerate(head) if FENCE.fullmatch("".join(cells))]
    if fences and fences[0] < len(head) - 2:
        head = head[fences[0] + 1 : fences[1] if fences[1:] else None] or head
    if header_row is None:
        start, has_header = _find_start(head)
    else:
        lines = [line for line, _ in head]
        if header_row and header_row not in lines:
            raise CatlabError(f"Line {header_row} is blank or past the end, so it is no header.")
        start, has_header = lines.index(header_row) if header_row else 0, header_row > 0

    end = start + has_header
    if header_row is None and len(heading := _heading(head, start, spans)) > 1:
        start, end, has_header = heading.start, heading.stop, True
    line, cells = head[start][0], _joined(head[start : max(end, start + 1)], spans)
    body = [row for _, row in head[end:]]
    if not body and not start:
        raise CatlabError("The file has a header but no rows under it.")
    lengths = [len(row) for row in body]
    usual = max(multimode(lengths), default=0)
    ragged = lengths.count(usual) <= len(body) / 2 and sum(n > len(cells) for n in lengths) > 1
    if ragged or not body:
        raise CatlabError(
            "The file is not a table: no header is followed by rows that fit it. "
            f"If it is one, choose its separator and header row. {FORMATS}"
        )

    notes = []
    names = cells[: _extent(cells)] if has_header else []
    if has_header and len(cells) == usual - 1 and all(_extent(row) == usual for row in body):
        names = ["", *names]
        notes.append(
            f"The header on line {line} is one name short, so the first column is taken to be an "
            "unnamed index. If that is wrong, add the missing name or check the separator."
        )
    if line > first_line:
        notes.append(f"The table starts on line {line}. The text above it is left out.")
    if end > start + 1:
        notes.append(
            f"Lines {line} to {head[end - 1][0]} are one heading, so each column takes its name "
            "from all of them. To read only one, set the header row."
        )
    if not has_header and header_row is None:
        notes.append(
            f"Line {line} looks like data, so the columns are numbered. "
            f"If it is the header, set the header row to {line}."
        )
    names += [""] * (usual - len(names))
    return Header(
        line if has_header else 0, head[end - 1][0] + 1 if has_header else line, names, notes
    )


def unique_names(names: Iterable[str]) -> list[str]:
    """Number the blank names by position and the repeated ones by turn."""
    wanted = [name or f"column_{position}" for position, name in enumerate(names, start=1)]
    given: dict[str, None] = {}
    for name in wanted:
        candidate, turn = name, 1
        while candidate in given or (turn > 1 and candidate in wanted):
            turn += 1
            candidate = f"{name}_{turn}"
        given[candidate] = None
    return list(given)


def match_names(wanted: Iterable[str], headers: Iterable[str]) -> dict[str, str]:
    """The header for each wanted name that has one: its own, or else the only one like it.

    Names are alike if they differ in case, spaces, hyphens or underscores.
    """
    wanted, headers = list(wanted), list(headers)
    same = set(wanted) & set(headers)
    alike: dict[str, list[str]] = {}
    for header in headers:
        if header not in same:
            alike.setdefault(_loosely(header), []).append(header)
    found = {}
    for name in wanted:
        candidates = [name] if name in same else alike.pop(_loosely(name), [])
        if len(candidates) == 1:
            found[name] = candidates[0]
    return found


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def _find_start(head: list[Row]) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row is a header."""
    rows = [cells for _, cells in head]
    usual = _usual_extent(rows)
    start = next(at for at, row in enumerate(rows) if _extent(row) >= usual)

    # A title can be as wide as a narrow table. Then a gap and a sure header follow it.
    verdict = _is_header(rows[start:])
    for at in range(start + 1, min(start + (2 if verdict else 5), len(rows) - 2)):
        after_gap = head[at][0] > head[at - 1][0] + 1 and head[at + 1][0] == head[at][0] + 1
        all_named = all(cell and not FIGURE.fullmatch(cell) for cell in rows[at][:usual])
        if after_gap and all_named and _extent(rows[at]) >= usual and _is_header(rows[at:]):
            return at, True

    if start and not verdict:  # the row above may be a header that lacks its last names
        above = [cell for cell in rows[start - 1] if cell]
        is_label = any(cell.endswith(":") for cell in above)
        if len(above) > usual / 2 and not is_label:
            return start - 1, _is_header(rows[start - 1 :]) is not False
    return start, verdict is not False


def _usual_extent(rows: list[list[str]]) -> int:
    """That of the table's rows, also where the lines of notes round it are more."""
    extents = list(map(_extent, rows))
    usual = max(multimode(extents[len(rows) // 3 :]))
    runs = groupby(range(len(rows)), lambda at: extents[at] > usual)
    block = max(([*run] for is_wider, run in runs if is_wider), key=len, default=[])
    if usual <= 2 and len(block) >= max(4, sum(each > usual for each in extents) / 2):
        wider = max(multimode(extents[at] for at in block))
        starts = (rows[at : block[-1] + 1] for at in block[:3])
        if wider > usual + 1 or any(map(_is_header, starts)):
            return wider
    return usual


def _heading(head: list[Row], start: int, spans: Mapping[int, list[range]]) -> range:
    """The range of rows round the header in which each groups the columns of the next."""
    first = last = start
    while first and _groups(head[first - 1 :], spans):
        first -= 1
    while last + 2 < len(head) and _groups(head[last:], spans):
        last += 1
    return range(first, last + 1)


def _groups(rows: list[Row], spans: Mapping[int, list[range]]) -> bool:
    """Whether the first row has names that each stand over several names of the second.

    A title is alone at the start of its row, and a label such as "Source:" ends in a colon.
    """
    (line, top), (next_line, low) = rows[:2]
    top, low = map(list, zip(*zip_longest(top, low, fillvalue=""), strict=True))
    names, spread = [cell for cell in low if cell], _spread(line, top, len(top), spans)
    margin = next(at for at, pair in enumerate(zip(top, low, strict=True)) if any(pair))
    if next_line > line + 1 or not any(top[margin + 1 :]) or any(c.endswith(":") for c in top):
        return False
    is_header = _is_header([cells for _, cells in rows[1:]])
    shared = [at for at in range(1, len(top)) if spread[at] and spread[at] == spread[at - 1]]
    repeated = {spread[at] for at, name in enumerate(low) if name and names.count(name) > 1}
    tells_apart = len(repeated - {""}) > 1 and not all(top)
    is_over_several = tells_apart or any(low[at] and low[at - 1] for at in shared)
    if not is_over_several or is_header is False:
        return False
    if line in spans:
        return True
    is_incomplete = len(set(names)) < sum(map(any, zip(top, low, strict=True)))
    has_groups = len({spread[at] for at in shared}) > 1
    return bool(is_header) and (is_incomplete or has_groups)


def _spread(line: int, cells: list[str], width: int, spans: Mapping[int, list[range]]) -> list[str]:
    """Each cell over the columns that it is merged with. In text, those are the blanks after it."""
    spread = [*cells, *[""] * (width - len(cells))]
    for span in spans.get(line, []) if spans else [range(width)]:
        for at in range(span.start + 1, min(span.stop, width)):
            spread[at] = spread[at] or spread[at - 1]
    return spread


def _joined(heading: list[Row], spans: Mapping[int, list[range]]) -> list[str]:
    """One name for each column, from the top down: "2024 Sales"."""
    *groups, (_, last) = heading
    width = max(len(cells) for _, cells in heading)
    last = [*last, *[""] * (width - len(last))]
    for line, cells in reversed(groups):
        spread = _spread(line, cells, width, spans)
        above = (each if name else own for each, own, name in zip_longest(spread, cells, last))
        last = [
            " ".join(dict.fromkeys(filter(None, pair))) for pair in zip(above, last, strict=True)
        ]
    return last


def _is_header(rows: list[list[str]]) -> bool | None:
    """Whether the first row names the columns of the others; None if nothing shows it."""
    over_figures: list[tuple[str, list[str]]] = []
    recurs: list[bool] = []
    for position, cell in enumerate(rows[0]):
        below = [row[position] for row in rows[1:] if position < len(row)]
        below = [value for value in below if value.lower() not in NO_VALUE]
        if cell.lower() in NO_VALUE or not below:
            continue
        if sum(bool(FIGURE.fullmatch(value)) for value in below) > 0.6 * len(below):
            over_figures.append((cell, below))
        else:
            recurs.append(cell in below)

    if any(not FIGURE.fullmatch(cell) for cell, _ in over_figures):
        return True
    if over_figures:
        return _are_numbered_names(over_figures)
    return False if sum(recurs) > len(recurs) / 2 else None


def _are_numbered_names(columns: list[tuple[str, list[str]]]) -> bool:
    """Headers such as 0, 1, 2 … over fractions, or 2019, 2020 … over anything but years."""
    if len(columns) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell, _ in columns):
        return False
    numbers = [int(cell) for cell, _ in columns]
    below = [value for _, values in columns for value in values]
    if numbers == list(range(len(numbers))):
        return all(any(not value.isdecimal() for value in values) for _, values in columns)
    rising_years = all(a < b and a in YEARS and b in YEARS for a, b in pairwise(numbers))
    years_below = sum(len(value) == 4 and value[:2] in ("19", "20") for value in below)
    return rising_years and years_below < len(below) / 2


def _extent(cells: list[str]) -> int:
    """How many cells there are up to the last one that is filled."""
    return max((position for position, cell in enumerate(cells, start=1) if cell), default=0)
