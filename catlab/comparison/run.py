"""Running a comparison: every encoding, with the same model, over the same folds."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray
from catlab.comparison import checks
from catlab.comparison.export import unsavable_encodings
from catlab.comparison.learners import FITS, Examples
from catlab.comparison.problem import MAX_CELLS, Block, Problem
from catlab.comparison.results import Results
from catlab.comparison.targets import predict, score
from catlab.comparison.verdict import missing_baselines
from catlab.encoders.encoder import beside
from catlab.encoders.means import estimate_smoothing
from catlab.encoders.parts import Matrix
from catlab.encoders.registry import ENCODINGS, TooWide, encoding_name
from catlab.encoders.scoring import json_number, one_thread
from catlab.encoders.splits import cross_fitted_rows
from catlab.encoders.training import Fold
from catlab.wording import count, listing, quote

FEW_ROWS = 200
FOLDS_AT_ONCE = 2

# Called after each fit with the share of the work done and the encodings finished. Raise to stop.
Watcher = Callable[[float, Results], object]


class Scored(NamedTuple):
    """One encoding on one fold."""

    figures: dict[str, float]
    smoothing: dict[str, float]  # the M that it used for each column


def run_comparison(problem: Problem, watch: Watcher = lambda done, results: None) -> Results:
    folds = problem.folds
    unseen = [problem.unseen(train, test) for train, test in folds]
    results = _before_any_encoding(problem, unseen)
    encodings = [*missing_baselines(problem.encodings), *problem.encodings]
    for encodings_done, encoding in enumerate(encodings):
        scored: list[Scored] = []
        try:
            with ThreadPoolExecutor(FOLDS_AT_ONCE) as pool:
                for fold in pool.map(partial(_score_fold, problem, encoding), folds, unseen):
                    scored.append(fold)
                    watch((encodings_done + len(scored) / len(folds)) / len(encodings), results)
        except TooWide as error:
            results.warnings.append(f"{quote(encoding_name(encoding))} was skipped. {error}")
            continue
        _record(results, problem, encoding, scored)
        watch((encodings_done + 1) / len(encodings), results)
    watch(1.0, results)
    return results


def _before_any_encoding(problem: Problem, unseen: list[BoolArray]) -> Results:
    matched = [join.matched_share for join in problem.joins.values()]
    results = Results(
        metric="auc" if problem.target.classes else "r2",
        unseen_share=float(np.concatenate(unseen).mean()),
        matched_share=min(matched, default=None),
        test_to_train=float(np.mean([len(test) / len(train) for train, test in problem.folds])),
        notes=list(problem.notes),
        warnings=checks.giveaways(problem),
        given={encoding: checks.given_besides(problem, encoding) for encoding in problem.encodings},
        unsavable=unsavable_encodings(problem),
        joined_by_row=checks.is_joined_by_row(problem),
    )
    if (rows := len(problem.rows)) < FEW_ROWS:
        results.warnings.append(f"With only {rows} rows, these scores are mostly noise.")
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


def _record(results: Results, problem: Problem, encoding: str, scored: list[Scored]) -> None:
    figures = pd.DataFrame(fold.figures for fold in scored)
    kept = results.encodings if encoding in problem.encodings else results.baselines
    kept[encoding] = {str(name): list(map(json_number, folds)) for name, folds in figures.items()}
    if ENCODINGS[encoding].estimates_smoothing and problem.question.smoothing_for(encoding) is None:
        medians = pd.DataFrame(fold.smoothing for fold in scored).median()
        each = listing(f"{m:g} for {quote(name)}" for name, m in medians.items())
        results.notes.append(
            f"“{encoding_name(encoding)}” chose its own M. The median over folds is {each}."
        )


def _score_fold(problem: Problem, encoding: str, fold: Fold, unseen: BoolArray) -> Scored:
    started, target, (train, test) = time.perf_counter(), problem.target, fold
    own = problem.encode(encoding, train, test)
    x_train, x_test, categorical = _stack([*problem.common_inputs(train, test), own])
    examples = Examples(
        x_train, target.values[train], not target.classes, categorical, problem.split.inner(train)
    )
    with one_thread():
        model = FITS[problem.question.learner](examples)
        predicted, fitted = predict(target, model, x_test), predict(target, model, x_train)
    # Rows that cross-fitting leaves blank would lower the training scores of some encodings only.
    reached = cross_fitted_rows(examples.folds) if examples.folds else np.arange(len(train))
    figures = {
        "score": score(target, test, predicted),
        "seen": score(target, test[~unseen], predicted[~unseen]),
        "unseen": score(target, test[unseen], predicted[unseen]),
        "train": score(target, train[reached], fitted[reached]),
        "seconds": time.perf_counter() - started,
    }
    return Scored(figures, own.encoder.smoothing if own.encoder else {})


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
    known = np.flatnonzero(_blanks_per_column(train) < trains)
    if not len(known):
        return np.zeros((trains, 1)), np.zeros((tests, 1)), np.array([False])
    return train[:, known], test[:, known], categorical[known]


def _blanks_per_column(x: Matrix) -> np.ndarray:
    if isinstance(x, sparse.csr_array):
        return np.bincount(x.indices[np.isnan(x.data)], minlength=x.shape[1])
    return np.asarray(np.isnan(x).sum(axis=0))
