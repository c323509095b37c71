import io
import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from plotly import graph_objects

from catlab.simulation.links import TOPICS, VIEWS, Screen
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
    app.session_state["sim.data"] = True  # AppTest cannot unfold an expander, nor keep one open
    app.run().number_input(key=f"sim.{name}").set_value(value)
    app.session_state["sim.data"] = True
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
    graph_objects.Figure(frame["data"], frame["layout"] | {"shapes": frame["shapes"]})
    expected = run_simulation(scenario).to_dict()["auc"].values()
    assert [row[1] for row in frame["table"][1:]] == [f"{auc:.3f}" for auc in expected]
    assert frame.get("has_gaps", False) == (view in ("share", "smoothing"))


@pytest.mark.parametrize("topic", [None, *TOPICS])
def test_sentences_bars_and_table_are_the_topics_and_follow_the_sliders(simulator, topic):
    start = Screen.of_topic(topic) if topic else Screen()
    frames = []
    for share, smoothing in [(0.2, 1), (1, 20)]:
        scenario = replace(start.scenario, unseen_share=share, smoothing=smoothing, data=DATA)
        frame, _ = frame_at(replace(start, scenario=scenario, view="overall"), simulator)
        bars, words = frame["layout"]["yaxis"]["ticktext"], " ".join(frame["sentences"])
        assert len(bars) == (1 + len(TOPICS[topic].encodings) if topic else 6)
        assert [" ".join(row[0].split()) for row in frame["table"][1:]] == bars
        named = set(re.findall("“([A-Z][^”]*)”", words))
        assert len(named) >= 2 and named <= set(bars)
        assert "nan" not in words
        frames.append(frame)
    assert frames[0]["sentences"] != frames[1]["sentences"]


def test_the_leakage_topic_gives_training_scores(simulator):
    screen = Screen.of_topic("leakage")
    screen = replace(screen, scenario=replace(screen.scenario, data=DATA))
    frame, _ = frame_at(screen, simulator)
    score = f"{run_simulation(screen.scenario).auc('target_naive', 'train'):.3f}"
    assert frame["table"][2][frame["table"][0].index("Training AUC")] == score
    assert f"“Target mean, leaky” scores {score} on training rows" in frame["sentences"][0]


def test_a_topic_lasts_until_one_of_its_encodings_is_taken_away(open_page, simulator):
    services._services.simulator = simulator
    app = open_page("simulate", lesson="leakage", **LINK)
    type_data_setting(app, "seed", 5)
    assert app.session_state["sim.shown"].screen.topic == "leakage"
    app.pills(key="sim.extra_encodings").set_value(["target"]).run()
    assert app.session_state["sim.shown"].screen.topic is None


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
