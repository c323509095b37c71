"""The models that a comparison feeds its encodings to. The best encoding depends on which."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from catlab.arrays import BoolArray, FloatArray
from catlab.encoders.parts import Matrix
from catlab.encoders.scoring import booster
from catlab.encoders.training import Fold

PENALTIES = (1.0, 10.0, 100.0)
SMALL_TABLE = 200  # training rows
TAIL = 1  # percent of the rows at either end of a number, which a linear model sees clipped


class Examples(NamedTuple):
    x: Matrix
    y: FloatArray  # a class number or a quantity per row
    numeric: bool
    categorical: BoolArray  # which columns of x are codes of categories
    folds: list[Fold]  # the inner ones, which follow groups and time


def trees(examples: Examples) -> Any:
    """The simulation's booster. Its leaves of 20 rows would leave a small table unsplit."""
    leaf = int(np.clip(len(examples.y) // 10, 2, 20))
    return booster(regression=examples.numeric).set_params(
        min_samples_leaf=leaf, categorical_features=np.flatnonzero(examples.categorical).tolist()
    )


def linear(examples: Examples) -> Any:
    """Ridge or logistic regression on scaled inputs, with the penalty that tests best within."""
    x, y = Scaler().fit_transform(examples.x), examples.y
    # One inner fold can judge a penalty, unless it has only a handful of rows.
    folds = examples.folds if len(y) < SMALL_TABLE else examples.folds[-1:]
    folds = [(learn, check) for learn, check in folds if np.ptp(y[learn]) > 0]

    def model(penalty: float) -> Any:
        if examples.numeric:
            return Ridge(penalty)
        return LogisticRegression(C=1 / penalty, max_iter=1_000, tol=1e-3)

    def error(penalty: float) -> float:
        return sum(
            _error(model(penalty).fit(x[learn], y[learn]), x[check], y[check])
            for learn, check in folds
        )

    return make_pipeline(Scaler(), model(min(PENALTIES, key=error)))


def _error(model: Any, x: Matrix, y: FloatArray) -> float:
    """The mean squared error of the quantity, or of the classes' probabilities."""
    if isinstance(model, Ridge):
        return float(np.mean((model.predict(x) - y) ** 2))
    return float(np.mean((model.predict_proba(x) - (y[:, None] == model.classes_)) ** 2))


class Scaler(TransformerMixin, BaseEstimator):
    """Numbers are clipped, filled in and standardised. Indicators stay as they are, and sparse."""

    def fit(self, x: Matrix, y: object = None) -> Self:
        cells = sparse.csr_array(x)
        numbers = np.unique(cells.indices[(cells.data != 0) & (cells.data != 1)])
        values = _dense(x[:, numbers])
        low, high = np.nanpercentile(values, [TAIL, 100 - TAIL], axis=0).reshape(2, -1)
        flat = low == high  # the tails are all that such a column has to say
        low[flat], high[flat] = np.nanmin(values, axis=0)[flat], np.nanmax(values, axis=0)[flat]
        scale = make_pipeline(
            FunctionTransformer(_clip, kw_args={"low": low, "high": high}),
            SimpleImputer(add_indicator=True),
            StandardScaler(),
        )
        fill = SimpleImputer(strategy="constant", fill_value=0, keep_empty_features=True)
        self.steps_ = ColumnTransformer([("numbers", scale, numbers)], remainder=fill).fit(x)
        return self

    def transform(self, x: Matrix) -> Any:
        return self.steps_.transform(x)


def _clip(x: Matrix, low: FloatArray, high: FloatArray) -> FloatArray:
    return np.asarray(np.clip(_dense(x), low, high))


def _dense(x: Matrix) -> FloatArray:
    return np.asarray(x.toarray() if isinstance(x, sparse.sparray | sparse.spmatrix) else x, float)


# Each gives the model that suits these examples, not yet fitted.
MODELS: dict[str, Callable[[Examples], Any]] = {"trees": trees, "linear": linear}
