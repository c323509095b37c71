"""The Segments panel."""

from functools import partial

import numpy as np
import streamlit as st

from catlab.maps.choices import SEGMENTS
from catlab.maps.exports import segment_report
from catlab.maps.projections import Map
from catlab.maps.rules import LONGEST_NAME
from catlab.maps.segments import MAX_SEGMENTS, Segment, Segments
from catlab.table.columns.facets import Filter
from catlab.ui.downloads import download, download_table, run_stem
from catlab.ui.explore.region import rule_table
from catlab.ui.explore.rows import row_table
from catlab.ui.jobs import watch
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.ui.widgets import action, bound
from catlab.wording import count
from catlab.workspace.exploration import Exploration


def show(exploration: Exploration, found: Map) -> None:
    if (job := exploration.segments_job) is None:
        st.markdown(
            explained("Split the rows into a few segments, each with a name and a profile.")
        )
        action("Find segments", partial(exploration.find_segments, 0), type="primary")
        return
    _how_many(exploration)
    with st.container():
        watch(exploration.workspace, job)
    if segments := exploration.segments:
        st.markdown(literal(segments.verdict))
        for segment in segments.segments:
            _segment(exploration, segment, segments.colour_of(segment))
        _downloads(exploration, segments, found)


def _how_many(exploration: Exploration) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        bound(
            st.selectbox,
            "How many",
            exploration.choices.segments,
            exploration.find_segments,
            "segment_count",
            options=[0, *range(2, MAX_SEGMENTS + 1)],
            format_func=lambda number: f"{number} segments" if number else "As many as suggested",
            label_visibility="collapsed",
        )
        if exploration.colour != SEGMENTS and exploration.segments:
            action("Colour by them", partial(exploration.choices.colour_by, SEGMENTS))


def _segment(exploration: Exploration, segment: Segment, colour: str) -> None:
    number, filters = segment.number, exploration.choices.filters
    dot = f':color[●]{{foreground="{colour}"}}'
    size = f"{count(segment.size, 'row')}, {segment.share:.1%}"
    about = f"{size}; {segment.rating} ({segment.stability:.2f})"
    label = f"{dot} **{number}.** {literal(segment.name)}  \n:gray[{literal(about)}]"
    # One that told the server when it opens would be built anew, and shut, by a change of name.
    with st.expander(label, key=f"segment.{number}"), st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            rename, key = partial(exploration.rename_segment, number), f"segment.{number}.name"
            bound(st.text_input, "Name", segment.name, rename, key, max_chars=2 * LONGEST_NAME)
            if filters.get(SEGMENTS) == (only := Filter([str(number)])):
                action("Show all", partial(filters.pop, SEGMENTS, None), key=f"all.{number}")
            else:
                action("Only this", partial(filters.update, {SEGMENTS: only}), key=f"only.{number}")
        rule_table(segment.profile)
        st.caption("Typical rows")
        row_table(exploration, np.asarray(segment.typical), f"typical.{number}")


def _downloads(exploration: Exploration, segments: Segments, found: Map) -> None:
    def report() -> bytes:
        places = found.places[:, :2]
        return segment_report(
            exploration.table, segments, places, exploration.entry.table_name
        ).encode()

    stem = f"{run_stem(exploration.entry)}_segments"
    with st.container(horizontal=True, gap="xsmall"):
        download("Report", report, f"{stem}.html", type="primary")
        download_table(
            "Each row's segment", lambda: segments.to_frame(exploration.table), f"{stem}.csv"
        )
