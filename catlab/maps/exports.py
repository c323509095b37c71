"""Maps to take away: as HTML files that need no network, and for the Embedding Projector."""

import io
from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.maps import player
from catlab.maps import segments as method
from catlab.maps.charts import plain_map
from catlab.maps.plane import PLANE_SCRIPTS
from catlab.maps.segments import Segment, Segments
from catlab.table.export import neutralise
from catlab.table.table import Table
from catlab.theme import palette
from catlab.theme.figures import Figure, to_json
from catlab.theme.scripts import fragment
from catlab.version import __version__
from catlab.wording import count, listing, shorten

BLANK = "(missing)"  # the Projector skips blank lines, which would shift every later label

COLUMNS_SHOWN = 8
STYLE = """
:root { color-scheme: light dark; --line: #868c9644 }
body { font: 15px/1.5 sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem;
  color: #31333f; background: #ffffff; overflow-wrap: break-word }
@media (prefers-color-scheme: dark) { body { color: #fafafa; background: #0e1117 } }
section { margin-top: 2.5rem; break-inside: avoid }
h3 { font-size: 1rem; margin-bottom: .3rem }
a { color: inherit }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .3rem .7rem .3rem 0; border-bottom: 1px solid var(--line) }
th, .quiet { opacity: .75; font-weight: normal }
.dot { display: inline-block; width: .7em; height: .7em; border-radius: 50%; margin-right: .4em }
.bar { display: inline-block; width: min(9rem, 12vw); height: .6em; margin-right: .5em }
.share { white-space: nowrap }
"""
DRAW = """
const drawing = [themed(data.figure, theme), theme, { displayModeBar: true, scrollZoom: true }]
if (data.steps) new PaintedPlane(element, new Decoder(JSON.parse(data.steps))).draw(...drawing)
else draw(element, ...drawing)
"""
PLAY = """
const player = new TrainingPlayer()
element.append(player.element)
player.show(data.scene, theme)
player.feed(data.feed)
player.restart()
"""


def vectors_tsv(vectors: FloatArray) -> bytes:
    buffer = io.BytesIO()
    np.savetxt(buffer, vectors, fmt="%.6g", delimiter="\t")
    return buffer.getvalue()


def metadata_tsv(labels: pd.DataFrame) -> bytes:
    """One line per row, under a header only if there are two or more columns.

    The Projector knows no quoting, so tabs and line breaks in a label become spaces. Only an
    empty cell is missing to it: any word would turn a column of numbers into text.
    """
    first, *rest = (_one_line(column) for _, column in labels.items())
    joined = first.str.cat(rest, sep="\t") if rest else first
    lines = joined.where(joined.str.strip() != "", BLANK + joined).tolist()
    header = ["\t".join(_one_line(labels.columns.to_series()))] if rest else []
    return ("\n".join(header + lines) + "\n").encode()


def _one_line(texts: pd.Series) -> pd.Series:
    if texts.dtype.kind == "f":
        texts = texts.where(np.isfinite(texts))  # "inf" is a word too
    flat = texts.astype("str").str.replace("[\t-\r\x1c-\x1e\x85\u2028\u2029]+", " ", regex=True)
    return neutralise(flat.str.strip().fillna(""))


def segment_report(table: Table, segments: Segments, places: FloatArray, title: str) -> str:
    """`places` is each row's place on a flat map, and `title` names the table."""
    colours = segments.facet("Segment").colours()
    heading = escape(f"Segments of {title}")
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{heading}</title><style>{STYLE}</style>
<h1>{heading}</h1>
<p>{count(len(table), "row")}. {escape(segments.verdict)}</p>
{_overview(segments)}
<section><h2>The map</h2>
{figure_html(plain_map(places, colours, table, height=520))}
<p class="quiet">Similar rows lie near each other. The map is flat and the vectors are not, so
segments that overlap here may still be apart.</p></section>
{"".join(_section(table, each, segments.colour_of(each)) for each in segments.segments)}
<section><h2>How they were made</h2>{_method(table, segments)}</section>
</html>
"""


def _overview(segments: Segments) -> str:
    rows = [
        (
            f'<a href="#segment-{each.number}">{_label(each, segments.colour_of(each))}</a>',
            f"{each.size:,}",
            _bar(each.share, segments.colour_of(each)),
            f"{each.stability:.2f}, {each.rating}",
        )
        for each in segments.segments
    ]
    return _table(["Segment", "Rows", "Share", "Stability"], rows)


def _section(table: Table, segment: Segment, colour: str) -> str:
    rules = [
        (escape(str(each)), _bar(each.inside, colour), _bar(each.outside, palette.GREY))
        for each in segment.profile
    ]
    profile = _table(["What sets it apart", "In this segment", "In the rest"], rules)
    return f"""<section id="segment-{segment.number}"><h2>{_label(segment, colour)}</h2>
<p>{count(segment.size, "row")}, {segment.share:.1%} of the table.
Stability {segment.stability:.2f}: {segment.rating}.</p>
{profile if rules else ""}
<h3>Typical rows</h3>{_typical(table, segment)}</section>"""


def _typical(table: Table, segment: Segment) -> str:
    telling = [table.title_name, *(rule.column for rule in segment.profile), *table.inputs]
    names = [name for name in dict.fromkeys(telling) if name and name != table.id_name]
    cells = table.cells.iloc[segment.typical][names[:COLUMNS_SHOWN]]
    rows = np.column_stack([table.ids.iloc[segment.typical].astype(object), cells])
    return _table(
        [escape(shorten(name, 40)) for name in [table.id_name, *cells]],
        [["" if pd.isna(cell) else escape(shorten(str(cell), 80)) for cell in row] for row in rows],
    )


def _method(table: Table, segments: Segments) -> str:
    columns = escape(listing(table.inputs, at_most=40))
    return f"""<p>A variational autoencoder gave each row a vector. The table's inputs are
{columns}. On {count(segments.fitted_rows, "row")}, k-means made many small groups of vectors,
which were joined and refined so that the rows of a group share their values. Each row then went
to the nearest group.</p>
<p>All this was repeated {method.RESAMPLES} times on a random {method.RESAMPLED_SHARE:.0%} of those
rows. A segment's <b>stability</b> is its mean overlap (Jaccard) with its best match in each
repeat: from {method.STABLE} it is stable, and under {method.UNSTABLE} it should not be relied on.
The suggested number best predicts the values of the rows left out, with few and stable
segments.</p>
<p>Every share is counted over all rows, by the rule as it is printed.</p>
<p class="quiet">Made by catlab {__version__}.</p>"""


def _label(segment: Segment, colour: str) -> str:
    dot = f'<span class="dot" style="background: {colour}"></span>'
    return dot + escape(segment.label)


def _bar(share: float, colour: str) -> str:
    fill = f"linear-gradient(to right, {colour} {share:.1%}, var(--line) 0)"
    bar = f'<span class="bar" style="background: {fill}"></span>'
    return f'<span class="share">{bar}{share:.1%}</span>'


def _table(headers: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Both are HTML already."""
    head = "".join(f"<th>{header}</th>" for header in headers)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f'<div class="wide"><table><tr>{head}</tr>\n{body}</table></div>'


def figure_html(figure: Figure, steps: str | None = None) -> str:
    """A fragment that draws the figure in the reader's theme. It holds all of plotly.js.

    With the `steps` of its decoder, as JSON, a latent plane is painted and can be pointed at.
    """
    needs = (*PLANE_SCRIPTS, "maps/plane.css") if steps else ()
    return fragment(DRAW, {"figure": to_json(figure), "steps": steps}, needs, plotly=True)


def player_html(scene: dict[str, Any], feed: dict[str, Any]) -> str:
    """A fragment that replays a training."""
    return fragment(PLAY, {"scene": scene, "feed": feed}, player.SCRIPTS)
