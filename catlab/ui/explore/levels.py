"""The map with a dot for each level, and the panel beside it."""

import streamlit as st

from catlab.maps.charts import Overlay
from catlab.maps.levels import level_figure
from catlab.table.export import file_stem
from catlab.theme.figures import plain
from catlab.ui.downloads import download_table, run_stem
from catlab.ui.explore import mapview
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.ui.widgets import bound
from catlab.vae.vectors import level_vectors
from catlab.wording import count
from catlab.workspace.exploration import Exploration


def show_map(exploration: Exploration) -> None:
    found, choices, colour = exploration.levels, exploration.choices, exploration.level_colour
    width, height = mapview.pixels(found.key)
    overlay = Overlay(choices.zooms.get(found.key), width, choices.hidden, row=exploration.level)
    colours = exploration.facet(colour).colours(choices.picked.get(colour, ()))
    figure = level_figure(found, colours, overlay, height)
    title = f"A dot for each level of {found.facet.title}, coloured by {colour}"
    figure["layout"]["meta"] |= {"title": plain(title, 90)}
    st.markdown(
        explained(literal(found.what_it_shows(colour, exploration.run.model().inputs.columns)))
    )

    def click(level: int) -> None:
        choices.level = level

    mapview.mount(exploration, figure, found.key, found.key, click)


def show_panel(exploration: Exploration) -> None:
    found, choices, run = exploration.levels, exploration.choices, exploration.run
    column = found.facet.title
    columns = exploration.level_columns
    bound(st.selectbox, "A dot for each", column, choices.dots_for, "levels_of", options=columns)
    bound(
        st.selectbox,
        "Nearest to",
        exploration.level,
        lambda level: setattr(choices, "level", level),
        f"level.{run.job}.{column}",
        options=list(range(len(found))),
        format_func=found.names.__getitem__,
        placeholder="Click a dot, or search here",
        index=None,
    )
    if (level := exploration.level) is not None:
        st.markdown(f"**{literal(found.names[level])}** has {count(found.sizes[level], 'row')}.")
        for near in found.nearest(level).itertuples():
            shared = f"Both mostly have {near.in_common}." * bool(near.in_common)
            about = f"similarity {near.similarity:z.2f}, {count(near.rows, 'row')}"
            st.markdown(f"{literal(near.level)} :gray[({about})]  \n:small[{literal(shared)}]")
    st.caption(explained(found.note))
    with st.container(horizontal=True, gap="xsmall"):
        for label, suffix in [("Levels as CSV", ".csv"), ("Levels as Parquet", ".parquet")]:
            download_table(
                label,
                lambda: level_vectors(run.model(), run.table(), column, run.embedding().vectors),
                f"{run_stem(exploration.entry)}_by_{file_stem(column)}{suffix}",
                run.embedding().metadata,
            )
