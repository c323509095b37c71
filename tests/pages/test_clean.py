import pytest

from tests.pages.test_train import said


@pytest.fixture
def part(workspace, open_page):
    def part(name):
        workspace.remember("clean", {"tab": name})
        return open_page("clean")

    return part


def test_a_tab_chosen_on_decode_by_an_earlier_release_opens_here(workspace, open_page):
    workspace.upload("main", "table.csv", ("a,b\n" + "x,1\ny,2\n" * 20).encode())
    workspace.remember("decode", {"tab": "Fill"})
    assert "no blanks" in said(open_page("clean").info)


@pytest.mark.parametrize(
    ("name", "text", "answer"),
    [
        ("Fill", "a,b\n" + "x,1\ny,2\n" * 20, "no blanks"),
        ("Fill", "a,b\nx,1\ny,\nx,3\n", "too few to learn"),
        ("Check", "a\n" + "x\ny\n" * 20, "only column"),
    ],
    ids=["no blanks", "few rows", "one column"],
)
def test_what_cannot_be_done_gets_a_plain_answer(workspace, part, name, text, answer):
    workspace.upload("main", "table.csv", text.encode())
    app = part(name)
    assert answer in said([*app.info, *app.error])
    assert not workspace.entries("repair")
