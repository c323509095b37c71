"""Both lessons, from Start to Finish. Each finding is asserted on the figures on screen."""

import re

from playwright.sync_api import expect

from catlab.lessons.reading import lesson_files, read_lesson

# For each step: where its explanation has its figures (#), and what must be true of them.
VAE = [
    ("on the map scores #.* the score is #", lambda species, sex: min(species, sex) > 0.8),
    ("falls from # to #, while KL rises from # to #", lambda a, b, c, d: a > b and c < d),
    ("the VAE scores # and PCA #", lambda vae, pca: vae > pca + 0.05),
    ("gets # of # categories.* # mm for the true #", lambda a, b, c, d: a == b and abs(c - d) < 15),
    ("σ = # across and #", lambda across, upward: 0.03 < min(across, upward) < 0.7),
    ("a # mm flipper and a mass of #", lambda mm, grams: 172 < mm < 231 and 2700 < grams < 6300),
    (
        "AUC is #.*penguin: # of.*scores #",
        lambda auc, copies, easy: auc < 0.65 < easy > copies / 50,
    ),
    (
        "add up to #, and KL is #.* ELBO is #",
        lambda cells, kl, loss: abs(cells + 0.3 * kl - loss) < 0.02,
    ),
    (
        "#% of the categories.* cover #%.* only #%.* #% come back, and #%",
        lambda low, specks, high, middling, covered: high < middling <= low and specks < covered,
    ),
]
ENCODING = [
    ("That is # for .*, # for .* and # for", lambda common, rare, new: common > rare > new == 0),
    ("scores #, “One-hot” #, and “Frequency” #", lambda none, hot, counts: none < hot < counts),
    ("scores #, and “No category” #.* scores #", lambda label, none, mixed: label < none < mixed),
    ("falls to # at M = #, and rises again to #", lambda least, m, last: m == 10 and least < last),
    ("scores #, and .* only #", lambda prior, zero: prior - zero > 0.05),
    ("by # to #.* falls to #, behind the #", lambda a, b, a_test, b_test: a > b > b_test > a_test),
    ("gets #: its own target.* the prior, #", lambda leaky, crossed: leaky == 1 and crossed < 0.2),
    (
        "scores # and “Target . count” #.* scores #",
        lambda none, target, informed: abs(target - none) < 0.01 < informed - target,
    ),
]


def panel(visitor):
    return visitor.page.locator(".st-key-lesson")


def take_steps(visitor, lesson, findings):
    """Yields each step's figures, while its page is on screen."""
    visitor.page.locator(f".st-key-start-{lesson.name} button").click()
    for step, (sentence, is_true) in zip(lesson.steps, findings, strict=True):
        visitor.sees(step.question)
        visitor.press(step.answer)
        expect(panel(visitor)).to_contain_text("as you predicted")
        text = panel(visitor).inner_text().partition("as you predicted")[2]
        assert "Set the page up again" not in text, f"the finding of {step.name} does not hold"
        figures = re.search(sentence.replace("#", r"(\d+(?:\.\d+)?)"), text, re.DOTALL).groups()
        assert is_true(*map(float, figures)), text
        assert f"/{step.page}?" in visitor.page.url and f"step={step.name}" in visitor.page.url
        yield figures
        visitor.press("Next")


def solve(visitor, task, act):
    visitor.sees(task.title)
    expect(panel(visitor)).to_contain_text("Set the page up again")
    act()
    expect(panel(visitor)).to_contain_text("Solved.")
    visitor.page.get_by_role("button", name=re.compile("(Next|Finish)$")).click()


def test_what_is_a_vae(server, visit):
    lesson = read_lesson(lesson_files()["vae"])
    visitor = visit(f"{server.url}/lessons", charts=False)
    assert len(list(take_steps(visitor, lesson, VAE))) == 9

    def train(label, value):
        visitor.type(label, value)
        visitor.press("Train")

    heavy, collapse, catch_up = lesson.tasks
    solved = f"{server.url}/explore?step={heavy.name}&row={heavy.solution['row']}"
    solve(visitor, heavy, lambda: visitor.page.goto(solved))
    solve(visitor, collapse, lambda: train("KL weight", collapse.solution["kl_weight"]))
    solve(visitor, catch_up, lambda: train("Latent size", catch_up.solution["latent_size"]))
    visitor.sees("Predicted right: 9 of 9. Tasks solved: 3 of 3.")
    visitor.go("Explore")
    visitor.sees("you have not trained one yet")  # the lesson's runs are its own


def test_encoding_categories(server, visit):
    lesson = read_lesson(lesson_files()["encoding"])
    visitor = visit(f"{server.url}/lessons", charts=False)
    for number, figures in enumerate(take_steps(visitor, lesson, ENCODING), start=1):
        for figure in ["M = 10 is best"] if number == 4 else figures:  # its errors are only drawn
            expect(visitor.page.locator(".sim-picture")).to_contain_text(figure)

    def set_data(label, value):
        visitor.press("Data settings")
        visitor.type(label, value)
        visitor.page.keyboard.press("Escape")

    def improve_attribute():
        visitor.press("Encodings")
        visitor.page.get_by_role("slider", name="Attribute signal").press("End")
        visitor.page.keyboard.press("Escape")

    rarity, leak, attribute, best_m = lesson.tasks
    solve(visitor, rarity, lambda: set_data("Rarity effect", "0"))
    solve(visitor, leak, lambda: visitor.page.get_by_role("slider", name="Smoothing M").fill("0"))
    solve(visitor, attribute, improve_attribute)
    solve(visitor, best_m, lambda: set_data("Effect size", "1.5"))
    visitor.sees("Predicted right: 8 of 8. Tasks solved: 4 of 4.")

    visitor.page.goto(f"{server.url}/solutions")
    visitor.press(lesson.title, "tab")
    visitor.press("Open the task, solved", "link")
    expect(panel(visitor)).to_contain_text("Solved.")
    visitor.press("Back")
    visitor.sees(lesson.steps[-1].title)
