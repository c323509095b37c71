import pandas as pd
from PIL import Image
from playwright.sync_api import expect


def test_lessons_pins_and_the_lesson_link(server, visit):
    visitor = visit(f"{server.url}/simulate")
    visitor.press("Lessons")
    visitor.press("Worse than nothing", "menuitem")
    visitor.sees("“Label code” is 0.073 worse than no category")
    visitor.press("Pin this result")
    visitor.slide("Unseen share", -5)
    expect(visitor.page.get_by_role("table")).to_contain_text("+0.040")
    visitor.sees("“Label code” is 0.033 worse than no category")
    expect(visitor.page.get_by_role("table")).not_to_contain_text("Frequency")
    visitor.press("Leakage", "radio")
    visitor.sees("the widest gap")
    figures = pd.read_csv(visitor.download("Figures as CSV")[1], index_col=["arm", "pinned"])
    assert figures.loc["label", "auc_all"].round(3).to_dict() == {False: 0.613, True: 0.573}

    visitor.page.context.grant_permissions(["clipboard-read"])
    visitor.press("Copy lesson link")
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    assert link == visitor.page.url
    student = visit(link)
    student.sees("the widest gap")
    expect(student.page.get_by_role("table")).to_contain_text("+0.040")

    # Both stops are known by now, so these moves need no server.
    sent = []
    student.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    student.page.reload()
    student.sees("25% unseen, M = 10, the default data. Means")
    student.settle()
    sent.clear()
    student.page.get_by_role("slider", name="Unseen share").fill("10")
    student.sees("50% unseen, M = 10, the default data. Means")
    student.page.wait_for_url("**/simulate?unseen_share=0.5&*")
    assert sent == []

    student.press("Unpin")
    student.press("Pin this result")
    student.sees("Pinned: 50% unseen")
    student.go("Data")
    student.page.go_back()
    student.sees("the widest gap")
    student.sees("50% unseen, M = 10, the default data. Means")


def test_the_figures_and_the_address_follow_the_sliders(server, visit):
    visitor = visit(f"{server.url}/simulate")
    visitor.sees("M = 10 is best here. With no smoothing the error is 87% larger.")
    for words in visitor.page.locator(".sim-halves p").all():
        expect(words).to_be_in_viewport(ratio=1)
    visitor.unfold("All the figures")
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
    visitor.sees("With 25% unseen")
    visitor.sees("At M = 1 the error is")
    expect(visitor.page.get_by_role("slider", name="Unseen share")).to_have_value("5")

    name, picture = visitor.download("Save this chart as SVG")
    assert name == "auc_by_unseen_share.svg" and b"Label code, shuffled" in picture.read()
    assert Image.open(visitor.download("Save this chart as PNG")[1]).width >= 1920

    visitor.press("Download")
    assert b"SMOOTHING = 1.0" in visitor.download("Download notebook")[1].read()
    visitor.page.keyboard.press("Escape")

    visitor.page.context.grant_permissions(["clipboard-read"])
    visitor.press("Data settings")
    visitor.page.locator('input[aria-label="Data sets"]').fill("1")
    visitor.page.locator(".sim-answer").last.click()  # which closes the menu, and keeps the value
    visitor.page.wait_for_url("**worlds=1")
    visitor.page.get_by_role("button", name="Copy lesson link").click()
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    assert link.endswith("/simulate?unseen_share=0.25&smoothing=1&worlds=1")


def test_a_link_plays_and_the_rows_view_shows_its_sums(server, visit):
    visitor = visit(f"{server.url}/simulate?unseen_share=0.1&play=1&lesson=leakage&worlds=1")
    visitor.page.wait_for_url("**/simulate?unseen_share=0.1&smoothing=1&*")
    expect(visitor.page.locator(".sim-figures")).to_contain_text("10% unseen")
    visitor.press("Rows", "radio")
    working = visitor.page.locator(".sim-working")
    expect(working).to_contain_text("(4 + 1 × 0.147) / (5 + 1) = 0.691")
    expect(working.locator(".sim-used").first).to_have_text("this row: yes")
    visitor.press("“Target mean” for row 807")
    expect(working.locator(".sim-left-out")).to_have_text("this row: yes (left out)")
    visitor.slide("Smoothing M", -2)
    expect(working).to_contain_text("(3 + 0 × prior) / (4 + 0) = 0.750")
    visitor.page.wait_for_url("**cell=2.target.0")


def test_a_real_column_has_names_on_its_dots_and_follows_the_sliders(server, visit):
    visitor = visit(f"{server.url}/simulate?rows=500&worlds=1")
    visitor.choose("Table", "Gapminder")
    visitor.sees("as good within noise")
    expect(visitor.page.locator(".sim-pair")).to_contain_text("Angola")
    visitor.page.get_by_role("slider", name="Smoothing M").fill("11")
    visitor.page.wait_for_url("**smoothing=200*column=country&target=lifeExp")
    visit(visitor.page.url).sees("At M = 200 that is")
