"""Running a comparison: every encoding, with the same model, over the same folds."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, IntArray
from catlab.comparison import checks
from catlab.comparison.export import unsavable_encodings
from catlab.comparison.learners import MODELS, Examples
from catlab.comparison.pooling import Predictions, distinct_rows, fold_scores, needs_pooling
from catlab.comparison.problem import MAX_CELLS, Block, Problem
from catlab.comparison.results import Results
from catlab.comparison.targets import predict, score
from catlab.comparison.verdict import missing_baselines
from catlab.encoders.encoder import beside
from catlab.encoders.meaning import are_codes
from catlab.encoders.means import estimate_smoothing
from catlab.encoders.parts import Matrix
from catlab.encoders.registry import ENCODINGS, TooWide, encoding_name
from catlab.encoders.scoring import json_number, one_thread
from catlab.encoders.sentence_model import fetch
from catlab.encoders.splits import cross_fitted_rows
from catlab.encoders.training import Fold
from catlab.wording import count, listing, quote

FEW_ROWS = 200
FOLDS_AT_ONCE = 2

# Called after each fit with the share of the work done and the encodings finished. Raise to stop.
Watcher = Callable[[float, Results], object]
# "score", "seen" or "unseen" -> for each fold, which of its test rows count
Subsets = dict[str, list[BoolArray]]


class Scored(NamedTuple):
    """One encoding on one fold."""

    predictions: Predictions  # for all its test rows
    train: float  # the score on its training rows
    seconds: float
    smoothing: dict[str, float]  # the M that it used for each column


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
        warnings=checks.giveaways(problem),
        given={encoding: checks.given_besides(problem, encoding) for encoding in problem.encodings},
        unsavable=unsavable_encodings(problem),
        joined_by_row=checks.is_joined_by_row(problem),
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
    if problem.question.smoothing is None:
        training = problem.training(problem.rows)
        results.smoothing = {
            name: estimate_smoothing(column.codes, training.y)
            for name, column in training.columns.items()
        }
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
    if ENCODINGS[encoding].estimates_smoothing and problem.question.smoothing_for(encoding) is None:
        medians = pd.DataFrame(fold.smoothing for fold in scored).median()
        each = listing(f"{m:g} for {quote(name)}" for name, m in medians.items())
        results.notes.append(
            f"“{encoding_name(encoding)}” chose its own M. The median over folds is {each}."
        )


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
        smoothing=own.encoder.smoothing if own.encoder else {},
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
