"""Is the embedding any good? How well each column survives among neighbours, against PCA."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import PCA

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.embedding.inputs import fit_inputs
from catlab.embedding.model import Model, one_hot
from catlab.neighbours import NEIGHBOURS, nearest_others
from catlab.tables.table import Table
from catlab.wording import listing, quote

ROWS, QUERIES = 10_000, 2_000
RANK_WEIGHT = 0.7  # of a scaled number against a one-hot level; about the best for PCA
TIE = 0.01


@dataclass(frozen=True)
class Quality:
    scores: pd.DataFrame  # a row per column, with "vae" and "pca": 0 is chance and 1 is perfect
    rows: int
    active_dimensions: int
    latent_size: int

    @property
    def verdict(self) -> str:
        if self.scores.empty:
            return f"With {self.rows} rows there are too few neighbours to judge the embedding."
        vae, pca = self.scores[["vae", "pca"]].mean()
        if abs(vae - pca) < TIE:
            overall = f"The VAE and plain PCA do about equally well ({vae:.2f} and {pca:.2f})."
        elif vae > pca:
            overall = f"The VAE keeps more than plain PCA: {vae:.2f} against {pca:.2f}."
        else:
            overall = f"Plain PCA wins here: {pca:.2f} against the VAE's {vae:.2f}."
        lead = (self.scores["pca"] - self.scores["vae"]).sort_values(ascending=False)
        if better := [quote(name) for name in lead.index[lead > 2 * TIE]]:
            return f"{overall} PCA does better on {listing(better, at_most=3)}."
        return overall

    def to_dict(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "active_dimensions": self.active_dimensions,
            "columns": self.scores.round(4).to_dict("index"),
            "verdict": self.verdict,
        }


def judge_quality(model: Model, table: Table, vectors: FloatArray) -> Quality:
    """Score the embedding and its rival on the same sample of rows."""
    rows = sample_rows(len(table), ROWS)
    scores: dict[str, dict[str, float]] = {"vae": {}, "pca": {}}
    if len(rows) > 2 * NEIGHBOURS:
        queries = sample_rows(len(rows), QUERIES)
        rival = pca_baseline(table, rows, model.settings.latent_size)
        for rival_name, points in (("vae", vectors[rows]), ("pca", rival)):
            _, near = nearest_others(points, queries)
            for name in table.inputs:
                if table.is_quantity(name):
                    score = rank_survival(table.quantity(name)[rows], queries, near)
                else:
                    score = level_survival(table[name].levels.codes[rows], queries, near)
                scores[rival_name][name] = score
    frame = pd.DataFrame(scores, dtype=float).dropna()
    return Quality(frame, len(rows), model.active_dimensions, model.settings.latent_size)


def pca_baseline(table: Table, rows: IntArray, size: int) -> FloatArray:
    """PCA of one-hot levels and ranks: what a notebook would try first."""
    inputs = fit_inputs(table, "standard")
    batch = inputs.encode(table).take(rows)
    levels = one_hot(batch.codes + inputs.offsets, sum(inputs.sizes))
    matrix = sparse.hstack([levels, sparse.csr_array(RANK_WEIGHT * batch.numbers)], format="csr")
    if min(matrix.shape) <= size:
        return matrix.toarray()
    solver = "covariance_eigh" if inputs.width < 1_000 else "arpack"
    return PCA(size, svd_solver=solver, random_state=0).fit_transform(matrix)


def level_survival(codes: IntArray, queries: IntArray, near: IntArray) -> float:
    """How often a neighbour has the row's level, corrected for chance."""
    chance = ((np.unique_counts(codes).counts / len(codes)) ** 2).sum()
    agreement = (codes[near] == codes[queries, None]).mean()
    return float((agreement - chance) / (1 - chance)) if chance < 1 else np.nan


def rank_survival(values: FloatArray, queries: IntArray, near: IntArray) -> float:
    """R² of the neighbours' mean rank as a guess at the row's own."""
    ranks = pd.Series(values).rank(pct=True).fillna(0.5).to_numpy()
    error = ((ranks[near].mean(axis=1) - ranks[queries]) ** 2).mean()
    return float(1 - error / ranks.var()) if np.ptp(ranks) else np.nan
