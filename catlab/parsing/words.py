"""Telling figures, lists and text from plain categories and from codes."""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from catlab.arrays import sample_rows
from catlab.parsing.dates import MONTH
from catlab.parsing.numbers import CURRENCY
from catlab.parsing.tags import BRACKETED, separator_of, split_cell

CELLS_COMPARED = 3_000
LETTERS_COMPARED = 100
RECORD = r"(?s)\[?\{\".*\}\]?"  # how a Parquet struct, or a list of them, arrives
WITH_DIGITS = re.compile(r"[A-Za-z_-]*\d[A-Za-z\d_-]*")
FIGURE_WORDS = re.compile(rf"{CURRENCY}|(?i:{MONTH}|days?|[ap]m|utc|gmt|[etz])")
LETTER = re.compile("[A-Za-z]")


def may_be_figure(text: str) -> bool:
    """Whether a text has digits, and only such letters as a number, date or duration has."""
    has_digit = any(map(str.isdigit, text[:LETTERS_COMPARED]))
    return (has_digit and not LETTER.search(FIGURE_WORDS.sub("", text))) or text.lower() == "inf"


def are_records(texts: pd.Index) -> bool:
    return bool(texts.str.fullmatch(RECORD).mean() > 0.5)


def are_bracketed(texts: pd.Index) -> bool:
    """["a", "b"] is a list, and so is {a,b}. [0, 10] and {6F9619FF-8B86} are not."""
    if texts.str.fullmatch(BRACKETED).mean() < 0.9:
        return False
    sizes = {len(split_cell(text, ",")) for text in texts[:CELLS_COMPARED].tolist()}
    return len(sizes) > 1 or bool(texts.str.match(r""".["']""").any())


def are_lists(texts: pd.Index) -> bool:
    """Whether these distinct cells hold lists: the same items come back in other places.

    In "Acme, Inc.", "Lyon, France" or a path, each part keeps to its own place.
    """
    cells = texts[sample_rows(len(texts), CELLS_COMPARED)]
    separator = separator_of(cells)
    lists = [split_cell(text, separator) for text in cells.tolist()]
    sizes = np.array([len(items) for items in lists])
    if (sizes > 1).mean() < 0.2:
        return False

    places = defaultdict(set)
    for items in lists:
        for place, item in enumerate(items):
            places[item].add(place)
    uses = Counter(item for items in lists for item in items)
    moving = sum(uses[item] for item in uses if len(places[item]) > 1) / sizes.sum()
    if separator != ",":
        return bool(moving >= 0.25)

    # Commas also stand in addresses, which begin with a part of their own, and in "Smith, Ann".
    begin_alike = np.mean([uses[items[0]] > 1 for items in lists if len(items) > 1])
    return bool(moving >= 0.5 and begin_alike >= 0.5 and ((sizes != 2).any() or moving > 0.9))


def differ_by_words(texts: pd.Index) -> bool:
    """Whether these distinct texts differ by their words, and not as codes or addresses do."""
    texts = texts.str[:LETTERS_COMPARED]
    if texts.str.contains(r"^\S*(?:@|://)\S*$").mean() > 0.5:
        return False
    words = {WITH_DIGITS.sub("", text).strip().lower() for text in texts.tolist()}
    letters = [letter for letter in "".join(words) if letter.isalpha()]
    if len(words) < len(texts) / 2 or len(letters) < 0.3 * np.sum(texts.str.len().to_numpy()):
        return False
    # Random letters are 23% vowels, and languages about 40%. Other scripts make no codes.
    spoken = sum(letter in "aeiouy" or not letter.isascii() for letter in letters)
    return spoken > 0.31 * len(letters)
