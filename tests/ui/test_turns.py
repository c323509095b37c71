import threading
from concurrent.futures import ThreadPoolExecutor

from catlab.ui import turns


def in_a_thread(page):
    thread = threading.Thread(target=page)
    thread.start()
    return thread


def test_pages_do_not_overlap(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 60)
    inside, most = [], []

    def page():
        with turns.in_turn():
            inside.append(1)
            threading.Event().wait(0.005)
            most.append(len(inside))
            inside.pop()

    for thread in [in_a_thread(page) for _ in range(20)]:
        thread.join()
    assert most == [1] * 20


def test_a_page_that_waits_holds_nobody_up():
    entered, overtaken = threading.Event(), threading.Event()

    def slow_page():
        with turns.in_turn():
            entered.set()
            return overtaken.wait(60)

    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(slow_page)
        entered.wait()
        in_a_thread(turns.in_turn()(overtaken.set)).join()
        assert slow.result()


def test_a_page_that_ends_its_turn_lets_the_next_in_at_once(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 600)
    entered, overtaken = threading.Event(), threading.Event()

    def page_that_waits_for_a_worker():
        with turns.in_turn():
            entered.set()
            turns.end_turn()
            return overtaken.wait(60)

    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(page_that_waits_for_a_worker)
        entered.wait()
        in_a_thread(turns.in_turn()(overtaken.set)).join()
        assert waiting.result()
