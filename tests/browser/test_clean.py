import re

from playwright.sync_api import expect

from tests.ui.test_clean import small_file


def test_tick_a_suspect_retype_another_and_download_the_file(server, visit):
    visitor = visit(f"{server.url}/data", charts=False)
    visitor.upload(small_file(), "members.csv")
    visitor.sees("24 rows")
    visitor.go("Clean")
    visitor.press("Check the table")
    visitor.sees("3 suspects")

    def choose_cell(kind, across):
        """In the first row, from the keyboard: the table is drawn on a canvas."""
        visitor.press(f"{kind} (1)", role="radio")
        grid = visitor.page.get_by_test_id("stDataFrame")
        expect(grid.locator("tbody tr")).to_contain_text([re.compile(kind, re.IGNORECASE)])
        expect(grid.locator("tbody tr")).to_have_count(1)
        grid.click(position={"x": 130, "y": 52})
        for key in across:
            visitor.settle()  # the grid drops a key that comes before it has followed the last
            visitor.page.keyboard.press(key, delay=100)

    choose_cell("Spelling", ["ArrowLeft", "Space"])
    visitor.sees("1 correction")
    choose_cell("Filler", ["ArrowRight"] * 3 + ["Enter"])
    visitor.page.locator(".gdg-input").fill("99")
    visitor.page.keyboard.press("Enter", delay=100)
    visitor.sees("2 corrections")
    name, file = visitor.download("Download the cleaned table")
    assert (name, file.read()) == ("members_cleaned.csv", small_file("99", "Bergen"))
