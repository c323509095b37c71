import streamlit as st

from catlab.maps.choices import LEVELS
from catlab.ui.explore import (
    controls,
    exports,
    levels,
    mapview,
    reconstruction,
    region,
    rows,
    segments,
    state,
)
from catlab.ui.explore.state import explore
from catlab.ui.explore.views import current_map, current_view
from catlab.ui.frame import open_page
from catlab.ui.runs import choose_run
from catlab.workspace.runs import usable_runs

workspace = open_page(__file__)
picture, side = state.map_and_side()
header, notes = side.container(gap="xxsmall"), side.container()
with picture:
    entry, _ = choose_run(workspace, header, notes if usable_runs(workspace) else picture)

with side:
    exploration = explore(workspace, entry)
    with st.container():
        if controls.follow(exploration):
            exploration = explore(workspace, entry)
    found = current_map(exploration)
with picture, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    controls.show(exploration)
    exports.show(exploration, found)
if current_view(exploration) == LEVELS:
    with picture:
        levels.show_map(exploration)
    with side:
        levels.show_panel(exploration)
    st.stop()

with picture:
    mapview.show(exploration, found)
with side:
    mapview.show_notes(exploration)
    with st.container():
        mapview.small_maps(exploration, found)
        controls.picked_levels(exploration)
    rows.search(exploration)
    state.tabs(
        {
            "Neighbours": lambda: rows.neighbours(exploration, found),
            "Row": lambda: reconstruction.show(exploration, found),
            "What if": lambda: rows.what_if(exploration, found),
            "Region": lambda: region.show(exploration),
            "Segments": lambda: segments.show(exploration, found),
        }
    )
