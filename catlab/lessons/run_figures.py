"""The figures of the pages that show a run, by the names that a lesson's file has for them."""

import math
from dataclasses import asdict
from typing import Any

from catlab.settings import link_keys
from catlab.vae.decoding.elbo import RowPass
from catlab.vae.decoding.reconstruction import (
    STEPS,
    ReconstructedLevel,
    ReconstructedNumber,
    far_row,
)
from catlab.vae.decoding.sampler import SampleSettings
from catlab.vae.settings import VAESettings
from catlab.workspace.decoding import Decoding
from catlab.workspace.exploration import TabChoices
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run
from catlab.workspace.sweeps import results, shown_sweep
from catlab.workspace.workspace import Workspace


class NotOnScreen(Exception):
    """The page does not show a figure that was asked for."""


class NotReady(NotOnScreen):
    """It will, when a job has ended."""


class RunFigures:
    """Those of the Train page."""

    def __init__(self, workspace: Workspace, entry: Entry, planned: VAESettings) -> None:
        self._workspace, self._run = workspace, Run(workspace.store, entry.job)
        self._decoding = Decoding(self._run)
        self._planned = planned

    @property
    def changed(self) -> list[str]:
        """The settings that differ from those of the step's own run."""
        start = asdict(self._planned.for_table(self._run.spec.rows, self._run.spec.roles))
        return [name for name, now in self.settings.items() if now != start[name]]

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._run.settings)

    @property
    def first(self) -> dict[str, float]:
        """The loss, reconstruction and kl at the start of their curves."""
        return self._point(0)

    @property
    def last(self) -> dict[str, float]:
        return self._point(-1)

    @property
    def quality(self) -> dict[str, Any]:
        """The scores of "vae" and "pca" over all columns, and by column under "columns"."""
        found = self._run.quality()
        means = {method: found.mean(method) for method in ("vae", "pca")}
        columns = found.scores[["vae", "pca"]].to_dict("index")
        about = {"winner": found.winner, "active": found.active_dimensions}
        return means | about | {"columns": columns}

    @property
    def sweep(self) -> list[dict[str, Any]]:
        """For each `value` of the setting, its scores and how it uses the latent space."""
        if (sweep := shown_sweep(self._workspace)) is None:
            raise NotOnScreen
        if len(found := results(self._workspace, sweep)) < len(sweep.runs):
            raise NotReady if sweep.is_running else NotOnScreen
        return [
            {"value": value, "vae": scores.vae, "pca": scores.pca, "shape": scores.use.shape}
            | asdict(scores.use)
            for _, (value, scores, _, _) in found
        ]

    def _point(self, at: int) -> dict[str, float]:
        if not (curve := self._run.history().curve):
            raise NotOnScreen
        return asdict(curve[at])

    def _row(self, row: int) -> dict[str, Any]:
        """A row's number, μ and σ, and for each column its `own` cell and the `decoded` one."""
        if not self._run.model().has_decoder:
            raise NotOnScreen
        mu, sigma = self._decoding.posterior(row)
        cells = self._decoding.reconstruct(row)
        levels = [cell for cell in cells if isinstance(cell, ReconstructedLevel)]
        misses = [cell.miss for cell in cells if isinstance(cell, ReconstructedNumber)]
        return {
            "number": row,
            "mu": mu.tolist(),
            "sigma": sigma.tolist(),
            "own": {cell.column: cell.value for cell in cells},
            "decoded": {cell.column: cell.decoded for cell in cells},
            "probability": {cell.column: cell.probability for cell in levels},
            "levels": len(levels),
            "levels_right": sum(cell.came_back for cell in levels),
            "numbers_off": max(misses, default=math.nan),
        }


class ExploreFigures(RunFigures):
    @property
    def row(self) -> dict[str, Any]:
        """The chosen one."""
        if (row := TabChoices(self._workspace, self._run.job).choices.row) is None:
            raise NotOnScreen
        return self._row(row)


class DecodeFigures(RunFigures):
    @property
    def line(self) -> dict[str, Any]:
        """The interpolation: its `start` and `end`, its decoded `rows`, and the one `here`."""
        saved = self._chosen("Interpolation")
        start, end = (
            saved.get("From", 0),
            saved.get("To", far_row(self._run.embedding().vectors, 0)),
        )
        rows = self._decoding.interpolate(start, end).rows.to_dict("records")
        share = saved.get("share", 50)
        here = {"here": rows[round(share * STEPS / 100)], "along": share}
        return {"start": self._row(start), "end": self._row(end), "rows": rows} | here

    @property
    def samples(self) -> dict[str, Any]:
        saved = self._chosen("Samples")
        chosen = {key: saved[key] for key in link_keys(SampleSettings) if key in saved}
        settings = SampleSettings(**chosen)
        found = self._decoding.likeness(settings)
        scores = {"auc": found.auc, "shuffled_auc": found.shuffled_auc, "copies": found.copies}
        return asdict(settings) | scores

    @property
    def steps(self) -> dict[str, Any]:
        """The row that is followed step by step, with its `losses` by column and their sums."""
        saved = self._chosen("Step by step")
        row, draw = saved.get("Row", 0), saved.get("draw", 0)
        way = RowPass.of(self._decoding.decoder(), self._run.table(), row, draw)
        sums = {"reconstruction": way.reconstruction.sum(), "kl": way.kl.sum()}
        losses = way.reconstruction.sort_values(ascending=False).to_dict()
        return sums | {"number": row, "losses": losses, "negative_elbo": way.negative_elbo}

    def _chosen(self, tab: str) -> dict[str, Any]:
        if self._workspace.recall("decode").get("tab", "Step by step") != tab:
            raise NotOnScreen
        return self._workspace.recall(f"decode.{self._run.job}")
