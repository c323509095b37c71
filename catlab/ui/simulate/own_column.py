"""The Simulate page on a column of a real table, in place of the simulated data."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

import streamlit as st

from catlab.cache import bounded_cache
from catlab.files import fingerprint
from catlab.simulation.links import Screen
from catlab.simulation.own_column import FOLDS, ColumnResult, OwnColumn, likely_choice
from catlab.simulation.scenario import Stops
from catlab.table.table import Table
from catlab.ui import terms
from catlab.ui.simulate.controls import change, component, shown
from catlab.ui.simulate.frames import column_frames
from catlab.ui.text import literal, showing_errors
from catlab.ui.turns import end_turn
from catlab.ui.widgets import bound
from catlab.wording import quote
from catlab.workspace.examples import example_of
from catlab.workspace.record import TableRef
from catlab.workspace.services import start_services
from catlab.workspace.workspace import Workspace

SIMULATED, SLOTS = "", ("main", "second")
HELD_OUT = f"""
A real category has no true rate, so held-out rows stand in for the truth. The error is the squared
error on the held-out rows of seen categories, over {FOLDS} folds, as a share of what the prior
alone would leave. The dots show the first fold. For the curves by share, one category in {FOLDS} is
held out whole, and a model is trained on each encoding of this column alone.
"""


def choose(workspace: Workspace, screen: Screen) -> TableRef | None:
    """The choice of data. Returns the table, unless the simulated data are chosen."""
    refs = _tables(workspace)

    def take(key: str) -> None:
        column = target = None
        if key != SIMULATED:
            example = example_of(key)
            column, target = likely_choice(
                workspace.table(refs[key]), example.target if example else None
            )
        shown().table = key
        change("column", column)
        change("target", target)

    def select(
        label: str, value: str, take: Callable[[str], object], names: dict[str, str], width: int
    ) -> None:
        rest = {"options": list(names), "format_func": names.get, "label_visibility": "collapsed"}
        bound(st.selectbox, label, value, take, f"sim.{label.lower()}", width=width, **rest)

    key = _key_of_table(workspace, refs, screen)
    names = {SIMULATED: "Simulated data"} | {key: ref.name for key, ref in refs.items()}
    select("Table", key, take, names, width=180)
    if key == SIMULATED:
        return None
    for part in ("column", "target"):
        names = {name: f"{part.title()}: {name}" for name in workspace.table(refs[key]).columns}
        select(part.title(), getattr(screen, part), partial(change, part), names, width=270)
    st.caption("Held-out rows stand in for the truth.", width="content")
    return refs[key]


@showing_errors()
def pictures(workspace: Workspace, ref: TableRef, screen: Screen, stops: Stops) -> None:
    end_turn()
    with st.container(), st.spinner("Fitting a model for each encoding and each M…"):
        column, result, frames = _studied(ref, workspace.table(ref), screen, stops)
    shown().curve = result.curve
    component("picture", frames)
    st.code(column.python(result.curve.best), wrap_lines=True)
    yes = f"A yes is {quote(column.target)} = {quote(column.yes)}. " if column.yes else ""
    st.caption(terms.explained(literal(yes) + HELD_OUT))


def _tables(workspace: Workspace) -> dict[str, TableRef]:
    """Those in use come first."""
    offered = {
        key: kept.table for slot in SLOTS for key, kept in workspace.tables_on_offer(slot).items()
    }
    return {workspace.table_key(slot): workspace.table_ref(slot) for slot in SLOTS} | offered


def _key_of_table(workspace: Workspace, refs: dict[str, TableRef], screen: Screen) -> str:
    """The table that was chosen, or else the first that has the link's column and target."""
    if screen.column is None and screen.target is None:
        return SIMULATED
    for key in sorted(refs, key=lambda key: key != shown().table):
        if {screen.column, screen.target} <= set(workspace.table(refs[key]).columns):
            return key
    change("column", None)
    change("target", None)
    shown().notices = [
        "No table here has this link's column and target, so the data are simulated."
    ]
    st.rerun()


def _key(ref: TableRef, table: Table, screen: Screen, stops: Stops) -> tuple[object, ...]:
    return ref.id, fingerprint(asdict(ref)), screen.column, screen.target, stops


@bounded_cache(16, key=_key)
def _studied(
    ref: TableRef, table: Table, screen: Screen, stops: Stops
) -> tuple[OwnColumn, ColumnResult, bytes]:
    column = OwnColumn.read(table, str(screen.column), str(screen.target))
    result = start_services().simulator.study(column, stops)
    return column, result, column_frames(column, result, stops)
