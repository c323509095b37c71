"""A real server keeps its runs folder in bounds."""

import os
import time

import numpy as np

from benchmarks.server import Server, wait_for


def table(seed):
    """About 0.4 MB."""
    prices = np.random.default_rng(seed).integers(10**9, size=30_000)
    return b"shop,price\n" + b"".join(b"s%d,%d\n" % (price % 9, price) for price in prices)


def test_the_cap_is_reached_and_freed_and_work_expires(visit, tmp_path):
    with Server(
        tmp_path, CATLAB_WORKERS="1", CATLAB_DISK_GB="0.0018", CATLAB_KEEP_DAYS="7"
    ) as server:
        first, second = (visit(f"{server.url}/data", charts=False) for _ in range(2))
        first.upload(table(1), "first.csv")
        first.sees("Your work")
        second.upload(table(2), "second.csv")
        second.sees("runs folder is at its limit")

        first.page.get_by_text("Your work", exact=True).click()
        first.press("Delete all my tables and runs")
        first.press("Yes, go ahead")
        second.upload(table(2), "second.csv")
        second.sees("Your work")
        address = second.private_link()
        first.page.close()
        second.page.close()

        server.stop()
        for path in server.runs.glob("*/*"):
            os.utime(path, (time.time() - 8 * 86_400,) * 2)
        server.start()
        wait_for(lambda: not list(server.runs.glob("*/*")))
        visit(address, charts=False).sees("leads to no stored work")
