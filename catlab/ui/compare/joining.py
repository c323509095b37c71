"""Choosing the attributes and the embedding to join, and the key. By default nothing is joined."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from catlab.cache import bounded_cache
from catlab.comparison.suggestions import possible_keys
from catlab.embedding.settings import VAESettings
from catlab.embedding.support import NO_TENSORFLOW, has_tensorflow
from catlab.embedding.vectors import load_embedding
from catlab.jobs.examples import EXAMPLES, example_of
from catlab.jobs.record import Entry, TableRef, Upload
from catlab.jobs.store import Store
from catlab.jobs.workspace import Workspace
from catlab.runs.labels import run_label
from catlab.runs.run import Run, usable_runs
from catlab.ui import terms
from catlab.ui.form import Form
from catlab.ui.jobs import watch
from catlab.ui.text import literal
from catlab.ui.widgets import action, file_input
from catlab.wording import listing, quote

NOTHING, FROM_FILE = "none", "file"


@dataclass(frozen=True)
class Joined:
    """What is known about the things that the rows refer to."""

    workspace: Workspace
    attributes: TableRef | None
    run: Entry | None
    upload: Upload | None  # an embedding file
    key: str | None = None

    @property
    def sides(self) -> dict[str, str]:
        """The name of each thing chosen."""
        names = {
            "attributes": self.attributes and self.attributes.name,
            "embedding": run_label(self.workspace, self.run)
            if self.run
            else self.upload and self.upload.name,
        }
        return {side: name for side, name in names.items() if name}

    def to_spec(self) -> dict[str, Any]:
        return {
            "run": self.run and self.run.job,
            "embedding": self.upload and self.upload.id,
            "attributes": self.attributes and self.workspace.table_spec(self.attributes),
            "names": self.sides,
        }


def choose(workspace: Workspace, form: Form, ref: TableRef) -> Joined:
    with st.container(width=440):
        st.caption("What is known about a category can stand in for the rows that it lacks.")
        tables = {each.id: each for each in _possible_attributes(workspace, ref)}
        above = st.container()
        run, upload = _embedding(workspace, form, next(iter(tables.values()), ref))
        trained_on = run and Run(workspace.store, run.job).table_ref(run)
        if trained_on:
            tables.setdefault(trained_on.id, trained_on)
        with above:
            chosen = form.select(
                "attributes",
                "Attributes",
                [NOTHING, *tables],
                format_func=lambda table: tables[table].name if table in tables else "None",
                help="A table with a row for each category. Add one with Upload, beside the table.",
            )
        joined = Joined(workspace, tables.get(chosen), run, upload)
        if not joined.sides:
            return joined

        if upload and not joined.attributes:
            entity_id = _id_name(workspace.store, upload.id)
        else:
            entity_id = workspace.table(joined.attributes or trained_on or ref).id_name
        keys = possible_keys(workspace.table(ref), entity_id)
        key = form.select(
            f"on.{entity_id}",
            "Join on",
            keys,
            default=entity_id if entity_id in keys else None,
            placeholder="Choose the column that holds their ids",
        )
        return replace(joined, key=key)


def show_state(workspace: Workspace, form: Form, joined: Joined, target: str) -> bool:
    """Say what is joined, or what stands in the way. Returns whether a comparison can start."""
    if joined.run and not _is_fit_to_join(workspace, form, joined.run, target):
        return False
    if not joined.sides:
        return True
    names = literal(listing(joined.sides.values()))
    if joined.key is None:
        st.info(f"Under Join, choose the column on which to join {names}.")
        return False
    st.caption(f"Joined on {literal(quote(joined.key))}: {names}.")
    return True


def _possible_attributes(workspace: Workspace, ref: TableRef) -> list[TableRef]:
    """Any other table that was uploaded. The built-in purchases also have their merchants."""
    refs = [workspace.table_ref(slot) for slot in ("main", "second")]
    refs = [each for each in refs if each.id != ref.id and not example_of(each.id)]
    if ref.id == EXAMPLES["purchases"].ref.id:
        refs.insert(0, workspace.tables_on_offer()[EXAMPLES["merchants"].ref.id].table)
    return refs


def _embedding(
    workspace: Workspace, form: Form, entities: TableRef
) -> tuple[Entry | None, Upload | None]:
    usable = usable_runs(workspace)
    runs = {
        entry.job: entry
        for entry in workspace.entries("train")
        if entry in usable or entry.job == form.saved.get("embedding")
    }
    labels = {job: run_label(workspace, entry) for job, entry in runs.items()}
    labels = {NOTHING: "None", **labels, FROM_FILE: "An embedding file"}
    choice = form.select(
        "embedding",
        "Embedding",
        list(labels),
        format_func=labels.get,
        help=terms.meaning("embedding"),
    )
    if choice == NOTHING:
        train = partial(_train, workspace, form, entities, VAESettings())
        _training_button(f"Train one on {entities.name}", train)
    if choice != FROM_FILE:
        return runs.get(choice), None
    file_input("CSV or Parquet: an id and the vectors", "embedding", workspace.upload_embedding)
    return None, workspace.record.uploads.get("embedding")


@bounded_cache(32)
def _id_name(store: Store, embedding: str) -> str:
    return str(load_embedding(store.upload_path(embedding)).ids.name)


def _training_button(label: str, train: Callable[[], None]) -> None:
    obstacle = None if has_tensorflow() else NO_TENSORFLOW
    action(label, train, disabled=bool(obstacle), help=obstacle)


def _train(workspace: Workspace, form: Form, ref: TableRef, settings: VAESettings) -> None:
    form.set({"embedding": workspace.train(ref, settings).job})


def _is_fit_to_join(workspace: Workspace, form: Form, entry: Entry, target: str) -> bool:
    """Watch the run to its end. If it saw the target, offer to train it again without."""
    run = Run(workspace.store, entry.job)
    ref = run.table_ref(entry)
    again = partial(_train, workspace, form, ref, run.settings)
    if not watch(workspace, entry, again=again):
        return False
    if target not in run.model().inputs.columns:
        return True
    st.warning(
        f"This embedding was trained on {literal(quote(target))}, so it has seen the answers. "
        "Retrain it without that column, or choose another target."
    )
    without = replace(ref, roles=ref.roles | {target: "ignored"})
    retrain = partial(_train, workspace, form, without, run.settings)
    _training_button(f"Retrain without {target}", retrain)
    return False
