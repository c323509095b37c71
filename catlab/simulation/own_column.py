"""The simulation's two questions, asked of a real column. Held-out rows stand in for the truth."""

import math
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.comparison.results import LEAST_GAP
from catlab.comparison.suggestions import likely_columns, likely_target
from catlab.encoders.encodings import ENCODINGS, fit_encoding
from catlab.encoders.means import shrunk_means, tally
from catlab.encoders.parts import dense
from catlab.encoders.scoring import booster, one_thread
from catlab.encoders.targets import is_continuous, read_target, target_levels
from catlab.encoders.training import Categories, Fold, TrainingData
from catlab.encoders.trials import standard_errors_above_0
from catlab.errors import CatlabError
from catlab.simulation.scenario import REFERENCE_ENCODINGS, SMOOTHING_STEPS, Stops
from catlab.simulation.smoothing import CategoryMeans, ErrorCurve
from catlab.table.columns.kind import Holds
from catlab.table.table import Table
from catlab.wording import quote

FOLDS = 5
FEWEST_ROWS = 4 * FOLDS
NOISE = 2  # standard errors
MODEL_ROWS = 5_000  # plenty for a model of two columns, which are encoded from all the rows


@dataclass(frozen=True, eq=False)
class OwnColumn:
    """A column and a target, in the rows that have a target."""

    name: str
    target: str
    categories: Categories
    y: FloatArray  # (rows, 1)
    yes: str | None  # the class that counts as 1; None for a quantity
    has_many_classes: bool

    @classmethod
    def read(cls, table: Table, name: str, target: str) -> "OwnColumn":
        """Of more than two classes, the commonest counts as a yes."""
        if name == target:
            raise CatlabError("The target cannot also be the column. Choose another.")
        levels = target_levels(table, target)
        has_many_classes = len(levels) > 2 and not is_continuous(table, target)
        found = read_target(table, target, positive=levels[0] if has_many_classes else None)
        if len(rows := found.labelled) < FEWEST_ROWS:
            raise CatlabError(f"Only {len(rows)} rows have a target. It takes {FEWEST_ROWS}.")
        categories = Categories.of(table[name].levels).take(rows).present()
        if categories.size < 2 or categories.counts.max() < 2:
            raise CatlabError(
                f"{quote(name)} needs two categories or more, and some that repeat. "
                "Choose another column."
            )
        yes = found.classes[-1] if found.classes else None
        return cls(name, target, categories, found.outputs(rows), yes, has_many_classes)

    @property
    def metric(self) -> str:
        return "R²" if self.yes is None else "AUC"

    def python(self, smoothing: float) -> str:
        """A line that encodes the column with this M."""
        positive = f", positive={self.yes!r}" * self.has_many_classes
        return (
            f"encoder = catlab.CategoryEncoder('target', columns=[{self.name!r}], "
            f"smoothing={smoothing:g}{positive})"
        )


@dataclass(frozen=True, eq=False)
class HeldOutCurve(ErrorCurve):
    """Its errors are squared errors on held-out rows, as shares of the prior's."""

    as_good: list[float]  # the steps of M that the held-out rows cannot tell from the best


@dataclass(frozen=True, eq=False)
class ColumnResult:
    means: CategoryMeans
    curve: HeldOutCurve
    scores: dict[float, dict[str, FloatArray]]  # by M and encoding: one for each unseen share


def likely_choice(table: Table, target: str | None = None) -> tuple[str, str]:
    """The column with the most categories, and a target for it."""
    usable = table.holding(Holds.LEVELS, Holds.QUANTITY) or list(table.columns)
    target = target or likely_target(table) or usable[-1]
    columns = likely_columns(table, [target]) or list(table.columns)
    return max(columns, key=lambda name: len(table[name].texts)), target


def study(column: OwnColumn, stops: Stops) -> ColumnResult:
    """All that the page shows of the column, at every stop of the sliders."""
    shares, smoothings = stops
    folds = _folds(len(column.y))
    with one_thread():
        scores = _scores(column, folds[0], shares, smoothings)
    return ColumnResult(_means(column, folds[0]), held_out_curve(column, smoothings), scores)


def held_out_curve(column: OwnColumn, smoothings: tuple[float, ...]) -> HeldOutCurve:
    """Each fold's rows of seen categories are guessed from the other folds."""
    codes, y = column.categories.codes, column.y
    misses, priors_misses = [], []
    for learn, test in _folds(len(y)):
        totals, counts = tally(codes[learn], column.categories.size, y[learn])
        prior, seen = y[learn].mean(), test[counts[codes[test], 0] > 0]
        guesses = [shrunk_means(totals, counts, prior, each)[codes[seen]] for each in smoothings]
        misses.append(np.hstack(guesses) - y[seen])
        priors_misses.append(prior - y[seen])
    if not (priors := np.vstack(priors_misses) ** 2).any():
        raise CatlabError(f"Too few categories of {quote(column.name)} repeat. Choose another.")
    by_row = dict(zip(smoothings, np.vstack(misses).T ** 2 / priors.mean(), strict=True))
    curve = ErrorCurve({each: float(errors.mean()) for each, errors in by_row.items()})
    excess = {each: by_row[each] - by_row[curve.best] for each in SMOOTHING_STEPS}
    as_good = [
        each
        for each, rows in excess.items()
        if rows.mean() < LEAST_GAP or standard_errors_above_0(rows) < NOISE
    ]
    return HeldOutCurve(curve.errors, as_good)


def _folds(rows: int) -> list[Fold]:
    return list(KFold(FOLDS, shuffle=True, random_state=0).split(np.arange(rows)))


def _means(column: OwnColumn, fold: Fold) -> CategoryMeans:
    """Of the categories that are on both sides of the fold."""
    categories, y = column.categories, column.y
    (totals, counts), (test_totals, test_counts) = (
        tally(categories.codes[rows], categories.size, y[rows]) for rows in fold
    )
    both = np.flatnonzero(counts * test_counts)
    return CategoryMeans(
        names=[label or "(missing)" for label in categories.labels[both]],
        totals=totals[both, 0],
        counts=counts[both, 0],
        truth=test_totals[both, 0] / test_counts[both, 0],
        prior=float(y[fold[0]].mean()),
    )


def _scores(
    column: OwnColumn, fold: Fold, shares: tuple[float, ...], smoothings: tuple[float, ...]
) -> dict[float, dict[str, FloatArray]]:
    """A fold's rows are held out, and so is one whole category in `FOLDS`.

    The test rows are then weighted, so that the unseen ones make up each share in turn.
    """
    codes, size, rng = column.categories.codes, column.categories.size, np.random.default_rng(0)
    is_held = (rng.permutation(size) < math.ceil(size / FOLDS))[codes]
    is_held[fold[1]] = True
    train, test = np.flatnonzero(~is_held), np.flatnonzero(is_held)
    if len(train) < FOLDS or np.ptp(column.y[train]) == 0:
        return {
            each: dict.fromkeys(REFERENCE_ENCODINGS, np.full(len(shares), np.nan))
            for each in smoothings
        }
    is_seen = np.bincount(codes[train], minlength=size) > 0
    parts = (test[is_seen[codes[test]]], test[~is_seen[codes[test]]])
    seen, unseen = (rows[sample_rows(len(rows), MODEL_ROWS)] for rows in parts)
    training = TrainingData(
        {column.name: column.categories.take(train)},
        column.y[train],
        folds=_folds(len(train)),
        turns=rng.permutation(len(train)),
        numeric=column.yes is None,
    )

    def score(encodings: list[str], training: TrainingData) -> dict[str, FloatArray]:
        guesses = _guesses(encodings, training, is_seen)
        return {each: _by_share(column, guesses[each], seen, unseen, shares) for each in guesses}

    smoothed = [each for each in REFERENCE_ENCODINGS if ENCODINGS[each].smoothed]
    fixed = score([each for each in REFERENCE_ENCODINGS if each not in smoothed], training)
    return {each: fixed | score(smoothed, replace(training, smoothing=each)) for each in smoothings}


def _guesses(
    encodings: list[str], training: TrainingData, is_seen: BoolArray
) -> dict[str, FloatArray]:
    """What a model on each encoding alone predicts for each category."""
    [(name, categories)] = training.columns.items()
    every = {name: Categories(np.arange(categories.size), categories.labels)}
    rows, fitted, guesses = sample_rows(len(training.y), MODEL_ROWS), {}, {}
    for encoding in encodings:
        if (shared := ENCODINGS[encoding].model_of or encoding) not in fitted:
            encoder, encoded = fit_encoding(shared, training)
            x, y = dense(encoded)[rows], training.y[rows, 0]
            model = booster(training.numeric).fit(x, y) if x.size else None
            fitted[shared] = model, dense(encoder.transform(every))
        model, lookup = fitted[shared]
        if (value := ENCODINGS[encoding].unseen_value) is not None:
            lookup = np.where(is_seen[:, None], lookup, value)
        if model is None:
            guesses[encoding] = np.full(categories.size, training.y.mean())
        else:
            predict = model.predict if training.numeric else model.decision_function
            guesses[encoding] = predict(lookup)
    return guesses


def _by_share(
    column: OwnColumn,
    guesses: FloatArray,
    seen: IntArray,
    unseen: IntArray,
    shares: tuple[float, ...],
) -> FloatArray:
    """The score when the unseen rows have each share of the weight."""
    rows, sizes = np.r_[seen, unseen], np.array([len(seen), len(unseen)])
    y, guessed = column.y[rows, 0], guesses[column.categories.codes[rows]]
    ranks, scores = np.unique(guessed, return_inverse=True)[1], np.full(len(shares), np.nan)
    for at, share in enumerate(shares):
        weights = np.repeat(np.array([1 - share, share]) / sizes.clip(1), sizes)
        if not weights.any() or np.ptp(y[weights > 0]) == 0:
            continue
        if column.yes is None:
            scores[at] = r2_score(y, guessed, sample_weight=weights)
        else:
            scores[at] = weighted_auc(y, ranks, weights)
    return scores


def weighted_auc(y: FloatArray, ranks: IntArray, weights: FloatArray) -> float:
    """`roc_auc_score` without its checks and its sorting, for the hundreds of stops."""
    yeses, noes = np.bincount(ranks, weights * y), np.bincount(ranks, weights * (1 - y))
    return float(yeses @ (noes.cumsum() - noes / 2) / (yeses.sum() * noes.sum()))
