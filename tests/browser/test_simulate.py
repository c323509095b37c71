import pandas as pd
from playwright.sync_api import expect


def test_lessons_pins_and_the_lesson_link(server, visit):
    visitor = visit(f"{server.url}/simulate")
    visitor.press("Label codes")
    visitor.sees("The label code scores 0.573, against 0.646")
    visitor.press("Pin this result")
    visitor.slide("Unseen share", -5)
    expect(visitor.page.get_by_role("table")).to_contain_text("+0.040")
    expect(visitor.page.get_by_text("The label code scores")).to_have_count(0)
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
    student.sees("25% unseen, M = 10, the default data set. Means")
    student.settle()
    sent.clear()
    student.page.get_by_role("slider", name="Unseen share").fill("10")
    student.sees("The label code is 0.073 AUC behind")
    student.page.wait_for_url("**/simulate?unseen_share=0.5&*")
    assert sent == []

    student.press("Unpin")
    student.press("Pin this result")
    student.sees("Pinned: 50% unseen")
    student.go("Data")
    student.page.go_back()
    student.sees("raw mean is 0.800")
    student.sees("The label code is 0.073 AUC behind")


def test_the_figures_and_the_address_follow_the_sliders(server, visit):
    visitor = visit(f"{server.url}/simulate")
    figures = visitor.page.get_by_role("table")
    expect(figures).to_contain_text("0.613")
    visitor.slide("Smoothing M", -4)
    expect(figures).to_contain_text("0.765")
    visitor.slide("Unseen share", 5)
    expect(figures).to_contain_text("0.573")
    assert visitor.page.url.endswith("/simulate?unseen_share=0.5&smoothing=1")
