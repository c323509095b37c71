"""The Compare page's controls, in the order of the decision: table, target, columns, split."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from catlab.columns.kind import Holds
from catlab.comparison.question import LEARNERS, USUAL_M, Question, offered_encodings
from catlab.comparison.suggestions import (
    category_columns,
    likely_groups,
    likely_target,
    middle_value,
)
from catlab.encoders.registry import encoding_name
from catlab.encoders.targets import MAX_CLASSES, target_levels
from catlab.errors import CatlabError
from catlab.jobs.examples import example_of
from catlab.jobs.kinds.compare import CompareJob
from catlab.jobs.record import TableRef
from catlab.jobs.workspace import Workspace
from catlab.settings import Spec, specs
from catlab.simulation.scenario import SMOOTHING_STEPS
from catlab.tables.table import Table
from catlab.ui.compare import joining
from catlab.ui.data import table as tables
from catlab.ui.data.reading import reading_options
from catlab.ui.form import Form
from catlab.ui.text import defer_notice, literal, showing_errors

SPECS = specs(Question)
SPLITS = {
    "random": "Random folds",
    "group": "By group",
    "time": "By time",
    "hold_out": "New categories",
}
SPLIT_HELP = """
Test on the kind of rows that you will meet later.
- **Random folds:** more rows like these.
- **By group:** rows of a new customer, shop or the like.
- **By time:** later rows.
- **New categories:** a chosen share of rows whose category is new.
"""
OWN_SMOOTHING: dict[object, str] = {
    "usual": f"{USUAL_M:g}, but Informed estimates its own",
    "auto": "Estimated from the data",
}
SHARES = [step / 20 for step in range(21)]


def ask(workspace: Workspace) -> CompareJob | None:
    """Show the controls. Returns the comparison that they stand at, if they stand at one."""
    ref = _choose_table(workspace)
    table, form = workspace.table(ref), Form(workspace, f"compare.{ref.id}")
    asked = _target(form, table)
    columns = st.container()  # drawn last, since by default it holds all that has no other use
    asked |= _features(form, table, asked["target"]) | _split(form, table, asked["target"])
    with columns:
        asked |= _columns(form, table, asked)

    left, right = st.columns(2)
    with left.popover("Join", icon=":material/join_left:", width="stretch", key="join"):
        joined = joining.choose(workspace, form, ref)
    with right.popover("Encodings", icon=":material/tune:", width="stretch", key="encodings"):
        asked |= _encodings(Form(workspace, "compare.settings"), joined)
    button = st.container()  # above any message, so that it stays in view
    is_ready = joining.show_state(workspace, form, joined, asked["target"])

    spec = None
    try:
        question = Question(**asked, on=joined.key)
        spec = CompareJob(
            **asdict(workspace.table_spec(ref)), question=question, **joined.to_spec()
        )
    except CatlabError as error:
        st.info(literal(error))
    pressed = button.button(
        "Compare", type="primary", width="stretch", disabled=not (spec and is_ready)
    )
    if pressed and spec:
        with showing_errors():
            for each in filter(None, (ref, joined.attributes)):
                workspace.keep(each)
            earlier = workspace.entries(spec.kind())
            if (entry := workspace.start(spec, ref.name, ref.synthetic)) in earlier:
                defer_notice(f"Comparison {entry.number} asked just this, so it is shown again.")
            st.rerun()  # from the top, where the token goes into the address
    return spec


def _choose_table(workspace: Workspace) -> TableRef:
    """The table that was uploaded here comes first. An example gives way to any real table."""
    main, second = workspace.table_ref("main"), workspace.table_ref("second")
    refs = {"second": second, "main": main}
    if second.synthetic and not main.synthetic:
        refs = {"main": main, "second": second} if example_of(main.id) else {"main": main}

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        slot = Form(workspace, "compare").select(
            f"table.{main.id}.{second.id}",
            "Table",
            list(refs),
            format_func=lambda slot: refs[slot].name + " (Data page)" * (slot == "main"),
        )
        with st.popover("Upload", icon=":material/upload:", key="upload"), st.container(width=640):
            tables.uploader(workspace, "second", "A table to compare on, or one to join")
            tables.heading(workspace, "second")
            reading_options(workspace, "second")
            if not second.synthetic:
                tables.notes(workspace, second)
                tables.role_editor(workspace, "second")
    return refs[slot]


def _target(form: Form, table: Table) -> dict[str, Any]:
    target = form.select("target", "Target", list(table.columns), default=likely_target(table))
    levels = target_levels(table, target)
    if len(levels) <= 2:
        return {"target": target}
    if table.is_quantity(target):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if table.kinds[target].is_time or not form.toggle(f"cut.{target}", "Above a value"):
                return {"target": target}
            cut = Spec("Above", float, middle_value(table, target))
            above = form.number(f"above.{target}", cut, label_visibility="collapsed")
        return {"target": target, "above": above}
    positive = form.select(
        f"positive.{target}",
        "Positive level",
        [*[""] * (len(levels) <= MAX_CLASSES), *levels[:1_000]],
        format_func=lambda level: (
            f"Is it {level}?" if level else f"Which of {len(levels)} classes?"
        ),
        label_visibility="collapsed",
    )
    return {"target": target, "positive": positive or None}


def _columns(form: Form, table: Table, asked: dict[str, Any]) -> dict[str, Any]:
    taken = (asked["target"], asked.get("group"), asked.get("time"), *asked["features"])
    columns = form.several(
        "columns",
        "Category columns",
        [name for name in table.columns if name != asked["target"]],
        category_columns(table, taken),
        placeholder="Choose at least one",
        help="The columns that each encoding turns into numbers.",
    )
    return {"columns": columns}


def _features(form: Form, table: Table, target: str) -> dict[str, Any]:
    others = [name for name in table.columns if name != target]
    features = form.several(
        "features", "Other features", others, (), placeholder="None", help=SPECS["features"].help
    )
    return {"features": features}


def _split(form: Form, table: Table, target: str) -> dict[str, Any]:
    times = [name for name in table.holding(Holds.QUANTITY) if name != target]
    times.sort(key=lambda name: not table.kinds[name].is_time)
    groups = [name for name in likely_groups(table) if name != target]
    lacking = {"time": not times, "group": not groups}
    with st.container(horizontal=True, wrap=False):
        offered = [split for split in SPLITS if not lacking.get(split)]
        split = form.select("split", "Split", offered, format_func=SPLITS.get, help=SPLIT_HELP)
        if split == "group":
            return {"group": form.select("group", "Group", groups, help=SPECS["group"].help)}
        if split == "time":
            return {"time": form.select("time", "Time", times, help=SPECS["time"].help)}
        if split == "hold_out":
            share = form.select(
                "hold_out", "Unseen share", SHARES, default=0.5, format_func="{:.0%}".format
            )
            return {"hold_out": share}
    return {}


def _encodings(form: Form, joined: joining.Joined) -> dict[str, Any]:
    with st.container(width=520):
        learner = form.select(
            "learner",
            "Model",
            list(LEARNERS),
            format_func=lambda name: LEARNERS[name].capitalize(),
            help=SPECS["learner"].help,
        )
        offered = offered_encodings(joined.sides, learner)
        encodings = form.switches(
            "arms", "Encodings to compare", offered, format_func=encoding_name
        )
        smoothing = form.select(
            "smoothing",
            "Smoothing M",
            [*OWN_SMOOTHING, *SMOOTHING_STEPS],
            format_func=lambda m: OWN_SMOOTHING.get(m) or f"{m:g}",
        )
        with st.container(horizontal=True):
            asked = {name: form.number(name, SPECS[name]) for name in ("folds", "seed")}
    if smoothing != "usual":
        asked |= {"smoothing": None if smoothing == "auto" else smoothing, "chose_smoothing": True}
    return {"learner": learner, "encodings": encodings, **asked}
