"""Levels that may be one level, typed in several ways. They are proposed, never merged unasked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from catlab.table.columns.column import Column
from catlab.table.columns.kind import Holds
from catlab.table.columns.spelling import MAX_COMMON, RARER, WORD, bare_spelling, misspellings
from catlab.table.table import Table

MAX_LEVELS = 50_000

Merges = dict[str, dict[str, str]]


@dataclass(frozen=True)
class LookAlikes:
    column: str
    counts: dict[str, int]  # the rows of each spelling, the commonest first
    is_slip: bool = False  # a guess: a common level, and a rare one that is one key away from it
    variants: tuple[str, ...] = ()  # the other spellings of that rare level

    @property
    def level(self) -> str:
        """The spelling that the others would count as."""
        return next(iter(self.counts))

    @property
    def others(self) -> list[str]:
        return list(self.counts)[1:]

    def merged(self, merges: Merges) -> list[str]:
        """Those of the others that count as the same level as the first."""
        own = merges.get(self.column, {})
        level = own.get(self.level, self.level)
        return [other for other in self.others if own.get(other, other) == level]

    def is_merged(self, merges: Merges) -> bool:
        return bool(self.merged(merges))


def propose(table: Table) -> dict[str, list[LookAlikes]]:
    """The groups in each categorical column that has any, whatever is merged already."""
    unmerged = table.with_merges({})
    found = {name: look_alikes(unmerged[name]) for name in table.holding(Holds.LEVELS)}
    return {name: groups for name, groups in found.items() if groups}


def decide(merges: Merges, groups: Iterable[LookAlikes], accept: bool) -> Merges:
    """`merges` with these groups accepted or rejected."""
    changed = defaultdict(dict, {name: dict(levels) for name, levels in merges.items()})
    for group in groups:
        own = changed[group.column]
        if accept:
            _join(own, group.others, own.get(group.level, group.level))
            continue
        for other in group.merged(changed):
            level = own.pop(other, None)
            if level is None:  # the group was merged into this spelling
                level = own.pop(group.level, None)
            own |= {variant: other for variant in group.variants if own.get(variant) == level}
    return {name: levels for name, levels in changed.items() if levels}


def regroup(merges: Merges, column: str, level: str, spellings: Collection[str]) -> Merges:
    """`merges` with these spellings counting as `level`, and none of those that did before."""
    own = {
        spelling: meant
        for spelling, meant in merges.get(column, {}).items()
        if spelling != level and (meant != level or spelling in spellings)
    }
    _join(own, spellings, level)
    return {name: levels for name, levels in (merges | {column: own}).items() if levels}


def _join(merges: dict[str, str], spellings: Collection[str], level: str) -> None:
    """What counted as one of the spellings goes with it, as a merge is looked up only once."""
    moved = set(spellings)
    followers = [spelling for spelling, meant in merges.items() if meant in moved]
    merges |= {spelling: level for spelling in [*spellings, *followers] if spelling != level}


def rows_by_level(column: Column) -> dict[str, int]:
    """The rows of each level, the commonest first."""
    levels = column.levels
    rows = np.bincount(levels.codes[levels.codes >= 0], minlength=len(levels.categories))
    counts = zip(levels.categories.tolist(), rows.tolist(), strict=True)
    return dict(sorted(counts, key=lambda each: -each[1]))


def look_alikes(column: Column, slips: bool = True) -> list[LookAlikes]:
    """Groups that differ in case, accents or punctuation, then slips; most rows first in each."""
    if len(column.levels.categories) > MAX_LEVELS:
        return []
    counts = rows_by_level(column)
    spellings = defaultdict(list)
    for level in counts:
        spellings[bare_spelling(level)].append(level)
    groups = [
        LookAlikes(column.name, {level: counts[level] for level in each})
        for each in spellings.values()
        if len(each) > 1
    ]
    if slips:
        totals = {each[0]: sum(map(counts.__getitem__, each)) for each in spellings.values()}
        for slip, meant in _slips(totals):
            variants = tuple(spellings[bare_spelling(slip)][1:])
            pair = {meant: counts[meant], slip: counts[slip]}
            groups.append(LookAlikes(column.name, pair, True, variants))
    return sorted(groups, key=lambda group: (group.is_slip, -sum(group.counts.values())))


def _slips(totals: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """Each rare spelling, with the commonest level that it is surely a slip for."""
    levels = sorted(filter(WORD.match, totals), key=lambda level: -totals[level])
    common = [level for level in levels[:MAX_COMMON] if totals[level] >= RARER]
    found: dict[str, str] = {}
    for text, meant, _, is_sure in misspellings(levels, common):
        slip, level = levels[text], common[meant]
        if is_sure and totals[level] >= RARER * totals[slip] and level not in found:
            found.setdefault(slip, level)
    yield from found.items()
