"""The bar above the map: which view, which colours, which rows. A link can set them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any

import streamlit as st

from catlab.files import fingerprint
from catlab.maps.choices import LEVELS, REGIONS, SEGMENTS
from catlab.maps.lookup import naming_column, row_meant
from catlab.maps.settings import TSNESettings
from catlab.settings import Spec, specs
from catlab.table.columns.colours import IN_LEGEND
from catlab.table.columns.facets import NO_VALUE, LevelFacet, QuantityFacet, TagFacet, TextFacet
from catlab.ui.explore.state import EXPORT, open_panel, open_row_panel
from catlab.ui.explore.views import VIEWS, current_view, views_of
from catlab.ui.terms import explained
from catlab.ui.text import show_warnings, showing_errors
from catlab.ui.widgets import bound, number_input, take_link
from catlab.workspace.exploration import Exploration
from catlab.workspace.links import LINK_KEYS

MAX_LISTED = 2_000  # of a column's levels; any other can be typed
EPOCH = date(1970, 1, 1)  # Windows has no timestamps before it, so days are counted from it
DATES = {"min_value": date(1000, 1, 1), "max_value": date(9999, 12, 31)}

TABS = {
    "row": "Row",
    "neighbours": "Neighbours",
    "what_if": "What if",
    "region": "Region",
    "segments": "Segments",
}


def show(exploration: Exploration) -> None:
    choices = exploration.choices
    bound(
        st.segmented_control,
        "View",
        current_view(exploration),
        choices.switch_view,
        "view",
        options=list(views_of(exploration)),
        format_func=lambda view: VIEWS[view].label,
        required=True,
        label_visibility="collapsed",
    )
    of_levels = current_view(exploration) == LEVELS
    bound(
        st.selectbox,
        "Colour by",
        exploration.level_colour if of_levels else exploration.colour,
        choices.colour_levels_by if of_levels else choices.colour_by,
        "colour",
        options=list(exploration.table.columns) if of_levels else exploration.facets,
        format_func=facet_label,
        icon=":material/palette:",
        label_visibility="collapsed",
    )
    if of_levels:
        return
    active = len(exploration.filtered_on)
    with st.popover("Filter", type="primary" if active else "secondary", key="filters"):
        _filters(exploration)
    with st.popover("Options", key="options"):
        _naming_column(exploration)
        _tsne_settings(exploration)


def facet_label(name: str) -> str:
    return f"◆{name}" if name in (SEGMENTS, REGIONS) else name


def _naming_column(exploration: Exploration) -> None:
    table, choices = exploration.table, exploration.choices
    bound(
        st.selectbox,
        "Name a row by",
        choices.named_by or naming_column(table),
        partial(setattr, choices, "named_by"),
        "named_by",
        options=list(dict.fromkeys([table.id_name, *table.columns])),
    )


def picked_levels(exploration: Exploration) -> None:
    name, facet = exploration.colour, exploration.facet(exploration.colour)
    if not isinstance(facet, QuantityFacet):
        picked, pick = (
            exploration.choices.picked.get(name, []),
            partial(exploration.choices.colour_by, name),
        )
        look = {
            "placeholder": "Bring levels forward",
            "label_visibility": "collapsed",
            "width": "stretch",
        }
        _levels("Colour only these", facet, picked, pick, f"picked.{name}", IN_LEGEND, **look)


def _tsne_settings(exploration: Exploration) -> None:
    def change(name: str, value: float) -> None:
        exploration.choices.tsne = exploration.choices.tsne.changed({name: value})
        exploration.choices.view = "tsne"

    chosen, others = exploration.choices.tsne, specs(TSNESettings)
    spec = others.pop("exaggeration")
    st.markdown(explained("**t-SNE**"))
    bound(
        st.slider,
        spec.label,
        chosen.exaggeration,
        partial(change, "exaggeration"),
        "tsne.exaggeration",
        min_value=float(spec.low),
        max_value=float(spec.high),
        step=spec.step,
        format="%g",
        help=spec.help,
    )
    with st.expander("More t-SNE settings"):
        for name, spec in others.items():
            number_input(spec, getattr(chosen, name), partial(change, name), f"tsne.{name}")


def _filters(exploration: Exploration) -> None:
    names = [name for name in exploration.choices.filters if name in exploration.facets]
    bound(
        st.multiselect,
        "Filter on",
        names,
        exploration.choices.filter_on,
        "filter_on",
        options=exploration.facets,
        format_func=facet_label,
        placeholder="Choose columns",
        select_all=False,
        width=340,
    )
    for name in names:
        _filter(exploration, name)


def _filter(exploration: Exploration, name: str) -> None:
    facet, filters = exploration.facet(name), exploration.choices.filters
    key = f"filter.{name}"

    def change(part: str, value: Any) -> None:
        if isinstance(value, date):
            value = (value - EPOCH).total_seconds()
        filters[name] = replace(filters[name], **{part: value})
        open_panel("Region")

    if isinstance(facet, TextFacet):
        take = partial(change, "contains")
        bound(st.text_input, f"{name} contains", filters[name].contains, take, key)
    elif isinstance(facet, QuantityFacet):
        ends = {"low": f"{name} from", "high": f"{name} to"}
        for column, (end, title) in zip(st.columns(2, width=340), ends.items(), strict=True):
            value = getattr(filters[name], end)
            widget: Callable[..., Any] = partial(column.number_input, format="%g")
            if facet.is_date:
                value = None if value is None else EPOCH + timedelta(seconds=value)
                widget = partial(column.date_input, **DATES)
            bound(widget, title, value, partial(change, end), f"{key}.{end}", value=None)
    else:
        _levels(f"{name} is any of", facet, filters[name].levels, partial(change, "levels"), key)


def _levels(
    label: str,
    facet: LevelFacet | TagFacet | TextFacet,
    chosen: list[str],
    take: Any,
    key: str,
    at_most: int | None = None,
    **look: Any,
) -> None:
    """With no `at_most`, it is a filter's, and so offers the rows that have no value too."""
    labels = {name: facet.label(name) for name in [*facet.names[:MAX_LISTED].tolist(), *chosen]}
    labels |= {} if at_most else {NO_VALUE: "◆ no value"}
    bound(
        st.multiselect,
        label,
        chosen,
        take,
        f"{key}.{fingerprint(list(labels.values())[:50])}",  # a renamed segment is a new option
        options=list(labels),
        format_func=lambda name: labels.get(name, name),
        max_selections=at_most,
        accept_new_options=len(facet.names) > MAX_LISTED or isinstance(facet, TextFacet),
        select_all=False,
        **{"placeholder": "Choose levels", "width": 340} | look,
    )


def follow(exploration: Exploration) -> bool:
    """Change the choices as the link says. False if it says nothing."""
    link, choices = take_link(LINK_KEYS["explore"]), exploration.choices
    if not link.parameters:
        return False

    def one_of(key: str, options: list[str]) -> str | None:
        found: str | None = link.value(key, Spec(key, str, None, choices=tuple(options)))
        return found

    if view := one_of("view", list(views_of(exploration))):
        choices.switch_view(view)
    if column := one_of("by", exploration.level_columns):
        choices.switch_view(LEVELS)
        choices.dots_for(column)
    if colour := one_of("colour", exploration.facets):
        (choices.colour_levels_by if choices.view == LEVELS else choices.colour_by)(colour)
    if "row" in link.parameters or "from" in link.parameters:
        with showing_errors():
            asked = [link.parameters.get(key, "").strip() for key in ("from", "row")]
            start, end = (row_meant(exploration.table, each) if each else None for each in asked)
            choices.let_go()
            choices.line_from, choices.row = start, start if end is None else end
            open_row_panel()
    if (tab := one_of("tab", [*TABS, "export"])) in TABS:
        open_panel(TABS[tab])
    st.session_state[EXPORT] = tab == "export"
    show_warnings(link.notices)
    return True
