"""Which levels of a target are classes, and which say that there is no answer."""

import pandas as pd

from catlab.tables.numbers import means_no_value

MAX_CLASSES = 20
YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "t", "f", "1", "0"}
OFTEN_AN_ANSWER = ["none", "-", "--"]


def no_answers(levels: pd.Index) -> pd.Index:
    """The levels of a target that say there is no answer, such as NA and null.

    "None" and "-" are answers, except beside yes and no. So is NA among three or more codes in
    capitals, where it may be North America. Two levels are always left.
    """
    blank = means_no_value(levels)
    others = levels[~blank]
    if len(others) != 2 or not set(others.str.lower()) <= YES_OR_NO:
        blank = blank & ~levels.str.lower().isin(OFTEN_AN_ANSWER)
    if len(others) > 2 and others.str.isupper().all():
        blank = blank & (levels != "NA")
    return levels[blank] if (~blank).sum() >= 2 else levels[:0]
