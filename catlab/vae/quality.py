"""Is the embedding any good? Which columns it keeps among neighbours, and which PCA does."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import PCA

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.neighbours import NEIGHBOURS, nearest_others
from catlab.table.columns.levels import UNKNOWN, one_hot
from catlab.table.table import Table
from catlab.vae.inputs import Inputs, fit_inputs
from catlab.vae.model import Model, network_of
from catlab.vae.settings import VAESettings
from catlab.wording import count, listing, quote

ROWS, QUERIES = 10_000, 2_000
RANK_WEIGHT = 0.7  # of a scaled number against a one-hot level; about the best for PCA
STANDARD_ERRORS = 2  # a gap within this many is a tie…
SMALLEST_GAP = 0.01  # …and so is one that two decimals would not show
SPANNED = 0.99
TELLING_RUN = VAESettings("deep", latent_size=2)  # where a VAE differs most from PCA


@dataclass(frozen=True)
class Quality:
    # A row per column. "vae" and "pca" are 0 at chance and 1 if perfect; a gap between them that
    # is within "error" is a tie; "weight" is the user's.
    scores: pd.DataFrame
    error: float  # the same, for the weighted means
    rows: int
    active_dimensions: int
    latent_size: int
    directions: int  # how many principal components hold `SPANNED` of the vectors' variance

    def mean(self, method: str) -> float:
        """Of "vae" or "pca", with the user's weights."""
        return float(np.average(self.scores[method], weights=self.scores["weight"]))

    @property
    def winners(self) -> pd.Series:
        """For each column "vae", "pca" or "tie", the widest gap first."""
        gaps = (self.scores["vae"] - self.scores["pca"]).sort_values(key=abs, ascending=False)
        return pd.Series(map(_winner, gaps, self.scores["error"][gaps.index]), gaps.index, "str")

    @cached_property
    def winner(self) -> str:
        return _winner(self.mean("vae") - self.mean("pca"), self.error)

    @cached_property
    def finding(self) -> str:
        """What each method keeps better, column by column, with the figures of its best."""
        if self.scores.empty:
            return f"With {count(self.rows, 'row')} there are too few neighbours to judge it."
        winners, sentences = self.winners, []
        for method, rival, name in [("vae", "pca", "The VAE"), ("pca", "vae", "Plain PCA")]:
            if columns := list(winners.index[winners == method]):
                own, other = self.scores.loc[columns[0], [method, rival]]
                kept = [quote(column) for column in columns]
                kept[0] += f" ({own:z.2f} against {other:z.2f})"
                sentences.append(f"{name} keeps {listing(kept, at_most=3)} better.")
        return " ".join(sentences) or "The VAE and plain PCA keep every column about equally well."

    @property
    def verdict(self) -> str:
        return self.finding if self.scores.empty else f"{self.finding} {self.balance}"

    @property
    def balance(self) -> str:
        """The mean over the columns."""
        vae, pca = self.mean("vae"), self.mean("pca")
        balance = {
            "vae": f"the VAE is ahead: {vae:.2f} against PCA's {pca:.2f}",
            "pca": f"PCA is ahead: {pca:.2f} against the VAE's {vae:.2f}",
            "tie": f"it is a tie: {vae:.2f} for the VAE and {pca:.2f} for PCA",
        }[self.winner]
        weighed = "your weights" if (self.scores["weight"] != 1).any() else "every column alike"
        margin = f"a gap within {self.error:.2f} is a tie"
        return f"Counting {weighed}, {balance} ({margin})."

    def to_dict(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "active_dimensions": self.active_dimensions,
            "directions": self.directions,
            "columns": self.scores[["vae", "pca"]].round(4).to_dict("index"),
            "better_by_column": self.winners.to_dict(),
            "better": None if self.scores.empty else self.winner,
            "verdict": self.verdict,
        }


def why_not_ahead(quality: Quality, model: Model) -> str:
    """Why PCA does as well as this VAE or better, as far as the run can tell."""
    settings, size = model.settings, quality.latent_size
    width = int(network_of(settings).reads(model.inputs).sum())
    if quality.active_dimensions < min(size, 2):
        return (
            f"The VAE uses {quality.active_dimensions} of its {size} dimensions, and PCA uses all. "
            "A lower KL weight or more epochs would bring more of them into use."
        )
    if size >= width:
        cause = (
            f"A row has only {count(width, 'input')}, and there are {size} dimensions to hold "
            "them. Nothing has to be left out, so PCA loses nothing."
        )
    elif size > 2 * TELLING_RUN.latent_size:
        cause = f"With {size} dimensions there is room for most of a row, also in a linear map."
    elif settings.preset != TELLING_RUN.preset:
        cause = f"The {settings.preset} network bends little, so it finds much what PCA finds."
    else:
        return (
            "This network can bend its few dimensions to follow the rows, which PCA cannot, but "
            "here that has not paid. Too few rows or epochs, a high KL weight, or columns that "
            "are related only linearly or not at all can each cause that."
        )
    return f"{cause} A VAE gains when it has few dimensions and its network is not linear."


def trade(before: Quality, after: Quality, column: str) -> str:
    """What a column gained from more weight, and what the others lost."""
    both = pd.DataFrame({"old": before.scores["vae"], "new": after.scores["vae"]}).dropna()
    if column not in both.index or len(both) < 2:
        return ""

    def change(scores: pd.Series) -> str:
        return f"from {scores['old']:z.2f} to {scores['new']:z.2f}"

    others = both.drop(column)
    worst = (others["new"] - others["old"]).idxmin()
    return (
        f"More weight took the neighbourhood preservation of {quote(column)} "
        f"{change(both.loc[column])}. The other columns went {change(others.mean())} on average, "
        f"and {quote(worst)} fared worst, {change(others.loc[worst])}."
    )


def judge_quality(model: Model, table: Table, vectors: FloatArray) -> Quality:
    """Score the embedding and its rival on the same sample of rows."""
    rows, settings = sample_rows(len(table), ROWS), model.settings
    records, gaps = {}, []
    if len(rows) > 2 * NEIGHBOURS:
        inputs = model.inputs
        # PCA always gets the inputs that suit it best, and none that the encoder did not read.
        recipe = settings.recipe
        if not (recipe.inputs.pools_rare_levels and network_of(model.settings).reads(inputs).all()):
            weights = {name: settings.weights.get(name, 1) for name in table.inputs}
            inputs = fit_inputs(table, "standard", weights)
        table = inputs.read(table)
        queries = sample_rows(len(rows), QUERIES)
        rival = pca_baseline(inputs, table, rows, settings.latent_size)
        neighbours = [nearest_others(points, queries)[1] for points in (vectors[rows], rival)]
        for each in inputs.each:
            if each.column not in table.columns:
                continue
            score = each.kind.preservation(table[each.column], rows)
            vae, pca = (score(queries, near) for near in neighbours)
            if np.isfinite(vae).all():
                records[each.column] = (vae.mean(), pca.mean(), _error(vae - pca), each.weight)
                gaps.append(vae - pca)
    scores = pd.DataFrame.from_dict(records, "index", float, ["vae", "pca", "error", "weight"])
    error = _error(np.average(gaps, axis=0, weights=scores["weight"])) if gaps else np.nan
    spanned = directions_spanned(vectors[rows])
    return Quality(scores, error, len(rows), model.active_dimensions, settings.latent_size, spanned)


def directions_spanned(vectors: FloatArray) -> int:
    """Every axis can be active and the rows still lie in a few directions, askew to the axes."""
    centred = vectors - vectors.mean(axis=0, dtype=float)
    variances = np.linalg.eigvalsh(centred.T @ centred)[::-1]
    return int(np.count_nonzero(variances.cumsum() - variances < SPANNED * variances.sum()))


def pca_baseline(inputs: Inputs, table: Table, rows: IntArray, size: int) -> FloatArray:
    """What a notebook would try first: PCA of one-hot levels and the numbers, with the weights."""
    batch, levels = inputs.encode(table).take(rows), sum(inputs.sizes)
    positions = np.where(batch.codes == UNKNOWN, UNKNOWN, batch.codes + inputs.offsets)
    one_hots = one_hot(positions, levels)
    on_categories, on_numbers = inputs.weights
    weights = np.r_[on_categories.repeat(inputs.sizes), RANK_WEIGHT**2 * on_numbers]
    matrix = sparse.hstack([one_hots, sparse.csr_array(batch.numbers)], format="csr")
    matrix = matrix @ sparse.diags_array(np.sqrt(weights))
    if min(matrix.shape) <= size:
        return matrix.toarray()
    solver = "covariance_eigh" if inputs.width < 1_000 else "arpack"
    return PCA(size, svd_solver=solver, random_state=0).fit_transform(matrix)


def _error(gaps: FloatArray) -> float:
    """Both methods are scored on the same rows, so the error is that of each row's own gap."""
    return max(STANDARD_ERRORS * float(gaps.std(ddof=1) / np.sqrt(len(gaps))), SMALLEST_GAP)


def _winner(gap: float, error: float) -> str:
    return "tie" if abs(gap) <= error else "vae" if gap > 0 else "pca"
