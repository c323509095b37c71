"""The Compare page's controls, in the order of the decision: table, target, columns, split."""

from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from catlab.comparison.jobs import CompareJob
from catlab.comparison.question import LEARNERS, Question, offered_encodings
from catlab.comparison.suggestions import (
    likely_columns,
    likely_encodings,
    likely_features,
    likely_groups,
    likely_target,
    middle_value,
)
from catlab.encoders.encodings import encoding_name
from catlab.encoders.sentence_model import check_installed, model_name
from catlab.encoders.targets import MAX_CLASSES, is_continuous, target_levels
from catlab.errors import CatlabError
from catlab.settings import Spec, specs
from catlab.simulation.scenario import SMOOTHING_STEPS
from catlab.table.columns.kind import Holds
from catlab.table.table import Table
from catlab.ui import terms
from catlab.ui.compare import joining
from catlab.ui.data import table as tables
from catlab.ui.data.table import reading_options
from catlab.ui.form import Form
from catlab.ui.text import defer_notice, literal, showing_errors
from catlab.ui.widgets import action
from catlab.vae.jobs import TrainJob
from catlab.workspace.examples import EXAMPLES, example_of
from catlab.workspace.record import Entry, TableRef
from catlab.workspace.workspace import Workspace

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
- **By group:** rows of a group that is wholly new, such as a person or a country.
- **By time:** later rows.
- **New categories:** a chosen share of rows whose category is new.
"""
MEANING_HELP = (
    "“Informed” also gets what a pretrained language model makes of each name, so it can tell that "
    "Norway is like Sweden. The model is downloaded once, and no text leaves this machine."
)
NEW_COUNTRIES = {
    **{"target": "lifeExp", "cut.lifeExp": False, "columns": ["country"], "features": ["year"]},
    **{"split": "group", "group": "country", "meaning": True},
}
START = "compare.start"  # in the session's state: act as if Compare had been pressed
SHARES = [step / 20 for step in range(21)]


def ask(workspace: Workspace, ref: TableRef) -> CompareJob | None:
    """Show the controls. Returns the comparison that they stand at, if they stand at one."""
    table, form = workspace.table(ref), Form(workspace, f"compare.{ref.id}")
    example = example_of(ref.id)
    if not (asked := _target(form, table, example.target if example else likely_target(table))):
        st.button("Compare", type="primary", width="stretch", disabled=True)
        return None
    inputs = st.container()  # drawn last, since by default they are all that has no other use
    asked |= _split(form, table, asked["target"])
    with inputs:
        asked |= _inputs(form, table, asked)
    asked |= _meaning(workspace, form)

    with st.container(horizontal=True, wrap=False):
        with st.popover("Join", icon=":material/join_left:", width="stretch", key="join"):
            joined = joining.choose(workspace, form, ref)
        with st.popover("Encodings", icon=":material/tune:", width="stretch", key="encodings"):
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
    if (st.session_state.pop(START, False) or pressed) and spec and is_ready:
        with showing_errors():
            for each in filter(None, (ref, joined.attributes)):
                workspace.keep(each)
            earlier = workspace.entries(spec.kind())
            if (entry := workspace.start(spec, ref.name, ref.synthetic)) in earlier:
                defer_notice(f"Comparison {entry.number} asked just this, so it is shown again.")
            st.rerun()  # from the top, where the browser is given the token
    return spec


def _tables(workspace: Workspace) -> dict[str, TableRef]:
    """The one to open on comes first: one uploaded here, or else the Data page's.

    The built-in merchants give way to the purchases made at them, which have a target.
    """
    main, second = workspace.table_ref("main"), workspace.table_ref("second")
    refs = {"second": second, "main": main}
    if second.synthetic and not main.synthetic:
        refs = {"main": main, "second": second} if example_of(main.id) else {"main": main}
    others = (each for each in EXAMPLES.values() if not each.synthetic and each.ref.id != main.id)
    refs |= {each.name: workspace.tables_on_offer()[each.ref.id].table for each in others}
    chosen = workspace.recall("compare").get(_table_choice(workspace))
    for entry, spec in joining.comparisons(workspace):
        if spec.table == chosen:  # by `come_back_to`
            refs[chosen] = TableRef(
                chosen, entry.table_name, spec.roles, entry.synthetic, spec.merges
            )
    return refs


def come_back_to(workspace: Workspace, entry: Entry) -> None:
    """Show this comparison, and set every control as it was for it."""
    workspace.choose(entry)
    spec = workspace.spec(entry, CompareJob)
    keys = (key for key, ref in _tables(workspace).items() if ref.id == spec.table)
    workspace.remember("compare", {_table_choice(workspace): next(keys, spec.table)})

    question, target = spec.question, spec.question.target
    splits = {"group": question.group, "time": question.time, "hold_out": question.hold_out}
    split = {name: value for name, value in splits.items() if value is not None}
    workspace.remember(
        f"compare.{spec.table}",
        {
            "target": target,
            f"positive.{target}": question.positive or "",
            f"cut.{target}": question.above is not None,
            f"above.{target}": question.above,
            f"continuous.{target}": question.target_type == "continuous",
            "columns": question.columns or (),
            "features": question.features,
            "split": next(iter(split), "random"),
            **split,
            "meaning": bool(question.meaning),
            **joining.choices_for(workspace, spec),
        },
    )
    offered = offered_encodings(spec.sides, question.learner)
    ticked = {name: name in (question.encodings or ()) for name in offered}
    smoothing = "auto" if question.smoothing is None else question.smoothing
    workspace.remember(
        "compare.settings",
        {
            "learner": question.learner,
            "arms": workspace.recall("compare.settings").get("arms", {}) | ticked,
            "smoothing": smoothing,
            "folds": question.folds,
            "seed": question.seed,
        },
    )


def compare_with(workspace: Workspace, entry: Entry) -> None:
    """Set the controls to the table of this training run, with its embedding joined."""
    table = workspace.spec(entry, TrainJob).table
    for key, kept in workspace.tables_on_offer().items():
        if kept.table.id == table and workspace.table_ref().id != table:
            workspace.switch_table("main", key)
    refs = _tables(workspace)
    # The built-in merchants are not on offer. Their embedding is a feature of the purchases.
    chosen = next((key for key, ref in refs.items() if ref.id == table), next(iter(refs)))
    workspace.remember("compare", {_table_choice(workspace): chosen})
    workspace.remember(f"compare.{refs[chosen].id}", {"embedding": entry.job})


def _table_choice(workspace: Workspace) -> str:
    """What the choice is kept under. It starts afresh when either slot gets another table."""
    return f"table.{workspace.table_ref('main').id}.{workspace.table_ref('second').id}"


def choose_table(workspace: Workspace) -> TableRef:
    refs = _tables(workspace)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        chosen = Form(workspace, "compare").select(
            _table_choice(workspace),
            "Table",
            list(refs),
            format_func=lambda key: (
                refs[key].name + " (Data page)" * (key == "main" and not example_of(refs[key].id))
            ),
        )
        with st.popover("Upload", icon=":material/upload:", key="upload"), st.container(width=640):
            tables.uploader(workspace, "second", "A table to compare on")
            if not (second := workspace.table_ref("second")).synthetic:
                tables.heading(workspace, "second")
            reading_options(workspace, "second")
            if not second.synthetic:
                tables.notes(workspace, second)
                tables.role_editor(workspace, "second")
    return refs[chosen]


def _target(form: Form, table: Table, likely: str | None) -> dict[str, Any]:
    """Nothing, until there is one."""
    target = form.select(
        "target",
        "Target",
        list(table.columns),
        default=likely,
        placeholder="Choose the column to predict",
        help=terms.meaning("target"),
    )
    if target is None:
        return {}
    levels = target_levels(table, target)
    if len(levels) <= 2:
        return {"target": target}
    if table.is_quantity(target):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if table.kinds[target].is_time or not form.toggle(f"cut.{target}", "Above a value"):
                about = f"Otherwise its {len(levels)} values are classes."
                is_asked = not is_continuous(table, target) and form.toggle(
                    f"continuous.{target}", "A quantity", help=about
                )
                return {"target": target, "target_type": "continuous" if is_asked else "auto"}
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


def _inputs(form: Form, table: Table, asked: dict[str, Any]) -> dict[str, Any]:
    """Until one of the two lists is changed, it takes what the other leaves."""
    others = [name for name in table.columns if name != asked["target"]]
    taken = (asked["target"], asked.get("group"), asked.get("time"))
    columns = form.several(
        "columns",
        "Category columns",
        others,
        likely_columns(table, (*taken, *form.saved.get("features", ()))),
        placeholder="Choose at least one",
        help="The columns that each encoding turns into numbers.",
    )
    features = form.several(
        "features",
        "Other features",
        others,
        likely_features(table, (*taken, *columns)),
        placeholder="None",
        help="Inputs that the model gets beside every encoding.",
    )
    return {"columns": columns, "features": features}


def _meaning(workspace: Workspace, form: Form) -> dict[str, Any]:
    """The switch names no model, so that no visitor can make the server fetch one of theirs."""
    label = "Read what names mean"
    try:
        check_installed()
    except CatlabError as error:
        st.toggle(label, disabled=True, help=literal(error))
        return {}
    with st.container(horizontal=True, vertical_alignment="center"):
        is_on = form.toggle("meaning", label, help=MEANING_HELP)
        about = "Predict life expectancy in countries that the model has never seen."
        action("Example", lambda: _set_up_new_countries(workspace), type="tertiary", help=about)
    return {"meaning": model_name(is_on)}


def _set_up_new_countries(workspace: Workspace) -> None:
    gapminder = EXAMPLES["gapminder"].ref
    [key] = (key for key, ref in _tables(workspace).items() if ref.id == gapminder.id)
    workspace.remember("compare", {_table_choice(workspace): key})
    workspace.remember(f"compare.{gapminder.id}", NEW_COUNTRIES)
    ticked = workspace.recall("compare.settings").get("arms", {}) | {"informed": True}
    workspace.remember("compare.settings", {"arms": ticked})
    st.session_state[START] = True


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
        offered = likely_encodings(offered_encodings(joined.sides, learner))
        encodings = form.switches(
            "arms", "Encodings to compare", offered, format_func=encoding_name
        )
        smoothing = form.select(
            "smoothing",
            "Smoothing M",
            ["auto", *SMOOTHING_STEPS],
            format_func=lambda m: "Estimated from the data" if m == "auto" else f"{m:g}",
            help=terms.meaning("smoothing M"),
        )
        with st.container(horizontal=True):
            folds = form.number("folds", replace(SPECS["folds"], help=terms.meaning("fold")))
            asked = {"folds": folds, "seed": form.number("seed", SPECS["seed"])}
    asked["smoothing"] = None if smoothing == "auto" else smoothing
    return {"learner": learner, "encodings": encodings, **asked}
