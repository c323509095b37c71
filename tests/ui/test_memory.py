import gc
import weakref

import pytest

from catlab.table.synthetic import synthetic_merchants
from catlab.vae.saving import dump_model
from catlab.workspace.exploration import Exploration
from catlab.workspace.runs import Run
from tests.ui.map_page import MapPage


@pytest.fixture
def entry(workspace, model):
    workspace.upload("main", "a.csv", synthetic_merchants(300).to_csv(index=False).encode())
    entry = workspace.apply_model(workspace.table_ref(), dump_model(model))
    workspace.remember(f"explore.{entry.job}", {"view": "pca"})
    return entry


def test_a_table_that_is_put_away_is_freed_at_once(open_page, workspace):
    """Neither a widget that is gone nor a cycle, which is collected seldom, may hold on to it."""
    app = open_page("data")
    workspace.upload("main", "a.csv", synthetic_merchants(300).to_csv(index=False).encode())
    gc.disable()
    try:
        app.run()
        table = workspace.table(workspace.table_ref())
        parts = [table, *table.columns.values(), *(each.texts for each in table.columns.values())]
        watched = list(map(weakref.ref, parts))
        del table, parts
        workspace.switch_table("main", next(iter(workspace.tables_on_offer())))
        app.run()
        assert [type(each()) for each in watched if each() is not None] == []
    finally:
        gc.enable()


def test_deleted_work_leaves_the_caches(open_page, workspace, entry):
    with pytest.MonkeyPatch.context() as for_one_session:
        MapPage(open_page("explore"), for_one_session).box(0, 99, -99, 99)
    run = Run(workspace.store, entry.job)
    watched = list(map(weakref.ref, [run.model(), run.embedding(), *run.table().columns.values()]))
    workspace.delete_everything()
    gc.collect()
    assert [type(each()) for each in watched if each() is not None] == []


def test_clicks_on_the_map_do_not_pile_up(open_page, entry, monkeypatch):
    page = MapPage(open_page("explore"), monkeypatch)

    def kept_after_clicking(rows):
        for row in rows:
            page.act({"row": row})
        gc.collect()
        return sum(type(each) is Exploration for each in gc.get_objects())

    assert kept_after_clicking([0, 1]) >= kept_after_clicking([2, 3, 4])
