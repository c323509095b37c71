import pytest

from catlab.errors import CatlabError
from catlab.lessons.reading import (
    ENCODING,
    VAE,
    all_lessons,
    find_step,
    read_lesson,
    topics,
    with_topic,
)
from catlab.simulation.links import from_link
from tests.lessons.support import EXAMPLE, MANUAL, own_lesson


@pytest.mark.parametrize("path", [VAE, ENCODING], ids=lambda path: path.stem)
def test_a_built_in_lesson_takes_50_minutes_and_agrees_with_its_plan(path):
    lesson = read_lesson(path)
    assert lesson.minutes == 50 and len(lesson.tasks) >= 3
    section = MANUAL.partition(f"## {lesson.title}\n")[2].partition("\n## ")[0]
    plan = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")]
    assert [row[:4] for row in plan[1:]] == [
        [f"`{step.name}`", str(step.minutes), step.page.title(), step.title]
        for step in lesson.in_order
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "Hashing"', 'title = "Hashing', "cannot be read as TOML .* line 1"),
        ('title = "Hashing"', "", '"title" is missing'),
        ("[[steps]]", "[steps]", "double square brackets"),
        ("look =", "lok =", 'Step 1: "lok" is not one of .*look'),
        ("minutes = 5", 'minutes = "5"', 'Step 1: "minutes" must be a whole number'),
        ('page = "simulate"', 'page = "data"', 'Step 1: The page must be one of .*not "data"'),
        ('answer = "Worse"', 'answer = "worse"', 'Step 1: The answer "worse" is not among'),
        ("unseen_share = 0.1", "unseen_share = 10", "Step 1: Unseen share must be .* 0 to 1"),
        ("unseen_share = 0.1", "share = 0.1", 'Step 1: "share" cannot be set here'),
        ("{{ auc.hashing }}", "{{ score.hashing }}", 'Step 1: .* no figure "score". It has auc'),
        ("{{ auc.hashing }}", "{{ auc.hashing }", "Step 1: .* cannot be worked out"),
        ('terms = ["hashing"', 'terms = ["hash"', 'The glossary has no term "hash"'),
        ("solution = {", "solution = { m = 1,", 'Task 1: "m" cannot be set here'),
        ('page = "simulate"', 'page = "train"', 'Step 1: "rows" cannot be set here'),
    ],
)
def test_a_faulty_file_gets_a_message_that_names_the_place_and_the_cause(
    tmp_path, old, new, message
):
    assert old in EXAMPLE
    with pytest.raises(CatlabError, match=f"^The lesson file hashing.toml: .*{message}"):
        read_lesson(own_lesson(tmp_path, EXAMPLE.replace(old, new, 1)))


def test_a_faulty_file_leaves_the_other_lessons_as_they_are(tmp_path, monkeypatch):
    monkeypatch.setenv("CATLAB_LESSONS", str(tmp_path))
    own_lesson(tmp_path)
    (tmp_path / "week-2.toml").write_text(EXAMPLE, "utf-8-sig")  # as Notepad may save it
    (tmp_path / "latin.toml").write_bytes('title = "é"'.encode("latin-1"))
    lessons, faults = all_lessons()
    assert [lesson.name for lesson in lessons] == ["vae", "encoding", "hashing", "week-2"]
    assert len(faults) == 1 and "latin.toml: It cannot be read as TOML in UTF-8" in faults[0]
    assert find_step("week-2-2")[1] == lessons[-1].tasks[0]
    with pytest.raises(CatlabError, match='No lesson has a step "vae-99"'):
        find_step("vae-99")


def test_a_link_takes_what_it_leaves_out_from_its_topic():
    def screen(**link):
        parameters, notices = with_topic(link)
        assert not notices
        return from_link(parameters)[0]

    assert list(topics()) == ["one_hot", "labels", "smoothing", "zero", "leakage", "cure"]
    moved = screen(lesson="leakage", smoothing="5")
    assert (moved.scenario.smoothing, moved.scenario.unseen_share, moved.view) == (5, 0.1, "train")
    assert moved.encodings == ("none", "target_naive", "target")
    complete = screen(lesson="cure", unseen_share="0.2", smoothing="1", extra_arms="hashing")
    assert complete.view == "curves"
    assert complete.encodings == ("none", "target_prior", "hashing", "informed", "truth")
    parameters, [notice] = with_topic({"lesson": "x", "smoothing": "1"})
    assert parameters == {"smoothing": "1"} and "'leakage'" in notice


def test_a_named_step_leaves_the_others_links_and_stored_answers_where_they_were():
    titles = [find_step(f"vae-{name}")[1].title for name in (7, "loss", 8, 11)]
    assert titles == [
        "Penguins that never lived",
        "One penguin's loss",
        "The right amount of KL",
        "Let PCA catch up",
    ]
    lesson, step = find_step("vae-8")
    assert lesson.position(step) == "Step 9 of 9"
