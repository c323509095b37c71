"""What if I change this setting? A sweep's maps and curve, and the table of all runs."""

from functools import partial

import streamlit as st

from catlab.cache import bounded_cache
from catlab.maps.sweeps import VARIATIONS, Result, Variation, curve, legend, sweep_map, value_text
from catlab.theme.figures import Figure
from catlab.ui import plot
from catlab.ui.form import Form
from catlab.ui.jobs import watch
from catlab.ui.terms import explained
from catlab.ui.text import literal, showing_errors
from catlab.ui.widgets import action, folded
from catlab.vae.settings import VAESettings
from catlab.wording import count
from catlab.workspace.record import Entry, TableRef
from catlab.workspace.runs import Run, chosen_colour, usable_runs
from catlab.workspace.sweeps import (
    Sweep,
    advance,
    current_sweep,
    results,
    resume,
    runs_table,
    show_sweep,
    shown_sweep,
    start_sweep,
)
from catlab.workspace.workspace import Workspace

MAP_BOX = 262  # pixels, so that the page stays still as the maps come


def controls(workspace: Workspace, ref: TableRef, settings: VAESettings | None) -> None:
    setting = Form(workspace, "train.form").select(
        "vary",
        "What if I change the…",
        list(VARIATIONS),
        format_func=lambda name: VARIATIONS[name].label,
    )
    if st.button("Try a few values", width="stretch", disabled=not settings) and settings:
        with showing_errors():
            start_sweep(workspace, ref, settings, setting)
            st.rerun()  # from the top, where a new visitor's browser is given the token


def show(workspace: Workspace) -> bool:
    """The sweep, unless there is none or one run has been opened since. Says whether it is."""
    if (sweep := shown_sweep(workspace)) is None:
        return False
    job, draw = advance(workspace), partial(_picture, workspace, sweep)
    if job and workspace.status(job).is_live:
        watch(workspace, job, draw)
        return True
    if len(results(workspace, sweep)) < len(sweep.runs):
        if job and workspace.status(job).state not in ("done", "stopped"):
            watch(workspace, job, again=partial(resume, workspace))  # which says why it ended
        else:
            action("Train the other values", partial(resume, workspace))
    draw()
    return True


def _picture(workspace: Workspace, sweep: Sweep) -> None:
    variation, found = VARIATIONS[sweep.setting], results(workspace, sweep)
    by_value = {result.value: (entry, result) for entry, result in found}
    first = Run(workspace.store, found[0][0].job) if found else None
    colour = (chosen_colour(workspace, first) or first.usual_colour) if first else ""
    for place, value in zip(st.columns(len(sweep.runs), gap="xsmall"), sweep.values, strict=True):
        title = f"{variation.label} {value_text(value)}"
        with place, st.container(border=True, gap="xxsmall", height=MAP_BOX):
            if value not in by_value:
                st.caption(title)
                continue
            entry, result = by_value[value]
            opens = {"type": "tertiary", "icon": ":material/open_in_full:", "help": "Open this run"}
            action(title, partial(_open, workspace, entry), key=f"sweep.{value}", **opens)
            run = Run(workspace.store, entry.job)
            plot.show(_map(variation, result, run, colour), f"sweep.map.{value}")
    done = [result for _, result in found]
    key = legend(first.facet(colour).colours()) if first else []
    plot.show(curve(variation, sweep.values, done, key), "sweep.curve")
    if len(done) > 1:
        st.markdown(explained(f"**{variation.sentence(done)}**"))
    if done:
        about = variation.about_maps(sweep.runs[-1].settings)
        sample = sweep.runs[0].rows < sweep.table_rows
        size = f", a sample of its {count(sweep.table_rows, 'row')}" if sample else ""
        table = literal(f"{sweep.table_name}{size}, coloured by {colour}.")
        st.caption(f"{table} {explained(about)}")


@bounded_cache(
    64, key=lambda variation, result, run, colour: (run, colour, result.places.tobytes())
)
def _map(variation: Variation, result: Result, run: Run, colour: str) -> Figure:
    return sweep_map(variation, result, run.facet(colour).colours())


def _open(workspace: Workspace, entry: Entry) -> None:
    workspace.choose(entry)
    show_sweep(workspace, False)


def all_runs(workspace: Workspace) -> None:
    """A way back to the sweep, and the visitor's runs in one table."""
    if (sweep := current_sweep(workspace)) and not shown_sweep(workspace):
        back = f"Back to the sweep of the {VARIATIONS[sweep.setting].label.lower()}"
        action(back, partial(show_sweep, workspace, True), type="tertiary", icon=":material/undo:")
    if (runs := len(usable_runs(workspace))) > 1:
        folded(f"All your {runs} runs", "train.runs", partial(_runs, workspace))


def _runs(workspace: Workspace) -> None:
    entries, table = runs_table(workspace)
    key = f"train.runs.{len(entries)}"

    def take() -> None:
        for row in st.session_state[key].selection.rows:
            _open(workspace, entries[row])

    scores = {name: st.column_config.NumberColumn(format="%.3f") for name in ("VAE", "PCA")}
    choosing = {"on_select": take, "selection_mode": "single-row", "key": key}
    st.dataframe(table, hide_index=True, column_config=scores, **choosing)  # type: ignore[call-overload]
    about = "Only the settings that differ are listed. VAE and PCA are neighbourhood preservation."
    st.caption(explained(f"{about} Click a heading to sort, or tick a run to open it."))
