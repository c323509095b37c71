"""A map with one dot for each level of a column, at the mean of its rows' vectors."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from catlab.arrays import FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.maps.charts import LEGEND, LEGEND_ROOM, MARKS, Overlay, annotations
from catlab.maps.colours import group_name, legend_entries
from catlab.maps.detail import Label, Window
from catlab.maps.projections import fit_pca
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import fit_tsne, place_all, plan_tsne
from catlab.neighbours import closest, nearest_others
from catlab.table.columns.colours import MISSING, Colours, Groups
from catlab.table.columns.facets import LevelFacet
from catlab.table.columns.kind import Holds
from catlab.table.table import Table
from catlab.theme.figures import INK, PAPER, Figure, figure, plain
from catlab.vae.vectors import level_means
from catlab.wording import count, listing, quote

MIN_ROWS, MAX_LEVELS, MIN_LEVELS = 5, 300, 3
TSNE_FROM = 20  # levels; fewer are laid out by PCA
PERPLEXITY = 8
NEAREST = 5
CLEAR_LEAD = 0.25  # over chance, from which the clusters show a column


@dataclass(frozen=True, eq=False)
class LevelMap:
    """The largest levels of a column. Level i is `facet.names[i]`."""

    table: Table
    facet: LevelFacet
    directions: FloatArray  # each level's vector, less the mean of all rows, at length 1
    places: FloatArray
    method: str

    @classmethod
    def of(cls, table: Table, column: str, vectors: FloatArray) -> "LevelMap":
        facet = LevelFacet.of(column, table[column].levels)
        sizes, means = level_means(facet, vectors)
        if np.count_nonzero(sizes) < MIN_LEVELS:
            raise CatlabError(f"{quote(column)} has too few levels for a map of them.")
        least = MIN_ROWS if sizes[MIN_LEVELS - 1] >= MIN_ROWS else 1
        drawn = means[: min(np.count_nonzero(sizes >= least), MAX_LEVELS)]
        directions = normalize(drawn - vectors.mean(axis=0))
        if len(np.unique(directions, axis=0)) < TSNE_FROM:
            return cls(table, facet, directions, fit_pca(directions)(directions)[:, :2], "PCA")
        plan = plan_tsne(directions, TSNESettings(perplexity=PERPLEXITY))
        places = place_all(directions, plan, fit_tsne(directions, plan))
        return cls(table, facet, directions, places, "t-SNE")

    def __len__(self) -> int:
        return len(self.places)

    @property
    def key(self) -> str:
        return f"levels.{self.facet.title}"

    @cached_property
    def names(self) -> list[str]:
        return [group_name(self.facet.title, name) for name in self.facet.names[: len(self)]]

    @cached_property
    def sizes(self) -> IntArray:
        return np.bincount(self.facet.codes[self._rows], minlength=len(self))

    @cached_property
    def others(self) -> list[str]:
        """The other columns of categories, from the one that nearest levels share most."""
        return sorted(self._usual, key=lambda name: -np.subtract(*self._agreement(name)))

    def nearest(self, level: int) -> pd.DataFrame:
        """A level's nearest levels, with the usual values that each has in common with it."""
        distances, near = closest(self.directions, self.directions[level], without=level)
        return pd.DataFrame(
            {
                "level": [self.names[each] for each in near],
                "similarity": 1 - distances**2 / 2,  # the cosine
                "rows": self.sizes[near],
                "in_common": [self._in_common(level, each) for each in near],
            }
        ).head(NEAREST)

    def what_it_shows(self, colour: str, trained_on: list[str]) -> str:
        if colour not in self._usual:
            return f"Each dot is a level of {quote(self.facet.title, 40)}, sized by its rows."
        same, chance = self._agreement(colour)
        said = (
            f"For {same:.0%} of these levels, the nearest has the same usual {quote(colour, 40)}. "
            f"By chance it would be {chance:.0%}."
        )
        if colour in trained_on and same - chance > CLEAR_LEAD:
            said += " The VAE was given that column, so the clusters repeat it and discover little."
        return said

    @property
    def note(self) -> str:
        return (
            f"A dot is the mean of a level's rows, laid out by {self.method}. These are the "
            f"largest {len(self):,} of {count(len(self.facet.names), 'level')}."
        )

    def colours(self, of_rows: Colours) -> Colours:
        """Each level takes its rows' commonest colour, or their mean on a scale."""
        if isinstance(of_rows, Groups):
            return replace(of_rows, codes=self._commonest(of_rows.codes)[0])
        ranks = pd.Series(of_rows.ranks[self._rows]).groupby(self.facet.codes[self._rows]).mean()
        return replace(of_rows, ranks=ranks.to_numpy())

    @cached_property
    def _rows(self) -> IntArray:
        return np.flatnonzero((self.facet.codes >= 0) & (self.facet.codes < len(self)))

    @cached_property
    def _usual(self) -> dict[str, IntArray]:
        """For each other column, the level that most of each level's rows have, or -1."""
        usual = {}
        for name in self.table.holding(Holds.LEVELS):
            codes, rows = self._commonest(self.table[name].levels.codes)
            if name != self.facet.title:
                usual[name] = np.where(2 * rows > self.sizes, codes, -1)
        return usual

    def _commonest(self, codes: IntArray) -> tuple[IntArray, IntArray]:
        """Each level's commonest code, and how many of its rows have that."""
        span = int(codes.max()) - MISSING + 1
        pairs = self.facet.codes[self._rows] * span + codes[self._rows].astype(int) - MISSING
        pairs, rows = np.unique_counts(pairs)
        order = np.lexsort((-rows, pairs // span))
        firsts = order[np.unique(pairs[order] // span, return_index=True)[1]]
        return pairs[firsts] % span + MISSING, rows[firsts]

    def _agreement(self, name: str) -> tuple[float, float]:
        """How often the nearest level has the same usual value, and how often any other has."""
        usual = self._usual[name]
        same = (usual[:, None] == usual) & (usual >= 0) & ~np.eye(len(self), dtype=bool)
        levels = np.arange(len(self))
        nearest = nearest_others(self.directions, levels, 1)[1][:, 0]
        return float(same[levels, nearest].mean()), float(same.sum(axis=1).mean() / (len(self) - 1))

    def _in_common(self, one: int, other: int) -> str:
        """The usual values of both, but for those that most levels have."""
        shared = []
        for name in self.others:
            usual = self._usual[name]
            if usual[one] == usual[other] >= 0 and (usual == usual[one]).mean() <= 0.5:
                shared.append(f"{name} = {self.table[name].levels.categories[usual[one]]}")
        return listing(shared, at_most=3)


def level_figure(found: LevelMap, of_rows: Colours, overlay: Overlay, height: int) -> Figure:
    """As `map_figure`. `customdata` and the overlay's row are levels, which the legend counts."""
    places, window = found.places, overlay.window or Window.around(found.places, 0.08)
    colours = found.colours(of_rows)
    diameters = 7 + 30 * np.sqrt(found.sizes / found.sizes.max())
    texts = [
        f"<b>{plain(name)}</b><br>{count(rows, 'row')}"
        for name, rows in zip(found.names, found.sizes.tolist(), strict=True)
    ]

    def dots(levels: IntArray, marker: dict[str, object], **style: object) -> dict[str, object]:
        x, y = places[levels].T.tolist()
        marker = {"size": diameters[levels].tolist(), "line": {"color": PAPER}} | marker
        return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker} | style

    traces = [
        dots(
            entry.rows,
            entry.marker | {"opacity": 0.8},
            name=entry.name,
            showlegend=bool(entry.name),
            legendrank=entry.rank,
            legendgroup=str(entry.code),
            meta=entry.code,
            visible="legendonly" if entry.code in overlay.hidden else True,
            customdata=entry.rows.tolist(),
            hovertext=[texts[level] for level in entry.rows],
            hoverinfo="text",
        )
        for entry in legend_entries(colours, np.arange(len(found)))
    ]
    chosen = [] if overlay.row is None else [overlay.row]
    if chosen:
        ring = MARKS["neighbours"] | {"color": INK, "size": diameters[chosen[0]] + 8}
        traces.append(dots(np.array(chosen), ring, showlegend=False, hoverinfo="skip"))
    shown = np.flatnonzero(~np.isin(colours.entries, overlay.hidden)).tolist()
    labels = [Label(found.names[level], level) for level in [*chosen, *shown]]
    return figure(
        traces,
        height,
        xaxis={"visible": False, "range": [window.left, window.right]},
        yaxis={"visible": False, "range": [window.bottom, window.top]},
        annotations=annotations(labels, places, window, (overlay.width, height)),
        margin={"l": 0, "r": 0, "t": 0, "b": LEGEND_ROOM},
        legend=LEGEND,
        hovermode="closest",
        meta={},
    )
