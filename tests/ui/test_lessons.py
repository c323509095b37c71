import pytest

from catlab.simulation.run import run_simulation
from catlab.simulation.scenario import DataSettings, Scenario
from catlab.simulation.simulator import Grid, Simulator
from catlab.ui.frame import NAVIGATED
from catlab.workspace import services
from tests.lessons.support import EXAMPLE, own_lesson
from tests.ui.map_page import TERM


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    running = Simulator(Grid(tmp_path_factory.mktemp("grid")), lambda: False)
    yield running
    running.close()


@pytest.fixture(autouse=True)
def lecturers_folder(workspace, simulator, tmp_path, monkeypatch):
    services._services.simulator = simulator
    monkeypatch.setenv("CATLAB_LESSONS", str(tmp_path))
    own_lesson(tmp_path)


def run(app):
    del app.session_state[NAVIGATED]  # each run of an AppTest is a cold server, which skips app.py
    return app.run()


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return run(app)


def words(app):
    return " ".join([*app.markdown.values, *app.caption.values])


def headings(app):
    return [TERM.sub(r"\1", each) for each in app.subheader.values]


def test_a_lecturers_lesson_asks_first_and_then_explains_with_computed_figures(open_page):
    assert "Hashing" in headings(open_page("lessons"))
    app = open_page("simulate", step="hashing-1")
    assert not app.selectbox  # the page would give the answer away
    press(app, "Better")
    assert app.info[0].value == "The answer is: **Worse**. You predicted “Better”."
    data = DataSettings(rows=500, datasets=1)
    expected = run_simulation(Scenario(0.1, extra_encodings=("hashing",), data=data))
    explanation = f"scores {expected.auc('hashing'):.3f}"
    assert explanation in words(app)

    app.session_state["sim.menu.Encodings"] = True
    run(app).pills(key="sim.encodings").set_value(["label"])
    run(app)
    assert explanation in words(app) and "these figures are from before" in words(app)
    assert "Predicted right: 0 of 1. Tasks solved: 0 of 1." in words(open_page("lessons"))


def test_a_task_is_solved_only_when_its_goal_holds(open_page):
    assert not open_page("simulate", step="hashing-2").success
    assert open_page("simulate", step="hashing-2", unseen_share="1").success
    assert "Tasks solved: 1 of 1." in words(open_page("lessons"))
    assert "`unseen_share = 1`" in words(open_page("solutions"))


def test_a_fault_is_shown_where_the_lecturer_looks(open_page, tmp_path):
    own_lesson(tmp_path, EXAMPLE.replace("{{ auc.hashing }}", "{{ auc.hash }}"))
    message = press(open_page("simulate", step="hashing-1"), "Worse").error[0].value
    assert "Step 1 of 1" in message and "has no attribute" in message

    own_lesson(tmp_path, EXAMPLE.replace("minutes", "minuts"))
    app = open_page("lessons")
    assert "minuts" in app.error[0].value and "What is a VAE?" in headings(app)
    assert "minuts" in open_page("simulate", step="hashing-1", rows="500").error[0].value


def test_a_lesson_leaves_the_visitors_work_alone_and_is_deleted_with_it(open_page, workspace):
    workspace.choose_example("gapminder")
    own = workspace.table_ref()
    open_page("train", step="vae-1")
    second = workspace.for_lessons()
    second.choose_example("penguins")
    assert workspace.table_ref() == own != second.table_ref()
    workspace.delete_everything()
    assert not second.is_stored
