"""The Simulate page's pictures, sentences and figures."""

from dataclasses import asdict
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from catlab.cache import bounded_cache
from catlab.charts import simulation_bars as scores
from catlab.charts.simulation import curves, shrinkage_picture
from catlab.encoders.arms import ARMS, arm_name
from catlab.jobs.services import start_services
from catlab.jobs.simulator import neighbouring_steps
from catlab.jobs.workspace import Workspace
from catlab.simulation import lessons
from catlab.simulation.links import VIEWS, Screen, to_link
from catlab.simulation.run import Simulation
from catlab.simulation.scenario import (
    EXTRA_ARMS,
    REFERENCE_ARMS,
    SHARE_STEPS,
    SMOOTHING_STEPS,
    Scenario,
)
from catlab.simulation.shrinkage import shrinkage
from catlab.ui.text import bullets, literal
from catlab.ui.widgets import action, download_table, figure_table
from catlab.wording import count, figure

CURVES = {"share": ("unseen_share", SHARE_STEPS), "smoothing": ("smoothing", SMOOTHING_STEPS)}
EXPLANATION = """
Each **world** has categories with hidden effects on a yes-or-no target. A few categories are
popular and most are rare, and the rare ones are riskier. One gradient-boosted model is trained per
encoding, on two numeric features plus the encoded category. Some of the test rows then come from
categories that training never had. **AUC** is the chance that a positive row outscores a negative
one: 0.5 is guessing. The experiment's design is Jason Karpeles's.
"""


def cached_simulation(scenario: Scenario) -> Simulation:
    return start_services().simulator.get(scenario)


def lesson(screen: Screen) -> None:
    # Always there, so that the chart below keeps its place and can glide to its new values.
    with st.container():
        if screen.lesson:
            chosen = lessons.LESSONS[screen.lesson]
            st.info(f"**{chosen.question}** {literal(chosen.answer(cached_simulation))}")


def picture(workspace: Workspace, screen: Screen, result: Simulation) -> None:
    st.segmented_control(
        "View",
        list(VIEWS),
        format_func=VIEWS.__getitem__,
        required=True,
        key="sim.view",
        label_visibility="collapsed",
        persist_state="session",
        wrap=True,
    )
    scenario, wishes = screen.scenario, neighbouring_steps(screen.scenario)
    height = 80 + 42 * len(scenario.arms)
    if screen.view in CURVES:
        name, steps = CURVES[screen.view]
        points = scenario.along(name, steps)
        wishes = [*list(points.values())[::2], *wishes, *points.values()]  # a rough curve first
        _curves(workspace, screen, name, points, wishes)
    elif screen.view == "shrinkage":
        _shrinkage(scenario)
    elif screen.view == "overall":
        pinned = cached_simulation(screen.pinned) if screen.pinned else None
        st.echarts_chart(
            scores.auc_by_arm(result, pinned), height=height, key="auc", renderer="svg"
        )
    else:
        subsets = ["seen", "unseen"] if screen.view == "unseen" else ["all", "train"]
        st.echarts_chart(
            scores.auc_by_subset(result, subsets), height=height, key="dots", renderer="svg"
        )
    start_services().simulator.wish(workspace.token, wishes)


def takeaways(result: Simulation) -> None:
    scenario = result.scenario
    st.markdown(bullets(lessons.takeaways(result) + lessons.why_undefined(result)))
    why = ", as some rare old categories miss training too"
    why = why if result.measured_share > scenario.unseen_share + 0.001 else ""
    st.caption(
        f"Unseen share: {100 * scenario.unseen_share:g}% asked for, {result.measured_share:.1%} "
        f"measured{why}. M = {scenario.smoothing:g}. Means of {count(len(result.worlds), 'world')}."
    )


def figures(screen: Screen, result: Simulation) -> None:
    figure_table(_figure_texts(result, cached_simulation(screen.pinned) if screen.pinned else None))

    def pin(scenario: Scenario | None) -> None:
        st.session_state["sim.pinned"] = scenario

    def with_settings() -> pd.DataFrame:
        scenario = screen.scenario
        sliders = {"unseen_share": scenario.unseen_share, "smoothing": scenario.smoothing}
        measured = {"measured_unseen_share": result.measured_share}
        return result.to_frame().assign(**sliders, **measured, **asdict(scenario.world))

    with st.container(horizontal=True):
        if pinned := screen.pinned:
            label = f"Unpin {pinned.unseen_share:.0%}, M = {pinned.smoothing:g}"
            action(label, lambda: pin(None), icon=":material/keep_off:")
        else:
            action("Pin this result", lambda: pin(screen.scenario), icon=":material/keep:")
        download_table("Figures as CSV", with_settings, "simulation.csv")
        with st.popover("Copy lesson link", icon=":material/link:"):
            st.caption("It carries these settings, and nothing of your own data.")
            st.code(f"{st.context.url or ''}?{urlencode(to_link(screen))}", None, wrap_lines=True)


def explanation() -> None:
    with st.expander("How the simulation works"):
        arms = "\n".join(
            f"- **{ARMS[arm].name}.** {ARMS[arm].about}" for arm in REFERENCE_ARMS + EXTRA_ARMS
        )
        st.markdown(f"{EXPLANATION}\n{arms}")


@bounded_cache(512)
def _figure_texts(result: Simulation, pinned: Simulation | None) -> list[dict[str, str]]:
    rows, worlds = [], len(result.worlds)
    for arm in result.scenario.arms:
        row = {"Encoding": arm_name(arm), "AUC": figure(result.auc(arm))}
        if pinned:
            known = arm in pinned.scenario.arms
            row["Since the pin"] = f"{result.auc(arm) - pinned.auc(arm):+z.3f}" if known else "new"
        row |= {each.title(): figure(result.auc(arm, each)) for each in ("seen", "unseen")}
        rows.append(row | {"Does harm in": f"{round(result.harmed(arm) * worlds)} of {worlds}"})
    return rows


def _curves(
    workspace: Workspace,
    screen: Screen,
    name: str,
    points: dict[float, Scenario],
    wishes: list[Scenario],
) -> None:
    services = start_services()
    was_complete = all(map(services.simulator.peek, points.values()))

    @st.fragment(run_every=None if was_complete else 0.7)
    def draw() -> None:
        steps = {step: services.simulator.peek(scenario) for step, scenario in points.items()}
        chart = curves(screen.scenario, name, steps, as_gain=screen.scale == "gain")
        st.echarts_chart(chart, height=340, key="curves", renderer="svg")
        if missing := list(steps.values()).count(None):
            services.simulator.wish(workspace.token, wishes)
            why = ", once the jobs now running have ended" if services.queue.is_busy else ""
            st.caption(f"Filling in {count(missing, 'more point')}{why}…")
        elif not was_complete:
            st.rerun()  # to stop polling

    draw()
    scales = {"auc": "AUC", "gain": "Gain over no category, ± 1 sd over worlds"}
    st.radio(
        "Scale",
        list(scales),
        format_func=scales.__getitem__,
        key="sim.scale",
        horizontal=True,
        label_visibility="collapsed",
        persist_state="session",
    )


def _shrinkage(scenario: Scenario) -> None:
    found = shrinkage(scenario)
    st.echarts_chart(shrinkage_picture(found), height=300, key="shrinkage", renderer="svg")
    worked, m = found.worked, f"{found.smoothing:g}"
    st.markdown(
        r"$\text{smoothed} = \dfrac{\text{positives} + M \cdot \text{prior}}{\text{rows} + M}$ "
        rf"$= \dfrac{{{worked['positives']:.0f} + {m} \cdot {found.prior:.3f}}}"
        rf"{{{worked['count']:.0f} + {m}}} = {worked['smoothed']:.3f}$ "
        f"for the marked category, whose raw mean is {worked['raw']:.3f}."
    )
