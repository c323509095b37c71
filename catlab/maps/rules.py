"""What sets a group of rows apart, as rules that are true as they are written, and as a name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.table.columns.conditions import Condition, Conditions, Relation
from catlab.table.table import Table
from catlab.wording import shorten

NAME_LENGTH, PART_LENGTH = 48, 22
LONGEST_NAME, LENGTH_PRICE = 72, 0.5  # a name may be this long when no shorter one fits
MOST_CONDITIONS = 3
CONDITION_PRICE = 0.03  # the correlation with the segment that one more condition must add
BEAM_WIDTH, COLUMNS_TRIED, NAMES_TESTED = 6, 30, 150
SEARCHED_ROWS = 4_000  # inside a segment, and again outside it; names are tested on all rows
MOST, OFTEN = 0.5, 0.25  # shares of a segment's rows
WORD = re.compile(r"[^\s_]+")
VAGUE_LEVELS = ("true", "false", "other", "unknown", "none")


@dataclass(frozen=True)
class Rule:
    """Something true of a share of the rows inside a group, and of another share outside it."""

    column: str
    condition: str  # as it is printed, such as "= 705", "> 1.29" or "has Comedy"
    inside: float
    outside: float

    @property
    def gap(self) -> float:
        return self.inside - self.outside

    def __str__(self) -> str:
        return f"{self.column} {self.condition}"


class Rulebook:
    """Every column's conditions. Making it reads the whole table; a profile, only its own rows."""

    def __init__(self, table: Table) -> None:
        self.columns = {name: table.conditions(name) for name in table.inputs}
        self._size = len(table)
        self._totals = {name: each.count(slice(None)) for name, each in self.columns.items()}

    def profile(self, members: BoolArray) -> list[Rule]:
        """Each column's most telling condition, those with the largest gap in share first."""
        rows, found = np.flatnonzero(members), []
        if len(rows) in (0, self._size):
            return []
        for name, conditions in self.columns.items():
            met = conditions.count(rows)
            inside, outside = met / len(rows), (self._totals[name] - met) / (self._size - len(rows))
            telling = np.flatnonzero(inside > outside)
            by_gap = telling[np.argsort((outside - inside)[telling], kind="stable")]
            found += [
                Rule(name, str(conditions.condition(at)), float(inside[at]), float(outside[at]))
                for at in by_gap[: conditions.per_profile]
            ]
        return sorted(found, key=lambda rule: -rule.gap)


# A name fits when it is true of most of its segment's rows, and of a greater share and number of
# them than of any other segment's. When no name fits, the best one says how it falls short.


@dataclass(frozen=True, eq=False)
class Description:
    """Conditions that must all hold."""

    phrases: tuple[str, ...] = ()
    conditions: tuple[tuple[Conditions, int], ...] = ()  # a column's conditions, and which of them
    score: float = 0

    def holds(self, rows: IntArray) -> IntArray:
        """Those of the rows that meet every condition."""
        for conditions, at in self.conditions:
            rows = rows[conditions.met(at)[rows]]
        return rows


def name_segments(
    table: Table, rulebook: Rulebook, groups: IntArray, profiles: Sequence[Sequence[Rule]]
) -> list[str]:
    """Names that all differ. `groups` is each row's segment, as a position in `profiles`."""
    phrasing, names = Phrasing(table), list[str]()
    for at, profile in enumerate(profiles):
        telling = list(dict.fromkeys(rule.column for rule in profile))[:COLUMNS_TRIED]
        columns = {name: rulebook.columns[name] for name in telling}
        found = NameSearch(groups == at, columns, phrasing).descriptions()
        names.append(_best_name(found, groups, at, taken=names))
    return names


def _best_name(found: list[Description], groups: IntArray, own: int, taken: list[str]) -> str:
    """The first description that fits the segment, or else the first with the fewest faults."""
    rows, sizes = np.arange(len(groups)), np.bincount(groups)
    by_faults: dict[int, str] = {}
    for description in found[:NAMES_TESTED]:
        counts = np.bincount(groups[description.holds(rows)], minlength=len(sizes))
        name, faults = _qualified(", ".join(description.phrases), counts, counts / sizes, own)
        if name not in taken:
            by_faults.setdefault(faults, name)
        if 0 in by_faults:
            break
    return by_faults[min(by_faults)] if by_faults else f"Segment {own + 1}"


def _qualified(name: str, counts: IntArray, shares: FloatArray, own: int) -> tuple[str, int]:
    """The name with its faults admitted, and their number. It is true of `counts` per segment."""
    is_minority = bool(shares[own] <= MOST)
    is_rival = (counts >= counts[own]) | (shares >= shares[own])
    is_rival[own] = False
    if is_minority:
        name = f"{'often' if shares[own] >= OFTEN else 'sometimes'} {name}"
    if is_rival.any():
        name = f"{name} (also in segment {np.argmax(counts * is_rival) + 1})"
    return name, is_minority + bool(is_rival.any())


class NameSearch:
    """A beam search, which adds one condition at a time to the best descriptions so far."""

    def __init__(
        self, members: BoolArray, columns: dict[str, Conditions], phrasing: "Phrasing"
    ) -> None:
        self.columns, self.phrasing = columns, phrasing
        self.share = float(members.mean())
        self.inside, self.outside = (
            rows[sample_rows(len(rows), SEARCHED_ROWS)]
            for rows in (np.flatnonzero(members), np.flatnonzero(~members))
        )

    def descriptions(self) -> list[Description]:
        """All that were tried, the best first."""
        beam, found = [Description()], list[Description]()
        for _ in range(MOST_CONDITIONS):
            longer = {frozenset(new.phrases): new for old in beam[::-1] for new in self._after(old)}
            beam = sorted(longer.values(), key=lambda each: -each.score)[:BEAM_WIDTH]
            found += longer.values()
        return sorted(found, key=lambda each: -each.score)

    def _after(self, start: Description) -> Iterator[Description]:
        """`start` with each column's best condition, if that leaves out rows of other segments."""
        inside, outside = start.holds(self.inside), start.holds(self.outside)
        for name, conditions in self.columns.items():
            within, without = conditions.count(inside), conditions.count(outside)
            useful = np.flatnonzero((within > 0) & (without < len(outside)))
            if not len(useful):
                continue
            scores = self._scores(
                within[useful] / len(self.inside), without[useful] / len(self.outside)
            )
            best = int(useful[scores.argmax()])
            phrases = (*start.phrases, self.phrasing.phrase(name, conditions.condition(best)))
            if (length := len(", ".join(phrases))) <= LONGEST_NAME:
                price = CONDITION_PRICE * len(phrases) + LENGTH_PRICE * (length > NAME_LENGTH)
                score = float(scores.max()) - price
                yield Description(phrases, (*start.conditions, (conditions, best)), score)

    def _scores(self, inside: FloatArray, outside: FloatArray) -> FloatArray:
        """The correlation of meeting a description with being a member, from the shares that do.

        One that is true of most members gets 1 more, so that it comes before all that are not.
        """
        met = self.share * inside + (1 - self.share) * outside
        spreads = self.share * (1 - self.share) / (met * (1 - met))
        correlation = (inside - outside) * np.sqrt(spreads)
        return np.asarray(correlation + ((inside > MOST) & (correlation > 0)))


class Phrasing:
    """Conditions in few words. A level like Married speaks for itself; Yes and 705 do not."""

    def __init__(self, table: Table) -> None:
        self._labels = _short_labels(list(table.columns))
        with_levels = [name for name in table.inputs if not table.is_quantity(name)]
        self._levels = {name: table[name].levels.categories for name in with_levels}

    def phrase(self, column: str, condition: Condition) -> str:
        value = shorten(condition.value, PART_LENGTH)
        alone = {Relation.EQUALS: value, Relation.HAS: value, Relation.LACKS: f"no {value}"}
        if condition.relation in alone and self._speaks_for_itself(column, condition.value):
            return alone[condition.relation]
        return f"{self._labels[column]} {Condition(condition.relation, value)}"

    def _speaks_for_itself(self, column: str, level: str) -> bool:
        if not re.search(r"[^\W\d]{4}", level) or level.lower() in VAGUE_LEVELS:
            return False
        return not any(level in levels for name, levels in self._levels.items() if name != column)


def _short_labels(columns: list[str]) -> dict[str, str]:
    """A long column name loses the words that it shares with the others, as in a survey."""
    uses = Counter(word for name in columns for word in set(WORD.findall(name)))
    labels = {}
    for name in columns:
        own = " ".join(word for word in WORD.findall(name) if uses[word] < 3)
        labels[name] = name if len(name) <= PART_LENGTH else shorten(own or name, PART_LENGTH)
    return labels
