"""A training run as the pages read, name and replay it. What is slow to work out is cached."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from catlab.cache import MB, bounded_cache, bytes_in
from catlab.files import log_damage, read_bytes, version
from catlab.maps.choices import key_columns
from catlab.maps.columns import ColumnSample
from catlab.server.progress import PROGRESS
from catlab.server.store import Store, read_record
from catlab.settings import specs
from catlab.stored import unpack
from catlab.table.columns.facets import Facet
from catlab.table.columns.kind import Novelty
from catlab.table.table import Table
from catlab.vae.history import History, Replay, frame_rows, frame_type, make_frame
from catlab.vae.jobs import FRAMES, MODEL, TrainJob
from catlab.vae.model import Model
from catlab.vae.quality import Quality, judge_quality, trade
from catlab.vae.saving import load_model
from catlab.vae.settings import WEIGHT, VAESettings
from catlab.vae.vectors import Embedding
from catlab.wording import count, listing, quote, shorten
from catlab.workspace.examples import example_of
from catlab.workspace.record import Entry, TableRef
from catlab.workspace.workspace import Workspace

COLOURS = "colours"  # among the visitor's choices
GROUPING = 3  # times the weight, for a column to group by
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
    def spec(self) -> TrainJob:
        return TrainJob.load(self.store, self.job)

    @property
    def settings(self) -> VAESettings:
        return self.spec.settings

    @property
    def has_model(self) -> bool:
        return (self.folder / MODEL).exists()

    @property
    def has_plane(self) -> bool:
        return self.settings.latent_size == 2

    def history(self) -> History:
        return self._history(version(self.folder / PROGRESS))

    @bounded_cache(64)
    def _history(self, file_version: object) -> History:
        saved = read_record(self.folder / PROGRESS, partial(unpack, History))
        return saved or History(self.settings.epochs)

    def table(self) -> Table:
        return self.spec.open(self.store)

    @bounded_cache(48)
    def facet(self, name: str) -> Facet:
        return self.table().facet(name)

    @bounded_cache(16)
    def columns(self) -> ColumnSample:
        return ColumnSample.of(self.table())

    @property
    def usual_colour(self) -> str:
        """The column that the embedding shows best. A built-in table names its own."""
        return self._usual_colour()

    @bounded_cache(256)
    def _usual_colour(self) -> str:
        if example := example_of(self.spec.table):
            return example.colour
        table, sample = self.table(), self.columns()
        expected = key_columns(table)[0] if table.schema else None
        best = sample.best_shown(self.embedding().vectors[sample.rows], expected)
        return [*best, *key_columns(table)][0]

    @bounded_cache(256)
    def training_colour(self, has_ended: bool) -> str:
        """The column that training is likely to show best, unless its end shows one far better."""
        if self.has_plane and (example := example_of(self.spec.table)):
            return example.colour
        table = self.table()
        sample = ColumnSample.of(table, frame_rows(len(table)))
        if not has_ended:
            return [*sample.first_guess(), *key_columns(table)][0]
        guess, frames = self.training_colour(False), replay(self, is_live=False).frames
        best = sample.best_shown(frames[-1]["places"].astype(float), guess) if len(frames) else []
        return [*best, guess][0]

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
    def respellings(self) -> list[Novelty]:
        return self.model().inputs.respellings(self.table())

    def novelties(self) -> list[Novelty]:
        return self.model().inputs.novelties(self.table())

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


def live_runs(workspace: Workspace) -> list[Entry]:
    return [entry for entry in workspace.entries("train") if workspace.status(entry).is_live]


def chosen_colour(workspace: Workspace, run: Run) -> str | None:
    """The column that the visitor last chose to colour this table by, on any page or run."""
    chosen = workspace.recall(COLOURS).get(run.spec.table)
    return chosen if chosen in run.spec.roles else None


def choose_colour(workspace: Workspace, table_id: str, column: str) -> None:
    workspace.remember(COLOURS, {table_id: column})


def group_by(workspace: Workspace, entry: Entry, column: str) -> Entry:
    """Train as this run was trained, with more weight on one column."""
    run = Run(workspace.store, entry.job)
    weight = min(GROUPING * run.settings.weights.get(column, 1), WEIGHT.high)
    settings = replace(run.settings, weights={**run.settings.weights, column: weight})
    choose_colour(workspace, run.spec.table, column)
    return workspace.train(run.table_ref(entry), settings)


def cost_of_grouping(workspace: Workspace, run: Run, column: str) -> str:
    """What more weight on a column did, if the visitor has the same run with less. Or else ""."""

    def weight(each: Run) -> float:
        return each.settings.weights.get(column, 1)

    def but_for_it(each: Run) -> TrainJob:
        weights = {**each.settings.weights, column: 1}
        return replace(each.spec, settings=replace(each.settings, weights=weights))

    runs = [Run(workspace.store, entry.job) for entry in usable_runs(workspace)]
    lighter = [
        each for each in runs if weight(each) < weight(run) and but_for_it(each) == but_for_it(run)
    ]
    if not lighter:
        return ""
    return trade(max(lighter, key=weight).quality(), run.quality(), column)


@bounded_cache(200 * MB, bytes_in)
def kept_model(store: Store, upload: str) -> Model:
    return load_model(store.upload_path(upload))


def changes_since(workspace: Workspace, entry: Entry) -> str:
    """How the Data page's table now differs from a run's, as a sentence; "" if it does not."""
    spec, ref = workspace.spec(entry, TrainJob), workspace.table_ref()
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
    spec = workspace.spec(entry, TrainJob)
    changes, table = _changes(workspace.store, spec), entry.table_name
    namesakes = [
        workspace.spec(each, TrainJob)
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


def _changes(store: Store, spec: TrainJob) -> list[str]:
    """The settings, weights, roles and merges that are not the defaults."""
    settings = spec.settings
    given = settings.without_defaults(spec.rows, spec.roles)
    changes = [
        f"{each.label} {each.format(getattr(settings, name))}"
        for name, each in specs(settings).items()
        if getattr(given, name) != getattr(VAESettings(settings.preset), name)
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


def replay(run: Run, is_live: bool) -> Replay:
    """Read once for each state of the run's files, however many visitors are watching."""
    return _replay(run, is_live, version(run.folder / FRAMES), version(run.folder / PROGRESS))


@bounded_cache(40 * MB, lambda found: found.frames.nbytes + MB // 2)
def _replay(run: Run, is_live: bool, *versions: object) -> Replay:
    history, record, path = run.history(), frame_type(run.spec.rows), run.folder / FRAMES
    data = read_bytes(path) if path.exists() else b""
    frames = np.frombuffer(data, record, len(data) // record.itemsize)  # the last may be half done
    if not _are_sound(frames, history.planned_epochs):
        log_damage(path, "these are not the run's frames")
        frames = frames[:0]
    if not len(frames) and not is_live and run.has_model:
        frames = _final_frame(run, history)[None]
    return Replay(frames, history)


def _are_sound(frames: np.ndarray, planned_epochs: int) -> bool:
    epochs, units = frames["epoch"], frames["unit"]
    in_range = (epochs >= 0) & (epochs <= planned_epochs) & np.isfinite(units)
    return bool(in_range.all() and (np.diff(epochs) > 0).all())


def _final_frame(run: Run, history: History) -> np.ndarray:
    """A run with no frames, such as that of a saved model, shows where it ended."""
    vectors = run.embedding().vectors[frame_rows(run.spec.rows)]
    if vectors.shape[1] == 2:
        vectors = vectors / run.model().arrays["axis_scale"]
    return make_frame(history.best.epoch if history.best else 0, vectors)
