"""A training run as the pages read it. What is slow to work out is cached, within bounds."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.cache import bounded_cache
from catlab.embedding.history import History
from catlab.embedding.model import Model
from catlab.embedding.quality import Quality, judge_quality
from catlab.embedding.saving import load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import Embedding
from catlab.jobs import tasks
from catlab.jobs.record import Entry, TableRef
from catlab.jobs.store import Store
from catlab.jobs.workspace import Workspace
from catlab.maps.clusters import Clusters, find_clusters
from catlab.maps.pca import Projection, fit_pca
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import place, place_all, plan_tsne
from catlab.neighbours import neighbours_kept
from catlab.settings import specs
from catlab.tables.table import Table

MB = 10**6


@dataclass(frozen=True, eq=False)
class Map:
    """A place for every row, and what a reader should know about it."""

    name: str
    places: FloatArray  # (rows, 2 or 3)
    axes: list[str]
    kept: float  # the share of true neighbours
    note: str
    projection: Projection | None = None
    fitted: IntArray | None = None  # the rows that t-SNE was fitted on

    def locate(self, vector: FloatArray, vectors: FloatArray) -> FloatArray:
        """Where a new vector would land."""
        if self.projection is not None:
            return self.projection(vector)[: self.places.shape[1]]
        return place(vector[None], vectors[self.fitted], self.places[self.fitted])[0]


@dataclass(frozen=True)
class Run:
    """Equal for every visitor who shares the job, so that they share the caches too."""

    store: Store
    job: str

    @property
    def folder(self) -> Path:
        return self.store.job_folder(self.job)

    @property
    def spec(self) -> tasks.Spec:
        return dict(self.store.job(self.job)["spec"])

    @property
    def settings(self) -> VAESettings:
        return VAESettings(**self.spec["settings"])

    @property
    def has_model(self) -> bool:
        return (self.folder / tasks.MODEL).exists()

    def history(self) -> History:
        saved = tasks.read_progress(self.folder)
        return History.from_dict(saved) if saved else History(self.settings.epochs)

    def table(self) -> Table:
        return tasks.table_in(self.store, self.spec)

    def table_ref(self, entry: Entry) -> TableRef:
        changed = tasks.changed_roles(self.store, self.spec)
        return TableRef(self.spec["table"], entry.table_name, changed, entry.synthetic)

    # The rest is for a run that has ended.

    @bounded_cache(32)
    def model(self) -> Model:
        return load_model(self.folder / tasks.MODEL)

    @bounded_cache(600 * MB, lambda embedding: embedding.vectors.nbytes + MB)
    def embedding(self) -> Embedding:
        return Embedding.of(self.model(), self.table())

    @bounded_cache(256)
    def quality(self) -> Quality:
        return judge_quality(self.model(), self.table(), self.embedding().vectors)

    @bounded_cache(100 * MB, lambda clusters: clusters.numbers.nbytes + MB)
    def clusters(self, wanted: int) -> Clusters:
        return find_clusters(self.table(), self.embedding().vectors, wanted)

    @bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
    def pca(self, dimensions: int) -> Map:
        vectors = self.embedding().vectors
        projection = fit_pca(vectors)
        places = projection(vectors)[:, :dimensions]
        shares = projection.explained[:dimensions]
        axes = [f"PC {axis + 1} ({share:.1%})" for axis, share in enumerate(shares)]
        note = f"These {dimensions} axes explain {shares.sum():.0%} of the variance."
        return Map("PCA", places, axes, _kept(vectors, places), note, projection)

    @bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
    def tsne(self, job: str) -> Map:
        """The map of a t-SNE job that has ended. A stopped one has only its sample's layout."""
        folder, vectors = self.store.job_folder(job), self.embedding().vectors
        plan = plan_tsne(vectors, TSNESettings(**self.store.job(job)["spec"]["settings"]))
        if (folder / tasks.PLACES).exists():
            places = np.load(folder / tasks.PLACES)
        else:
            places = place_all(vectors, plan, np.load(folder / tasks.LAYOUT))
        notes = ["On a t-SNE map, the gaps between clusters and the sizes of clusters mislead."]
        if len(plan.rows) < len(vectors):
            among_fitted = _kept(vectors[plan.rows], places[plan.rows])
            notes.append(
                f"Fitted on {len(plan.rows):,} of {len(vectors):,} rows, among which it keeps "
                f"{among_fitted:.0%}; the others are placed near their neighbours."
            )
        note = " ".join(notes + plan.notes)
        return Map("t-SNE", places, ["", ""], _kept(vectors, places), note, fitted=plan.rows)


def usable_runs(workspace: Workspace) -> list[Entry]:
    """The visitor's runs that have ended with a model, the most recently used first."""
    return [
        entry
        for entry in workspace.entries("train")
        if workspace.status(entry).state in ("done", "stopped")
        and Run(workspace.store, entry.job).has_model
    ]


def run_label(workspace: Workspace, entry: Entry) -> str:
    """The preset, then the settings that the visitor changed, then the table."""
    spec = workspace.spec(entry)
    settings = VAESettings(**spec["settings"])
    usual = VAESettings(settings.preset, batch_size=settings.batch_size).for_rows(spec["rows"])
    usual = replace(
        usual, batch_size=VAESettings(settings.preset).for_rows(spec["rows"]).batch_size
    )
    words = [settings.preset] + [
        f"{each.label} {each.format(getattr(settings, name))}"
        for name, each in specs(settings).items()
        if getattr(settings, name) != getattr(usual, name)
    ]
    words = ["saved model"] if spec.get("loaded") else words
    words += ["stopped"] * (workspace.status(entry).state == "stopped")
    return f"Run {entry.number}: {', '.join(words)} on {entry.table_name}"


def _kept(vectors: FloatArray, places: FloatArray) -> float:
    return neighbours_kept(vectors, places, queries=500)
