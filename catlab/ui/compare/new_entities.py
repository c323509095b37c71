"""Attributes and vectors for entities that are new since a comparison."""

from functools import partial

import streamlit as st

from catlab.comparison.jobs import CompareJob, NewEntities
from catlab.encoders.encodings import ENCODINGS
from catlab.ui.data.table import reading_options
from catlab.ui.text import literal
from catlab.ui.widgets import action, file_input
from catlab.workspace.record import Entry
from catlab.workspace.workspace import Workspace


def sides(workspace: Workspace, comparison: Entry, encoding: str) -> list[str]:
    """The "attributes" and the "embedding", as far as this encoding was fitted with them."""
    joined = workspace.spec(comparison, CompareJob).sides
    return [side for side in joined if side in ENCODINGS[encoding].reads]


def slot(side: str, comparison: Entry) -> str:
    return f"new_{side}.{comparison.job}"


def ask(workspace: Workspace, comparison: Entry, wanted: list[str]) -> None:
    for side in wanted:
        own, is_table = slot(side, comparison), side == "attributes"
        take = (
            partial(workspace.upload, own)
            if is_table
            else partial(workspace.upload_embedding, slot=own)
        )
        file_input(f"Optional: the {side} of any entities that are new", own, take)
        if is_table:
            reading_options(workspace, own)
        if upload := workspace.record.uploads.get(own):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(f"Also using the {side} in {literal(upload.name)}.", width="content")
                action(
                    "Remove", partial(workspace.empty, own), type="tertiary", key=f"remove.{own}"
                )


def given(workspace: Workspace, comparison: Entry, encoding: str) -> NewEntities:
    """Those that were uploaded for the comparison, and that this encoding can use."""
    record = workspace.record
    slots = {side: slot(side, comparison) for side in sides(workspace, comparison, encoding)}
    table = record.tables.get(slots.get("attributes", ""))
    vectors = record.uploads.get(slots.get("embedding", ""))
    return NewEntities(
        workspace.table_spec(table) if table else None, vectors.id if vectors else None
    )
