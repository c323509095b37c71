"""What the visitor has singled out in a run. It outlives the chart, which each redraw replaces."""

from dataclasses import dataclass, field

import streamlit as st

from catlab.arrays import FloatArray, IntArray
from catlab.jobs.runs import Run


@dataclass(frozen=True, eq=False)
class Region:
    rows: IntArray
    outline: FloatArray
    map_key: str  # the map that it was drawn on
    chart_key: str  # and the very chart, which shows the lasso itself


@dataclass
class Focus:
    job: str
    row: int | None = None
    edits: dict[str, str] = field(default_factory=dict)  # of that row, for "What if"
    region: Region | None = None
    clusters: int | None = None  # how many were asked for

    def look_at(self, row: int) -> None:
        if row != self.row:
            self.row, self.edits = row, {}


def focus_of(run: Run) -> Focus:
    if getattr(st.session_state.get("focus"), "job", None) != run.job:
        st.session_state["focus"] = Focus(run.job)
    focus: Focus = st.session_state["focus"]
    return focus
