"""Tags, text, spelling and weights, each beside TF-IDF with truncated SVD."""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from benchmarks.harness import SAMPLE, SHARED, Bench, Timed, catlab, fidelity, timed
from benchmarks.plain_tfidf import fit_tfidf
from catlab import VAEEmbedder

FILMS, SURVEY = SHARED / "data" / "movielens_movies.csv", SHARED / "data" / "midwest_survey.csv"
YEAR = r"\((\d{4})\)\s*$"
COMMON = 5  # rows with an answer, in just that spelling
CATEGORY_WEIGHT = 2.5


def embedding(bench: Bench) -> None:
    _films(bench)
    _survey(bench)
    out = bench.folder / "out.parquet"
    _plain(SAMPLE, out)
    plain = fidelity(SAMPLE, out)
    catlab("embed", SAMPLE, "-o", out, "--weight", f"merchant_category_id={CATEGORY_WEIGHT}")
    ours = fidelity(SAMPLE, out)
    for name, target in [("same_category", 0.70), ("fidelity", 0.76)]:
        label = f"real sample, category × {CATEGORY_WEIGHT}, {name}"
        bench.report(label, ours[name], f"TF-IDF {plain[name]}", at_least=target)


def film_scores(films: pd.DataFrame, vectors: np.ndarray) -> tuple[int, float, float]:
    """Distinct vectors; and among ten neighbours, the Jaccard of genres and the gap in years."""
    near = NearestNeighbors(n_neighbors=10).fit(vectors).kneighbors(return_distance=False)
    genres = films["genres"].str.get_dummies("|").to_numpy(bool)
    years = films["title"].str.extract(YEAR)[0].to_numpy(float)
    both, either = genres[near] & genres[:, None], genres[near] | genres[:, None]
    jaccard = (both.sum(axis=2) / either.sum(axis=2)).mean()
    gap = np.nanmean(abs(years[near] - years[:, None]))
    return len(np.unique(vectors, axis=0)), float(jaccard), float(gap)


def respelt_share(
    survey: pd.DataFrame, column: str, embed: Callable[[pd.DataFrame], np.ndarray]
) -> float:
    """How often a common answer, with its case swapped and a letter dropped, is nearest its own.

    One respondent is given every answer in turn. Answers that differ only in case are one answer.
    """
    counts = survey[column].value_counts()
    answers = counts.index[counts >= COMMON]
    slips = {
        (answer[:at] + answer[at + 1 :]).swapcase(): answer.lower()
        for answer in answers
        for at in range(len(answer))
        if answer[at].isalpha()
    }
    known, typed = (
        embed(survey.iloc[[0] * len(texts)].assign(**{column: list(texts)}))
        for texts in (answers, slips)
    )
    nearest = np.linalg.norm(typed[:, None] - known, axis=2).argmin(axis=1)
    return float(np.mean(answers[nearest].str.lower() == list(slips.values())))


def _films(bench: Bench) -> None:
    out, films = bench.folder / "out.parquet", pd.read_csv(FILMS)
    _plain(FILMS, out)
    plain = film_scores(films, _vectors(out))
    once = catlab("embed", FILMS, "-o", out)
    distinct, jaccard, gap = film_scores(films, _vectors(out))
    bench.report("films, distinct vectors", distinct, f"TF-IDF {plain[0]}", at_least=9_500)
    bench.report("films, Jaccard of genres", jaccard, f"TF-IDF {plain[1]:.3f}", at_least=0.8)
    bench.report("films, gap in years", gap, f"TF-IDF {plain[2]:.1f}", at_most=10)
    sequel = _vectors(out)[films["title"] == "Toy Story 2 (1999)"]
    near = films.iloc[np.linalg.norm(_vectors(out) - sequel, axis=1).argsort()[1:11]]
    first = (near["title"] == "Toy Story (1995)").sum()
    bench.report("films, Toy Story among its sequel's ten nearest", first, at_least=1)
    children = near["genres"].str.contains("Children").mean()
    bench.report("films, children's films among those ten", children, at_least=0.7)

    path, times = bench.folder / "films.csv", 2 if bench.quick else 10
    _more_films(films, times).to_csv(path, index=False)
    many, plain_many = catlab("embed", path, "-o", out), _plain(path, out)
    detail = f"{many.seconds:.0f} s against {once.seconds:.0f} s; TF-IDF {plain_many.seconds:.0f} s"
    ratio = many.seconds / once.seconds
    bench.report(f"{times} times the films, times the time", ratio, detail, at_most=12)
    detail = f"TF-IDF {plain_many.gigabytes:.1f}"
    bench.report(f"{times} times the films, GB", many.gigabytes, detail, at_most=3)


def _survey(bench: Bench) -> None:
    survey, model = pd.read_csv(SURVEY, dtype="str"), bench.folder / "survey.catlab"
    catlab("embed", SURVEY, "-o", bench.folder / "out.parquet", "--save", model)
    column = survey.columns[1]
    with warnings.catch_warnings(action="ignore"):  # that the slips are new levels
        ours = respelt_share(survey, column, VAEEmbedder.load(model).transform)
    plain = respelt_share(survey, column, fit_tfidf(survey.iloc[:, 1:]))
    bench.report("survey, slips nearest their answer", ours, f"TF-IDF {plain:.3f}", at_least=0.7)


def _more_films(films: pd.DataFrame, times: int) -> pd.DataFrame:
    """Each copy has a word from another title in front, so that the titles still differ."""
    many = pd.concat([films] * times, ignore_index=True)
    words = many["title"].str.split().str[0].sample(frac=1, random_state=0).to_numpy()
    return many.assign(movieId=many.index + 1, title=words + " " + many["title"])


def _plain(table: Path, out: Path) -> Timed:
    return timed(sys.executable, "-m", "benchmarks.plain_tfidf", table, out)


def _vectors(path: Path) -> np.ndarray:
    return pd.read_parquet(path).filter(regex=r"^z\d+$").to_numpy()
