"""The package's scripts and styles, put together for a page or for an HTML file with no network."""

import html
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from plotly.io.json import to_json_plotly

BROWSER_SCRIPT = "theme/browser.js"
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


@cache
def packaged_sources(names: tuple[str, ...], suffix: str) -> str:
    """Those of the files that have this suffix, one after another."""
    return "\n".join(packaged_text(name) for name in names if name.endswith(suffix))


def section(fragment: str, caption: str, heading: str = "") -> str:
    above = f"<h2>{html.escape(heading)}</h2>" if heading else ""
    return f"{above}<div>{fragment}</div>\n<p>{html.escape(caption)}</p>"


def page(title: str, *sections: str) -> bytes:
    return PAGE.format(title=html.escape(title), sections="\n".join(sections)).encode()


def fragment(script: str, data: dict[str, Any], needs: Iterable[str]) -> str:
    """Run `script` after what it `needs`. It finds `data`, `theme` and an `element` to draw in."""
    names = ("theme/draw.js", *needs)
    styles, scripts = packaged_sources(names, ".css"), packaged_sources(names, ".js")
    quoted = to_json_plotly(data, engine="json")  # no </script> can end it
    code = f"const data = {quoted}\n{scripts}{THEME}{script}"
    check = f"<script>{packaged_text(BROWSER_SCRIPT)}</script>"  # apart: the code may not parse
    return f"{check}<style>{styles}</style><div></div><script>{{\n{code}}}</script>"
