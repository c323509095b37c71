"""Why a category is encoded as it is: the informed encoder's formula, with its own numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray
from catlab.encoders.features import describe
from catlab.encoders.fitted import FittedEncoder
from catlab.encoders.informed import Informed
from catlab.encoders.training import MISSING, Categories
from catlab.errors import CatlabError
from catlab.table.columns.column import Column
from catlab.table.formats.cells import cells_of_frame
from catlab.wording import count, listing, quote

SHOWN = 8  # reasons, and similar categories


@dataclass(frozen=True, eq=False)
class Explanation:
    """encoding = (rows × mean + smoothing × prior) / (rows + smoothing)."""

    category: str
    averaged: str  # what the means are of, in words
    rows: float  # a whole number, unless the rows had weights
    mean: float  # NaN with no rows
    overall: float  # the mean of all training rows
    prior: float  # `overall` plus the sum of the reasons' effects
    smoothing: float
    encoding: float
    reasons: pd.DataFrame  # reason, effect: the largest first, then the rest as one
    similar: pd.DataFrame  # category, similarity, rows, mean, encoding
    by_meaning: bool = False  # whether `similar` are the nearest in meaning

    @property
    def formula(self) -> str:
        if not self.rows:
            return f"no rows, so the prior alone = {self.encoding:.4g}"
        return (
            f"({self.rows:,} × {self.mean:.4g} + {self.smoothing:g} × {self.prior:.4g}) / "
            f"({self.rows:,} + {self.smoothing:g}) = {self.encoding:.4g}"
        )

    def __str__(self) -> str:
        lines = [
            f"{quote(self.category)} has {count(self.rows, 'training row')}.",
            f"Its {self.averaged}: {self.formula}",
            f"Its prior is {self.prior:.4g}, and the overall mean {self.overall:.4g}.",
        ]
        nearest = "nearest in meaning" if self.by_meaning else "category"
        tables = [self.reasons, self.similar.rename(columns={"category": nearest})]
        digits = "{:.4g}".format
        texts = [each.to_string(index=False, float_format=digits) for each in tables if len(each)]
        return "\n\n".join(["\n".join(lines), *texts])


def explain(
    fitted: FittedEncoder, column: str, category: object, of_class: object = None
) -> Explanation:
    """Explain any category of `column`, old or new.

    With over two classes it explains the share of `of_class`: by default the category's likeliest.
    """
    part, entities = _informed_part(fitted, column), fitted.encoder.entities
    label = _label(fitted, column, category)
    features, own = describe(part.features, label, entities), part.tally(label)
    encodings = part.prior.shrink(features, own)[0]
    output, averaged = _output(fitted, encodings, of_class)
    rows, prior = _rows(own.counts).item(), float(part.prior.of(features)[0, output])
    return Explanation(
        category=label[0],
        averaged=averaged,
        rows=rows,
        mean=float(own.totals[0, output] / rows) if rows else np.nan,
        overall=float(part.prior.overall[output]),
        prior=prior,
        smoothing=part.smoothing,
        encoding=float(encodings[output]),
        reasons=_reasons(part, features, output, prior),
        similar=_similar(fitted, part, label, output),
        by_meaning=bool(part.meanings),
    )


def _informed_part(fitted: FittedEncoder, column: str) -> Informed:
    parts = {part.column: part for part in fitted.encoder.parts if isinstance(part, Informed)}
    if not parts:
        raise CatlabError(
            f"Only the informed encoder can say why, and this is {quote(fitted.encoder.encoding)}."
        )
    if column not in parts:
        raise CatlabError(
            f"The encoder has no column {quote(column)}. It has {listing(map(quote, parts), 20)}."
        )
    return parts[column]


def _label(fitted: FittedEncoder, column: str, category: object) -> pd.Index:
    """The category as a cell of that column would be read."""
    cells = cells_of_frame(pd.DataFrame({"cell": [category]}))
    cell = Column(cells.frame["cell"], certain=bool(cells.exact))
    cell = cell.read_by(fitted.conventions[column]).spelt_as(fitted.known_levels(column))
    return Categories.of(cell.levels).present().labels


def _output(fitted: FittedEncoder, encodings: FloatArray, of_class: object) -> tuple[int, str]:
    classes = fitted.classes[-len(encodings) :]
    if of_class is not None and str(of_class) not in classes:
        known = listing(map(quote, classes), 20) or "no class"
        raise CatlabError(f"The encoder has the share of {known}, not of {quote(of_class)}.")
    if not classes:
        return 0, f"mean of {quote(fitted.target)}"
    output = int(encodings.argmax()) if of_class is None else classes.index(str(of_class))
    return output, f"share of rows where {quote(fitted.target)} is {quote(classes[output])}"


def _reasons(part: Informed, features: sparse.csr_array, output: int, prior: float) -> pd.DataFrame:
    names = [name for feature in part.features for name in feature.names]
    moves = features.data * part.prior.weights[features.indices, output].astype(float)
    effects = pd.Series(moves).groupby([names[at] for at in features.indices], sort=False).sum()
    effects = effects[effects != 0].sort_values(key=abs, ascending=False)
    if len(rest := effects.iloc[SHOWN:]):
        others = pd.Series({count(len(rest), "smaller reason"): rest.sum()})
        effects = pd.concat([effects.iloc[:SHOWN], others])
    cut = prior - part.prior.overall[output] - moves.sum()
    if abs(cut) > 1e-4 * np.abs(moves).sum() > 0:  # and not merely rounding
        effects["kept within the target's range"] = cut
    return pd.DataFrame({"reason": effects.index, "effect": effects.to_numpy()})


def _similar(fitted: FittedEncoder, part: Informed, label: pd.Index, output: int) -> pd.DataFrame:
    """The training categories that point most the same way: in meaning, if that is read."""
    entities, compared = fitted.encoder.entities, part.meanings or part.features
    known = describe(compared, part.labels, entities)
    own = describe(compared, label, entities).toarray()[0]
    lengths = np.sqrt(known.power(2).sum(axis=1)) * np.linalg.norm(own)
    likeness = (known @ own) / np.where(lengths > 0, lengths, 1)
    likeness[part.labels.isin([*label, MISSING])] = 0
    best = np.lexsort((-part.counts[:, 0], -likeness.round(6)))[:SHOWN]
    best = best[likeness[best] > 0]
    labels = part.labels[best]
    rows, features = part.tally(labels), describe(part.features, labels, entities)
    return pd.DataFrame(
        {
            "category": labels,
            "similarity": likeness[best].astype(float),
            "rows": _rows(rows.counts[:, 0]),
            "mean": rows.totals[:, output] / rows.counts[:, 0],
            "encoding": part.prior.shrink(features, rows)[:, output],
        }
    )


def _rows(counts: FloatArray) -> np.ndarray:
    """As whole numbers, unless weights have made fractions of them."""
    return counts.round(6) if (counts % 1).any() else counts.astype(int)
