import shutil

import pytest

from catlab.embedding.saving import dump_model
from catlab.jobs.kinds.kl_weights import MODELS, KLWeightsJob
from catlab.jobs.kinds.train import MODEL, TrainJob
from tests.jobs.support import ended
from tests.pages.test_train import FRAME, press, said, upload
from tests.support import FIXTURES


@pytest.fixture
def part(workspace, open_page):
    def part(name):
        workspace.remember("decode", {"tab": name})
        return open_page("decode")

    return part


@pytest.fixture
def run(workspace, model):
    upload(workspace, FRAME, "shops.csv")
    return workspace.apply_model(workspace.table_ref(), dump_model(model))


def test_a_row_is_found_and_kept(run, open_page):
    app, row = open_page("decode"), FRAME.iloc[17]
    app.text_input[0].set_value(row["merchant_id"]).run()
    cells = open_page("decode").dataframe[0].value.set_index("column")
    assert cells.loc["city_id", "value"] == str(row["city_id"])
    app.text_input[0].set_value("nowhere").run()
    assert 'No row holds "nowhere"' in said(app.error)


@pytest.mark.parametrize("typed", ["100", " Row 100 "])
def test_a_number_is_a_rows_number(run, open_page, typed):
    app = open_page("decode")
    app.text_input[0].set_value(typed).run()
    assert FRAME["merchant_id"][100] in said(app.markdown)


def test_the_walk_starts_and_ends_at_its_rows(run, part):
    app = part("Interpolation")
    for share, end in (0, "From"), (100, "To"):
        rows = app.slider[0].set_value(share).run().dataframe[0].value
        assert rows.loc["Here"].equals(rows.loc[end])
    assert not rows.loc["From"].equals(rows.loc["To"])


def test_both_kl_weights_are_shown(workspace, run, part, monkeypatch):
    def copy_the_run(self, store, folder):
        for name in MODELS:
            shutil.copy(store.job_folder(self.run) / MODEL, folder / name)

    monkeypatch.setattr(KLWeightsJob, "work", copy_the_run)
    app = part("The KL weight")
    press(app, "Train both")
    ended(workspace, workspace.entries("contrast")[0])
    shown = part("The KL weight").subheader
    assert [each.value for each in shown] == ["KL weight 0.02", "KL weight 2"]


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
