"""The page's two parts that run in the browser: the sliders and the picture."""

from typing import Any

from catlab.ui.plot import mount

NEEDS = ("ui/simulate/page.js", "ui/simulate/rows.js", "ui/simulate/page.css")


def component(name: str, data: dict[str, Any] | bytes, **rest: Any) -> None:
    mount(f"ui/simulate/{name}.js", data, f"sim.{name}", needs=NEEDS, **rest)
