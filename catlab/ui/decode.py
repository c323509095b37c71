"""The Decode page: one row step by step, the line between two rows, and new rows."""

import math
import secrets
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.cache import bounded_cache
from catlab.maps.charts import plain_map, with_path, without_names
from catlab.maps.choices import key_columns
from catlab.maps.lookup import row_meant, row_names
from catlab.maps.plane import on_plane
from catlab.maps.projections import Map, Plane
from catlab.settings import Spec, specs
from catlab.theme import palette
from catlab.theme.figures import Figure
from catlab.ui import plane, plot, steps
from catlab.ui.downloads import download_table, run_stem
from catlab.ui.form import Form
from catlab.ui.runs import choose_run, colour_input, let_go_of_run
from catlab.ui.terms import explained
from catlab.ui.text import literal, show_deferred, show_warnings, showing_errors
from catlab.ui.widgets import action, bound, folded, take_link
from catlab.vae.decoding.charts import (
    distributions,
    interpolation_strips,
    pair_grid,
)
from catlab.vae.decoding.decoder import NO_DECODER
from catlab.vae.decoding.realism import Likeness, strength
from catlab.vae.decoding.reconstruction import STEPS, far_row, reconstruction_summary
from catlab.vae.decoding.sampler import ONLY_THE_PRIOR, SampleSettings
from catlab.vae.settings import VAESettings
from catlab.workspace.decoding import Decoding
from catlab.workspace.links import LINK_KEYS
from catlab.workspace.maps import ready_map
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run, choose_colour
from catlab.workspace.workspace import Workspace

TABS = {"steps": "Step by step", "interpolation": "Interpolation", "samples": "Samples"}

HEIGHT = 400

MAX_ROWS = 20_000  # these are drawn by the server itself; `sample` in Python has no such limit
ACROSS, PAIRS, SHOWN_ROWS = 3, 3, 100
SOURCES = {"rows": "Where the rows lie", "prior": "The prior, N(0, I)"}
ROOMY_SIZE = 8  # latent dimensions, with which the deep preset's samples are near their best


class Tab(NamedTuple):
    entry: Entry
    decoding: Decoding
    form: Form  # what the visitor has chosen for this run
    controls: DeltaGenerator
    picture: DeltaGenerator


def open_tab(workspace: Workspace, is_wide: bool = False) -> Tab:
    """Without a run that has a decoder, the page offers to train one and ends here."""
    if is_wide:  # the controls stand in a row above
        controls = st.container(horizontal=True, vertical_alignment="bottom", key="bar")
        picture = st.container(key="steps")
    else:
        left, picture = st.columns([1, 3.4], gap="large")
        controls = left.container(key="controls")
    entry, run = choose_run(workspace, controls, picture, "Decoding needs a model")
    if not run.model().has_decoder:

        def train_again() -> None:
            workspace.train(run.table_ref(entry), run.settings)
            let_go_of_run()

        with picture:
            st.info(NO_DECODER)
            action("Train again", train_again, type="primary")
        st.stop()
    with picture, st.container():
        _follow_link(Form(workspace, f"decode.{run.job}"), run)
    return Tab(entry, Decoding(run), Form(workspace, f"decode.{run.job}"), controls, picture)


def follow_tab_link(workspace: Workspace) -> None:
    link = take_link(["tab"])
    if tab := link.value("tab", Spec("tab", str, None, choices=tuple(TABS))):
        Form(workspace, "decode").set({"tab": TABS[tab]})
    elif st.query_params.keys() & {"from", "to", "along"}:
        Form(workspace, "decode").set({"tab": TABS["interpolation"]})
    with st.container():
        show_warnings(link.notices)


def _follow_link(form: Form, run: Run) -> None:
    """As in /decode?from=3&to=Norway&along=25&colour=continent."""
    link = take_link(LINK_KEYS["decode"])
    if (share := link.value("along", Spec("along", int, None, low=0, high=100))) is not None:
        form.set({"share": share})
    if colour := link.value("colour", Spec("colour", str, choices=tuple(run.table().columns))):
        choose_colour(form.workspace, run.spec.table, colour)
    for key in ("row", "from", "to"):
        if query := link.parameters.get(key, "").strip():
            with showing_errors():
                form.set({key.title(): row_meant(run.table(), query)})
    show_warnings(link.notices)


def pick_colour(form: Form, run: Run, **rest: Any) -> str:
    return colour_input(form.workspace, run, run.usual_colour, **rest)


def pick_row(form: Form, run: Run, label: str, default: int = 0, **layout: Any) -> int:
    """A search box and a die."""
    key, rows = f"decode.{label}.{run.job}", len(run.table())

    def find(query: str) -> None:
        if query := query.strip():
            form.set({label: row_meant(run.table(), query)})

    row = int(form.saved.get(label, default))
    with st.container(gap="xsmall", **layout):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            bound(
                st.text_input, label, "", find, key, errors_at=key, placeholder="Number or search"
            )
            action(
                "Any",
                lambda: form.set({label: secrets.randbelow(rows)}),
                key=f"{key}.any",
                icon=":material/casino:",
                help="A random row",
            )
        st.markdown(f"**{literal(row_names(run.table(), np.array([row]))[0])}**")
        show_deferred(key)
    return row


def show_steps(workspace: Workspace) -> None:
    _, decoding, form, controls, picture = open_tab(workspace, is_wide=True)
    with controls:
        row = pick_row(form, decoding.run, "Row", horizontal=True, vertical_alignment="bottom")
    with picture:
        steps.show(decoding, form, row)


def show_interpolation(workspace: Workspace) -> None:
    _, decoding, form, controls, picture = open_tab(workspace)
    run = decoding.run
    with controls:
        start = pick_row(form, run, "From")
        end = pick_row(form, run, "To", far_row(run.embedding().vectors, 0))
        share = form.slider(
            "share", "Along the way", 50, max_value=100, step=100 // STEPS, format="%d%%"
        )
        colour = pick_colour(form, run)
    step, line = round(share * STEPS / 100), decoding.interpolate(start, end)
    ends = decoding.reconstruct(start), decoding.reconstruct(end)
    with picture, st.container(gap="xsmall"):
        _path(decoding, ready_map(workspace, run), colour, start, end, step)
        about = (
            "The line ends at the two rows' reconstructions. The rows themselves stand beside them:"
        )
        st.markdown(explained(about))
        st.dataframe(line.beside(*ends, step), height="content", row_height=28)
        summaries = "**From:** {} **To:** {}".format(*map(reconstruction_summary, ends))
        st.caption(explained(summaries))
        folded(
            "Where each column changes", "strips", lambda: _strips(interpolation_strips(line, step))
        )


def _strips(figure: Figure) -> None:
    plot.show(figure, "interpolation.strips")
    st.caption(
        "A strip is blue while its cell decodes as at the start, orange once it "
        "decodes as at the end, and grey between. Changed cells are bold."
    )


def _path(decoding: Decoding, found: Map, colour: str, start: int, end: int, step: int) -> None:
    path = decoding.path(start, end, found)
    figure = with_path(_base_map(decoding, found, colour), path, step)
    about = "An interpolation follows the straight line between two rows in the latent space."
    if isinstance(found, Plane):
        plane.show(figure | {"rest": path[step].tolist()}, decoding, "interpolation.map")
    else:
        plot.show(figure, "interpolation.map")
        about += (
            f" It has {decoding.run.settings.latent_size} dimensions, seen here by {found.name}."
        )
    st.caption(f"{explained(about)} Coloured by {literal(colour)}.")


@bounded_cache(16, key=lambda decoding, found, colour: (decoding, found.key, colour))
def _base_map(decoding: Decoding, found: Map, colour: str) -> Figure:
    colours = decoding.run.facet(colour).colours()
    base = without_names(plain_map(found.places, colours, None, HEIGHT, found.whole(1.4)))
    base["data"] = [trace | {"opacity": 0.55} for trace in base["data"]]
    return on_plane(base, plane.paint_of(decoding, colours)) if isinstance(found, Plane) else base


def show_samples(workspace: Workspace) -> None:
    entry, decoding, form, controls, picture = open_tab(workspace)
    run = decoding.run
    with controls:
        settings = _settings(form, run)
        samples, likeness = decoding.samples(settings), decoding.likeness(settings)
        columns = {each.name: each for each in likeness.columns}
        keys = [name for name in key_columns(run.table()) if name in columns]
        first = list(dict.fromkeys([*keys[: ACROSS - 1], *likeness.telling_columns]))[:ACROSS]
        shown = form.several("columns", "Columns", list(columns), first)
        name = f"{run_stem(entry)}_samples.csv"
        download_table("Download the samples", lambda: samples.written, name)
        st.caption("Ids, tags and free text are never made up.")
    with picture:
        _verdict(likeness)
        if likeness.can_be_told:
            _way_out(workspace, entry, run, settings)
        for start in range(0, len(shown), ACROSS):
            for place, name in zip(st.columns(ACROSS), shown[start:], strict=False):
                with place:
                    st.caption(f"**{literal(name)}**")
                    plot.show(distributions(columns[name]), f"sample.{shown.index(name)}")
        st.caption(literal(" ".join(likeness.summary)))
        _pairs(likeness)
        st.dataframe(samples.written.head(SHOWN_ROWS), hide_index=True)


def _settings(form: Form, run: Run) -> SampleSettings:
    spec, source = specs(SampleSettings), "prior"
    if run.model().population:
        how = (
            "A sample is a random point z of the latent space, decoded. The prior also has places "
            "where no row lies, and there the decoder can only guess. Either way, each column's "
            "chances are then adjusted to the one column that it depends on most."
        )
        label = spec["source"].label
        source = form.select(
            "source", label, list(SOURCES), st.radio, format_func=SOURCES.get, help=how
        )
    else:
        st.caption(explained(ONLY_THE_PRIOR))
    rows = replace(spec["rows"], high=MAX_ROWS)
    return SampleSettings(
        rows.check(form.number("rows", rows)), form.number("seed", spec["seed"]), source
    )


def _verdict(likeness: Likeness) -> None:
    if math.isnan(likeness.auc):
        st.markdown("There are too few rows to test whether samples can be told from real ones.")
        return
    verdict = (
        f"**{likeness.verdict}** A classifier that tries has an AUC of {likeness.auc:.2f}, where "
        f"0.5 is guessing. On real rows with each column shuffled, it gets "
        f"{likeness.shuffled_auc:.2f}."
    )
    (st.warning if likeness.is_poor else st.markdown)(explained(verdict))


def _way_out(workspace: Workspace, entry: Entry, run: Run, settings: SampleSettings) -> None:
    """What to try first for better samples."""
    better = VAESettings("deep", latent_size=ROOMY_SIZE, weights=run.settings.weights)
    is_deep = run.settings.preset == better.preset

    def train() -> None:
        workspace.train(run.table_ref(entry), better)
        let_go_of_run()

    if is_deep and run.settings.latent_size >= ROOMY_SIZE and run.model().population:
        st.caption(
            "Try drawing z from where the rows lie."
            if settings.source == "prior"
            else "More epochs may help. Exact rules between columns, such as a total and its "
            "parts, are never kept exactly."
        )
        return
    why = (
        "A larger latent size holds more of each row."
        if is_deep
        else "The deep preset may draw better samples."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        action(f"Train deep with latent size {ROOMY_SIZE}", train)
        st.caption(explained(why))


def _pairs(likeness: Likeness) -> None:
    if likeness.pairs:
        st.markdown(
            "**The strongest pairs of columns.** A strength of 1 means one fixes the other."
        )
    for number, pair in enumerate(likeness.pairs[:PAIRS]):
        sides = [("Real", pair.real, palette.BLUE), ("Sampled", pair.sampled, palette.ORANGE)]
        for place, (name, joint, colour) in zip(st.columns(2), sides, strict=True):
            with place:
                st.caption(f"{name}: strength {strength(joint):.2f}")
                plot.show(pair_grid(pair, joint, colour, name), f"pair.{number}.{name}")
