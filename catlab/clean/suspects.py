"""All the checks that need no model, weighed against each other: one finding for each suspect."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, IntArray, sample_rows
from catlab.clean.dependencies import are_exceptions
from catlab.clean.findings import KINDS, SUSPECT, Cell, Finding, cells_with, shown
from catlab.clean.numbers import SWING, far_from_column, far_from_group
from catlab.clean.rules import Rules
from catlab.clean.shapes import odd_shapes, stray_signs, stray_texts
from catlab.table.columns.judgement import CODE_WORDS, Judgement
from catlab.table.columns.kind import Holds, Kind
from catlab.table.kinds import numeric
from catlab.table.parsing.patterns import shaped
from catlab.table.parsing.words import name_words
from catlab.table.table import Table

TIME_WORDS = {"year", "yr", "quarter", "month", "week", "day", "time", "period"}
RELATED = 0.7  # a correlation of ranks
MOSTLY = 0.8  # of the rows
CONFIRMED, CONTRADICTED = 1.5, -6.0  # what the rest of its row adds to a misspelling's score


def counted_suspects(rules: Rules) -> dict[Cell, Finding]:
    found: dict[Cell, list[Finding]] = defaultdict(list)
    for name in rules.names:
        for cell, finding in _within_column(rules, name):
            if finding.score >= SUSPECT:
                found[cell].append(finding)
    for cell, finding in list(_across_columns(rules, set(found))):
        found[cell].append(finding)
    return {cell: _combined(rules, cell, findings) for cell, findings in found.items()}


def _within_column(rules: Rules, name: str) -> Iterator[tuple[Cell, Finding]]:
    table, column = rules.table, rules.table[name]
    if kind := _quantity_kind(table, name):
        yield from stray_texts(column, kind, is_certain=table.is_quantity(name))
        yield from stray_signs(column, kind)
        yield from _far_cells(rules, name, kind)
    if not table.is_quantity(name) or table.kinds[name].is_time:
        yield from odd_shapes(column)
    if name in rules.misspelt:
        yield from _misspelt_cells(rules, name)


def _far_cells(rules: Rules, name: str, kind: Kind) -> Iterator[tuple[Cell, Finding]]:
    """Outliers that together fill a level of another column are true of it: a small country."""
    table = rules.table
    categories = [each for each in table.holding(Holds.LEVELS) if each in rules.levels]
    groupings = {each: rules.levels[each] for each in categories if each != name}
    far = list(far_from_column(table[name], kind))
    rows = np.array([row for (row, _), _ in far], int)
    are_true = are_exceptions(rows, groupings.values())
    values = kind.quantity(table[name])
    are_echoed = _are_echoed(table, name, rows)
    for (cell, finding), is_true, is_echoed in zip(far, are_true, are_echoed, strict=True):
        if finding.kind == "filler":
            is_true, is_echoed = is_true and values[cell[0]] == 0, False
        if not (is_true or is_echoed):
            yield cell, finding
    if table.is_quantity(name):
        is_far = np.isin(np.arange(len(table)), rows)
        over_time = not kind.is_time and any(
            each.is_time or (table.is_quantity(other) and name_words(other) & TIME_WORDS)
            for other, each in table.kinds.items()
            if other != name
        )
        yield from far_from_group(table[name], kind, groupings, is_far, over_time)


def _are_echoed(table: Table, name: str, rows: IntArray) -> BoolArray:
    """Which rows are also far out in the long tail of a related column: the largest shop."""
    found, sample = np.zeros(len(rows), bool), sample_rows(len(table), 2_000)
    others = [each for each in table.holding(Holds.QUANTITY) if each != name]
    if not len(rows) or not table.is_quantity(name):
        return found
    own = table.quantity(name)
    for values in map(table.quantity, others):
        if np.isfinite(values).any():
            high = np.quantile(values[np.isfinite(values)], 0.95)
            is_far = (values[rows] > SWING * high) & np.isfinite(values[rows]) & (high > 0)
            pair = pd.DataFrame({"own": own[sample], "other": values[sample]})
            if is_far.any() and pair.corr("spearman").iloc[0, 1] > RELATED:
                found |= is_far & (own[rows] > np.nanmedian(own))
    return found


def _misspelt_cells(rules: Rules, name: str) -> Iterator[tuple[Cell, Finding]]:
    """Many rare spellings that together fill a level of another column are that level's own."""
    codes, found = rules.levels[name].codes, rules.misspelt[name]
    rows = np.flatnonzero(np.isin(codes, list(found)))
    rows = rows[np.unique(codes[rows], return_index=True)[1]]  # one for each spelling
    meant = set(codes[rows[are_exceptions(rows, rules.levels.values())]].tolist())
    found = {code: finding for code, finding in found.items() if code not in meant}
    for cell, finding in cells_with(name, codes, found):
        yield cell, finding._replace(score=finding.score + _row_says(rules, cell, finding))


def _quantity_kind(table: Table, name: str) -> Kind | None:
    """Also for numbers that were only guessed to be codes: a few slips can cause that guess."""
    column, kind = table[name], table.kinds[name]
    if kind.holds is not Holds.LEVELS:
        return kind if table.is_quantity(name) else None
    if table.judgements[name] == Judgement.chosen(kind.role) or name_words(name) & CODE_WORDS:
        return None
    are_numbers = shaped(column.texts, r"-?(?:0|[1-9]\d*)(?:[.,]\d+)?")
    filled, padded = (
        column.counts[each].sum() for each in (~column.no_value, shaped(column.texts, r"0\d+"))
    )
    is_mostly = column.counts[are_numbers].sum() >= MOSTLY * filled
    return numeric.KIND if is_mostly and padded <= filled / 100 else None


def _row_says(rules: Rules, cell: Cell, misspelling: Finding) -> float:
    """Whether the row's other cells are those of the level that this one is spelt like."""
    (row, name), said = cell, []
    for each in rules.dependencies:
        if each.determinant == name and (value := each.values.codes[row]) in each.settles:
            expected = each.expected[each.keys.categories.get_loc(misspelling.suggestion)]
            said += [expected == value] if expected >= 0 else []
    if rules.settled(row, name) == rules.levels[name][row]:
        return CONTRADICTED
    return 0 if not said else CONFIRMED if np.mean(said) > MOSTLY else CONTRADICTED


def _across_columns(rules: Rules, known: set[Cell]) -> Iterator[tuple[Cell, Finding]]:
    """A broken rule involves two cells. The one that breaks more rules is taken to be wrong.

    In a tie it is the dependent one, or the later one. A cell that is `known` to be a suspect,
    or that is a typo, takes the blame for all the rules that it breaks.
    """
    conflicts = [
        (row, each.dependent, each.determinant, finding)
        for each in rules.dependencies
        for row, finding in each.conflicts(rules.levels)
    ] + [
        (row, each.second, each.first, finding)
        for each in rules.orders
        for row, finding in each.conflicts(rules.table)
    ]
    known = known | {(row, name) for row, name, _, each in conflicts if _is_typo(each)}
    opponents: dict[Cell, set[str]] = defaultdict(set)
    for row, name, other, _ in conflicts:
        opponents[row, name].add(other)
        opponents[row, other].add(name)
    for row, name, other, finding in conflicts:
        if (row, name) in known:
            yield (row, name), finding
        elif finding.score < SUSPECT or (row, other) in known:
            continue
        elif len(opponents[row, other]) <= len(opponents[row, name]):
            yield (row, name), finding
        else:
            cell = shown(rules.table[name].cells[row])
            if finding.kind == "order":
                reason = f"it is past {name} {cell}, unlike in nearly all other rows"
                yield (row, other), Finding("order", finding.score, reason)
            else:
                reason = f"{finding.reason}, but this one has {cell}"
                yield (row, other), Finding("dependency", finding.score, reason)


def _is_typo(conflict: Finding) -> bool:
    return conflict.kind == "spelling" and conflict.score >= SUSPECT


def _combined(rules: Rules, cell: Cell, findings: list[Finding]) -> Finding:
    """The most specific finding, with the highest score, and 1 more if another kind agrees."""
    kinds, settled = list(KINDS), rules.settled(*cell)
    if settled == rules.table[cell[1]].cells[cell[0]]:
        settled = None

    def rank(each: Finding) -> tuple[bool, int, bool, float]:
        is_overruled = (
            settled is not None and each.kind == "spelling" and each.suggestion != settled
        )
        return is_overruled, kinds.index(each.kind), each.suggestion is None, -each.score

    findings = sorted(findings, key=rank)
    offers = [settled, *(each.suggestion for each in findings)]
    return findings[0]._replace(
        score=max(each.score for each in findings) + (len({each.kind for each in findings}) > 1),
        suggestion=next((each for each in offers if each is not None), None),
    )
