"""The model's evidence: cells that do not fit their row, though each may be ordinary alone."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.table.columns.levels import UNKNOWN
from catlab.vae.decoding.columns import Decoded
from catlab.vae.decoding.decoder import Imputer, chunks
from catlab.vae.model import ROWS_AT_ONCE
from catlab.vae.split import split_rows

FLOOR = 3e-4  # added to a chance: the model cannot tell smaller ones apart
UNLIKELY, NEARLY_IMPOSSIBLE = 3.0, 7.0  # anomaly scores: 20 and 1,100 times less likely than usual
EXCESS = 0.5  # clean tables have up to 0.25, and those with 1% of their cells swapped about 1
SAMPLED_CELLS = 100_000
POWERS = [step / 10 for step in range(16)]
MIN_CALIBRATED, MAX_CALIBRATED = 30, 1_000  # cells of a column
UNCALIBRATED = 0.6  # the power with fewer, as a model of few rows is too sure of itself
WRONG = 0.01  # the share of those that may be wrong themselves
TRIALS = 64  # at least; each hides another part of the row, to see which columns matter
HIDDEN_IN_A_TRIAL = 0.4
MAX_EVIDENCE = 2  # columns named against one cell


def anomaly_scores(
    imputer: Imputer,
    top: int,
    at_least: float,
    *,
    always: BoolArray,
    never: BoolArray,
    watch: Callable[[float], object] = lambda done: None,
) -> FloatArray:
    """log(a value's overall share / its chance with that one cell hidden): (rows, columns).

    A rare value that the row does not rule out therefore scores low. Cells with no value, or
    with a level that the model has no slot for, get -inf. So may those that cannot reach
    `at_least` or be among the `top`: no score exceeds log(share / FLOOR), so most of a large
    table need not be guessed. Two masks mark the cells to score `always` and `never`.
    """
    found = np.full(always.shape, -np.inf, np.float32)
    held_out = _calibration_rows(imputer)
    best = np.full(min(top, found.size), at_least, np.float32)  # so far, the lowest first
    commonest_first = sorted(enumerate(imputer.columns), key=lambda each: -each[1].shares.max())
    for done, (number, column) in enumerate(commonest_first, start=1):
        choices = column.choices(imputer.table[column.name])
        is_known = (choices != UNKNOWN) & ~imputer.blanks[:, column.position]
        may_be_listed = (np.log(column.shares / FLOOR) >= best[0])[choices]
        is_wanted = always[:, number] | (may_be_listed & ~never[:, number])
        if len(candidates := np.flatnonzero(is_known & is_wanted)):
            power = _calibration(imputer, column, choices, np.sort(held_out[is_known[held_out]]))
            parts = [candidates[some] for some in chunks(len(candidates))]
            work = partial(_anomaly_score, imputer, column, choices, power)
            with threadpool_limits(1), ThreadPoolExecutor(2) as threads:  # quicker than BLAS's own
                for rows, scores in zip(parts, threads.map(work, parts), strict=True):
                    found[rows, number] = scores
            scores = found[:, number]
            best = np.sort(np.append(best, scores[scores > best[0]]))[-len(best) :]
        watch(done / len(imputer.columns))
    return found


def score_to_list(imputer: Imputer) -> float:
    """The anomaly score from which the model alone makes a cell a suspect.

    Among many true cells, some are unlikely by chance. But if the model's chances are right,
    exp(score) averages under 1 over them, and its large values make up only a small part of that.
    Where they make up more, the table holds wrong cells, and all unlikely ones are worth a look.
    """
    rows, columns = len(imputer.table), len(imputer.columns)
    sample = sample_rows(rows, SAMPLED_CELLS // max(columns, 1))
    others = np.ones((rows, columns), bool)
    others[sample] = False
    scores = anomaly_scores(
        imputer, SAMPLED_CELLS, UNLIKELY, always=np.zeros_like(others), never=others
    )[sample]
    if np.exp(scores[scores >= UNLIKELY]).sum() >= EXCESS * scores.size:
        return UNLIKELY
    return float(np.clip(np.log(others.size) - UNLIKELY, UNLIKELY, NEARLY_IMPOSSIBLE))


def _calibration_rows(imputer: Imputer) -> IntArray:
    """A model that kept no record of its rows takes the table to be its own, in the same order."""
    if imputer.model.split is None:
        return split_rows(len(imputer.table), imputer.model.settings)[1]
    return np.arange(0) if imputer.held_out is None else imputer.held_out


def _anomaly_score(
    imputer: Imputer, column: Decoded, choices: IntArray, power: float, rows: IntArray
) -> FloatArray:
    chance = _tempered(imputer.guess(column, rows).chances, column.shares, power, choices[rows])
    return np.asarray(np.log(column.shares[choices[rows]] / (chance + FLOOR)))


def _calibration(imputer: Imputer, column: Decoded, choices: IntArray, rows: IntArray) -> float:
    """The power that best fits the column's chances to rows that training never saw.

    A column that was only learnt by heart gets 0, and then holds no anomaly. One that follows a
    rule gets more than 1.
    """
    if len(rows) < MIN_CALIBRATED:
        return UNCALIBRATED
    rows = rows[sample_rows(len(rows), MAX_CALIBRATED)]
    chances, values = imputer.guess(column, rows).chances, choices[rows]

    def fit(power: float) -> float:
        chance = _tempered(chances, column.shares, power, values)
        return float(np.log((1 - WRONG) * chance + WRONG * column.shares[values]).sum())

    return max(POWERS, key=fit)


def _tempered(
    chances: FloatArray, shares: FloatArray, power: float, values: IntArray
) -> FloatArray:
    """Each row's chance of its value, if chances go as share × (chance / share) ** power."""
    odds = (chances / shares) ** power
    return np.asarray(shares[values] * odds[np.arange(len(odds)), values] / (odds @ shares))


def strongest_evidence(imputer: Imputer, column: Decoded, rows: IntArray) -> list[list[str]]:
    """For each row, the columns that speak most against its value, the strongest first."""
    names, found = np.array(imputer.model.inputs.columns), []
    for some in chunks(len(rows), ROWS_AT_ONCE // TRIALS):
        for each in _evidence(imputer, column, rows[some]):
            strongest = np.argsort(-each)[:MAX_EVIDENCE]
            found.append(names[strongest[each[strongest] > max(each.max() / 3, 0)]].tolist())
    return found


def _evidence(imputer: Imputer, column: Decoded, rows: IntArray) -> FloatArray:
    """How much hiding each input raises the log chance of each row's value: (rows, inputs).

    Hiding one at a time would miss two columns that say the same. So many are hidden at once, at
    random, and a linear regression shares out the effect.
    """
    inputs = imputer.blanks.shape[1]
    trials = np.random.default_rng(0).random((max(TRIALS, 3 * inputs), inputs)) < HIDDEN_IN_A_TRIAL
    trials[:, column.position] = False
    tried = np.tile(rows, len(trials))
    guessed = imputer.guess(column, tried, trials.repeat(len(rows), axis=0)).chances
    chances = guessed[np.arange(len(tried)), column.choices(imputer.table[column.name])[tried]]
    logs = np.log(chances + FLOOR).reshape(len(trials), len(rows))
    return np.where(
        imputer.blanks[rows], 0, (np.linalg.pinv(trials - trials.mean(axis=0)) @ logs).T
    )
