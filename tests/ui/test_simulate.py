import io
import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from plotly import graph_objects

from catlab.lessons.reading import topics
from catlab.simulation.links import VIEWS, Screen, from_link
from catlab.simulation.run import run_simulation
from catlab.simulation.scenario import DataSettings, Scenario
from catlab.simulation.simulator import Grid, Simulator
from catlab.stored import stored_keys
from catlab.ui.simulate.frames import Book, frames_json
from catlab.workspace import services

DATA = DataSettings(rows=500, datasets=2)
LINK = {"rows": "500", "worlds": "2"}


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    running = Simulator(Grid(tmp_path_factory.mktemp("grid")), lambda: False)
    yield running
    running.close()


@pytest.fixture
def app(open_page, simulator):
    services._services.simulator = simulator
    return open_page("simulate", **LINK)


def type_data_setting(app, name, value):
    app.session_state["sim.menu.Data settings"] = (
        True  # AppTest cannot open a popover, nor keep one open
    )
    app.run().number_input(key=f"sim.{name}").set_value(value)
    app.session_state["sim.menu.Data settings"] = True
    app.run()


def frame_at(screen, simulator):
    scenario = screen.scenario
    simulator.get(scenario)
    book = json.loads(frames_json(Book.around(screen, scenario.stops), simulator))
    shares, smoothings = scenario.stops
    key = f"{shares.index(scenario.unseen_share)},{smoothings.index(scenario.smoothing)}"
    frame = {name: json.loads(book["parts"][i]) for name, i in book["frames"][key].items()}
    return frame, book["pinnedCsv"]


@pytest.mark.parametrize("view", [view for view in VIEWS if view != "rows"])
def test_every_view_is_a_valid_figure_beside_the_command_lines_figures(simulator, view):
    scenario = Scenario(0.33, 5, data=DATA)
    frame, _ = frame_at(Screen(scenario, Scenario(data=DATA), view, "gain"), simulator)
    for name in ("scores", "means", "errors") if view == "curves" else ("scores",):
        for trace in frame[name]["data"] if name != "means" else ():  # those are typed arrays
            graph_objects.Scatter(trace)
        graph_objects.Layout(frame[name]["layout"] | frame.get(f"{name}_marks", {}))
    expected = run_simulation(scenario).to_dict()["auc"].values()
    assert [row[1] for row in frame["table"][1:]] == [f"{auc:.3f}" for auc in expected]
    assert frame.get("has_gaps", False) == (view == "curves")


@pytest.mark.parametrize("topic", topics())
def test_curves_and_sentences_are_of_the_topics_encodings_and_follow_the_sliders(simulator, topic):
    start, frames = from_link(topics()[topic].set_up)[0], []
    for share, smoothing in [(0.2, 1), (1, 20)]:
        scenario = replace(start.scenario, unseen_share=share, smoothing=smoothing, data=DATA)
        frame, _ = frame_at(replace(start, scenario=scenario, view="curves"), simulator)
        curves = [trace["name"] for trace in frame["scores"]["data"]]
        assert len(curves) < 5 and [row[0] for row in frame["table"][1:]] == curves
        words = " ".join(frame["scores_words"] + frame["errors_words"])
        assert set(re.findall("“([A-Z][^”]*)”", words)) <= {
            " ".join(each.split()) for each in curves
        }
        assert "nan" not in words
        frames.append(words)
    assert frames[0] != frames[1]


def test_the_leakage_view_names_the_leak(simulator):
    screen = from_link(topics()["leakage"].set_up | {"rows": "5000", "worlds": "1"})[0]
    frame, _ = frame_at(screen, simulator)
    score = f"{run_simulation(screen.scenario).auc('target_naive', 'train'):.3f}"
    assert frame["table"][2][frame["table"][0].index("Training AUC")] == score
    assert f"“Target mean, leaky” scores {score} on training rows" in frame["scores_words"][0]


def test_a_topic_lasts_until_other_encodings_are_chosen(open_page, simulator):
    services._services.simulator = simulator
    app = open_page("simulate", lesson="leakage", **LINK)
    type_data_setting(app, "seed", 5)
    assert "Too good to be true" in " ".join(app.markdown.values)
    app.session_state["sim.menu.Encodings"] = True
    app.run().pills(key="sim.encodings").set_value(["label", "target"]).run()
    assert app.session_state["sim.shown"].screen.encodings == ("none", "label", "target")
    assert "Too good to be true" not in " ".join(app.markdown.values)


def test_a_link_opens_a_real_column_and_one_that_no_table_has_gets_a_notice(app, open_page):
    page = open_page("simulate", table="penguins", column="island", target="species")
    assert "columns=['island']" in page.code[0].value and "positive='Adelie'" in page.code[0].value
    assert (
        "cannot also be" in page.selectbox(key="sim.column").select("species").run().error[0].value
    )
    page = open_page("simulate", column="island", target="lifeExp", **LINK)
    assert "No table here" in page.warning[0].value and not page.code


def test_the_file_holds_every_setting_of_the_result_and_of_the_pin(simulator):
    shown = Scenario(0.5, 2, ("attributes",), 0.2, DATA)
    pinned = Scenario(data=DataSettings(rows=500, datasets=1, seed=7))
    frame, pinned_csv = frame_at(Screen(shown, pinned), simulator)
    file = pd.read_csv(io.StringIO(frame["csv"] + pinned_csv))
    for is_pinned, rows in file.groupby("pinned"):
        first = rows.iloc[0]
        data = DataSettings(
            **{name: first[key].item() for name, key in stored_keys(DataSettings).items()}
        )
        extra = tuple(rows["arm"][6:])
        read = Scenario(first.unseen_share, first.smoothing, extra, first.attribute_signal, data)
        assert read == (pinned if is_pinned else shown)
        assert list(rows["auc_all"]) == list(run_simulation(read).to_dict()["auc"].values())


def test_a_pin_names_its_data_set(app):
    app.button(key="sim.pin").click().run()
    type_data_setting(app, "seed", 5)
    assert "Pinned: 25% unseen, M = 10, training rows 500, data sets 2." in app.caption.values
    assert app.session_state["sim.shown"].screen.scenario.data.seed == 5


def test_a_cleared_number_keeps_its_value_and_a_bad_one_keeps_the_data_set(app):
    type_data_setting(app, "datasets", None)
    assert app.number_input(key="sim.datasets").value == 2
    type_data_setting(app, "rows", 7)
    assert "Training rows must be a whole number from 500" in app.error[0].value
    assert app.session_state["sim.shown"].screen.scenario.data == DATA


def test_the_notice_of_a_bad_link_stays_until_something_is_changed(app, open_page):
    page = open_page("simulate", **LINK, smoothing="-3")
    (notice,) = [each.value for each in page.warning]
    assert [each.value for each in page.run().warning] == [notice]
    assert not page.button(key="sim.pin").click().run().warning
