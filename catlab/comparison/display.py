"""A comparison in a notebook. It is HTML with no script, so that any viewer shows it."""

from collections.abc import Iterator
from html import escape

import numpy as np

from catlab.comparison.results import METRICS, Results
from catlab.comparison.verdict import remarks, verdict
from catlab.encoders.encodings import ENCODINGS
from catlab.wording import figure

WIDTH, LEFT, RIGHT, ROW_HEIGHT = 640, 160, 510, 26  # in pixels; the bars lie from LEFT to RIGHT


def comparison_html(results: Results) -> str:
    first, *rest = verdict(results)
    sentences = "".join(f"<li>{escape(sentence)}</li>" for sentence in [*rest, *results.warnings])
    notes = escape(" ".join(remarks(results)))
    chart = _chart(results) if results.ranked else ""
    return f"<p><b>{escape(first)}</b></p><ul>{sentences}</ul>{chart}<p><small>{notes}</small></p>"


def _chart(results: Results) -> str:
    """As on the page: a dot for each encoding's score, on a bar of ± 1 sd over the folds."""
    height = ROW_HEIGHT * (len(results.ranked) + 2)
    return (
        f'<svg role="img" aria-label="Score by encoding" viewBox="0 0 {WIDTH} {height}" '
        f'width="{WIDTH}" style="max-width: 100%; height: auto" font-size="13" '
        f'fill="currentColor">{"".join(_marks(results))}</svg>'
    )


def _marks(results: Results) -> Iterator[str]:
    frame, metric = results.to_frame().loc[results.ranked], METRICS[results.metric]
    scores, spreads = frame["score"], frame["sd"].fillna(0)
    ends = [min(metric.guessing, (scores - spreads).min()), max(1, (scores + spreads).max())]

    def x(score: float) -> int:
        return round(float(np.interp(score, ends, [LEFT, RIGHT])))

    for row, (encoding, score) in enumerate(scores.items()):
        y, sd, each = ROW_HEIGHT * (row + 0.5), spreads[encoding], ENCODINGS[encoding]
        yield _text(LEFT - 12, y, each.name, "end")
        yield (
            f'<path d="M{x(score - sd)} {y}H{x(score + sd)}" stroke="{each.colour}" '
            'stroke-width="5" opacity="0.45"/>'
        )
        yield f'<circle cx="{x(score)}" cy="{y}" r="6" fill="{each.colour}"/>'
        yield _text(RIGHT + 16, y, figure(score, frame["sd"][encoding]), "start")
    bottom = ROW_HEIGHT * len(scores)
    for score, meaning in [(metric.guessing, "guessing"), (1, "perfect")]:
        yield f'<path d="M{x(score)} 0V{bottom}" stroke="grey" stroke-dasharray="4"/>'
        yield _text(x(score), bottom + 12, f"{score:g}: {meaning}", "middle")
    title = f"{metric.name} on all test rows, ± 1 standard deviation over the folds"
    yield _text((LEFT + RIGHT) / 2, bottom + 36, title, "middle")


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" dy="0.35em" text-anchor="{anchor}">{escape(words)}</text>'
