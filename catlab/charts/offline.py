"""Figures in HTML files that need no network."""

import html
from collections.abc import Iterable
from typing import Any

from plotly.io.json import to_json_plotly

from catlab.charts import player
from catlab.charts.figures import PLOTLY_JS, Figure, to_json
from catlab.packaged import packaged_sources, packaged_text

BROWSER_SCRIPT = "charts/browser.js"
PLANE_SCRIPTS = ("charts/decoder.js", "charts/plane.js")
THEME = """
const element = document.currentScript.previousElementSibling
const dark = matchMedia("(prefers-color-scheme: dark)").matches
const [ink, paper] = dark ? ["#fafafa", "#0e1117"] : ["#31333f", "#ffffff"]
const theme = { ink, paper, font: "sans-serif", accent: "#1F68BD" }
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
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ font-family: sans-serif; margin: 1.5rem; color: #31333f; background: #ffffff }}
@media (prefers-color-scheme: dark) {{ body {{ color: #fafafa; background: #0e1117 }} }}
</style>
<h1>{title}</h1>
{sections}
</html>
"""


def figure_html(figure: Figure, steps: str | None = None) -> str:
    """A fragment that draws the figure in the reader's theme. It holds all of plotly.js.

    With the `steps` of its decoder, as JSON, a latent plane is painted and can be pointed at.
    """
    needs = (*PLANE_SCRIPTS, "charts/plane.css") if steps else ()
    drawn = _fragment(DRAW, {"figure": to_json(figure), "steps": steps}, needs)
    return f"<script>{PLOTLY_JS.read_text('utf-8')}</script>\n{drawn}"


def player_html(scene: dict[str, Any], feed: dict[str, Any]) -> str:
    """A fragment that replays a training."""
    return _fragment(PLAY, {"scene": scene, "feed": feed}, player.SCRIPTS)


def section(fragment: str, caption: str, heading: str = "") -> str:
    above = f"<h2>{html.escape(heading)}</h2>" if heading else ""
    return f"{above}<div>{fragment}</div>\n<p>{html.escape(caption)}</p>"


def page(title: str, *sections: str) -> bytes:
    return PAGE.format(title=html.escape(title), sections="\n".join(sections)).encode()


def _fragment(script: str, data: dict[str, Any], needs: Iterable[str]) -> str:
    """Run `script` after what it `needs`. It finds `data`, `theme` and an `element` to draw in."""
    names = ("charts/draw.js", *needs)
    styles, scripts = packaged_sources(names, ".css"), packaged_sources(names, ".js")
    quoted = to_json_plotly(data, engine="json")  # no </script> can end it
    code = f"const data = {quoted}\n{scripts}{THEME}{script}"
    check = f"<script>{packaged_text(BROWSER_SCRIPT)}</script>"  # apart: the code may not parse
    return f"{check}<style>{styles}</style><div></div><script>{{\n{code}}}</script>"
