"""The panel about many rows: those selected or filtered, and the regions that have names."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from catlab.arrays import BoolArray
from catlab.maps.choices import NAME_LENGTH, REGIONS, unpack_rows
from catlab.maps.lookup import source_rows
from catlab.maps.rules import Rule
from catlab.ui.downloads import download_table, run_stem
from catlab.ui.explore.rows import LISTED, row_table
from catlab.ui.explore.state import tab_choices
from catlab.ui.text import deferring_errors, literal, show_deferred
from catlab.ui.widgets import action, confirm, figure_table
from catlab.wording import count, listing
from catlab.workspace.exploration import Exploration

RULES_SHOWN = 6


def show(exploration: Exploration) -> None:
    if exploration.region is None:
        st.markdown("Draw on the map with **Lasso** or **Box**, or set a **Filter**.")
    else:
        _region(exploration, exploration.region)
    if exploration.choices.regions:
        _named_regions(exploration)


def rule_table(rules: Sequence[Rule]) -> None:
    lines = [
        {
            "What sets them apart": literal(rule),
            "Inside": f"{rule.inside:.1%}",
            "Outside": f"{rule.outside:.1%}",
        }
        for rule in rules[:RULES_SHOWN]
    ]
    if lines:
        figure_table(lines)


def _region(exploration: Exploration, inside: BoolArray) -> None:
    table, choices, rows = exploration.table, exploration.choices, np.flatnonzero(inside)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        held = f"The region holds **{count(len(rows), 'row')}** of {len(table):,}."
        st.markdown(held, width="stretch")
        action("Clear", choices.clear_region, size="small")
    if exploration.filtered_on:
        how = "Selected on the map, and filtered" if choices.selection else "Filtered"
        st.caption(literal(f"{how} on {listing(exploration.filtered_on)}."))
    if not len(rows):
        return
    rule_table(exploration.region_rules)

    def keep() -> None:
        with deferring_errors("region"):
            tab_choices(
                exploration.workspace, exploration.entry
            ).save()  # another tab may have taken the name
            choices.name_region(st.session_state["region_name"], inside)

    with (
        st.form("name_region", clear_on_submit=True, border=False),
        st.container(horizontal=True, gap="xsmall", wrap=False),
    ):
        st.text_input(
            "Name",
            key="region_name",
            max_chars=NAME_LENGTH,
            placeholder="A name to keep it under",
            label_visibility="collapsed",
        )
        st.form_submit_button("Keep", on_click=keep)
    show_deferred("region")
    stem = f"{run_stem(exploration.entry)}_region"
    with st.container(horizontal=True, gap="xsmall"):
        download_table("Download these rows", lambda: source_rows(table, rows), f"{stem}.csv")
        exact = "Exact, where CSV guards a cell such as +44 20 with an apostrophe."
        download_table(
            "As Parquet",
            lambda: source_rows(table, rows, typed=True),
            f"{stem}.parquet",
            help=exact,
        )
    row_table(exploration, rows[:LISTED], "region")
    if len(rows) > LISTED:
        st.caption(f"The first {LISTED} of {len(rows):,}. The download has them all.")


def _named_regions(exploration: Exploration) -> None:
    choices = exploration.choices
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Named regions**", width="stretch")
        action("Colour by them", partial(choices.colour_by, REGIONS), size="small")
    for name, rows in choices.regions.items():
        size = count(int(unpack_rows(rows, len(exploration.table)).sum()), "row")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"{literal(name)} :gray[{size}]", width="stretch")
            action("Show", partial(choices.recall_region, name), key=f"show.{name}", size="small")
            remove = partial(choices.remove_region, name)
            confirm("Remove", "It cannot be brought back.", remove, f"region.{name}")
