"""The Explore page's map and its controls."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np
import streamlit as st

from catlab.charts import palette
from catlab.charts.maps import Overlay, forming_map, map_figure
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.jobs.kinds.tsne import LAYOUT, ROWS, Layout
from catlab.jobs.record import Entry
from catlab.jobs.run_maps import clusters, kept, pca_map, tsne_map
from catlab.jobs.runs import Run
from catlab.jobs.workspace import Workspace
from catlab.maps.colouring import Groups, Scale, common_levels, key_columns
from catlab.maps.facets import colour_by
from catlab.maps.lookup import neighbourhood, what_if
from catlab.maps.projection import Map
from catlab.maps.regions import box_corners, inside_polygon
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import plan_tsne
from catlab.settings import specs
from catlab.ui import plot
from catlab.ui.explore.focus import Region, focus_of
from catlab.ui.jobs import Progress, watch
from catlab.ui.text import literal, showing_errors
from catlab.ui.widgets import action, number_input

PANEL = "panel"
BY_CLUSTER = ""  # no column has this name
MAX_PICKABLE = 5_000
TOOLS = {"Click": "pan", "Lasso": "lasso", "Box": "select"}  # a click selects only while panning


@dataclass(frozen=True)
class View:
    method: str
    colour: str
    picked: tuple[str, ...]
    tsne: TSNESettings
    tool: str


def colour_key(run: Run) -> str:
    return f"colour.{run.spec.table}"


def controls(run: Run) -> View:
    table, key = run.table(), colour_key(run)
    methods = ["PCA", "PCA 3-D", "t-SNE"]
    method = st.segmented_control(
        "Map", methods, default="PCA", required=True, key="map", persist_state="session"
    )
    first = key_columns(table)
    options = list(table.columns) + [BY_CLUSTER] * bool(focus_of(run).clusters)
    if st.session_state.get(key) not in options:
        st.session_state[key] = first[0]
    colour = st.selectbox(
        "Colour by",
        options,
        format_func=lambda name: name or "Clusters",
        key=key,
        persist_state="session",
    )
    with st.container(horizontal=True, gap="xsmall"):
        for name in first:
            if name != colour:
                action(
                    literal(name),
                    partial(st.session_state.update, {key: name}),
                    size="small",
                )

    picked: list[str] = []
    if colour != BY_CLUSTER and not table.is_quantity(colour):
        picked = st.multiselect(
            "Pick out levels",
            common_levels(table, colour)[:MAX_PICKABLE].tolist(),
            key=f"picked.{key}.{colour}",
            max_selections=len(palette.GROUPS),
            placeholder="The most common",
            accept_new_options=len(table[colour].texts) > MAX_PICKABLE,
            select_all=False,
            persist_state="session",
        )
    tool = st.segmented_control(
        "Select rows by",
        list(TOOLS),
        default="Click",
        required=True,
        disabled=method == "PCA 3-D",
        key="tool",
        persist_state="session",
    )
    chosen = {}
    if method == "t-SNE":
        with st.expander("t-SNE settings"), st.form("tsne", border=False):
            chosen = {
                name: number_input(spec, f"tsne.{name}")
                for name, spec in specs(TSNESettings).items()
            }
            st.form_submit_button("Draw again")
    return View(str(method), colour, tuple(picked), TSNESettings(**chosen), TOOLS[str(tool)])


def show(workspace: Workspace, entry: Entry, run: Run, view: View) -> Map | None:
    """Draw the map, or its making. Returns it once every row has a place."""
    found, colours = None, _colours(run, view)
    with showing_errors(), st.spinner("Placing the rows…"):
        if view.method != "t-SNE":
            found = pca_map(run, 3 if view.method == "PCA 3-D" else 2)
    if view.method == "t-SNE":
        with showing_errors():
            found = _tsne(workspace, entry, run, view.tsne, colours)
    if found is not None:
        _draw(run, found, view, colours)
    return found


def _colours(run: Run, view: View) -> Groups | Scale:
    if view.colour != BY_CLUSTER:
        return colour_by(run.table(), view.colour, view.picked)
    found = clusters(run, focus_of(run).clusters or 1)
    labels = [f"Cluster {number + 1}" for number in range(len(found.sizes))]
    return Groups("cluster", found.numbers - 1, labels)


def _tsne(
    workspace: Workspace, entry: Entry, run: Run, settings: TSNESettings, colours: Groups | Scale
) -> Map | None:
    spec = Layout(run=run.job, settings=settings)
    if (job := workspace.find(spec)) is None:
        plan_tsne(run.embedding().vectors, settings)  # refuses too few rows before it queues
        for outdated in workspace.entries("tsne"):
            if workspace.status(outdated).is_live:
                workspace.delete(outdated)
        job = workspace.start(spec, entry.table_name, entry.synthetic)
    folder = workspace.store.job_folder(job.job)

    def progress() -> Progress:
        done = (workspace.progress(job) or {"done": 0.0})["done"]
        return done, "t-SNE: the map is forming" if done < 1 else "t-SNE: placing the other rows"

    def draw() -> None:
        if (folder / LAYOUT).exists():
            forming = forming_map(np.load(folder / LAYOUT), np.load(folder / ROWS), colours, 430)
            plot.show(forming, "forming")

    if not watch(workspace, job, progress, draw):
        return None
    if workspace.status(job).state == "stopped":
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(":orange[Stopped early: this map is unfinished.]")
            action("Run it to the end", lambda: workspace.start_again(job))
        if not (folder / LAYOUT).exists():
            return None
    with st.spinner("Placing the rows…"):
        return tsne_map(run, job.job)


def _draw(run: Run, found: Map, view: View, colours: Groups | Scale) -> None:
    table, focus = run.table(), focus_of(run)
    map_key = fingerprint(run.job, view.method, asdict(view.tsne))
    chart_key = fingerprint(
        map_key, view.colour, view.picked, view.tool, focus.row, focus.edits, focus.clusters
    )

    def take_selection() -> None:
        selection = st.session_state["latent_map"].selection
        shapes = [np.column_stack([each["x"], each["y"]]) for each in selection.lasso]
        shapes += [box_corners(each["x"], each["y"]) for each in selection.box]
        clicked = [point["customdata"] for point in selection.points if "customdata" in point]
        if shapes:  # the browser knows only the points drawn, so test every row here
            inside = np.any([inside_polygon(found.places, shape) for shape in shapes], axis=0)
            focus.region = Region(np.flatnonzero(inside), shapes[-1], map_key, chart_key)
            st.session_state[PANEL] = "Region"
        elif clicked:
            focus.look_at(int(clicked[0]))
            if st.session_state.get(PANEL) != "What if":
                st.session_state[PANEL] = "Neighbours"

    flat = found.places.shape[1] == 2
    figure = map_figure(found.places, colours, table, _marks(run, found), found.axes)
    figure["layout"]["dragmode"] = view.tool if flat else "orbit"
    st.plotly_chart(figure, key="latent_map", on_select=take_selection if flat else "ignore")
    facts = f"It keeps {kept(run, found):.0%} of each row's ten true neighbours. {found.note}"
    st.caption(f"**{found.name}, coloured by {literal(colours.title)}.** " + literal(facts))


def _marks(run: Run, found: Map) -> Overlay:
    focus, vectors = focus_of(run), run.embedding().vectors
    if focus.row is None:
        return Overlay()
    vector = moved_to = None
    if focus.edits:
        with suppress(CatlabError):  # the panel says what is wrong
            vector, _ = what_if(run.model(), run.table(), focus.row, focus.edits)
            moved_to = found.locate(vector, vectors, focus.row)
    near = neighbourhood(vectors, focus.row, vector).rows.tolist()
    return Overlay(row=focus.row, neighbours=near, moved_to=moved_to)
