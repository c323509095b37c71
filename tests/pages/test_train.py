import itertools
import time

import numpy as np
import pytest

from catlab.embedding.saving import dump_model
from catlab.embedding.settings import VAESettings
from catlab.errors import CatlabError
from catlab.jobs.kinds.train import TrainJob
from catlab.jobs.progress import report
from catlab.jobs.queueing import Status
from catlab.runs.labels import run_label
from catlab.runs.run import Run
from catlab.stored import pack
from catlab.tables.example import synthetic_merchants

FRAME = synthetic_merchants(600)
SHOPS = b"town,kind,price\n" + b"".join(
    b"%s,%s,%d.5\n" % (b"Oslo Bergen Molde".split()[n % 3], b"ab"[n % 2 :][:1], n)
    for n in range(40)
)


def upload(workspace, frame, name):
    workspace.upload("main", name, frame.to_csv(index=False).encode())


def press(app, label):
    (button,) = [each for each in app.button if each.label.replace("\\", "").startswith(label)]
    assert not button.click().run().exception


def said(elements):
    return " ".join(each.value for each in elements).replace("\\", "")


def finish(workspace):
    entry = workspace.entries("train")[0]
    while workspace.status(entry).is_live:
        time.sleep(0.05)
    return Run(workspace.store, entry.job)


@pytest.fixture
def untrained(monkeypatch):
    """Runs end at once, with no weights: for tests of what is asked for."""
    monkeypatch.setattr(TrainJob, "work", lambda self, store, folder: None)


@pytest.mark.parametrize(
    ("text", "message"),
    [(b"a,b\nx,1\n", "only one row"), (b"a,b\nx,1\nx,1\n", "the same in every")],
)
def test_a_table_with_nothing_to_learn_is_taken_but_not_trained(workspace, text, message):
    workspace.upload("main", "table.csv", text)
    with pytest.raises(CatlabError, match=message):
        workspace.train(workspace.table_ref(), VAESettings())


def test_a_value_out_of_range_starts_nothing(workspace, open_page, untrained):
    app = open_page("train")
    app.number_input("train.form.vae.epochs").set_value(5_000)
    press(app, "Train")
    assert "Epochs must be a whole number from 1 to 1,000" in said(app.error)
    assert workspace.entries("train") == []
    app.number_input("train.form.vae.epochs").set_value(7)
    press(app, "Train")
    assert finish(workspace).settings.epochs == 7
    assert open_page("train").number_input("train.form.vae.epochs").value == 7


def test_start_again_takes_what_the_form_shows(workspace, open_page):
    workspace.upload("main", "shops.csv", SHOPS)
    app = open_page("train")
    app.number_input("train.form.vae.epochs").set_value(3)
    app.number_input("train.form.vae.learning_rate").set_value(10)
    press(app, "Train")
    finish(workspace)
    assert "diverged" in said(app.run().error)
    app.number_input("train.form.vae.learning_rate").set_value(0.01)
    press(app, "Start again")
    assert finish(workspace).model().settings.learning_rate == 0.01
    assert len(workspace.entries("train")) == 1
    assert "Trained in" in said(app.run().success)
    assert "Counting every column alike" in said(app.markdown)

    workspace.upload("main", "more.csv", SHOPS + b"Bodo,a,3.5\n")
    assert "**shops.csv** (40 rows). Another table, more.csv" in said(app.run().warning)
    press(app, "Apply this run's model to more.csv")
    assert len(finish(workspace).embedding().vectors) == 41


def test_weights_roles_and_merges_reach_the_run_and_its_label(workspace, open_page, untrained):
    workspace.upload("main", "shops.csv", SHOPS)
    app = open_page("train")
    app.multiselect[0].select("town").run()
    press(app, "Train")
    assert finish(workspace).settings.weights == {"town": 2}
    workspace.set_roles("main", {"kind": "ignored"})
    workspace.set_merges("main", {"town": {"Molde": "Oslo"}})
    assert 'of "town" and "kind" have changed since' in said(app.run().warning)
    workspace.train(workspace.table_ref(), VAESettings())
    assert [run_label(workspace, entry) for entry in workspace.entries("train")] == [
        "Run 2: standard, kind as ignored, town with 1 merge on shops.csv",
        "Run 1: standard, town ×2 on shops.csv",
    ]


def test_a_negative_weight_starts_nothing(workspace, open_page):
    app = open_page("train")
    app.multiselect[0].select("island").run()
    app.number_input[0].set_value(-1)
    press(app, "Train")
    assert 'The weight of "island" must be a number from 0 to 100' in said(app.error)
    assert workspace.entries("train") == []


def test_deleting_asks_first_and_a_second_click_finds_no_button(workspace, open_page, untrained):
    kept, doomed = (workspace.train(workspace.table_ref(), VAESettings(seed=n)) for n in (1, 2))
    finish(workspace)
    app = open_page("train")
    assert "Delete run 2" in said(app.markdown)
    app.button(f"yes.{doomed.job}").click().run()
    assert workspace.entries("train") == [kept]
    assert f"yes.{doomed.job}" not in [each.key for each in app.button]


def test_a_loaded_model_is_offered_to_one_new_row(workspace, open_page, model, vectors):
    workspace.choose_example("merchants")
    workspace.upload_model("mine.catlab", dump_model(model))
    assert "6,000 rows of **synthetic merchants**" in said(open_page("train").success)
    upload(workspace, FRAME[5:6].rename(columns=str.upper), "one.csv")
    app = open_page("train")
    assert "Another table, one.csv" in said(app.warning)
    press(app, "Apply the saved model mine.catlab to one.csv")
    assert "1 row of **one.csv**" in said(app.success)
    assert not app.warning
    embedding = finish(workspace).embedding()
    np.testing.assert_allclose(embedding.vectors, vectors[5:6], atol=1e-4)
    assert list(embedding.ids) == [FRAME["merchant_id"][5]]


def test_a_model_waits_for_a_table_that_fits_and_reports_on_it(workspace, open_page, model):
    upload(workspace, FRAME.iloc[:, :5], "narrow.csv")
    workspace.upload_model("mine.catlab", dump_model(model))
    app = open_page("train")
    assert "mine.catlab waits for a table that fits it. The table has only 4" in said(app.info)
    assert not app.error

    upload(workspace, FRAME[:9].assign(numerical_1="on request", city_id=9_999), "new.csv")
    app = open_page("train")
    press(app, "Apply the saved model")
    assert app.dataframe[0].value.to_numpy()[:2].tolist() == [
        ["numerical_1", 9, "an unreadable number", "on request", "Counted as missing"],
        ["city_id", 9, "a new level", "9999", "Pooled with the rare levels"],
    ]


def test_unchanged_settings_say_that_the_run_exists(workspace, open_page, untrained):
    app = open_page("train")
    press(app, "Train")
    finish(workspace)
    assert "has this table and these settings" not in said(app.run().info)
    press(app, "Train")
    assert "Run 1 has this table and these settings" in said(app.info)
    assert len(workspace.entries("train")) == 1


def test_a_setting_survives_a_refresh_before_any_run(open_page):
    open_page("train").number_input("train.form.vae.kl_weight").set_value(0.5).run()
    assert open_page("train").number_input("train.form.vae.kl_weight").value == 0.5


@pytest.mark.parametrize("page", ["train", "explore"])
def test_a_page_reads_a_jobs_status_once(workspace, open_page, trained, page):
    entry = workspace.apply_model(workspace.table_ref(), dump_model(trained[0]))
    workspace.remember(f"explore.{entry.job}", {"view": "pca"})
    report(workspace.store.job_folder(entry.job), pack(trained[1]))
    looks = itertools.count()
    workspace.queue.status = lambda job, visitor: Status("running" if next(looks) == 0 else "done")
    app = open_page(page)
    assert (len(app.get("progress")), next(looks)) == (1, 1)
