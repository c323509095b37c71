"""Figures in HTML files that need no network."""

import html
from importlib.resources import files

from plotly.io.json import to_json_plotly

from catlab.charts.figures import PLOTLY_JS, Figure, to_json

DRAW = """
const element = document.currentScript.previousElementSibling
const dark = matchMedia("(prefers-color-scheme: dark)").matches
const [ink, paper] = dark ? ["#fafafa", "#0e1117"] : ["#31333f", "#ffffff"]
const theme = { ink, paper, font: "sans-serif" }
draw(element, themed(figure, theme), theme, { displayModeBar: true, scrollZoom: true })
"""
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ font-family: sans-serif; margin: 1.5rem; color: #31333f; background: #ffffff }}
@media (prefers-color-scheme: dark) {{ body {{ color: #fafafa; background: #0e1117 }} }}
</style>
<h1>{title}</h1>
{figure}
<p>{caption}</p>
</html>
"""


def figure_html(figure: Figure) -> str:
    """A fragment that draws the figure in the reader's theme. It holds all of plotly.js."""
    shared = (files("catlab") / "charts" / "draw.js").read_text("utf-8")
    quoted = to_json_plotly(to_json(figure), engine="json")  # which no </script> in it can end
    script = f"const figure = {quoted}\n{shared}{DRAW}"
    library = PLOTLY_JS.read_text("utf-8")
    return f"<script>{library}</script>\n<div></div><script>{{\n{script}}}</script>"


def figure_page(figure: Figure, title: str, caption: str) -> bytes:
    words = {"title": html.escape(title), "caption": html.escape(caption)}
    return PAGE.format(figure=figure_html(figure), **words).encode()
