"""A training run as the pages read it. What is slow to work out is cached, within bounds."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from catlab.cache import MB, bounded_cache, bytes_in
from catlab.columns.inputs import Surprise
from catlab.embedding.history import History
from catlab.embedding.model import Model
from catlab.embedding.quality import Quality, judge_quality
from catlab.embedding.saving import load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import Embedding
from catlab.jobs.kinds.train import MODEL, Training
from catlab.jobs.progress import PROGRESS
from catlab.jobs.record import Entry, TableRef
from catlab.jobs.store import Store, read_record
from catlab.jobs.workspace import Workspace
from catlab.settings import specs
from catlab.stored import unpack
from catlab.tables.table import Table
from catlab.wording import count, listing, quote, shorten

CHANGES_SHOWN = 4  # in a run's label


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
        saved = read_record(self.folder / PROGRESS, partial(unpack, History))
        return saved or History(self.settings.epochs)

    def table(self) -> Table:
        return self.spec.open(self.store)

    def table_ref(self, entry: Entry) -> TableRef:
        changed = self.spec.changed_roles(self.store)
        return TableRef(
            self.spec.table, entry.table_name, changed, entry.synthetic, self.spec.merges
        )

    # The rest is for a run that has ended.

    def model_file(self) -> bytes:
        return (self.folder / MODEL).read_bytes()

    @bounded_cache(400 * MB, bytes_in)
    def model(self) -> Model:
        return load_model(self.folder / MODEL)

    @bounded_cache(600 * MB, lambda embedding: embedding.vectors.nbytes + MB)
    def embedding(self) -> Embedding:
        return Embedding.of(self.model(), self.table())

    @bounded_cache(256)
    def surprises(self) -> list[Surprise]:
        return self.model().inputs.surprises(self.table())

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


@bounded_cache(200 * MB, bytes_in)
def kept_model(store: Store, upload: str) -> Model:
    return load_model(store.upload_path(upload))


def changes_since(workspace: Workspace, entry: Entry) -> str:
    """How the Data page's table now differs from a run's, as a sentence; "" if it does not."""
    spec, ref = workspace.spec(entry, Training), workspace.table_ref()
    if ref.id != spec.table:
        if ref.name == entry.table_name:
            return "That file has been replaced or read again since."
        return f"Another table, {ref.name}, has been loaded since."
    if spec.loaded:  # a saved model brings its own roles and merges
        return ""
    now = workspace.table_spec(ref)
    changed = [
        quote(name)
        for name, role in now.roles.items()
        if (role, now.merges.get(name) or {}) != (spec.roles[name], spec.merges.get(name) or {})
    ]
    return f"The role or the merges of {listing(changed)} have changed since." if changed else ""


def run_label(workspace: Workspace, entry: Entry) -> str:
    """The preset, then what the visitor changed, then the table."""
    spec = workspace.spec(entry, Training)
    changes, table = _changes(workspace.store, spec), entry.table_name
    namesakes = [
        workspace.spec(each, Training)
        for each in workspace.entries("train")
        if each.table_name == table and each != entry
    ]
    if len(changes) > CHANGES_SHOWN:  # keep those that tell it from the most others
        shared = Counter(word for each in namesakes for word in _changes(workspace.store, each))
        hidden = len(changes) - CHANGES_SHOWN
        changes = [
            *sorted(changes, key=lambda word: shared[word])[:CHANGES_SHOWN],
            f"{hidden} more",
        ]
    if any(each.table != spec.table for each in namesakes):
        table += f" ({count(spec.rows, 'row')})"
    words = [spec.settings.preset, *changes]
    words = [f"saved model {spec.model_name}".strip()] if spec.loaded else words
    words += ["stopped"] * (workspace.status(entry).state == "stopped")
    return f"Run {entry.number}: {', '.join(words)} on {table}"


def _changes(store: Store, spec: Training) -> list[str]:
    """The settings, weights, roles and merges that are not the defaults."""
    settings = spec.settings
    usual = VAESettings(settings.preset, batch_size=settings.batch_size).for_rows(spec.rows)
    usual = replace(usual, batch_size=VAESettings(settings.preset).for_rows(spec.rows).batch_size)
    changes = [
        f"{each.label} {each.format(getattr(settings, name))}"
        for name, each in specs(settings).items()
        if getattr(settings, name) != getattr(usual, name)
    ]
    by_column = [
        *((name, f"×{weight:g}") for name, weight in settings.weights.items()),
        *((name, f"as {role}") for name, role in spec.changed_roles(store).items()),
        *(
            (name, f"with {count(len(each), 'merge')}")
            for name, each in spec.merges.items()
            if each
        ),
    ]
    return changes + [f"{shorten(name, 24)} {change}" for name, change in by_column]
