"""The pages without a browser. Jobs run in threads of this process."""

import pytest
from streamlit.runtime.scriptrunner import script_runner
from streamlit.testing.v1 import AppTest

from catlab.server.queue import JobQueue
from catlab.server.store import Store
from catlab.workspace import services
from catlab.workspace.workspace import Workspace
from tests.support import ROOT
from tests.workers import InThread


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The visitor's. A test may prepare it before it opens a page."""
    store = Store(tmp_path / "runs")
    queue = JobQueue(store, InThread())
    monkeypatch.setattr(services, "_services", services.Services(store, queue, None, False))
    # Streamlit would clear Keras's session after each run, which is slow. No server loads Keras.
    monkeypatch.setattr(script_runner, "_clean_problem_modules", lambda: None)
    yield Workspace(store, queue)
    queue.close()


@pytest.fixture
def open_page(workspace):
    """Each call is a new session of the same visitor, as after a refresh."""

    def open_page(name, **link):
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        app.session_state["workspace"] = workspace
        app.query_params.update(link)
        app.switch_page(f"pages/{name}.py").run()
        assert not app.exception
        return app

    return open_page
