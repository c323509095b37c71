import pandas as pd
from PIL import Image
from playwright.sync_api import expect


def test_lessons_pins_and_the_lesson_link(server, visit):
    visitor = visit(f"{server.url}/simulate")
    visitor.press("Label codes")
    visitor.sees("“Label code” is 0.073 AUC behind “No category”")
    visitor.press("Pin this result")
    visitor.slide("Unseen share", -5)
    expect(visitor.page.get_by_role("table")).to_contain_text("+0.040")
    visitor.sees("“Label code” is 0.033 AUC behind “No category”")
    expect(visitor.page.get_by_role("table")).not_to_contain_text("Frequency")
    visitor.press("Shrinkage", "radio")
    visitor.sees("raw mean is 0.800")
    figures = pd.read_csv(visitor.download("Figures as CSV")[1], index_col=["arm", "pinned"])
    assert figures.loc["label", "auc_all"].round(3).to_dict() == {False: 0.613, True: 0.573}

    visitor.page.context.grant_permissions(["clipboard-read"])
    visitor.press("Copy lesson link")
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    assert link == visitor.page.url
    student = visit(link)
    student.sees("raw mean is 0.800")
    expect(student.page.get_by_role("table")).to_contain_text("+0.040")

    # Both stops are known by now, so these moves need no server.
    sent = []
    student.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    student.page.reload()
    student.sees("25% unseen, M = 10, the default data. Means")
    student.settle()
    sent.clear()
    student.page.get_by_role("slider", name="Unseen share").fill("10")
    student.sees("“Label code” is 0.073 AUC behind")
    student.page.wait_for_url("**/simulate?unseen_share=0.5&*")
    assert sent == []

    student.press("Unpin")
    student.press("Pin this result")
    student.sees("Pinned: 50% unseen")
    student.go("Data")
    student.page.go_back()
    student.sees("raw mean is 0.800")
    student.sees("“Label code” is 0.073 AUC behind")


def test_the_figures_and_the_address_follow_the_sliders(server, visit):
    visitor = visit(f"{server.url}/simulate")
    figures = visitor.page.get_by_role("table")
    expect(figures).to_contain_text("0.613")
    visitor.slide("Smoothing M", -4)
    expect(figures).to_contain_text("0.765")
    visitor.slide("Unseen share", 5)
    expect(figures).to_contain_text("0.573")
    visitor.page.wait_for_url("**/simulate?unseen_share=0.5&smoothing=1")

    # The server has no need to hear of a move to a stop that is known.
    visitor.page.get_by_role("slider", name="Unseen share").fill("5")
    visitor.go("Data")
    visitor.go("Simulate")
    visitor.sees("25% unseen, M = 1, the default data")
    expect(visitor.page.get_by_role("slider", name="Unseen share")).to_have_value("5")

    name, picture = visitor.download("Save this chart as SVG")
    assert name == "auc_of_each_encoding.svg" and b"Label code, shuffled" in picture.read()
    assert Image.open(visitor.download("Save this chart as PNG")[1]).width >= 1920

    visitor.page.context.grant_permissions(["clipboard-read"])
    visitor.unfold("Data settings")
    visitor.page.locator('input[aria-label="Data sets"]').fill("1")
    visitor.page.get_by_role("button", name="Copy lesson link").click()
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    assert link.endswith("/simulate?unseen_share=0.25&smoothing=1&worlds=1")


def test_a_link_plays_and_the_rows_view_shows_its_sums(server, visit):
    visitor = visit(f"{server.url}/simulate?unseen_share=0.1&play=1&lesson=leakage&worlds=1")
    visitor.page.wait_for_url("**/simulate?unseen_share=0.1&smoothing=1&*")
    visitor.sees("10% unseen")
    visitor.press("Rows", "radio")
    working = visitor.page.locator(".sim-working")
    expect(working).to_contain_text("(4 + 1 × 0.147) / (5 + 1) = 0.691")
    expect(working.locator(".sim-used").first).to_have_text("this row: yes")
    visitor.press("“Target mean” for row 807")
    expect(working.locator(".sim-left-out")).to_have_text("this row: yes (left out)")
    visitor.slide("Smoothing M", -2)
    expect(working).to_contain_text("(3 + 0 × prior) / (4 + 0) = 0.750")
    visitor.page.wait_for_url("**cell=2.target.0")
