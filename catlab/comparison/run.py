"""Running a comparison: every arm, with the same model, over the same folds."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray
from catlab.comparison.problem import MAX_CELLS, Block, Problem
from catlab.comparison.results import Results
from catlab.encoders.arms import TooWide, arm_name
from catlab.encoders.means import cross_fitted_means
from catlab.encoders.scoring import booster, json_number, one_thread
from catlab.encoders.training import Fold
from catlab.errors import CatlabError
from catlab.tables.export import side_by_side
from catlab.wording import listing, quote

GIVEAWAY = 0.98  # a column that scores this much alone all but equals the target
FEW_ROWS = 200
FOLDS_AT_ONCE = 2

# Called after each fit with the share of the work done and the arms finished. Raise to stop.
Watcher = Callable[[float, Results], object]


def run_comparison(problem: Problem, watch: Watcher = lambda done, results: None) -> Results:
    folds = problem.folds
    unseen = [problem.unseen(train, test) for train, test in folds]
    matched = [join.matched_share for join in problem.joins.values()]
    results = Results(
        metric=problem.target.metric,
        unseen_share=float(np.concatenate(unseen).mean()),
        matched_share=min(matched, default=None),
        test_to_train=float(np.mean([len(test) / len(train) for train, test in folds])),
        notes=list(problem.notes),
        warnings=giveaways(problem),
    )
    if len(problem.rows) < FEW_ROWS:
        results.warnings.append(
            f"With only {len(problem.rows)} rows, these scores are mostly noise."
        )
    for arms_done, arm in enumerate(problem.arms):
        scores: list[dict[str, float]] = []
        try:
            with ThreadPoolExecutor(FOLDS_AT_ONCE) as pool:
                for fold in pool.map(partial(_score_fold, problem, arm), folds, unseen):
                    scores.append(fold)
                    watch((arms_done + len(scores) / len(folds)) / len(problem.arms), results)
        except TooWide as error:
            results.warnings.append(f"{quote(arm_name(arm))} was skipped. {error}")
            continue
        results.arms[arm] = {key: [json_number(fold[key]) for fold in scores] for key in scores[0]}
        watch((arms_done + 1) / len(problem.arms), results)
    watch(1.0, results)
    return results


def encoded_table(problem: Problem, arm: str) -> pd.DataFrame:
    """Every row with the arm's columns added: cross-fitted if it has a target, as new if not."""
    if arm not in problem.arms:
        raise CatlabError(
            f"{quote(arm)} is not among the arms compared: {listing(problem.arms, 20)}."
        )
    others = np.setdiff1d(np.arange(len(problem.table)), problem.rows)
    order = np.argsort(np.r_[problem.rows, others])
    parts = []
    for names, train, other in problem.encode(arm, problem.rows, others):
        parts.append(pd.DataFrame(np.vstack([train, other])[order], columns=names))
    frame = side_by_side(*parts, problem.table.cells)
    own = list(problem.table.columns)
    return frame[own + [name for name in frame if name not in own]]


def giveaways(problem: Problem) -> list[str]:
    """Warn of inputs that predict the target almost perfectly, alone and on rows held out."""
    rows, table = problem.rows, problem.table
    by = problem.supervision(rows)
    warnings = []
    for name in dict.fromkeys([*problem.columns, *problem.features]):
        if table.is_quantity(name):
            ranks = pd.Series(table.quantity(name)[rows]).rank(pct=True).fillna(0).to_numpy()
            codes = np.ceil(ranks * min(200, len(rows) // 10)).astype(int)
        else:
            codes = table[name].levels.codes[rows] + np.intp(1)
        means = cross_fitted_means(codes, by.y, by.folds, 1.0)
        reached = ~np.isnan(means[:, 0])
        if (score := problem.target.score(rows[reached], means[reached])) >= GIVEAWAY:
            warnings.append(
                f"{quote(name)} all but equals the target: alone, it scores {score:.3f}. "
                "Leave it out, unless it would truly be known when you predict."
            )
    return warnings


def _score_fold(problem: Problem, arm: str, fold: Fold, unseen: BoolArray) -> dict[str, float]:
    started, target, (train, test) = time.perf_counter(), problem.target, fold
    blocks = (problem.common_inputs(train, test), problem.encode(arm, train, test))
    x_train, x_test = _stack((block for part in blocks for block in part), len(train), len(test))
    with one_thread():
        model = booster(regression=not target.classes).fit(x_train, target.values[train])
        guesses, fitted = target.predict(model, x_test), target.predict(model, x_train)
    return {
        "score": target.score(test, guesses),
        "seen": target.score(test[~unseen], guesses[~unseen]),
        "unseen": target.score(test[unseen], guesses[unseen]),
        "train": target.score(train, fitted),
        "seconds": time.perf_counter() - started,
    }


def _stack(blocks: Iterable[Block], train: int, test: int) -> tuple[FloatArray, FloatArray]:
    """All inputs side by side. With none at all, a constant lets the model guess the prior."""
    kept, cells = [], 0
    for block in blocks:
        if (cells := cells + block.train.size) > MAX_CELLS:
            raise TooWide(f"It needs over {MAX_CELLS:,} cells; choose fewer columns or rows.")
        known = ~np.isnan(block.train).all(axis=0)
        if known.any():
            kept.append((block.train[:, known], block.other[:, known]))
    trains, tests = zip(*kept or [(np.zeros((train, 1)), np.zeros((test, 1)))], strict=True)
    return np.hstack(trains, dtype=float), np.hstack(tests, dtype=float)
