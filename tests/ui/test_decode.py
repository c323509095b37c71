from dataclasses import replace

import pytest

from catlab.vae.jobs import TrainJob
from catlab.vae.saving import dump_model
from tests.support import FIXTURES
from tests.ui.test_train import FRAME, press, said, upload


@pytest.fixture
def run(workspace, model):
    upload(workspace, FRAME, "shops.csv")
    return workspace.apply_model(workspace.table_ref(), dump_model(model))


def test_a_row_is_found_and_kept(run, open_page):
    app, row = open_page("decode", tab="interpolation"), FRAME.iloc[17]
    app.text_input[0].set_value(row["merchant_id"]).run()
    assert open_page("decode").dataframe[0].value.loc["city_id", "From"] == str(row["city_id"])
    app.text_input[0].set_value("nowhere").run()
    assert 'No row holds "nowhere"' in said(app.error)


@pytest.mark.parametrize("typed", ["100", " Row 100 "])
def test_a_number_is_a_rows_number(run, open_page, typed):
    app = open_page("decode")
    app.text_input[0].set_value(typed).run()
    assert FRAME["merchant_id"][100] in said(app.markdown)


def test_an_interpolation_shows_its_rows_beside_their_reconstructions(run, open_page):
    largest = FRAME["numerical_1"].idxmax()
    link = {"from": "3", "to": FRAME["merchant_id"][largest], "along": "0"}
    app = open_page("decode", **link)
    rows = app.dataframe[0].value
    assert float(rows.loc["numerical_1", "To"]) == FRAME["numerical_1"].max()
    assert rows.loc["city_id", "From"] == str(FRAME["city_id"][3])
    assert rows["Here"].equals(rows["From, reconstructed"])
    rows = app.slider[0].set_value(100).run().dataframe[0].value
    assert rows["Here"].equals(rows["To, reconstructed"])
    assert not rows["To"].equals(rows["To, reconstructed"])


def test_a_link_chooses_the_tab_and_a_reload_keeps_it(run, open_page):
    assert "never made up" in said(open_page("decode", tab="samples").caption)
    assert "never made up" in said(open_page("decode").caption)
    assert "is not one of" in said(open_page("decode", tab="walk").warning)


def test_a_model_of_format_1_gets_a_button_to_train_again(workspace, open_page, monkeypatch):
    monkeypatch.setattr(TrainJob, "work", lambda self, store, folder: None)
    folder = FIXTURES / "format-1"
    workspace.upload("main", "shops.csv", (folder / "shops.csv").read_bytes())
    workspace.apply_model(workspace.table_ref(), (folder / "model.catlab").read_bytes())
    app = open_page("decode")
    assert "kept no decoder" in said(app.info)
    press(app, "Train again")
    new, old = (workspace.spec(each, TrainJob) for each in workspace.entries("train"))
    assert (new.settings, new.loaded) == (old.settings, False)


def test_poor_samples_are_called_poor_and_deep_is_offered(workspace, model, open_page, monkeypatch):
    monkeypatch.setattr(TrainJob, "work", lambda self, store, folder: None)
    upload(workspace, FRAME, "shops.csv")
    workspace.apply_model(workspace.table_ref(), dump_model(replace(model, population=None)))
    app = open_page("decode", tab="samples")
    assert "are poor" in said(app.warning)
    assert "does not know where its rows lie" in said(app.caption)
    press(app, "Train deep with latent size 8")
    settings = workspace.spec(workspace.entries("train")[0], TrainJob).settings
    assert (settings.preset, settings.latent_size) == ("deep", 8)


def test_a_new_epsilon_changes_all_that_follows_it_and_nothing_before(run, open_page):
    app = open_page("decode", tab="steps", row="3")
    assert app.dataframe[0].value.set_index("column").at["city_id", "cell"] == str(
        FRAME["city_id"][3]
    )
    assert "z = mean + tf.exp(log_variance / 2) * noise" in [each.value for each in app.code]
    before, total = [each.value for each in app.dataframe], app.latex[-1].value
    press(app, "Draw ε again")
    same = [old.equals(new.value) for old, new in zip(before, app.dataframe, strict=True)]
    assert same == [True, True, False, False, True]  # the row, μ and σ, z, the losses, KL
    assert app.latex[-1].value != total
