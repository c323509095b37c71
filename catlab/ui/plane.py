"""Sending the latent plane to the browser, which paints it and decodes under the pointer."""

from typing import Any

from catlab.maps.plane import PLANE_SCRIPTS, paint
from catlab.table.columns.colours import Colours
from catlab.theme.figures import Figure, to_json
from catlab.ui import plot
from catlab.workspace.decoding import Decoding

NEEDS = (*PLANE_SCRIPTS, "maps/plane.css", "ui/plane.js")


def paint_of(decoding: Decoding | None, colours: Colours) -> dict[str, Any] | None:
    """None if the colours are not those of a column that the decoder writes."""
    examples = decoding.examples(colours.title) if decoding else None
    return None if examples is None else paint(colours.title, examples, colours)


def send_decoder(decoding: Decoding | None, key: str) -> str | None:
    """The name under which the browser will find the decoder.

    It is a component of its own, which never changes, so that the weights are sent only once.
    """
    if decoding is None:
        return None
    name = decoding.run.job
    data = {"name": name, "steps": decoding.steps()}
    plot.mount("ui/decoder_weights.js", data, f"{key}.weights", ("ui/plane.js",), height=1)
    return name


def show(figure: Figure, decoding: Decoding, key: str) -> None:
    """As `plot.show`, for a figure of `on_plane`."""
    data = {"figure": to_json(figure), "decoder": send_decoder(decoding, key)}
    plot.mount("ui/plane_figure.js", data, key, NEEDS)
