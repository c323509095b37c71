"""Figures in HTML files that need no network."""

import html
from importlib.resources import files

from plotly.io.json import to_json_plotly

from catlab.charts.figures import PLOTLY_JS, Figure, to_json

PLANE_SCRIPTS = ("charts/decoder.js", "charts/plane.js")
DRAW = """
const element = document.currentScript.previousElementSibling
const dark = matchMedia("(prefers-color-scheme: dark)").matches
const [ink, paper] = dark ? ["#fafafa", "#0e1117"] : ["#31333f", "#ffffff"]
const theme = { ink, paper, font: "sans-serif" }
const drawing = [themed(figure, theme), theme, { displayModeBar: true, scrollZoom: true }]
if (steps) new PaintedPlane(element, new Decoder(JSON.parse(steps))).draw(...drawing)
else draw(element, ...drawing)
"""
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ font-family: sans-serif; margin: 1.5rem; color: #31333f; background: #ffffff }}
@media (prefers-color-scheme: dark) {{ body {{ color: #fafafa; background: #0e1117 }} }}
</style>
<h1>{title}</h1>
<div>{figure}</div>
<p>{caption}</p>
</html>
"""


def figure_html(figure: Figure, steps: str | None = None) -> str:
    """A fragment that draws the figure in the reader's theme. It holds all of plotly.js.

    With the `steps` of its decoder, as JSON, a latent plane is painted and can be pointed at.
    """
    shared = "\n".join(map(_source, ["charts/draw.js", *(PLANE_SCRIPTS if steps else ())]))
    style = f"<style>{_source('charts/plane.css')}</style>" if steps else ""
    quoted = to_json_plotly([to_json(figure), steps], engine="json")  # no </script> can end it
    script = f"const [figure, steps] = {quoted}\n{shared}{DRAW}"
    library = PLOTLY_JS.read_text("utf-8")
    return f"{style}<script>{library}</script>\n<div></div><script>{{\n{script}}}</script>"


def figure_page(figure: Figure, title: str, caption: str, steps: str | None = None) -> bytes:
    words = {"title": html.escape(title), "caption": html.escape(caption)}
    return PAGE.format(figure=figure_html(figure, steps), **words).encode()


def _source(name: str) -> str:
    return (files("catlab") / name).read_text("utf-8")
