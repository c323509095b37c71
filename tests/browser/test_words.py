"""Real tables with titles, lists and typed answers."""

import re

import pandas as pd

from benchmarks.server import wait_for
from tests.support import shared


def test_a_films_neighbours_are_like_it(server, visit):
    films = pd.read_csv(path := shared("data/movielens_movies.csv"))
    visitor = visit(f"{server.url}/data")
    visitor.upload(path)
    visitor.sees("9,742 rows")
    visitor.train()
    visitor.go("Explore")
    visitor.press("PCA", "radio")
    visitor.type("Search", "toy story 2")
    near = films.loc[wait_for(lambda: visitor.marked("neighbours"), 30)]
    assert films["title"][visitor.marked("chosen row")].tolist() == ["Toy Story 2 (1999)"]
    assert "Toy Story (1995)" in set(near["title"])
    assert near["genres"].str.contains("Children").mean() >= 0.7


def test_merging_the_surveys_spellings_lowers_its_levels(server, visit):
    visitor = visit(f"{server.url}/data", charts=False)
    visitor.upload(shared("data/midwest_survey.csv"))
    visitor.press("Merge all")
    said = visitor.sees("levels, down from").replace(",", "")
    after, before = map(int, re.findall(r"\d+", said))
    assert after < 0.8 * before
