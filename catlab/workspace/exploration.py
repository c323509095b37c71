"""A run's table and vectors as a visitor's choices show them: colours, region and neighbours."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray
from catlab.cache import MB, bounded_cache
from catlab.errors import CatlabError
from catlab.maps import lookup
from catlab.maps.choices import (
    REGIONS,
    SEGMENTS,
    Choices,
    Outline,
    Selection,
    pack_rows,
    unpack_rows,
)
from catlab.maps.jobs import SegmentJob, load_segments
from catlab.maps.levels import MIN_LEVELS, LevelMap
from catlab.maps.lookup import Matches, search
from catlab.maps.projections import inside_polygon
from catlab.maps.rules import Rule, Rulebook
from catlab.maps.segments import Segments
from catlab.stored import pack, unpack
from catlab.table.columns.colours import Colours
from catlab.table.columns.facets import Facet, QuantityFacet, TagFacet, TextFacet
from catlab.table.columns.kind import Holds
from catlab.table.table import Table
from catlab.vae.settings import WEIGHT
from catlab.wording import listing, quote
from catlab.workspace.decoding import Decoding
from catlab.workspace.maps import level_map
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run, choose_colour, chosen_colour
from catlab.workspace.workspace import Workspace


class TabChoices:
    """One tab's choices on a run. Each tab has its own view, and all share what has been named."""

    def __init__(self, workspace: Workspace, run: str) -> None:
        self._workspace, self._run = workspace, run
        self.choices = self._recall()
        self._saved = deepcopy(self.choices)

    def save(self) -> None:
        """Store what this tab has changed, and take in the names given in others."""
        with self._workspace.store.lock:
            self._share_colour()
            stored = self._recall()
            if self.choices != self._saved:
                stored.take_changes(self._saved, self.choices)
                self._workspace.remember(f"explore.{self._run}", pack(stored))
        self.choices.regions, self.choices.segment_names = stored.regions, stored.segment_names
        self._saved = deepcopy(self.choices)

    def _share_colour(self) -> None:
        """A column that is chosen here colours the other pages too, and the other way round."""
        run, colour = Run(self._workspace.store, self._run), self.choices.colour
        if colour != self._saved.colour and colour in run.spec.roles:
            choose_colour(self._workspace, run.spec.table, colour)
        elif (chosen := chosen_colour(self._workspace, run)) and colour not in (
            chosen,
            SEGMENTS,
            REGIONS,
        ):
            self.choices.colour_by(chosen)

    def _recall(self) -> Choices:
        return unpack(Choices, self._workspace.recall(f"explore.{self._run}"))


@dataclass(frozen=True, eq=False)
class Exploration:
    """Each answer is worked out once, so make a new one after the choices have changed."""

    workspace: Workspace
    entry: Entry
    choices: Choices

    @cached_property
    def run(self) -> Run:
        return Run(self.workspace.store, self.entry.job)

    @cached_property
    def table(self) -> Table:
        return self.run.table()

    @cached_property
    def vectors(self) -> FloatArray:
        return self.run.embedding().vectors

    @cached_property
    def decoding(self) -> Decoding | None:
        """None for a model that kept no decoder, or that has no column to decode."""
        decoding = Decoding(self.run)
        with suppress(CatlabError):
            decoding.decoder()
            return decoding
        return None

    # Colours

    @property
    def facets(self) -> list[str]:
        made = {SEGMENTS: self.segments, REGIONS: self.choices.regions}
        return [name for name, exists in made.items() if exists] + list(self.table.columns)

    def facet(self, name: str) -> Facet:
        if name == SEGMENTS and self.segments:
            return self.segments.facet(name)
        if name == REGIONS:
            members = [unpack_rows(rows, len(self.table)) for rows in self.choices.regions.values()]
            matrix = sparse.csr_array(np.array(members)).T
            return TagFacet(name, pd.Index(list(self.choices.regions)), matrix)
        return self.run.facet(name)

    @cached_property
    def colour(self) -> str:
        wanted = self.choices.colour
        return wanted if wanted in self.facets else self.run.usual_colour

    @cached_property
    def colours(self) -> Colours:
        return self.facet(self.colour).colours(self.choices.picked.get(self.colour, ()))

    @property
    def can_group(self) -> bool:
        """Whether training again with more weight on the colour's column could change the map."""
        weight = self.run.settings.weights.get(self.colour, 1)
        is_input = self.colour in self.run.model().inputs.columns
        return is_input and weight < WEIGHT.high and not self.run.spec.loaded

    # A dot for each level

    @cached_property
    def level_columns(self) -> list[str]:
        names = self.table.holding(Holds.LEVELS)
        return [name for name in names if len(self.table[name].levels.categories) >= MIN_LEVELS]

    @cached_property
    def levels(self) -> LevelMap:
        """Of the chosen column, or else the colour's, or else the one with the most levels."""
        names = sorted(self.level_columns, key=lambda name: -len(self.table[name].texts))
        wanted = (self.choices.levels_of, self.colour, *names)
        return level_map(self.run, next(name for name in wanted if name in names))

    @property
    def level(self) -> int | None:
        """The dot that was clicked."""
        level = self.choices.level
        return level if level is not None and 0 <= level < len(self.levels) else None

    @property
    def level_colour(self) -> str:
        wanted = (self.choices.level_colour, *self.levels.others, self.levels.facet.title)
        return next(name for name in wanted if name in self.table.columns)

    # The region

    @property
    def filtered_on(self) -> list[str]:
        filters = self.choices.filters
        return [name for name in self.facets if filters.get(name)]

    @cached_property
    def region(self) -> BoolArray | None:
        """The rows that are lit: selected, past every filter, and not hidden in the legend.

        None if there is neither a selection nor a filter.
        """
        tests = [self.facet(name).keeps(self.choices.filters[name]) for name in self.filtered_on]
        if selection := self.choices.selection:
            tests.append(unpack_rows(selection.rows, len(self.table)))
        if not tests:
            return None
        return np.logical_and.reduce([*tests, ~np.isin(self.colours.entries, self.choices.hidden)])

    @property
    def unmet(self) -> list[str]:
        """A sentence for each filter or picked level that no row can meet."""
        wanted = [(self.colour, self.choices.picked.get(self.colour, []))]
        said = []
        for name in self.filtered_on:
            each = self.choices.filters[name]
            wanted.append((name, each.levels))
            if each.low is not None and each.high is not None and each.low > each.high:
                said.append(f"The filter on {quote(name)} ends before it starts. Swap its ends.")
        for name, levels in wanted:
            if levels and not isinstance(facet := self.facet(name), QuantityFacet):
                known = facet.names
                spelt = map(str.lower, levels) if isinstance(facet, TextFacet) else levels
                absent = [quote(each) for each in spelt if each and each not in known]
                said += [f"{quote(name.strip())} has no level {listing(absent)}."] * bool(absent)
        if not said and self.region is not None and not self.region.any():
            said.append("No row is left. Widen the filter or the selection, or clear it.")
        return said

    @property
    def region_rules(self) -> list[Rule]:
        return [] if self.region is None else _rules(self.run, pack_rows(self.region))

    def select(self, places: FloatArray, map_key: str, outline: Outline, add: bool) -> None:
        """Select the rows within an outline, drawn or not."""
        inside = inside_polygon(places, np.array(outline))
        outlines = [outline]
        if add and (earlier := self.choices.selection):
            inside |= unpack_rows(earlier.rows, len(inside))
            outlines += earlier.outlines if earlier.drawn_on == map_key else []
        self.choices.selection = Selection(pack_rows(inside), map_key, outlines)

    def select_matches(self) -> None:
        self.choices.selection, self.choices.query = Selection(pack_rows(self.matching)), ""

    # One row

    @property
    def matches(self) -> Matches:
        return _matches(self.run, self.choices.query)

    @property
    def matching(self) -> BoolArray:
        return np.bincount(self.matches.rows, minlength=len(self.table)) > 0

    def search(self, query: str) -> None:
        self.choices.query = query.strip()
        if len(rows := self.matches.rows):
            self.choices.look_at(int(rows[0]))

    @property
    def editable(self) -> list[str]:
        return [name for name in self.run.model().inputs.columns if name in self.table.columns]

    def edit(self, row: int, name: str, text: str) -> None:
        self.choices.edits[name] = text.strip()
        if text.strip() == lookup.cell(self.table, name, row):
            del self.choices.edits[name]

    @cached_property
    def what_if(self) -> tuple[FloatArray, list[str]]:
        """The chosen row's vector as edited, with notes. Raises if an edit cannot be read."""
        assert self.choices.row is not None
        return lookup.what_if(self.run.model(), self.table, self.choices.row, self.choices.edits)

    @cached_property
    def moved(self) -> FloatArray | None:
        """That vector, if there are edits and they can be read."""
        with suppress(CatlabError):
            return self.what_if[0] if self.choices.edits else None
        return None

    @cached_property
    def neighbours(self) -> lookup.Neighbourhood | None:
        if self.choices.row is None:
            return None
        if self.moved is None:
            return self.neighbours_as_it_is
        return lookup.neighbourhood(self.vectors, self.choices.row, self.moved)

    @property
    def neighbours_as_it_is(self) -> lookup.Neighbourhood:
        assert self.choices.row is not None
        return _neighbours(self.run, self.choices.row)

    @property
    def line(self) -> tuple[int, int] | None:
        """The rows at the two ends of the interpolation, once both are chosen."""
        start, end = self.choices.line_from, self.choices.row
        return None if start is None or end is None or start == end else (start, end)

    # Segments

    def find_segments(self, wanted: int) -> None:
        """Start the job, in place of the run's unfinished ones. 0 asks for the suggested number."""
        workspace, shown = self.workspace, self.segments
        for entry in workspace.entries(SegmentJob.kind()):
            is_ours = workspace.spec(entry, SegmentJob).run == self.run.job
            if is_ours and workspace.status(entry).state != "done":
                workspace.delete(entry)
        spec = SegmentJob(run=self.run.job, wanted=wanted or None)
        if not workspace.find(spec):
            workspace.start(spec, self.entry.table_name, self.entry.synthetic)
        are_the_same = shown is not None and len(shown.segments) == (wanted or shown.suggested)
        self.choices.ask_for_segments(wanted, are_the_same)

    @cached_property
    def segments_job(self) -> Entry | None:
        if (wanted := self.choices.segments) is None:
            return None
        return self.workspace.find(SegmentJob(run=self.run.job, wanted=wanted or None))

    @cached_property
    def segments(self) -> Segments | None:
        """Once they have been found, under the visitor's names."""
        if (job := self.segments_job) is None or self.workspace.status(job).state != "done":
            return None
        return _named(load_segments(self.workspace.store, job.job), self.choices.segment_names)

    def rename_segment(self, number: int, name: str) -> None:
        """A blank name brings back catlab's own."""
        assert self.segments_job
        found = load_segments(self.workspace.store, self.segments_job.job)
        names = self.choices.segment_names | {f"{number}/{len(found.segments)}": name.strip()}
        names = {key: each for key, each in names.items() if each}
        _named(found, names)  # refuses a name in use
        self.choices.segment_names = names


def _named(found: Segments, names: dict[str, str]) -> Segments:
    keys = {each.number: f"{each.number}/{len(found.segments)}" for each in found.segments}
    return found.renamed({number: names[key] for number, key in keys.items() if key in names})


@bounded_cache(256)
def _neighbours(run: Run, row: int) -> lookup.Neighbourhood:
    vectors = run.embedding().vectors
    return lookup.neighbourhood(vectors, row, vectors[row].copy())  # a view would keep them all


@bounded_cache(64)
def _rules(run: Run, packed: str) -> list[Rule]:
    return _rulebook(run).profile(unpack_rows(packed, len(run.table())))


@bounded_cache(8)
def _rulebook(run: Run) -> Rulebook:
    return Rulebook(run.table())


@bounded_cache(50 * MB, lambda matches: matches.rows.nbytes + MB)
def _matches(run: Run, query: str) -> Matches:
    return search(run.table(), query)
