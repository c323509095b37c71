"""The package's scripts and styles, put together for a page or for an HTML file with no network."""

import html
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Any, NamedTuple

from plotly.io.json import to_json_plotly

from catlab.theme.figures import PLOTLY_JS

BROWSER_SCRIPT, DRAW_SCRIPT = "theme/browser.js", "theme/draw.js"
THEME = """
const element = document.currentScript.previousElementSibling
const dark = matchMedia("(prefers-color-scheme: dark)").matches
const [ink, paper] = dark ? ["#fafafa", "#0e1117"] : ["#31333f", "#ffffff"]
const theme = { ink, paper, font: "sans-serif", accent: "#1F68BD" }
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


@cache
def packaged_text(name: str) -> str:
    """`name` is a path from the package's root, such as "theme/draw.js"."""
    return (files("catlab") / name).read_text("utf-8")


class Bundle(NamedTuple):
    script: str
    style: str


@cache
def bundle(*names: str) -> Bundle:
    """The files' scripts one after another, and likewise their styles.

    A script that is a Streamlit component becomes a function of its name: `slidersComponent`.
    """
    scripts = (
        packaged_text(name).replace("export default function ", f"function {_function(name)}")
        for name in names
        if name.endswith(".js")
    )
    styles = (packaged_text(name) for name in names if name.endswith(".css"))
    return Bundle("\n".join(scripts), "\n".join(styles))


def component(name: str, needs: Iterable[str], before: str = "") -> Bundle:
    """The module that Streamlit runs for the component in the file `name`."""
    script, style = bundle(BROWSER_SCRIPT, DRAW_SCRIPT, *needs, name)
    return Bundle(f"{before}\n{script}\nexport default {_function(name)}", style)


def embedded(needs: Iterable[str], before: str = "", after: str = "", plotly: bool = False) -> str:
    """HTML that runs the files that it `needs` between two scripts, and holds `plotly`.js if asked.

    The check of the browser stands apart, as an old browser may not parse the rest.
    """
    script, style = bundle(DRAW_SCRIPT, *needs)
    library = f"<script>{PLOTLY_JS.read_text('utf-8')}</script>" if plotly else ""
    return (
        f"<script>{packaged_text(BROWSER_SCRIPT)}</script>{library}<style>{style}</style>"
        f"<div></div><script>{{\n{before}\n{script}\n{after}}}</script>"
    )


def _function(name: str) -> str:
    return f"{PurePath(name).stem}Component"


def section(fragment: str, caption: str, heading: str = "") -> str:
    above = f"<h2>{html.escape(heading)}</h2>" if heading else ""
    return f"{above}<div>{fragment}</div>\n<p>{html.escape(caption)}</p>"


def page(title: str, *sections: str) -> bytes:
    return PAGE.format(title=html.escape(title), sections="\n".join(sections)).encode()


def fragment(script: str, data: dict[str, Any], needs: Iterable[str], plotly: bool = False) -> str:
    """Run `script` after what it `needs`. It finds `data`, `theme` and an `element` to draw in."""
    quoted = to_json_plotly(data, engine="json")  # no </script> can end it
    return embedded(needs, f"const data = {quoted}", THEME + script, plotly)
