"""Telling figures, lists and text from plain categories and from codes."""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from catlab.arrays import IntArray, sample_rows
from catlab.table.parsing.numbers import CURRENCY
from catlab.table.parsing.patterns import shaped
from catlab.table.parsing.tags import BRACKETED, separator_of, split_cell

CELLS_COMPARED = 3_000
LETTERS_COMPARED = 100
RECORD = r"(?s)\[?\{\".*\}\]?"  # how a Parquet struct, or a list of them, arrives
WITH_DIGITS = re.compile(r"[A-Za-z_-]*\d[A-Za-z\d_-]*")
DECIMAL_CODE_WORDS = {"code", "codigo", "diag", "diagnosis", "dx", "icd", "version"}


def name_words(name: str) -> set[str]:
    """The words of "customerID" or "zip_code", in lower case."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower()))


def may_be_numbers(texts: pd.Index) -> bool:
    """Whether any text starts as a number or a duration does. This spares parsing most text."""
    return bool(shaped(texts, rf"\PL*(?:{CURRENCY})?\PL*\pN.*|(?i:inf)").any())


def are_decimal_codes(texts: pd.Index, counts: IntArray, name: str) -> bool:
    """As in diagnoses and versions, where 038.9 is not 38.9, and 1.10 is not 1.1.

    The zeros that pad a measurement give all its cells one length.
    """
    if not shaped(texts, r"[A-Z]?\d+(?:\.\d+)?").all() or not shaped(texts, r".*\..*[1-9].*").any():
        return False
    rows, padded = counts.sum(), counts[shaped(texts, r"0\d+\..*")].sum()
    if padded > (max(1, rows / 100) if rows > 20 else 0) and texts.str.len().nunique() > 1:
        return True
    words = name_words(name)
    if counts[shaped(texts, r"0\..*")].sum() > rows / 2:  # shares and correlations
        return False
    return bool(words & DECIMAL_CODE_WORDS and not words & {"age", "at", "to", "since", "time"})


def are_ticked_boxes(texts: pd.Index) -> bool:
    """Whether 4,5 is two options that were ticked, as beside 1,2,5, and not four and a half.

    No option is ticked twice. Pairs alone must be many, and all in order.
    """
    if not shaped(texts, r"\d\d?(?:, ?\d\d?)*").all():
        return False
    lists = [list(map(int, text.split(","))) for text in texts[:CELLS_COMPARED] if "," in text]
    if any(len(set(items)) < len(items) for items in lists):
        return False
    in_order = len(lists) >= 6 and all(items == sorted(items) for items in lists)
    last_items = {items[-1] for items in lists}
    are_few = max(last_items, default=0) <= len(lists) + 3 and len(last_items) > 2
    return any(len(items) > 2 for items in lists) or (in_order and are_few)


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
