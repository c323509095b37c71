from catlab.workspace.sharing import make_link, plan_share
from catlab.workspace.workspace import Workspace


def test_a_link_is_obeyed_once_and_a_dead_one_says_so(workspace, open_page):
    sharer = Workspace(workspace.store, workspace.queue)
    sharer.upload("main", "class.csv", b"a,b\nx,1\ny,2\nx,3\n")
    link = make_link(sharer, plan_share(sharer, "data", None))

    page = open_page("data", share=link.job)
    assert "your own copy" in page.info[0].value
    assert workspace.table_ref().name == "class.csv"
    assert "share" not in page.query_params

    sharer.delete(link)
    assert "leads to nothing" in open_page("data", share=link.job).error[0].value
