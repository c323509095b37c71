"""The Segments panel."""

from functools import partial

import numpy as np
import streamlit as st

from catlab.charts.map_colours import group_colour
from catlab.charts.segment_report import segment_report
from catlab.columns.facets import Filter
from catlab.jobs.exploration import Exploration
from catlab.maps.choices import NAME_LENGTH, SEGMENTS
from catlab.maps.projection import Map
from catlab.maps.segments import MAX_SEGMENTS, Segment, Segments
from catlab.ui.downloads import download, download_table, run_stem
from catlab.ui.explore.region import trait_table
from catlab.ui.explore.rows import row_table
from catlab.ui.jobs import watch
from catlab.ui.text import literal
from catlab.ui.widgets import action, bound
from catlab.wording import count


def show(seen: Exploration, found: Map) -> None:
    if (job := seen.segments_job) is None:
        st.markdown("Split the rows into a few groups, each with a name and a profile.")
        action("Find segments", partial(seen.find_segments, 0), type="primary")
        return
    _how_many(seen)
    with st.container():
        has_ended = watch(seen.workspace, job, lambda: (0.5, "Finding segments"))
    if segments := seen.segments:
        st.markdown(literal(segments.verdict))
        for segment in segments.segments:
            _segment(seen, segment)
        _downloads(seen, segments, found)
    elif has_ended:
        action("Start again", partial(seen.find_segments, seen.choices.segments or 0))


def _how_many(seen: Exploration) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        bound(
            st.selectbox,
            "How many",
            seen.choices.segments,
            seen.find_segments,
            "segment_count",
            options=[0, *range(2, MAX_SEGMENTS + 1)],
            format_func=lambda number: f"{number} segments" if number else "As many as suggested",
            label_visibility="collapsed",
        )
        if seen.colour != SEGMENTS and seen.segments:
            action("Colour by them", partial(seen.choices.colour_by, SEGMENTS))


def _segment(seen: Exploration, segment: Segment) -> None:
    number, filters = segment.number, seen.choices.filters
    dot = f':color[●]{{foreground="{group_colour(number - 1)}"}}'
    size = f"{count(segment.size, 'row')}, {segment.share:.1%}"
    about = f"{size}; {segment.trust} ({segment.stability:.2f})"
    folded = st.expander(
        f"{dot} **{number}.** {literal(segment.name)}  \n:gray[{literal(about)}]",
        key=f"segment.{number}",
        on_change="rerun",
    )
    if not folded.open:
        return
    with folded, st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            rename, key = partial(seen.rename_segment, number), f"segment.{number}.name"
            bound(st.text_input, "Name", segment.name, rename, key, max_chars=2 * NAME_LENGTH)
            if filters.get(SEGMENTS) == (only := Filter([str(number)])):
                action("Show all", partial(filters.pop, SEGMENTS, None), key=f"all.{number}")
            else:
                action("Only this", partial(filters.update, {SEGMENTS: only}), key=f"only.{number}")
        trait_table(segment.profile)
        st.caption("Typical rows")
        row_table(seen, np.asarray(segment.typical), f"typical.{number}")


def _downloads(seen: Exploration, segments: Segments, found: Map) -> None:
    def report() -> bytes:
        places = found.places[:, :2]
        return segment_report(seen.table, segments, places, seen.entry.table_name).encode()

    stem = f"{run_stem(seen.entry)}_segments"
    with st.container(horizontal=True, gap="xsmall"):
        download("Report", report, f"{stem}.html", type="primary")
        download_table("Each row's segment", lambda: segments.to_frame(seen.table), f"{stem}.csv")
