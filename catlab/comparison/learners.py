"""The models that a comparison feeds its encodings to. The best encoding depends on which."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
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
TAIL = 1  # percent of the rows at either end of a number, which a linear model sees clipped


class Examples(NamedTuple):
    x: Matrix
    y: FloatArray  # a class number or a quantity per row
    numeric: bool
    categorical: BoolArray  # which columns of x are codes of categories
    folds: list[Fold]  # the inner ones, which follow groups and time


def trees(examples: Examples) -> Any:
    """The simulation's booster."""
    model = booster(regression=examples.numeric)
    return model.set_params(categorical_features=examples.categorical).fit(examples.x, examples.y)


def linear(examples: Examples) -> Any:
    """Ridge or logistic regression on scaled inputs, with the penalty that tests best within."""
    scaler = _scaler(examples.x)
    x, y = scaler.fit_transform(examples.x), examples.y

    def model(penalty: float) -> Any:
        if examples.numeric:
            return Ridge(penalty)
        return LogisticRegression(C=1 / penalty, max_iter=1_000, tol=1e-3)

    penalty = PENALTIES[0]
    if examples.folds:
        learn, check = examples.folds[-1]
        if np.ptp(y[learn]) > 0:
            penalty = min(
                PENALTIES,
                key=lambda each: _error(model(each).fit(x[learn], y[learn]), x[check], y[check]),
            )
    return make_pipeline(scaler, model(penalty).fit(x, y))


def _error(model: Any, x: Matrix, y: FloatArray) -> float:
    """The mean squared error of the quantity, or of the classes' probabilities."""
    if isinstance(model, Ridge):
        return float(np.mean((model.predict(x) - y) ** 2))
    return float(np.mean((model.predict_proba(x) - (y[:, None] == model.classes_)) ** 2))


def _scaler(x: Matrix) -> ColumnTransformer:
    """Numbers are clipped, filled in and standardised. Indicators stay as they are, and sparse."""
    cells = sparse.csr_array(x)
    numbers = np.unique(cells.indices[(cells.data != 0) & (cells.data != 1)])
    values = _dense(x[:, numbers])
    low, high = np.nanpercentile(values, [TAIL, 100 - TAIL], axis=0).reshape(2, -1)
    flat = low == high  # the tails are all that such a column has to say
    low[flat], high[flat] = np.nanmin(values, axis=0)[flat], np.nanmax(values, axis=0)[flat]
    scale = make_pipeline(
        FunctionTransformer(lambda part: np.clip(_dense(part), low, high)),
        SimpleImputer(add_indicator=True),
        StandardScaler(),
    )
    fill = SimpleImputer(strategy="constant", fill_value=0, keep_empty_features=True)
    return ColumnTransformer([("numbers", scale, numbers)], remainder=fill)


def _dense(x: Matrix) -> FloatArray:
    return np.asarray(x.toarray() if isinstance(x, sparse.sparray | sparse.spmatrix) else x, float)


FITS: dict[str, Callable[[Examples], Any]] = {"trees": trees, "linear": linear}
