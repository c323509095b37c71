import base64
import itertools
import json
import shutil
import time
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from catlab.comparison.jobs import CompareJob
from catlab.errors import CatlabError
from catlab.server.progress import report
from catlab.server.queue import JobQueue, Status
from catlab.server.store import Store
from catlab.stored import pack
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.history import frame_rows, frame_type, make_frame
from catlab.vae.jobs import FRAMES, TrainJob
from catlab.vae.saving import dump_model
from catlab.vae.settings import VAESettings
from catlab.workspace.runs import Run, replay, run_label
from catlab.workspace.workspace import Workspace
from tests.support import FIXTURES
from tests.workers import InThread
from tests.workspace.support import ended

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
    assert "Trained in" in said(app.run().markdown)
    assert "Counting every column alike" in said(app.caption)

    assert "loses nothing" in said(app.markdown)
    assert "Train deep with 2 dimensions" in [each.label for each in app.button]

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
    next(each for each in app.number_input if "Weight of" in each.label).set_value(-1)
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
    assert "has embedded 6,000 rows" in said(open_page("train").markdown)
    upload(workspace, FRAME[5:6].rename(columns=str.upper), "one.csv")
    app = open_page("train")
    assert "Another table, one.csv" in said(app.warning)
    press(app, "Apply the saved model mine.catlab to one.csv")
    assert "1 row of **one.csv**" in said(app.markdown)
    assert not app.warning
    embedding = finish(workspace).embedding()
    np.testing.assert_allclose(embedding.vectors, vectors[5:6], atol=1e-4)
    assert list(embedding.ids) == [FRAME["merchant_id"][5]]


def test_a_model_waits_for_a_table_that_fits_and_reports_on_it(workspace, open_page, model):
    upload(workspace, FRAME.iloc[:, :5], "narrow.csv")
    workspace.upload_model("mine.catlab", dump_model(model))
    app = open_page("train")
    assert "mine.catlab does not fit narrow.csv. The table has only 4" in said(app.warning)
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
    entry = workspace.apply_model(workspace.choose_example("merchants"), dump_model(trained[0]))
    workspace.remember(f"explore.{entry.job}", {"view": "pca"})
    report(workspace.store.job_folder(entry.job), pack(trained[1]))
    looks = itertools.count()
    workspace.queue.status = lambda *_: Status("running" if next(looks) == 0 else "done")
    app = open_page(page)
    assert (len(app.get("progress")), next(looks)) == (1, 1)


def sent(app, key):
    """The data of one of the page's components."""
    found = [each.proto for each in app.get("bidi_component") if each.proto.id.endswith(key)]
    return json.loads(found[0].json)


def test_the_network_is_drawn_before_training_with_the_sizes_of_the_form(workspace, open_page):
    workspace.upload("main", "shops.csv", SHOPS)
    app = open_page("train", latent_size="5")
    figure = json.loads(sent(app, "network.planned")["figure"])
    sizes = sorted(
        (each["x"], each["text"]) for each in figure["layout"]["annotations"] if each["y"] == -7
    )
    assert [text for _, text in sizes] == ["6", "128", "5+5", "5", "128", "6"]  # 3 + 2 + 1 inputs


def test_a_link_sets_the_whole_form_and_trains_once(workspace, open_page, untrained):
    newcomer = open_page("train", epochs="0", seed="3")
    assert "Epochs must be a whole number" in said(newcomer.warning)
    assert not newcomer.query_params
    newcomer.number_input("train.form.vae.batch_size").set_value(9).run()
    link = {"table": "gapminder", "kl_weight": "2", "seed": "x", "colour": "year", "start": "1"}
    app = open_page("train", **link)
    assert "Seed must be a whole number" in said(app.warning)
    assert finish(workspace).settings == VAESettings("deep", kl_weight=2).for_table(1_704, {})
    assert (app.selectbox("colour").value, list(app.query_params)) == ("year", [])

    shared = dict(parse_qsl(urlsplit(app.code[0].value).query))
    assert shared == {"table": "gapminder", "preset": "deep", "kl_weight": "2", "start": "1"}
    open_page("train", **shared)
    assert len(workspace.entries("train")) == 1

    workspace.upload("main", "shops.csv", SHOPS)
    press(app.run(), "Train")
    assert finish(workspace).settings.preset == "standard"


def test_without_tensorflow_nothing_starts(workspace, open_page, monkeypatch):
    for module in ("controls", "form"):
        monkeypatch.setattr(f"catlab.ui.train.{module}.has_tensorflow", lambda: False)
    app = open_page("train", start="1")
    assert "TensorFlow" in said(app.warning)
    assert next(each for each in app.button if each.label == "Train").disabled
    assert workspace.entries("train") == []


def test_each_frame_is_sent_once_and_an_unfinished_one_waits(workspace, open_page, untrained):
    workspace.upload("main", "shops.csv", SHOPS)
    workspace.train(workspace.table_ref(), VAESettings())
    path = finish(workspace).folder / FRAMES
    workspace.queue.status = lambda *_: Status("running")
    places = np.random.default_rng(0).normal(size=(40, 2))
    data = b"".join(make_frame(epoch, places).tobytes() for epoch in range(5))
    app, batches = open_page("train"), []
    for share in (0.5, 0.5, 1):
        path.write_bytes(data[: int(share * len(data))])
        feed = json.loads(sent(app.run(), "player_feed")["json"])
        frames = np.frombuffer(base64.b64decode(feed["frames"]), frame_type(40))
        batches.append((feed["first"], frames["epoch"].tolist()))
    assert batches == [(0, [0, 1]), (2, []), (2, [2, 3, 4])]

    path.write_bytes(data[::-1])
    assert len(replay(Run(workspace.store, path.parent.name), is_live=True).frames) == 0


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_run_without_frames_shows_where_it_ended(tmp_path, name):
    store = Store(shutil.copytree(FIXTURES / name / "runs", tmp_path / "runs"))
    workspace = Workspace(store, JobQueue(store, InThread()), name)
    run = Run(store, workspace.entries("train")[0].job)
    [frame] = replay(run, is_live=False).frames
    vectors = run.embedding().vectors[frame_rows(run.spec.rows)]
    spread = np.var(frame["places"] * frame["unit"], axis=0).sum()
    assert spread == pytest.approx(frame["explained"] * vectors.var(axis=0).sum(), rel=1e-3)


def test_a_model_applied_twice_is_one_run_and_its_merges_come_along(workspace):
    workspace.upload("main", "shops.csv", SHOPS)
    workspace.set_merges("main", {"town": {"Molde": "Oslo"}})
    workspace.train(workspace.table_ref(), VAESettings(epochs=1))
    file = finish(workspace).model_file()
    workspace.upload("main", "more.csv", SHOPS.replace(b"town", b"TOWN"))
    entry = workspace.apply_model(workspace.table_ref(), file, "mine.catlab")
    assert workspace.apply_model(workspace.table_ref(), file) == entry
    assert len(workspace.entries("train")) == 2
    assert Run(workspace.store, entry.job).facet("TOWN").colours().labels == ["Oslo", "Bergen"]


def test_a_model_of_two_columns_refuses_a_table_with_one(workspace, open_page):
    workspace.upload("main", "shops.csv", SHOPS)
    workspace.set_roles("main", {"price": "ignored"})
    workspace.train(workspace.table_ref(), VAESettings(epochs=1))
    file = finish(workspace).model_file()
    workspace.upload("main", "towns.csv", b"town,size\nOslo,1\nMolde,2\n")
    workspace.upload_model("mine.catlab", file)
    assert 'does not fit towns.csv. The table lacks "kind"' in said(open_page("train").warning)
    assert len(workspace.entries("train")) == 1


@pytest.mark.parametrize("page", ["train", "explore"])
def test_every_live_run_has_its_own_stop(workspace, open_page, untrained, page):
    runs = [workspace.train(workspace.table_ref(), VAESettings(seed=seed)) for seed in (1, 2)]
    workspace.queue.status = lambda *_: Status("running")
    stops = {each.key for each in open_page(page).button if each.label == "Stop"}
    assert stops == {f"stop.{each.job}" for each in runs}


def test_a_run_becomes_a_feature_and_is_trained_again_without_the_target(workspace, open_page):
    workspace.train(workspace.table_ref(), VAESettings(epochs=2))
    finish(workspace)
    press(open_page("train"), "Use it as a feature")
    press(app := open_page("compare"), "Retrain without body_mass_g")
    assert "body_mass_g" not in finish(workspace).model().inputs.columns
    press(app.run(), "Compare")
    [comparison] = workspace.entries("compare")
    assert ended(workspace, comparison).state == "done"
    assert workspace.spec(comparison, CompareJob).run == workspace.entries("train")[0].job
