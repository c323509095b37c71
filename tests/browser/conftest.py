import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium
from benchmarks.server import Server
from catlab.server.queue import JobQueue
from catlab.server.store import Store
from catlab.workspace.workspace import Workspace
from tests.browser.visitor import PATIENCE, Visitor, new_context
from tests.workers import InThread
from tests.workspace.support import ended


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), CATLAB_WORKERS="1") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="package")
def stored_run():
    """Gives the token of a new visitor who has uploaded a table and trained on it.

    The work is done in this process, and a run that the server's folder holds already is reused.
    """

    def stored_run(server, name, data, settings):
        store = Store(server.runs)
        workspace = Workspace(store, JobQueue(store, InThread()))
        workspace.upload("main", name, data)
        assert ended(workspace, workspace.train(workspace.table_ref(), settings)).state == "done"
        return workspace.token

    return stored_run


@pytest.fixture
def visit(browser):
    """Each call is a new visitor, in a browser of their own."""
    contexts = []

    def visit(url, charts=True):
        contexts.append(new_context(browser, charts=charts))
        return Visitor(contexts[-1].new_page(), url)

    yield visit
    for context in contexts:
        context.close()
