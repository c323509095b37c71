"""A training run as the pages read it. What is slow to work out is cached, within bounds."""

from dataclasses import dataclass, replace
from pathlib import Path

from catlab.cache import bounded_cache
from catlab.embedding.history import History
from catlab.embedding.model import Model
from catlab.embedding.quality import Quality, judge_quality
from catlab.embedding.saving import load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import Embedding
from catlab.jobs.kinds.train import MODEL, Training
from catlab.jobs.progress import read_progress
from catlab.jobs.record import Entry, TableRef
from catlab.jobs.store import Store
from catlab.jobs.workspace import Workspace
from catlab.settings import specs
from catlab.tables.table import Table

MB = 10**6


@dataclass(frozen=True)
class Run:
    """Equal for every visitor who shares the job, so that they share the caches too."""

    store: Store
    job: str

    @property
    def folder(self) -> Path:
        return self.store.job_folder(self.job)

    @property
    def spec(self) -> Training:
        return Training.load(self.store, self.job)

    @property
    def settings(self) -> VAESettings:
        return self.spec.settings

    @property
    def has_model(self) -> bool:
        return (self.folder / MODEL).exists()

    def history(self) -> History:
        saved = read_progress(self.folder)
        return History.from_dict(saved) if saved else History(self.settings.epochs)

    def table(self) -> Table:
        return self.spec.open(self.store)

    def table_ref(self, entry: Entry) -> TableRef:
        changed = self.spec.changed_roles(self.store)
        return TableRef(self.spec.table, entry.table_name, changed, entry.synthetic)

    # The rest is for a run that has ended.

    @bounded_cache(32)
    def model(self) -> Model:
        return load_model(self.folder / MODEL)

    @bounded_cache(600 * MB, lambda embedding: embedding.vectors.nbytes + MB)
    def embedding(self) -> Embedding:
        return Embedding.of(self.model(), self.table())

    @bounded_cache(256)
    def quality(self) -> Quality:
        return judge_quality(self.model(), self.table(), self.embedding().vectors)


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
    spec = workspace.spec(entry, Training)
    settings = spec.settings
    usual = VAESettings(settings.preset, batch_size=settings.batch_size).for_rows(spec.rows)
    usual = replace(usual, batch_size=VAESettings(settings.preset).for_rows(spec.rows).batch_size)
    words = [settings.preset] + [
        f"{each.label} {each.format(getattr(settings, name))}"
        for name, each in specs(settings).items()
        if getattr(settings, name) != getattr(usual, name)
    ]
    words = ["saved model"] if spec.loaded else words
    words += ["stopped"] * (workspace.status(entry).state == "stopped")
    return f"Run {entry.number}: {', '.join(words)} on {entry.table_name}"
