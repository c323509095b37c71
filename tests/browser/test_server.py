"""Links, refreshes, restarts and installs."""

import re
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.server import Server, wait_for
from catlab.vae.settings import VAESettings
from catlab.workspace.runs import Run
from tests.browser.visitor import MAP, Visitor
from tests.support import ROOT

TABLE = pd.DataFrame({"a": list("xyz") * 400, "b": range(7, 3607, 3)}).to_csv(index=False).encode()
PLAIN_STREAMLIT = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]


def start_endless_training(visitor):
    visitor.unfold("Settings")
    visitor.type("Epochs", "1000")
    visitor.type("Batch size", "4")
    visitor.press("Train")
    visitor.sees("Training: epoch")


@contextmanager
def holding_still(worker):
    """The training is under way all the same, and leaves the processor to the browser."""
    worker.suspend()
    try:
        yield
    finally:
        worker.resume()


def test_a_reload_does_not_fetch_plotly_again(server, visit):
    visitor = visit(f"{server.url}/data")
    fetched = """() => performance.getEntriesByType("resource")
        .filter((each) => each.name.includes("plotly")).map((each) => each.transferSize)"""
    visitor.page.wait_for_selector(".js-plotly-plot")
    [first] = visitor.page.evaluate(fetched)
    visitor.page.reload()
    visitor.page.wait_for_selector(".js-plotly-plot")
    assert (1e6 < first < 2e6, visitor.page.evaluate(fetched)) == (True, [0])


def test_page_switches_and_refreshes_mid_training_lose_nothing(server, visit):
    visitor = visit(f"{server.url}/data", charts=False)
    visitor.upload(TABLE, "mine.csv")
    visitor.sees("Your work")
    visitor.go("Train")
    start_endless_training(visitor)
    with holding_still(max(server.family()[1:], key=lambda each: each.memory_info().rss)):
        for page in ("Data", "Simulate"):
            visitor.go(page)
            assert "token=" not in visitor.page.url
            visitor.page.reload()
            visitor.sees("mine.csv" if page == "Data" else "unseen")
            visitor.go("Train")
            visitor.sees("Training: epoch")

        new_tab = visitor.page.context.new_page()
        new_tab.goto(visitor.page.get_by_test_id("stTopNavLink").nth(1).get_attribute("href"))
        expect(new_tab.get_by_text("mine.csv").first).to_be_visible()
        new_tab.close()

        for token in ("A" * 32, "../visitors"):
            stranger = visit(f"{server.url}/train?token={token}", charts=False)
            stranger.sees("leads to no stored work")
            expect(stranger.page.get_by_text("mine.csv")).to_have_count(0)
        link = visitor.private_link()
        reopened = visit(link.replace("/data?", "/train?"), charts=False)
    reopened.press("Stop")
    visitor.sees("Stopped after")
    visitor.press("Download")
    model = visitor.download("Model")[1].read()
    visitor.page.keyboard.press("Escape")
    visitor.unfold("Use a saved model")
    visitor.upload(model, "model.catlab")
    visitor.sees("The saved model has embedded")
    workspace = server.visitor(link.partition("token=")[2])
    loaded, stopped = (Run(workspace.store, each.job) for each in workspace.entries("train"))
    assert (loaded.embedding().vectors == stopped.embedding().vectors).all()

    visitor.press("Your work")
    visitor.press("Delete all my tables and runs")
    visitor.press("Yes, go ahead")
    expect(visitor.page.get_by_role("combobox", name="Table")).to_have_value("Palmer penguins")
    reopened.page.goto(link)
    reopened.sees("leads to no stored work")


def test_a_cold_link_opens_with_no_launcher_and_no_runs_folder(visit, tmp_path):
    (tmp_path / "runs").write_text("a file where the runs folder should be")
    with Server(tmp_path, PLAIN_STREAMLIT, CATLAB_WORKERS="1") as server:
        link = "unseen_share=0.5&smoothing=oops&rows=500&worlds=2&extra_arms=truth"
        visitor = visit(f"{server.url}/simulate?{link}&view=share&scale=gain")
        visitor.sees("This link has a bad value")
        visitor.unfold("All the figures")
        visitor.sees(re.compile("50% unseen, M = 10, .*data sets 2"))
        visitor.sees("Means of 2 data sets")
        expect(visitor.page.get_by_role("table")).to_contain_text("True effect")
        expect(visitor.page.get_by_text("Filling in")).to_have_count(0)
        expect(visitor.page.locator(".sim-picture")).to_contain_text("AUC gained")

        visitor.go("Explore")
        visitor.press("Train one on Palmer penguins")
        visitor.sees("cannot write to its runs folder")
        server.runs.unlink()

        visitor.go("Data")
        visitor.upload(TABLE, "mine.csv")
        visitor.sees("Your work")
        assert addresses_of(server) == {"127.0.0.1"}


def test_work_outlasts_a_kill_and_a_restart_from_the_wheel(
    visit, stored_run, tmp_path, installed_command
):
    with Server(tmp_path, PLAIN_STREAMLIT, CATLAB_WORKERS="1") as server:
        token = stored_run(server, "mine.csv", TABLE, VAESettings())
        visitor = visit(f"{server.url}/train?token={token}")
        visitor.press("Download")
        model = visitor.download("Model")[1].read()
        visitor.page.keyboard.press("Escape")
        start_endless_training(visitor)
        assert addresses_of(server) == {"127.0.0.1"}
        _, *workers = server.family()
        visitor.page.close()
        server.process.kill()
        server.process.wait()
        wait_for(lambda: not any(map(is_alive, workers)))
        server.command = [installed_command]
        server.start()

        back = Visitor(visitor.page.context.new_page(), f"{server.url}/train")
        back.sees("The server was restarted")
        back.press("Start again")
        back.sees("Training: ")
        back.press("Stop")
        back.choose("Run", "Run 1: standard on mine.csv")
        back.sees("Trained in")
        back.press("Download")
        assert back.download("Model")[1].read() == model
        assert len(pd.read_csv(back.download("Embedding as CSV")[1])) == 1_200
        back.page.keyboard.press("Escape")
        back.press("See the map")
        expect(back.page.locator(f"{MAP} .colorbar")).to_be_visible()
        assert addresses_of(server) == {"127.0.0.1"}


def addresses_of(server):
    return {each.laddr.ip for each in psutil.Process(server.process.pid).net_connections()}


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def installed_command(tmp_path_factory):
    """The new environment borrows this one's libraries, but not its link to the checkout."""
    tmp_path = tmp_path_factory.mktemp("wheel")
    run = {"check": True, "capture_output": True}
    subprocess.run([sys.executable, "-m", "build", "-w", "-n", "-o", tmp_path, ROOT], **run)
    environment, empty = tmp_path / "environment", tmp_path / "empty"
    venv.create(environment)
    empty.mkdir()
    install = [sys.executable, "-m", "uv", "pip", "install", "--python", environment]
    subprocess.run([*install, "--no-deps", "--no-index", *tmp_path.glob("*.whl")], **run)
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = [environment / "bin" / "python", "-c", "import catlab; print(catlab.__file__)"]
    assert subprocess.check_output(where, cwd=empty, text=True).startswith(str(packages))
    assert files_in(packages / "catlab") >= files_in(ROOT / "catlab")
    return str(environment / "bin" / "catlab")


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*") if path.suffix != ".pyc"}
