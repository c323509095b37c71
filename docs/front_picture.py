"""Draw the front page's picture from a real run on the penguins: `python docs/front_picture.py`."""

from pathlib import Path

import numpy as np

from catlab import VAEEmbedder
from catlab.theme.palette import GROUPS
from catlab.workspace.examples import EXAMPLES

PICTURE = Path(__file__).parents[1] / "catlab" / "ui" / "front.svg"
THEMES = "svg{color:#31333F}@media (prefers-color-scheme:dark){svg{color:#E6E8EE}}"
INK, LINES = "currentColor", "#777D87"
ROWS = [0, 160, 300]  # one penguin of each species
COLUMNS = {  # heading, and distance from the left
    "species": ("species", 34),
    "island": ("island", 128),
    "sex": ("sex", 222),
    "bill_length_mm": ("bill, mm", 292),
    "body_mass_g": ("mass, g", 368),
}
CORNER, SIZE = np.array([24, 180]), np.array([412, 196])  # of the dots' part of the picture


def text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {more}>{words}</text>'


def numbered_dot(x: float, y: float, number: int, colour: str) -> str:
    dot = f'<circle cx="{x:.0f}" cy="{y:.0f}" r="10" fill="{colour}" stroke="#fff"/>'
    return dot + text(x, y + 5, str(number), 'text-anchor="middle" fill="#fff" font-weight="bold"')


def picture() -> str:
    frame = EXAMPLES["penguins"].frame
    points = np.asarray(VAEEmbedder(preset="deep").fit_transform(frame))
    places = CORNER + SIZE * (points - points.min(axis=0)) / np.ptp(points, axis=0)
    colours = frame["species"].map(dict(zip(frame["species"].unique(), GROUPS, strict=False)))

    parts = [text(x, 16, heading, 'font-weight="bold"') for heading, x in COLUMNS.values()]
    parts += [
        text(444, 16, "…"),
        f'<path d="M0 25H460M16 114v38m-6-8l6 8l6-8" fill="none" stroke="{LINES}"/>',
        text(34, 138, "The VAE turns each row into two numbers: a point."),
        f'<rect x="1" y="164" width="458" height="228" rx="8" fill="none" stroke="{LINES}"/>',
    ]
    parts += [
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3" fill="{colour}" opacity=".7"/>'
        for (x, y), colour in zip(places, colours, strict=True)
    ]
    for number, row in enumerate(ROWS, start=1):
        y = 22 + 25 * number
        parts += [text(x, y, frame.at[row, name]) for name, (_, x) in COLUMNS.items()]
        parts += [numbered_dot(*at, number, colours[row]) for at in [(16, y - 5), places[row]]]
    style = f'font-family="Arial, Helvetica, sans-serif" font-size="15" fill="{INK}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 460 394" {style}>'
    return "\n".join([start, f"<style>{THEMES}</style>", *parts, "</svg>\n"])


if __name__ == "__main__":
    PICTURE.write_text(picture(), "utf-8")
