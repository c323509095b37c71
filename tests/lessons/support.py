"""A lecturer's own lesson: the example in the docs."""

import re

from tests.support import ROOT

MANUAL = (ROOT / "docs" / "lesson.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


def own_lesson(folder, text=EXAMPLE):
    """On data so small that it is simulated at once."""
    path = folder / "hashing.toml"
    path.write_text(text.replace("set_up = {", "set_up = { rows = 500, worlds = 1,"), "utf-8")
    return path
