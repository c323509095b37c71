"""The Compare page's controls: from a table and a few choices to a job."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from catlab.comparison.question import COLUMN_ARMS, COMPARE_ARMS, JOINED_ARMS, Question
from catlab.comparison.targets import MAX_CLASSES, likely_target
from catlab.embedding.settings import VAESettings
from catlab.encoders.arms import arm_name
from catlab.jobs.kinds.compare import Comparing
from catlab.jobs.kinds.train import Training
from catlab.jobs.record import Entry, TableRef
from catlab.jobs.runs import Run, run_label, usable_runs
from catlab.jobs.workspace import Workspace
from catlab.maps.colouring import common_levels
from catlab.settings import specs
from catlab.simulation.scenario import SMOOTHING_STEPS
from catlab.tables.table import ROW, Table
from catlab.ui.data import table as tables
from catlab.ui.runs import watch_training
from catlab.ui.text import literal, showing_errors
from catlab.ui.widgets import action, file_input, number_input
from catlab.wording import quote

SPECS = specs(Question)
NO_EMBEDDING, FROM_FILE = "None", "An embedding file"
SPLITS = ["Random folds", "Grouped by a column", "By time", "Hold out whole categories"]


@dataclass(frozen=True)
class Entities:
    """What is known about the things that the rows refer to."""

    run: Entry | None = None
    upload: str | None = None  # an embedding file
    attributes: TableRef | None = None
    key: str | None = None


def ask(workspace: Workspace) -> dict[str, Any]:
    """Show the controls. Returns the table and question that they stand at."""
    ref = _choose_table(workspace)
    table, key = workspace.table(ref), f"compare.{ref.id}"
    asked = _target(table, key)
    start, rest = st.container(), st.container()
    with rest:
        entities = _entities(workspace, ref, key)
        asked |= _inputs(table, key, asked["target"], entities.key) | _split(table, key)
        asked |= _arms_and_settings(entities) | {"on": entities.key}
    with start, showing_errors():
        refused = _refuse_leak(workspace, entities, asked["target"])
        if st.button("Compare", type="primary", width="stretch", disabled=refused):
            attributes = entities.attributes
            spec = Comparing(
                **asdict(workspace.keep(ref)),
                question=Question(**asked),
                run=entities.run.job if entities.run else None,
                embedding=entities.upload,
                attributes=workspace.keep(attributes) if attributes else None,
            )
            workspace.start(spec, ref.name, ref.synthetic)
            st.rerun()  # from the top, where the token goes into the address
    return {"table": ref.id, "question": asked}


def _kept(key: str) -> dict[str, Any]:
    return {"key": key, "persist_state": "session"}


def _choose_table(workspace: Workspace) -> TableRef:
    main, second = workspace.table_ref("main"), workspace.table_ref("second")
    options = (
        {"main": main, "second": second}
        if main.synthetic or not second.synthetic
        else {"main": main}
    )
    names = {"main": f"{main.name} (the Data page's)", "second": second.name}
    slot = st.selectbox(
        "Rows to predict",
        list(options),
        len(options) - 1,
        names.__getitem__,
        **_kept(f"slot.{main.id}.{second.id}"),
    )
    with st.expander("Upload a second table"):
        tables.uploader(workspace, "second", "Such as transactions that refer to your merchants")
        tables.reading_options(workspace, "second")
        if not second.synthetic:
            st.markdown(tables.describe(workspace, second))
            tables.notes(workspace, second)
            tables.role_editor(workspace, "second")
    return options[slot]


def _target(table: Table, key: str) -> dict[str, Any]:
    names = list(table.columns)
    target = st.selectbox(
        "Target", names, names.index(likely_target(table)), **_kept(f"{key}.target")
    )
    key, levels = f"{key}.{target}", common_levels(table, target)
    if table.roles[target] == "numeric" and len(levels) > 2:
        if not st.toggle("Only whether it is above a value", **_kept(f"{key}.cut")):
            return {"target": target}
        values = table.quantity(target)
        median = float(np.median(values[np.isfinite(values)]))
        return {
            "target": target,
            "above": st.number_input("Above", value=median, format="%g", **_kept(f"{key}.above")),
        }
    if len(levels) <= 2:
        return {"target": target}
    positive = st.selectbox(
        "Positive level",
        levels[:1_000].tolist(),
        0 if len(levels) > MAX_CLASSES else None,
        placeholder=f"None: predict all {len(levels)} classes",
        **_kept(f"{key}.positive"),
    )
    return {"target": target, "positive": positive}


def _entities(workspace: Workspace, ref: TableRef, key: str) -> Entities:
    table, main = workspace.table(ref), workspace.table_ref()
    runs = {run_label(workspace, entry): entry for entry in usable_runs(workspace)}
    of_main = [
        label for label, entry in runs.items() if workspace.spec(entry, Training).table == main.id
    ]
    options = [*runs, FROM_FILE, NO_EMBEDDING]
    default = options.index(of_main[0] if of_main else NO_EMBEDDING)
    choice = st.selectbox("Embedding", options, default, **_kept(f"{key}.embedding.{options}"))

    attributes = main if main.id != ref.id else None
    entities = Entities(attributes=attributes)
    if choice in runs:
        entry = runs[choice]
        entities = Entities(entry, attributes=Run(workspace.store, entry.job).table_ref(entry))
    elif choice == FROM_FILE:
        file_input("CSV or Parquet: an id and the vectors", "embedding", workspace.upload_embedding)
        if upload := workspace.record.uploads.get("embedding"):
            st.caption(f"Using {literal(upload.name)}.")
            entities = Entities(upload=upload.id, attributes=attributes)

    trainings = workspace.entries("train")
    if trainings and workspace.status(trainings[0]).is_live:
        watch_training(workspace, trainings[0], curves=False)
    elif not of_main and choice == NO_EMBEDDING:
        action(f"Train one on {literal(main.name)}", lambda: workspace.train(main, VAESettings()))
    if entities == Entities():
        return entities

    keys, entity_table = list(table.columns), workspace.table(entities.attributes or ref)
    same_rows = entities.attributes is None or entities.attributes.id == ref.id
    if same_rows and table.id_name == ROW and ROW not in keys:
        keys.append(ROW)
    index = keys.index(entity_table.id_name) if entity_table.id_name in keys else None
    on = st.selectbox(
        "Join on",
        keys,
        index,
        help="The column that holds the entities' ids.",
        placeholder="No key: nothing is joined",
        **_kept(f"{key}.on.{entity_table.id_name}"),
    )
    return replace(entities, key=on) if on else Entities()


def _inputs(table: Table, key: str, target: str, on: str | None) -> dict[str, Any]:
    others = [name for name in table.columns if name != target]
    categories = [name for name in table.named("categorical") if name != target]
    default = [on] if on in categories else categories
    key = f"{key}.{target}"
    columns = st.multiselect("Category columns", others, default, **_kept(f"{key}.{on}.columns"))
    features = st.multiselect(
        "Other features",
        others,
        placeholder="None",
        help=SPECS["features"].help,
        **_kept(f"{key}.features"),
    )
    return {"columns": columns, "features": features}


def _split(table: Table, key: str) -> dict[str, Any]:
    times = table.named("date") + table.named("numeric")
    options = [split for split in SPLITS if times or split != SPLITS[2]]
    split = st.selectbox("Split", options, **_kept(f"{key}.split"))
    if split == SPLITS[1]:
        groups = sorted(
            table.columns,
            key=lambda name: (table.roles[name] != "categorical", len(table[name].texts) < 10),
        )
        return {
            "group": st.selectbox(
                "Group by", groups, help=SPECS["group"].help, **_kept(f"{key}.group")
            )
        }
    if split == SPLITS[2]:
        return {
            "time": st.selectbox("Time", times, help=SPECS["time"].help, **_kept(f"{key}.time"))
        }
    if split == SPLITS[3]:
        share = st.slider(
            "Unseen share", 0.0, 1.0, 0.5, 0.05, "percent", **_kept(f"{key}.hold_out")
        )
        return {"hold_out": share}
    return {}


def _arms_and_settings(entities: Entities) -> dict[str, Any]:
    has_vectors = bool(entities.run or entities.upload)
    joined = [
        arm for arm in JOINED_ARMS if (entities.attributes if arm == "attributes" else has_vectors)
    ]
    offered = [arm for arm in COMPARE_ARMS if arm in joined or arm not in JOINED_ARMS]
    with st.expander("Encodings and settings"):
        arms = st.pills(
            "Encodings",
            offered,
            selection_mode="multi",
            wrap=True,
            default=[*COLUMN_ARMS, *joined],
            format_func=arm_name,
            **_kept(f"compare.arms.{joined}"),
        )
        automatic = st.toggle("Estimate M from the data", **_kept("compare.auto"))
        smoothing = st.select_slider(
            "Smoothing M",
            SMOOTHING_STEPS,
            10.0,
            "{:g}".format,
            disabled=automatic,
            **_kept("compare.m"),
        )
        numbers = {name: number_input(SPECS[name], f"compare.{name}") for name in ("folds", "seed")}
    chosen = [arm for arm in offered if arm in arms]
    return {"arms": chosen, "smoothing": None if automatic else smoothing, **numbers}


def _refuse_leak(workspace: Workspace, entities: Entities, target: str) -> bool:
    """If the run was trained on the target, say so and offer to train it again without."""
    if entities.run is None:
        return False
    run = Run(workspace.store, entities.run.job)
    if target not in run.model().inputs.columns:
        return False
    if not workspace.status(workspace.entries("train")[0]).is_live:
        st.warning(
            f"This embedding was trained on {literal(quote(target))}, so it has seen the answers. "
            "Retrain it without that column, or choose another target."
        )
        ref = run.table_ref(entities.run)
        without = replace(ref, roles=ref.roles | {target: "ignored"})
        action(f"Retrain without {literal(target)}", lambda: workspace.train(without, run.settings))
    return True
