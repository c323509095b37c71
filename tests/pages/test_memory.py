import gc
import weakref

from catlab.jobs import store
from catlab.tables.example import synthetic_merchants


def test_a_table_that_leaves_the_cache_is_freed_at_once(open_page, workspace):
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
        workspace.use_example()
        app.run()
        store._load_table.cache_clear()
        assert [type(each()) for each in watched if each() is not None] == []
    finally:
        gc.enable()
