import pytest


@pytest.mark.parametrize("name", ["home", "data", "train", "explore", "decode", "compare", "clean"])
def test_every_page_opens_with_nothing_uploaded(open_page, name):
    app = open_page(name)
    assert len(app.title) == 1
    assert not app.error
