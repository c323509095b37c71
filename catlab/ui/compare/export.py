"""The Export tab: the encoder, new rows encoded by it, the table itself, and the code."""

from dataclasses import asdict, replace
from functools import partial

import streamlit as st

from catlab.archive import ENCODER_FILE
from catlab.comparison.export import encoder_snippet, python_snippet, savable_encodings
from catlab.comparison.jobs import (
    ENCODED,
    ENCODER,
    ApplyJob,
    CompareJob,
    EncodeJob,
    FitJob,
    csv_size,
    encoded_csv,
    zipped_csv,
)
from catlab.comparison.results import Results
from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.server.job import TableSpec
from catlab.table.table import Table
from catlab.ui.compare import new_entities
from catlab.ui.data.table import reading_options
from catlab.ui.downloads import download, download_table, table_stem
from catlab.ui.form import Form
from catlab.ui.jobs import finished
from catlab.ui.terms import explained
from catlab.ui.text import bullets, literal
from catlab.ui.widgets import action, file_input
from catlab.wording import count
from catlab.workspace.record import Entry
from catlab.workspace.workspace import Workspace

NEW_ROWS = "new_rows"  # with a comparison's id, the slot of the table that its encoder is given
LEAK = "This encoding leaks: a model trained on it trusts rare categories far too much."
GIVES_AWAY = (
    "The encoder's file gives away the target of every category that has one row, so share it "
    "only as you would the table."
)
LARGEST_PLAIN_CSV = 25 * 10**6  # bytes; a larger one is zipped


def show_exports(workspace: Workspace, entry: Entry, results: Results) -> None:
    savable, form = savable_encodings(results), Form(workspace, f"take_away.{entry.job}")
    encodings, width = list(dict.fromkeys([*savable, *results.encodings])), None
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        encoding = form.select("arm", "Encoding", encodings, format_func=encoding_name, width=240)
    stem = f"{download_stem(entry)}_{encoding}"
    if ENCODINGS[encoding].leaks:
        st.warning(explained(LEAK), icon=":material/warning:")
    if encoding not in savable:
        st.info(literal(results.unsavable.get(encoding, "This one cannot be saved as an encoder.")))
    elif job := finished(workspace, entry, FitJob(comparison=entry.job, encoding=encoding)):
        name, width = stem + ENCODER_FILE.suffix, workspace.progress(job).get("width")
        with row:
            path = workspace.store.job_folder(job.job) / ENCODER
            download("Download the encoder", path.read_bytes, name, type="primary")
        if _reads_target(workspace.spec(entry, CompareJob), encoding):
            st.caption(GIVES_AWAY)
        if key := workspace.progress(job).get("class_key"):
            st.caption(literal(" ".join(key)))
        st.code(encoder_snippet(name), wrap_lines=True)
        _new_rows(workspace, entry, job, stem)
    _own_rows(workspace, entry, encoding, width, stem)
    with st.expander("Repeat this comparison in Python"):
        _snippet(workspace, entry, encoding)


def download_winner(workspace: Workspace, entry: Entry, results: Results) -> None:
    """The best encoding that can be saved, fitted on all rows."""
    if honest := [each for each in savable_encodings(results) if not ENCODINGS[each].leaks]:
        best = honest[0]
        if job := finished(workspace, entry, FitJob(comparison=entry.job, encoding=best)):
            path = workspace.store.job_folder(job.job) / ENCODER
            name = f"{download_stem(entry)}_{best}{ENCODER_FILE.suffix}"
            label = f"Download the encoder: {encoding_name(best)}"
            about = "Export has the Python that loads it. "
            about += GIVES_AWAY * _reads_target(workspace.spec(entry, CompareJob), best)
            download(label, path.read_bytes, name, type="primary", help=about)


def download_stem(comparison: Entry) -> str:
    """How the name of each of a comparison's downloads starts."""
    return f"{table_stem(comparison.table_name)}_comparison_{comparison.number}"


def _reads_target(comparison: CompareJob, encoding: str) -> bool:
    question = comparison.question
    return ENCODINGS[encoding].reads_target(question.columns or (), question.on or "")


def _new_rows(workspace: Workspace, entry: Entry, encoder: Entry, stem: str) -> None:
    record, own = workspace.record, f"{NEW_ROWS}.{entry.job}"
    st.markdown("**Apply to new rows**")
    file_input("A table with the same category columns", own, partial(workspace.upload, own))
    reading_options(workspace, own)
    encoding = workspace.spec(encoder, FitJob).encoding
    sides = new_entities.sides(workspace, entry, encoding)
    if sides:
        new_entities.ask(workspace, entry, sides)
    given = [own, *(new_entities.slot(side, entry) for side in sides)]
    if (ref := record.tables.get(own)) is None or not record.refused.keys().isdisjoint(given):
        return
    entities = new_entities.given(workspace, entry, encoding)
    spec = ApplyJob(**asdict(workspace.table_spec(ref)), encoder=encoder.job, entities=entities)
    source = replace(encoder, table_name=ref.name, synthetic=False)
    if job := finished(workspace, source, spec):
        added = count(workspace.progress(job)["width"], "encoded column")
        st.markdown(f"**{literal(ref.name)}**: {count(spec.rows, 'row')}, with {added} added.")
        _downloads(workspace, job, spec, "New rows", f"{stem}_{table_stem(ref.name)}")


def _own_rows(
    workspace: Workspace, entry: Entry, encoding: str, width: int | None, stem: str
) -> None:
    """`width` is the number of encoded columns, where it is known before the table is encoded."""
    table = workspace.spec(entry, CompareJob)
    spec = EncodeJob(comparison=entry.job, encoding=encoding)
    supervised = _reads_target(table, encoding)
    if ENCODINGS[encoding].leaks:
        how = "each encoded **with** its own label"
    elif supervised and table.question.time is not None:
        how = "each encoded from earlier rows only, which leaves blanks in the earliest"
    else:
        how = "each encoded without its label"
        how += " (cross-fitting)" * supervised
    st.markdown(explained(f"**To train a model**, take this table's own rows, {how}."))
    if width is not None:
        added = f"{count(width, 'encoded column')} added: {count(table.rows * width, 'number')}"
        st.caption(f"{count(table.rows, 'row')}, with {added}.")
    if workspace.find(spec) is None:
        action(
            "Encode this table", lambda: workspace.start(spec, entry.table_name, entry.synthetic)
        )
    elif job := finished(workspace, entry, spec):
        _downloads(workspace, job, table, "Encoded table", stem)


def _downloads(workspace: Workspace, job: Entry, rows: TableSpec, what: str, stem: str) -> None:
    """An encoded table's notes and its sizes, and then its files."""
    store, name = workspace.store, f"{stem}.csv"
    parquet = store.job_folder(job.job) / ENCODED
    if notes := workspace.progress(job).get("notes"):
        st.info(explained(bullets(notes)))
    size = csv_size(parquet)
    sizes = f"About {_size(size)} as CSV, and {_size(parquet.stat().st_size)} as Parquet."
    st.caption(explained(sizes))
    with st.container(horizontal=True):
        if size <= LARGEST_PLAIN_CSV:
            download(f"{what} as CSV", lambda: encoded_csv(parquet, rows.open(store)), name)
        else:
            label = f"{what} as CSV, zipped"
            download(label, lambda: zipped_csv(parquet, rows.open(store), name), f"{name}.zip")
        download(f"{what} as Parquet", parquet.read_bytes, f"{stem}.parquet")


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 10**6 else f"{max(1, round(size / 1e3))} kB"


def _snippet(workspace: Workspace, entry: Entry, encoding: str) -> None:
    """The code, and the files it reads: exact copies of what the comparison used."""
    spec, store, stem = workspace.spec(entry, CompareJob), workspace.store, download_stem(entry)
    table = f"{stem}_table.parquet"
    sources: dict[str, object] = {"roles": spec.changed_roles(store)}
    with st.container(horizontal=True):
        _table_copy(spec.open(store), table)
        if embedding := spec.open_embedding(store):
            name = sources["embedding"] = f"{stem}_embedding.parquet"
            download_table(name, embedding.to_frame, name, embedding.metadata)
        if attributes := spec.attributes:
            name = sources["attributes"] = f"{stem}_attributes.parquet"
            sources["attribute_roles"] = attributes.changed_roles(store)
            _table_copy(attributes.open(store), name)
    st.code(python_snippet(spec.question, table, encoding, **sources), wrap_lines=True)


def _table_copy(table: Table, name: str) -> None:
    """Merged levels are written as merged, since Python is not told of merges."""
    merged = {column: table[column].levels for column in table.merges}
    facts = {"decimal": table.facts.get("decimal")}
    download_table(name, lambda: table.cells.assign(**merged), name, facts)
