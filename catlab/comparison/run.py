"""Running a comparison: every encoding, with the same model, over the same folds."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.comparison.export import unsavable_encodings
from catlab.comparison.learners import MODELS, Examples
from catlab.comparison.problem import MAX_CELLS, Block, Problem, predict, score
from catlab.comparison.results import FEWEST_ROWS, Results
from catlab.comparison.verdict import missing_baselines
from catlab.encoders.encodings import ENCODINGS, TooWide, encoding_name
from catlab.encoders.meaning import are_codes
from catlab.encoders.means import cross_fit
from catlab.encoders.parts import Matrix, beside
from catlab.encoders.scoring import json_number, one_thread
from catlab.encoders.sentence_model import fetch
from catlab.encoders.splits import cross_fitted_rows
from catlab.encoders.targets import Target
from catlab.encoders.training import Fold
from catlab.table.table import Table
from catlab.wording import count, listing, quote

ROWS_TO_STAND_ALONE = 30  # in every fold

GIVEAWAY = 0.98  # a column that scores this much alone all but equals the target
MAX_BINS = 200

FEW_ROWS = 200
FOLDS_AT_ONCE = 2

# Called after each fit with the share of the work done and the encodings finished. Raise to stop.
Watcher = Callable[[float, Results], object]
# "score", "seen" or "unseen" -> for each fold, which of its test rows count
Subsets = dict[str, list[BoolArray]]


# R² on six rows divides by the variance of those six, which can be anything. So small folds are
# pooled: their predictions are put together and scored once.


class Predictions(NamedTuple):
    """One fold's, for some of its test rows."""

    rows: IntArray
    values: FloatArray  # (rows, outputs)
    usual: FloatArray  # the mean prediction for the fold's training rows

    def where(self, chosen: BoolArray) -> "Predictions":
        return Predictions(self.rows[chosen], self.values[chosen], self.usual)


def needs_pooling(target: Target, folds: Sequence[IntArray]) -> bool:
    """Whether some fold has few of these test rows, or only rows with one and the same target."""
    return any(
        len(rows) < ROWS_TO_STAND_ALONE or np.ptp(target.values[rows]) == 0 for rows in folds
    )


def distinct_rows(folds: Sequence[IntArray]) -> int:
    """Draws with categories held out can test a row more than once."""
    return len(np.unique(np.concatenate(folds)))


def fold_scores(target: Target, folds: Sequence[Predictions], tested: int) -> FloatArray:
    """A figure for each fold, whose mean is the score. `tested` counts all test rows.

    Pooled, the figures are the jackknife's pseudo-values: each is the pooled score, moved by as
    much as it depends on that fold. They vary as the folds' own scores would.
    """
    rows = [fold.rows for fold in folds]
    if not needs_pooling(target, rows):
        return np.array([score(target, fold.rows, fold.values) for fold in folds])
    figures = np.full(len(folds), np.nan)
    if distinct_rows(rows) < min(FEWEST_ROWS, tested):
        return figures
    pooled, used = _pooled(target, folds), [at for at, each in enumerate(rows) if len(each)]
    without = np.array([_pooled(target, [*folds[:at], *folds[at + 1 :]]) for at in used])
    if np.isnan(without).any():  # the score hangs on one fold, so its spread is unknown
        figures[used[0]] = pooled
    else:
        figures[used] = pooled + (len(used) - 1) * (without.mean() - without)
    return figures


def _pooled(target: Target, folds: Sequence[Predictions]) -> float:
    """For AUC, a probability counts by how far it is from its fold's usual one.

    A class that is common among a fold's test rows is rare in its training rows. Without this, a
    model that knows only how common each class is would score below 0.5.
    """
    values = [
        (each.values - each.usual).round(6) if target.classes else each.values for each in folds
    ]
    return score(target, np.concatenate([each.rows for each in folds]), np.vstack(values))


def giveaways(problem: Problem) -> list[str]:
    """Warn of inputs that predict the target almost perfectly, alone and on rows held out."""
    rows, training = problem.rows, problem.training(problem.rows)
    warnings = []
    for name, codes in _inputs_as_codes(problem):
        means = cross_fit(codes, replace(training, smoothing=1.0))
        reached = ~np.isnan(means[:, 0])
        if (alone := score(problem.target, rows[reached], means[reached])) >= GIVEAWAY:
            warnings.append(
                f"{name} all but equals the target: alone, it scores {alone:.3f}. "
                "Leave it out, unless it would truly be known when you predict."
            )
    return warnings


def given_besides(problem: Problem, encoding: str) -> list[str]:
    """What an encoding reads beyond the category columns and the features, in words."""
    sides = [side for side in ENCODINGS[encoding].reads if side in problem.joins]
    given = ["the embedding"] if "embedding" in sides else []
    shared = (*problem.columns, *problem.features)
    own = [name for name in _attribute_names(problem) if name not in shared]
    if "attributes" in sides and own:
        names = listing(map(quote, own), at_most=3)
        given.append(f"{count(len(own), 'column')} of the attributes ({names})")
    return given


def is_joined_by_row(problem: Problem) -> bool:
    """Whether nearly every row has an entity to itself: then the join adds to the row."""
    joined = problem.data.joined
    return joined is not None and bool((joined.keys.counts == 1).sum() > 0.95 * len(problem.table))


def _attribute_names(problem: Problem) -> list[str]:
    return list(problem.data.joined.entities.roles) if problem.data.joined else []


def _inputs_as_codes(problem: Problem) -> Iterator[tuple[str, IntArray]]:
    rows = problem.rows
    for name in dict.fromkeys([*problem.columns, *problem.features]):
        yield quote(name), _codes(problem.table, name, rows)
    if problem.attributes is not None and (join := problem.joins.get("attributes")):
        for name in _attribute_names(problem):
            codes = _codes(problem.attributes, name, join.positions[rows])
            yield f"The attribute {quote(name)}", codes


def _codes(table: Table, name: str, positions: IntArray) -> IntArray:
    """A column's levels, or a quantity's bins, at these positions. 0 is missing, as is −1 there."""
    if table.is_quantity(name):
        return _bins(np.append(table.quantity(name), np.nan)[positions])
    return np.append(table[name].levels.codes + np.intp(1), 0)[positions]


def _bins(values: FloatArray) -> IntArray:
    ranks = pd.Series(values).rank(pct=True).fillna(0).to_numpy()
    return np.asarray(np.ceil(ranks * min(MAX_BINS, len(values) // 10)), int)


class Scored(NamedTuple):
    """One encoding on one fold."""

    predictions: Predictions  # for all its test rows
    train: float  # the score on its training rows
    seconds: float


def run_comparison(problem: Problem, watch: Watcher = lambda done, results: None) -> Results:
    folds = problem.folds
    unseen = [problem.unseen(train, test) for train, test in folds]
    subsets = {
        "score": [np.ones_like(each) for each in unseen],
        "seen": [~each for each in unseen],
        "unseen": unseen,
    }
    results = _before_any_encoding(problem, subsets)
    results.notes += _read_names(problem)
    encodings = [*missing_baselines(problem.encodings), *problem.encodings]
    for encodings_done, encoding in enumerate(encodings):
        scored: list[Scored] = []
        try:
            with ThreadPoolExecutor(FOLDS_AT_ONCE) as pool:
                for fold in pool.map(partial(_score_fold, problem, encoding), folds):
                    scored.append(fold)
                    watch((encodings_done + len(scored) / len(folds)) / len(encodings), results)
        except TooWide as error:
            results.warnings.append(f"“{encoding_name(encoding)}” was skipped. {error}")
            continue
        _record(results, problem, encoding, scored, subsets)
        watch((encodings_done + 1) / len(encodings), results)
    _record_smoothing(results, problem)
    watch(1.0, results)
    return results


def _before_any_encoding(problem: Problem, subsets: Subsets) -> Results:
    tested = {
        name: [test[chosen] for (_, test), chosen in zip(problem.folds, subset, strict=True)]
        for name, subset in subsets.items()
    }
    matched = [join.matched_share for join in problem.joins.values()]
    results = Results(
        metric="auc" if problem.target.classes else "r2",
        unseen_share=float(np.concatenate(subsets["unseen"]).mean()),
        matched_share=min(matched, default=None),
        test_to_train=float(np.mean([len(test) / len(train) for train, test in problem.folds])),
        notes=list(problem.notes),
        warnings=giveaways(problem),
        given={encoding: given_besides(problem, encoding) for encoding in problem.encodings},
        unsavable=unsavable_encodings(problem),
        joined_by_row=is_joined_by_row(problem),
        rows={name: distinct_rows(rows) for name, rows in tested.items()},
        pooled=[name for name, rows in tested.items() if needs_pooling(problem.target, rows)],
    )
    if len(classes := problem.target.classes) > 2:
        results.notes.append(
            f"The classes are {listing(map(quote, classes), 20)}. "
            "AUC is the mean of each one's against the rest."
        )
    if (rows := len(problem.rows)) < FEW_ROWS:
        results.warnings.append(
            f"With only {rows} rows, the scores are rough: another seed may change their order."
        )
    if earliest := len(problem.data.earliest_rows):
        results.notes.append(
            "Split by time, a row's cross-fitted means come from earlier rows only, so the "
            f"earliest have none: {count(earliest, 'row')} ({earliest / len(problem.table):.0%}) "
            "in the encoded table. Every training score leaves out the earliest rows of its fold."
        )
    return results


def _read_names(problem: Problem) -> list[str]:
    """Embed each name once, for all folds to share, and say which columns that was done for."""
    if (name := problem.question.meaning) is None:
        return []
    model, read = fetch(name), []
    for column, categories in problem.columns.items():
        if not are_codes(names := categories.labels[1:]):
            model.embed(names.tolist())
            read.append(quote(column))
    if not read:
        return ["The category columns hold codes and not words, so they have no meaning to read."]
    readers = (
        f"“{encoding_name(each)}”" for each in problem.encodings if ENCODINGS[each].reads_meaning
    )
    return [f"{listing(readers)} also read the meaning of {listing(read)}, with the model {name}."]


def _record(
    results: Results, problem: Problem, encoding: str, scored: list[Scored], subsets: Subsets
) -> None:
    figures: dict[str, Iterable[float]] = {}
    for name, subset in subsets.items():
        folds = [
            fold.predictions.where(chosen) for fold, chosen in zip(scored, subset, strict=True)
        ]
        figures[name] = fold_scores(problem.target, folds, results.rows["score"])
    figures["train"] = [fold.train for fold in scored]
    figures["seconds"] = [fold.seconds for fold in scored]
    kept = results.encodings if encoding in problem.encodings else results.baselines
    kept[encoding] = {name: list(map(json_number, each)) for name, each in figures.items()}


def _record_smoothing(results: Results, problem: Problem) -> None:
    """The Ms of the best encoding that has any, as the encoder that is taken away will use them."""
    smoothed = [each for each in results.ranked if ENCODINGS[each].smoothed]
    if smoothed and problem.question.smoothing is None:
        results.smoothing_of = smoothed[0]
        results.smoothing = problem.data.encode(problem.settings(smoothed[0])).encoder.smoothing


def _score_fold(problem: Problem, encoding: str, fold: Fold) -> Scored:
    started, target, (train, test) = time.perf_counter(), problem.target, fold
    own = problem.encode(encoding, train, test)
    x_train, x_test, categorical = _stack([*problem.common_inputs(train, test), own])
    examples = Examples(
        x_train, target.values[train], not target.classes, categorical, problem.split.inner(train)
    )
    with one_thread():
        model = MODELS[problem.question.learner](examples).fit(examples.x, examples.y)
        predicted, fitted = predict(target, model, x_test), predict(target, model, x_train)
    # Rows that cross-fitting leaves blank would lower the training scores of some encodings only.
    reached = cross_fitted_rows(examples.folds) if examples.folds else np.arange(len(train))
    return Scored(
        Predictions(test, predicted, usual=fitted.mean(axis=0)),
        train=score(target, train[reached], fitted[reached]),
        seconds=time.perf_counter() - started,
    )


def _stack(blocks: list[Block]) -> tuple[Matrix, Matrix, BoolArray]:
    """All inputs side by side, and which are codes of categories.

    Columns with no value in training are dropped. If that leaves none, a constant lets the model
    guess the prior.
    """
    if sum(block.train.size for block in blocks) > MAX_CELLS:
        raise TooWide(f"It needs over {MAX_CELLS:,} cells; choose fewer columns or rows.")
    trains, tests = blocks[0].train.shape[0], blocks[0].other.shape[0]
    train = beside([block.train for block in blocks], trains).astype(float, copy=False)
    test = beside([block.other for block in blocks], tests).astype(float, copy=False)
    categorical = np.array([code for block in blocks for code in block.categorical], bool)
    known = columns_with_values(train)
    if not len(known):
        return np.zeros((trains, 1)), np.zeros((tests, 1)), np.array([False])
    return train[:, known], test[:, known], categorical[known]


def columns_with_values(x: Matrix) -> IntArray:
    if isinstance(x, sparse.csr_array):
        blanks = np.bincount(x.indices[np.isnan(x.data)], minlength=x.shape[1])
    else:
        blanks = np.isnan(x).sum(axis=0)
    return np.flatnonzero(blanks < x.shape[0])
