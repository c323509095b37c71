"""What a visitor has set is still there when they come back, and is shown to nobody else."""

import pytest

from catlab.workspace.workspace import Workspace
from tests.ui.test_compare import STALE, compare, csv, text, widget
from tests.workspace.support import QUICK, ended

SHOPS = csv(shop=[f"shop {n}" for n in range(20)], floor=[n % 3 for n in range(20)])
SALES = csv(
    shop=[f"shop {n % 20}" for n in range(120)], town=["a", "b", "c"] * 40, paid=["yes", "no"] * 60
)


def upload(app, label, name, data):
    widget(app, "file_uploader", label).set_value((name, data, "text/csv")).run()


def controls(app):
    kinds = [*app.selectbox, *app.multiselect, *app.number_input, *app.toggle]
    return {each.label: each.value for each in kinds if each.key.startswith("compare.")}


@pytest.fixture
def joined(workspace, open_page):
    workspace.remember("compare.settings", {"folds": 2})
    app = open_page("compare")
    upload(app, "A table to compare on", "sales.csv", SALES)
    [join] = (each.label for each in app.file_uploader if "join" in each.label)
    upload(app, join, "shops.csv", SHOPS)
    return app


def test_a_table_to_join_leaves_the_table_and_a_refused_file_leaves_both(joined):
    assert widget(joined, "selectbox", "Table").options[0] == "sales.csv"
    assert "Joined on" in text(joined) and "shops.csv" in text(joined)
    before = controls(joined)
    for label in [each.label for each in joined.file_uploader]:
        upload(joined, label, "empty.csv", b"a,b\n")
        assert joined.error and controls(joined) == before


def test_coming_back_to_a_comparison_sets_every_control(workspace, open_page):
    workspace.upload("main", "shops.csv", SHOPS)
    workspace.upload("second", "sales.csv", SALES)
    workspace.remember("compare.settings", {"folds": 2, "learner": "linear", "smoothing": "auto"})
    form, shops = f"compare.{workspace.table_ref('second').id}", workspace.table_ref().id
    workspace.remember(form, {"attributes": shops, "split": "group", "group": "town"})
    app = compare(open_page("compare"), workspace)
    first = controls(app)

    workspace.remember(form, {"attributes": "none", "split": "random", "target": "town"})
    workspace.remember("compare.settings", {"seed": 3, "smoothing": "usual"})
    workspace.upload("second", "later.csv", SALES + b"shop 1,a,no\n")
    workspace.upload("main", "other.csv", SHOPS + b"shop 20,1\n")
    picker = widget(compare(app.run(), workspace), "selectbox", "Comparison")
    picker.select(picker.options[1]).run()
    assert STALE not in text(app)
    assert controls(app) | {"Table": ""} == first | {"Table": ""}


def test_picking_a_run_that_has_gone_gets_a_message(workspace, open_page):
    for seed in (0, 1):
        ended(workspace, workspace.train(workspace.table_ref(), QUICK.changed({"seed": seed})))
    app = open_page("train")
    gone = workspace.entries("train")[1]
    stale = app.selectbox("run").select(gone.job).root.get_widget_states()
    workspace.delete(gone)
    app.selectbox("run").select(workspace.entries("train")[0].job).run()  # the browser lags behind
    app._run(stale)
    assert not app.exception
    assert "no longer on the list" in text(app)


@pytest.mark.parametrize("answer", ["Keep the present work", "Open the link"])
def test_a_private_link_asks_before_it_replaces_work(workspace, open_page, answer):
    other = Workspace(workspace.store, workspace.queue)
    other.upload("main", "linked.csv", SHOPS)
    workspace.upload("main", "present.csv", SALES)
    app = open_page("data", token=other.token)
    assert not app.query_params
    widget(app, "button", answer).click().run()
    assert ("present.csv" if answer.startswith("Keep") else "linked.csv") in text(app)


def test_the_token_is_shown_only_when_asked_for(workspace, open_page):
    workspace.upload("main", "mine.csv", SALES)
    app = open_page("data")
    assert not app.query_params and not app.code
    widget(app, "button", "Make a private link").click().run()
    assert app.code[0].value.endswith(f"?token={workspace.token}")


def test_the_lessons_page_does_not_lead_to_the_solutions(open_page):
    links = [each.proto.page for each in open_page("lessons").get("page_link")]
    assert links and "solutions" not in links
