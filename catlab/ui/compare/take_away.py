"""Taking an encoding away: the encoder, new rows encoded by it, the table itself, and the code."""

from dataclasses import asdict, replace

import streamlit as st

from catlab.archive import ENCODER_FILE
from catlab.comparison.results import Results
from catlab.comparison.snippet import encoder_snippet, python_snippet
from catlab.comparison.take_away import savable_arms
from catlab.encoders.arms import ARMS, arm_name
from catlab.jobs.kinds.apply import Applying
from catlab.jobs.kinds.compare import Comparing
from catlab.jobs.kinds.encode import ENCODED, Encoding, encoded_csv
from catlab.jobs.kinds.fit import ENCODER
from catlab.jobs.record import Entry
from catlab.jobs.spec import TableSpec
from catlab.jobs.workspace import Workspace
from catlab.tables.export import file_stem
from catlab.tables.table import Table
from catlab.ui.compare.follow_ups import finished, fitted
from catlab.ui.compare.form import Form
from catlab.ui.data.reading import reading_options
from catlab.ui.text import bullets, literal
from catlab.ui.widgets import action, download, download_table, file_input
from catlab.wording import count

NEW_ROWS = "new_rows"  # the slot of the table that an encoder is applied to
LEAK = "This encoding leaks: a model trained on it trusts rare categories far too much."


def offer(workspace: Workspace, entry: Entry, results: Results) -> None:
    savable, form = savable_arms(results), Form(workspace, f"take_away.{entry.job}")
    arms = list(dict.fromkeys([*savable, *results.arms]))
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        arm = form.select("arm", "Encoding", arms, format_func=arm_name, width=240)
    if ARMS[arm].leaks:
        st.warning(LEAK, icon=":material/warning:")
    if arm not in savable:
        st.info(literal(results.unsavable.get(arm, "This one cannot be saved as an encoder.")))
    elif job := fitted(workspace, entry, arm):
        name = f"{_stem(entry.table_name)}_{arm}{ENCODER_FILE.suffix}"
        with row:
            path = workspace.store.job_folder(job.job) / ENCODER
            download("Download the encoder", path.read_bytes, name, type="primary")
        st.code(encoder_snippet(name), wrap_lines=True)
        _new_rows(workspace, form, job, arm)
    _own_rows(workspace, entry, arm)
    with st.expander("Repeat this comparison in Python"):
        _snippet(workspace, entry, arm)


def _new_rows(workspace: Workspace, form: Form, encoder: Entry, arm: str) -> None:
    def take(name: str, data: bytes) -> None:
        form.set({NEW_ROWS: name})
        workspace.upload(NEW_ROWS, name, data)

    st.markdown("**Apply to new rows**")
    file_input("A table with the same category columns", NEW_ROWS, take)
    if NEW_ROWS not in form.saved:
        return
    reading_options(workspace, NEW_ROWS)
    ref = workspace.record.tables.get(NEW_ROWS)
    if ref is None or ref.name != form.saved[NEW_ROWS]:  # it was meant for another comparison
        return
    spec = Applying(**asdict(workspace.table_spec(ref)), encoder=encoder.job)
    source = replace(encoder, table_name=ref.name, synthetic=False)
    if job := finished(workspace, source, spec, "Encoding the new rows"):
        applied = workspace.progress(job)
        added = count(applied["width"], "encoded column")
        st.markdown(f"**{literal(ref.name)}**: {count(spec.rows, 'row')}, with {added} added.")
        if applied["notes"]:
            st.info(bullets(applied["notes"]))
        _downloads(workspace, job, spec, "New rows", arm)


def _own_rows(workspace: Workspace, entry: Entry, arm: str) -> None:
    st.markdown("**To train a model**, take this table's own rows, each encoded without its label.")
    spec = Encoding(comparison=entry.job, arm=arm)
    if workspace.find(spec) is None:
        action(
            "Encode this table", lambda: workspace.start(spec, entry.table_name, entry.synthetic)
        )
    elif job := finished(workspace, entry, spec, "Encoding every row, cross-fitted"):
        _downloads(workspace, job, workspace.spec(entry, Comparing), "Encoded table", arm)


def _downloads(workspace: Workspace, job: Entry, rows: TableSpec, what: str, arm: str) -> None:
    store, stem = workspace.store, f"{_stem(job.table_name)}_{arm}"
    parquet = store.job_folder(job.job) / ENCODED
    with st.container(horizontal=True):
        download(f"{what} as CSV", lambda: encoded_csv(parquet, rows.open(store)), f"{stem}.csv")
        download(f"{what} as Parquet", parquet.read_bytes, f"{stem}.parquet")


def _stem(table_name: str) -> str:
    return file_stem(table_name.rsplit(".", 1)[0])


def _snippet(workspace: Workspace, entry: Entry, arm: str) -> None:
    """The code, and the files it reads: exact copies of what the comparison used."""
    spec, store = workspace.spec(entry, Comparing), workspace.store
    sources: dict[str, object] = {"roles": spec.changed_roles(store)}
    with st.container(horizontal=True):
        _table_copy(spec.open(store), "table.parquet")
        if embedding := spec.open_embedding(store):
            name = sources["embedding"] = "embedding.parquet"
            download_table(name, embedding.to_frame, name, embedding.metadata)
        if attributes := spec.attributes:
            name = sources["attributes"] = "attributes.parquet"
            sources["attribute_roles"] = attributes.changed_roles(store)
            _table_copy(attributes.open(store), name)
    st.code(python_snippet(spec.question, "table.parquet", arm, **sources), wrap_lines=True)


def _table_copy(table: Table, name: str) -> None:
    """Merged levels are written as merged, since Python is not told of merges."""
    merged = {column: table[column].levels for column in table.merges}
    facts = {"decimal": table.facts.get("decimal")}
    download_table(name, lambda: table.cells.assign(**merged), name, facts)
