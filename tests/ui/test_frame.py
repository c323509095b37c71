import pytest

from catlab.ui.home import UPLOADED
from catlab.vae.jobs import TrainJob


@pytest.mark.parametrize("name", ["home", "data", "train", "explore", "decode", "compare", "clean"])
def test_every_page_opens_with_nothing_uploaded(open_page, name):
    app = open_page(name)
    assert len(app.title) == 1
    assert not app.error


@pytest.mark.parametrize(("fees", "is_unsure"), [((1_250, 2_450, 3_995), True), ((1, 2, 3), False)])
def test_a_file_on_the_front_page_trains_unless_a_role_is_in_doubt(
    workspace, open_page, monkeypatch, fees, is_unsure
):
    monkeypatch.setattr(TrainJob, "work", lambda self, store, folder: None)
    lines = [f"{'ab'[row % 2]},{fees[row % 3]}" for row in range(60)]
    workspace.upload("main", "plans.csv", "\n".join(["kind,x", *lines]).encode())
    app = open_page("home")
    app.session_state[UPLOADED] = True
    asks = any("Check the" in each.value for each in app.run().markdown)
    assert (asks, len(workspace.entries("train"))) == (is_unsure, int(not is_unsure))
