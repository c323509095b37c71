"""Taking an encoding away: the encoded table, and the Python that repeats the comparison."""

import pandas as pd
import streamlit as st

from catlab.comparison.results import Results
from catlab.comparison.snippet import python_snippet
from catlab.comparison.take_away import savable_arms
from catlab.encoders.arms import arm_name
from catlab.jobs.kinds.compare import Comparing
from catlab.jobs.kinds.encode import ENCODED, Encoding
from catlab.jobs.record import Entry
from catlab.jobs.spec import Job
from catlab.jobs.workspace import Workspace
from catlab.tables.export import file_stem, to_bytes
from catlab.tables.table import Table
from catlab.ui.compare.form import Form
from catlab.ui.jobs import watch
from catlab.ui.widgets import action, download, download_table


def offer(workspace: Workspace, entry: Entry, results: Results) -> None:
    arms = list(dict.fromkeys([*savable_arms(results), *results.arms]))
    form = Form(workspace, f"take_away.{entry.job}")
    arm = form.select("arm", "Encoding", arms, format_func=arm_name, width=260)
    spec = Encoding(comparison=entry.job, arm=arm)
    if job := finished(workspace, entry, spec, "Encoding every row, cross-fitted"):
        path = workspace.store.job_folder(job.job) / ENCODED
        stem = f"{file_stem(entry.table_name.rsplit('.', 1)[0])}_{arm}"
        with st.container(horizontal=True):
            download(
                "Encoded table as CSV",
                lambda: to_bytes(pd.read_parquet(path), ".csv"),
                f"{stem}.csv",
            )
            download("As Parquet", path.read_bytes, f"{stem}.parquet")
    with st.expander("Repeat this comparison in Python"):
        _snippet(workspace, entry, arm)


def finished(workspace: Workspace, entry: Entry, spec: Job, doing: str) -> Entry | None:
    """The job with this spec, once it is done. It is started if need be, and watched till then."""
    job = workspace.find(spec) or workspace.start(spec, entry.table_name, entry.synthetic)
    if not watch(workspace, job, lambda: (0.5, doing)):
        return None
    if workspace.status(job).state == "stopped":
        action("Start again", lambda: workspace.start_again(job), key=f"again.{job.job}")
        return None
    return job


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
