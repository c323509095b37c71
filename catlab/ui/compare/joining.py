"""Choosing the attributes and the embedding to join, and the key. By default nothing is joined."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from catlab.cache import bounded_cache
from catlab.comparison.jobs import CompareJob
from catlab.comparison.suggestions import possible_keys
from catlab.server.job import TableSpec
from catlab.server.store import Store
from catlab.table.formats.layout import match_names
from catlab.ui import terms
from catlab.ui.data.table import reading_options, role_editor
from catlab.ui.form import Form
from catlab.ui.jobs import watch
from catlab.ui.text import literal
from catlab.ui.widgets import action, file_input, folded
from catlab.vae.settings import VAESettings
from catlab.vae.support import NO_TENSORFLOW, has_tensorflow
from catlab.vae.vectors import load_embedding
from catlab.wording import listing, quote
from catlab.workspace.examples import EXAMPLES, example_of
from catlab.workspace.record import Entry, TableRef, Upload
from catlab.workspace.runs import Run, run_label, usable_runs
from catlab.workspace.workspace import Workspace

NOTHING, FROM_FILE = "none", "file"
SLOT = "attributes"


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
        tables = {each.id: each for each in _possible_attributes(workspace, form, ref)}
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
                help="A table with a row for each category, such as the merchants of transactions.",
            )
            _upload_attributes(workspace, form, chosen)
        joined = Joined(workspace, tables.get(chosen), run, upload)
        if not joined.sides:
            return joined

        sources = joined.to_spec()
        entity_id = _entity_id(
            workspace, sources["attributes"], sources["embedding"], sources["run"]
        )
        keys = possible_keys(workspace.table(ref), entity_id)
        key = form.select(
            f"on.{entity_id}",
            "Join on",
            keys,
            default=entity_id if entity_id in keys else None,
            placeholder="Choose the column that holds their ids",
        )
        return replace(joined, key=key)


def choices_for(workspace: Workspace, spec: CompareJob) -> dict[str, Any]:
    """The choices that join what this comparison joined. Its embedding file is put back in use."""
    if spec.embedding:
        upload = Upload(spec.embedding, spec.names.get("embedding", "embedding"))
        workspace.keep_file("embedding", upload.name, workspace.file(upload))
    choices: dict[str, Any] = {
        "attributes": spec.attributes.table if spec.attributes else NOTHING,
        "embedding": FROM_FILE if spec.embedding else spec.run or NOTHING,
    }
    if spec.sides:
        entity_id = _entity_id(workspace, spec.attributes, spec.embedding, spec.run)
        choices[f"on.{entity_id}"] = spec.question.on
    return choices


def comparisons(workspace: Workspace) -> list[tuple[Entry, CompareJob]]:
    """The most recently used comes last."""
    entries = reversed(workspace.entries(CompareJob.kind()))
    return [(entry, workspace.spec(entry, CompareJob)) for entry in entries]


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


def _possible_attributes(workspace: Workspace, form: Form, ref: TableRef) -> list[TableRef]:
    """Any other table in use that was uploaded. The built-in purchases also have their merchants.

    So is the one that a comparison joined, if the visitor has come back to that.
    """
    refs = [workspace.table_ref(slot) for slot in (SLOT, "main", "second")]
    refs = [each for each in refs if each.id != ref.id and not example_of(each.id)]
    if ref.id == EXAMPLES["purchases"].ref.id:
        refs.insert(0, workspace.tables_on_offer()[EXAMPLES["merchants"].ref.id].table)
    for _, spec in reversed(comparisons(workspace)):
        joined, known = spec.attributes, [each.id for each in refs]
        if joined and joined.table == form.saved.get("attributes") and joined.table not in known:
            name = spec.names.get("attributes", "attributes")
            refs.append(TableRef(joined.table, name, joined.roles, merges=joined.merges))
    return refs


def _upload_attributes(workspace: Workspace, form: Form, chosen: str) -> None:
    """They have a slot of their own, so the table to compare on stays."""

    def join() -> None:
        form.set({"attributes": workspace.table_ref(SLOT).id})

    def take(name: str, data: bytes) -> None:
        workspace.upload(SLOT, name, data)
        join()

    file_input("Or upload a table to join", SLOT, take)
    reading_options(workspace, SLOT, then=join)
    if SLOT in workspace.record.tables and chosen == workspace.table_ref(SLOT).id:
        folded("Its columns' roles", "attributes.roles", partial(role_editor, workspace, SLOT))


def _entity_id(
    workspace: Workspace, attributes: TableSpec | None, embedding: str | None, run: str | None
) -> str:
    """What the joined side calls its ids."""
    if attributes:
        return workspace.table(TableRef(attributes.table, "", attributes.roles)).id_name
    if embedding:
        return _id_name(workspace.store, embedding)
    return Run(workspace.store, str(run)).table().id_name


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


def _training_button(label: str, train: Callable[[], None], **look: Any) -> None:
    obstacle = None if has_tensorflow() else NO_TENSORFLOW
    action(label, train, disabled=bool(obstacle), help=obstacle, **look)


def _train(workspace: Workspace, form: Form, ref: TableRef, settings: VAESettings) -> None:
    form.set({"embedding": workspace.train(ref, settings).job})


def _is_fit_to_join(workspace: Workspace, form: Form, entry: Entry, target: str) -> bool:
    """Watch the run to its end. If it saw the target, offer to train it again without."""
    run = Run(workspace.store, entry.job)
    ref = run.table_ref(entry)
    again = partial(_train, workspace, form, ref, run.settings)
    if not watch(workspace, entry, again=again):
        return False
    if not (seen := match_names([target], run.model().inputs.columns).get(target)):
        return True
    st.info(f"This embedding was trained on {literal(quote(seen))}, so it has seen the answers.")
    without = replace(ref, roles=ref.roles | {seen: "ignored"})
    retrain = partial(_train, workspace, form, without, run.settings)
    _training_button(f"Retrain without {target}", retrain, type="primary", width="stretch")
    return False
