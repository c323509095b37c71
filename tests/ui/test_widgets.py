import threading
from types import SimpleNamespace

import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from benchmarks.server import wait_for
from catlab.ui import downloads, plot, server_files
from catlab.ui.text import literal_label


def test_a_download_outlasts_other_visitors_runs_and_is_then_let_go(monkeypatch):
    files, built = MediaFileManager(MemoryMediaFileStorage("/media")), []
    server = SimpleNamespace(media_file_mgr=files)
    monkeypatch.setattr(server_files.runtime, "exists", lambda: True)
    monkeypatch.setattr(server_files.runtime, "get_instance", lambda: server)
    monkeypatch.setattr(downloads.st, "download_button", lambda *given, **_: built.extend(given))
    timers = []
    monkeypatch.setattr(threading.Timer, "start", lambda timer: timers.append(timer))

    downloads.download("Rows", "São".encode, "rows.csv")
    _, build, name, mime = built
    address = files.execute_deferred(files.add_deferred(build, mime, "button", name))

    def after_others_have_run():
        for _ in range(3):
            files.remove_orphaned_files()
        return files.read_file(address.rpartition("/")[2])

    assert after_others_have_run().content == "São".encode("utf-8-sig")
    [release] = timers
    release.function(*release.args)
    assert after_others_have_run() is None


def test_large_downloads_that_differ_in_one_cell_are_kept_apart():
    files, rows = MediaFileManager(MemoryMediaFileStorage("/media")), b"Gentoo\n" * 100_000
    for cell in (b"Adeile\n", b"Adelie\n"):
        table = rows + cell + rows * 3
        address = files.add(table, "text/csv", cell.decode(), "penguins.csv")
        assert files.read_file(address.rpartition("/")[2]).content == table


def test_plotly_is_served_once_however_many_visitors_come_first(monkeypatch):
    calls, go = [], threading.Event()

    def add(data, mimetype, place):
        calls.append(place)
        go.wait()
        return "/media/0.gz"

    server = SimpleNamespace(media_file_mgr=SimpleNamespace(add=add))
    monkeypatch.setattr(server_files.runtime, "get_instance", lambda: server)
    plot._plotly_address.clear()
    visitors = [threading.Thread(target=plot._plotly_address) for _ in range(8)]
    for each in visitors:
        each.start()
    wait_for(lambda: calls)
    go.set()
    for each in visitors:
        each.join()
    assert calls == ["plotly"]


@pytest.mark.parametrize(
    ("name", "stem"),
    [("Shops 2024.csv.gz", "Shops_2024"), ("v1.2.xlsx", "v1_2"), ("my shops", "my_shops")],
)
def test_a_download_is_named_after_its_table(name, stem):
    assert downloads.table_stem(name) == stem


@pytest.mark.parametrize("text", ["avg_sales_lag3", "Price ($), in %", "a*b", "emp.var.rate"])
def test_an_ordinary_label_is_left_as_it_is(text):
    assert literal_label(text) == text


def test_a_label_is_disarmed_without_backslashes():
    label = literal_label(r"**a** _b_ `c` $d$ ![e](f) <g> &amp; C:\h")
    assert not set(label) & set("*_`$\\")
    assert not any(pair in label for pair in ("](", "<g", "&a"))
