"""Tags and text are told from categories and from codes."""

import hashlib
import string
import uuid

import numpy as np
import pandas as pd
import pytest

from catlab.table.reading import load_table
from catlab.table.review import review, summarise
from tests.support import shared

RNG = np.random.default_rng(0)
ROWS = 300
COLOURS = ["red", "sky blue", "green", "black", "white", "gold"]
SYLLABLES = [first + second for first in "bdklmnrst" for second in "aeiou"]


def pick(items, size=None):
    return RNG.choice(list(items), size)


def word():
    return "".join(pick(SYLLABLES, 3)).title()


def lists(order=list):
    return [order(RNG.permutation(COLOURS)[: RNG.integers(1, 4)].tolist()) for _ in range(ROWS)]


def rows_of(make):
    return [make() for _ in range(ROWS)]


NAMES = [word() for _ in range(40)]
COLUMNS = {
    "tags": {
        "pipes": ["|".join(items) for items in lists(sorted)],
        "semicolons": ["; ".join(items) for items in lists()],
        "commas": [", ".join(items) for items in lists(sorted)],
        "python": lists(),
        "pairs": rows_of(lambda: ",".join(RNG.permutation(COLOURS)[:2])),
        "numbers": rows_of(lambda: ",".join(pick("1234567", RNG.integers(1, 5)))),
    },
    "categorical": {
        "companies": rows_of(lambda: pick(NAMES) + pick([", Inc.", ", LLC", ""])),
        "places": rows_of(lambda: f"{pick(NAMES[:9])}, {pick(NAMES[9:12])}"),
        "paths": rows_of(lambda: f"{pick(NAMES[:3])}|{pick(NAMES[3:9])}"),
        "incomes": pick(["$0 - $24,999", "$25,000 - $49,999", "$50,000 - $99,999"], ROWS),
        "intervals": pick(["[0, 10]", "[10, 20]", "[20, 30]"], ROWS),
        "records": rows_of(lambda: {"colour": pick(COLOURS)}),
    },
    "text": {
        "people": rows_of(lambda: f"{word()}, {pick(NAMES)}"),
        "towns": rows_of(word),
        "titles": rows_of(lambda: f"{word()} {word()} ({RNG.integers(1950, 2020)})"),
        "addresses": rows_of(lambda: f"{word()} Road, {pick(['Flat 2, ', ''])}{pick(NAMES)}, UK"),
        "chinese": rows_of(lambda: "".join(pick("山水火木金土日月天地人", 5))),
        "one long": [*rows_of(word)[1:], "x" * 100_000],
    },
    "id": {
        "hashes": [hashlib.md5(bytes(n)).hexdigest() for n in range(ROWS)],
        "guids": rows_of(lambda: f"{{{uuid.UUID(bytes=RNG.bytes(16))}}}"),
        "letters": rows_of(lambda: "".join(pick(string.ascii_letters, 11))),
        "numbered": [f"Customer {n}" for n in range(ROWS)],
        "mail": rows_of(lambda: f"{word()}@example.org"),
    },
    "ignored": {
        "vectors": rows_of(lambda: RNG.random(4)),
        "documents": rows_of(lambda: {"name": word()}),
    },
}


@pytest.mark.parametrize(
    ("role", "kind"), [(role, kind) for role in COLUMNS for kind in COLUMNS[role]]
)
def test_roles_of_words(role, kind):
    assert load_table(pd.DataFrame({"x": COLUMNS[role][kind]})).roles["x"] == role


def test_a_name_labels_the_rows_and_is_text_too():
    table = load_table(pd.DataFrame({"town": COLUMNS["text"]["towns"], "x": RNG.random(ROWS)}))
    assert (table.id_name, table.inputs) == ("town", ["town", "x"])
    assert table.without_words().roles["town"] == "id"


@pytest.mark.parametrize("role", ["tags", "text"])
@pytest.mark.parametrize(
    ("cells", "levels", "missing"),
    [([None, " "], 0, 2), (["a", "b"], 2, 0), (["a" * 100_000, "b" * 100_000], 2, 0)],
    ids=["blank", "short", "long"],
)
def test_odd_cells_can_be_given_either_role(role, cells, levels, missing):
    table = load_table(pd.DataFrame({"x": cells}), roles={"x": role})
    assert [(each.levels, each.missing) for each in summarise(table)] == [(levels, missing)]
    assert review(table) == []


def test_ten_thousand_tags_stay_sparse():
    cells = [f"t{n}|t{(n + 1) % 10_000}" for n in range(10_000)]
    table = load_table(pd.DataFrame({"x": cells}), roles={"x": "tags"})
    assert (table["x"].tags.matrix.shape, table["x"].tags.matrix.nnz) == ((10_000, 10_000), 20_000)


def test_the_films():
    table = load_table(shared("data/movielens_movies.csv"))
    assert table.roles == {"movieId": "id", "title": "text", "genres": "tags"}
    assert (table.title_name, len(table["genres"].tags.names)) == ("title", 20)
    assert list(table.without_words().roles.values()) == ["id", "ignored", "categorical"]


@pytest.mark.parametrize("name", ["open_payments_sample.csv", "midwest_survey.csv"])
def test_company_names_and_typed_answers_stay_categories(name):
    assert load_table(shared(f"data/{name}")).named("tags", "text") == []
