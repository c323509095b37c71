"""The panels about one row: finding it, its neighbours, and what if it were different."""

import numpy as np
import streamlit as st

from catlab.arrays import IntArray
from catlab.maps import lookup
from catlab.maps.choices import key_columns
from catlab.maps.projections import Map
from catlab.table.columns.facets import LevelFacet
from catlab.ui.explore.mapview import zoom_to_row
from catlab.ui.explore.state import open_panel, open_row_panel
from catlab.ui.terms import explained
from catlab.ui.text import bullets, literal
from catlab.ui.widgets import action, bound
from catlab.wording import count, listing, quote
from catlab.workspace.exploration import Exploration

LISTED = 200
SHARE = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, width=105)


def search(exploration: Exploration) -> None:
    """It is a form, so that Enter searches also when the text has not changed."""
    choices, key = exploration.choices, f"query.{exploration.run.job}"

    def find() -> None:
        exploration.search(st.session_state[key])
        open_row_panel()

    with st.form("search", border=False), st.container(horizontal=True, gap="xsmall", wrap=False):
        if key not in st.session_state or st.session_state[key].strip() != choices.query:
            st.session_state[key] = choices.query
        st.text_input(
            "Search", key=key, placeholder="Search every column", label_visibility="collapsed"
        )
        st.form_submit_button("Find", on_click=find)
        if choices.query:
            st.form_submit_button(
                "✕", help="End the search", on_click=exploration.search, args=("",)
            )
    with st.container():
        if choices.query:
            _matches(exploration)


def neighbours(exploration: Exploration, found: Map) -> None:
    if not (near := chosen_row(exploration, found)):
        return
    if not len(near.rows):
        st.markdown("This is the table's only row, so no other is near it.")
        return
    edits = {} if exploration.moved is None else exploration.choices.edits
    if edits:
        st.caption(literal(f"As it would be with another {listing(edits)}."))
    st.caption(explained("The row, then its nearest neighbours in the embedding."))
    _neighbour_table(exploration, near)
    shared = lookup.shared_levels(exploration.table, near, edits)
    if len(everyone := shared[shared["neighbours"] == 1]):
        in_common = listing(everyone["column"] + ": " + everyone["value"], at_most=3)
        st.markdown(literal(f"All {len(near.rows)} neighbours share {in_common}."))
    if len(shared):
        shares = {"neighbours": SHARE, "all rows": SHARE}
        st.dataframe(shared, hide_index=True, column_config=shares, row_height=28)


def what_if(exploration: Exploration, found: Map) -> None:
    if not (near := chosen_row(exploration, found)):
        return
    choices, editable = exploration.choices, exploration.editable
    names = choices.editing
    if names is None:
        names = [name for name in key_columns(exploration.table) if name in editable]
    with st.grid(2, min_column_width=150, gap="xsmall"):
        for name in names:
            _cell_input(exploration, near.row, name)
    with st.popover("Columns to edit", type="tertiary", key="editing.open"):
        options = {"options": editable, "select_all": False, "width": 340}
        bound(st.multiselect, "Columns to edit", names, choices.edit_only, "editing", **options)
    if not choices.edits:
        st.caption("Change a value, even to one that the model has never seen.")
        return
    vector, notes = exploration.what_if
    before = exploration.neighbours_as_it_is
    moved = f"It moves {np.linalg.norm(vector - before.vector):.2f} to the cross"
    if len(before.rows):
        moved += (
            f" (its nearest neighbour was {before.distances[0]:.2f} away), and keeps "
            f"{np.isin(near.rows, before.rows).sum()} of its {count(len(before.rows), 'neighbour')}"
        )
    moved += "."
    st.markdown(bullets([moved, *notes]) if notes else literal(moved))
    _neighbour_table(exploration, near)


def row_table(exploration: Exploration, rows: IntArray, key: str, frame: object = None) -> None:
    """Rows at a glance. A click on one makes it the chosen row."""
    # Each click makes a new widget, whose callback Streamlit keeps: it must hold nothing large.
    choices, listed = exploration.choices, tuple(rows.tolist())
    key = f"{key}.{choices.row}.{hash(listed)}"

    def choose() -> None:
        for position, _ in st.session_state[key].selection.cells:
            choices.look_at(listed[position])
            open_row_panel()

    st.dataframe(
        lookup.glance(exploration.table, rows, choices.named_by) if frame is None else frame,
        height="content" if len(rows) < 12 else 300,
        hide_index=True,
        column_config={"distance": st.column_config.NumberColumn(format="%.2f")}
        if frame is not None and "distance" not in exploration.table.columns
        else None,
        key=key,
        on_select=choose,
        selection_mode="single-cell",
        row_height=28,
        placeholder="",
    )


def _matches(exploration: Exploration) -> None:
    choices, matches = exploration.choices, exploration.matches
    if not len(matches.rows):
        st.warning(literal(f"No row contains {quote(choices.query)}."))
    if len(matches.rows) < 2:
        return

    def select() -> None:
        exploration.select_matches()
        open_panel("Region")

    rows = matches.rows[:LISTED]
    names = zip(
        rows.tolist(), lookup.row_names(exploration.table, rows, choices.named_by), strict=True
    )
    labels = {row: f"{place}. {name}" for place, (row, name) in enumerate(names, 1)}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        bound(
            st.selectbox,
            f"{len(matches.rows):,} rows match, in {listing(matches.columns, at_most=2)}",
            choices.row if choices.row in labels else None,
            lambda row: None if row is None else choices.look_at(row),
            f"match.{choices.query}",
            options=list(labels),
            format_func=labels.__getitem__,
            placeholder="Choose one",
        )
        action("Select all", select)


def chosen_row(exploration: Exploration, found: Map) -> lookup.Neighbourhood | None:
    if not (near := exploration.neighbours):
        st.markdown("Click a point, or search for a row.")
        return None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        [name] = lookup.row_names(
            exploration.table, np.array([near.row]), exploration.choices.named_by
        )
        st.markdown(f"◆ **{literal(name[:200])}**", width="stretch")
        if found.is_flat:
            action("Zoom to it", lambda: zoom_to_row(exploration, found), size="small")
        if exploration.choices.edits:
            action("Reset", exploration.choices.edits.clear, size="small")
        else:
            action("Let go", exploration.choices.let_go, size="small")
    return near


def _neighbour_table(exploration: Exploration, near: lookup.Neighbourhood) -> None:
    choices = exploration.choices
    edits = {} if exploration.moved is None else choices.edits
    frame = near.to_frame(exploration.table, edits, choices.named_by)
    row_table(exploration, np.r_[near.row, near.rows], "neighbours", frame)


def _cell_input(exploration: Exploration, row: int, name: str) -> None:
    original, facet = lookup.cell(exploration.table, name, row), exploration.facet(name)
    text, key = exploration.choices.edits.get(name, original), f"edit.{name}"

    def take(typed: str | None) -> None:
        exploration.edit(row, name, typed or "")

    if isinstance(facet, LevelFacet):
        levels = dict.fromkeys(filter(None, [original, text, *facet.names[: 10 * LISTED].tolist()]))
        options = {"options": list(levels), "index": None, "accept_new_options": True}
        bound(st.selectbox, name, text or None, take, key, placeholder="blank", **options)
    else:
        bound(st.text_input, name, text, take, key, placeholder="blank")
