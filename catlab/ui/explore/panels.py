"""The questions under the map: neighbours, a region, clusters, and what if."""

import numpy as np
import pandas as pd
import streamlit as st

from catlab.charts import palette
from catlab.jobs import run_maps
from catlab.jobs.runs import Run
from catlab.maps import lookup
from catlab.maps.colouring import key_columns
from catlab.maps.regions import traits
from catlab.tables.export import side_by_side
from catlab.ui.explore.focus import focus_of
from catlab.ui.explore.mapview import BY_CLUSTER, colour_key
from catlab.ui.text import bullets, literal, showing_errors
from catlab.ui.widgets import action, download_table
from catlab.wording import count, listing, quote

ROWS_SHOWN = 200
SHARE = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)


def neighbours(run: Run) -> None:
    if (row := _choose_row(run, "neighbours")) is not None:
        _show_neighbours(run, lookup.neighbourhood(run.embedding().vectors, row))


def region(run: Run) -> None:
    table, focus = run.table(), focus_of(run)
    if focus.region is None:
        st.markdown("Choose **Lasso** or **Box** and draw on the map, to get a region's rows.")
        return
    rows = focus.region.rows
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"The region holds **{count(len(rows), 'row')}** of {len(table):,}.")
        download_table("Download these rows", lambda: lookup.source_rows(table, rows), "region.csv")
        action("Clear", lambda: setattr(focus, "region", None), type="tertiary")
    if found := traits(table, np.isin(np.arange(len(table)), rows))[:6]:
        frame = pd.DataFrame(
            [(str(trait), trait.inside, trait.outside) for trait in found],
            columns=["What sets them apart", "Inside", "Outside"],
        )
        st.dataframe(frame, hide_index=True, column_config={"Inside": SHARE, "Outside": SHARE})
    st.dataframe(lookup.source_rows(table, rows[:ROWS_SHOWN]), hide_index=True, placeholder="")
    if len(rows) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN} of {len(rows):,}. The download has them all.")


def clusters(run: Run) -> None:
    table, focus = run.table(), focus_of(run)

    def find() -> None:
        focus.clusters = st.session_state["cluster_count"]
        st.session_state[colour_key(run)] = BY_CLUSTER

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.slider("How many", 2, len(palette.GROUPS), 6, key="cluster_count", width=280)
        action("Find clusters and colour by them", find, type="primary")
    if focus.clusters:
        found = run_maps.clusters(run, focus.clusters)
        frame = pd.DataFrame({"What sets it apart": found.descriptions, "Rows": found.sizes})
        st.dataframe(
            frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="Cluster")), width="content"
        )
        st.caption("k-means on the whole vectors, not on the map.")

        def labelled() -> pd.DataFrame:
            about = np.array(found.descriptions, dtype=object)[found.numbers - 1]
            return side_by_side(
                table.ids, pd.DataFrame({"cluster": found.numbers, "description": about})
            )

        download_table("Download each row's cluster", labelled, "clusters.csv")


def what_if(run: Run) -> None:
    if (row := _choose_row(run, "what_if")) is None:
        return
    table, focus, model = run.table(), focus_of(run), run.model()
    editable = [name for name in model.inputs.columns if name in table.columns]
    key = f"edit.{run.job}.{row}"
    default = [name for name in key_columns(table) if name in editable]
    names = st.multiselect("Columns to edit", editable, default, key=key, select_all=False)
    original = table.cells.iloc[[row]].astype("str").fillna("").iloc[0]

    def apply() -> None:
        typed = {name: st.session_state[f"{key}.{name}"].strip() for name in names}
        focus.edits = {name: text for name, text in typed.items() if text != original[name]}

    with st.form(f"{key}.form", border=False):
        with st.grid(4):
            for name in names:
                st.text_input(
                    literal(name), focus.edits.get(name, original[name]), key=f"{key}.{name}"
                )
        st.form_submit_button("See where it lands", on_click=apply, type="primary")
    if not focus.edits:
        st.caption("Type any value, even one that the model has never seen.")
        return
    with showing_errors():
        vectors = run.embedding().vectors
        vector, notes = lookup.what_if(model, table, row, focus.edits)
        before, after = (lookup.neighbourhood(vectors, row, each) for each in (None, vector))
        moved = (
            f"The row moves {np.linalg.norm(vector - vectors[row]):.2f} (its nearest neighbour was "
            f"{before.distances[0]:.2f} away) and keeps {np.isin(after.rows, before.rows).sum()} "
            f"of its {count(len(before.rows), 'neighbour')}. It is the cross on the map."
        )
        st.markdown(bullets([moved, *notes]))
        st.dataframe(after.to_frame(table).iloc[1:], hide_index=True, placeholder="")


def _choose_row(run: Run, key: str) -> int | None:
    table, focus = run.table(), focus_of(run)
    key = f"search.{key}"

    def search() -> None:
        query = st.session_state[key]
        if query.strip() and len(rows := lookup.find_rows(table, query)):
            focus.look_at(int(rows[0]))

    query = st.text_input(
        f"Search by {literal(table.id_name)}, or click a point",
        key=key,
        on_change=search,
        placeholder=f"For example {table.ids.iloc[0]}",
        width=420,
    )
    rows = lookup.find_rows(table, query) if query.strip() else None
    if rows is not None and not len(rows):
        st.warning(literal(f"No {table.id_name} contains {quote(query)}."))
    elif rows is not None and len(rows) > 1 and focus.row in rows:
        choice = f"{key}.{query}"
        st.selectbox(
            f"{len(rows):,} rows match",
            rows[:ROWS_SHOWN].tolist(),
            format_func=lambda row: f"{table.ids.iloc[row]} (row {row})",
            key=choice,
            on_change=lambda: focus.look_at(st.session_state[choice]),
            width=420,
        )
    if focus.row is not None:
        st.markdown(f"Chosen: **{literal(table.id_name)} {literal(table.ids.iloc[focus.row])}**")
    return focus.row


def _show_neighbours(run: Run, near: lookup.Neighbourhood) -> None:
    table = run.table()
    shared = lookup.shared_levels(table, near)
    everyone = shared[shared["neighbours"] == 1]
    if len(everyone):
        traits_text = listing(everyone["column"] + " = " + everyone["value"])
        st.markdown(literal(f"All {len(near.rows)} neighbours share {traits_text}."))
    distance = {"distance": st.column_config.NumberColumn(format="%.2f")}
    st.dataframe(
        near.to_frame(table),
        hide_index=True,
        height="content",
        placeholder="",
        column_config=distance,
    )
    if len(shared):
        st.caption("How many of them share each of its levels, beside how common that level is:")
        st.dataframe(
            shared, hide_index=True, column_config={"neighbours": SHARE, "all rows": SHARE}
        )
