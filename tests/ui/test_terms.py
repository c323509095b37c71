"""A page that uses one of the field's words also explains it."""

import pytest

from catlab.ui import terms
from catlab.vae.settings import VAESettings
from tests.ui.test_train import press
from tests.workspace.support import ended

NEEDED = (
    *("VAE", "latent space", "embedding", "epoch", "loss", "reconstruction", "KL", "prior"),
    *("active dimension", "PCA", "t-SNE", "LDA", "level", "pooled", "AUC", "R²", "fold"),
    *("cross-fitting", "leakage", "smoothing M", "n-gram", "Parquet"),
)
PROSE = ("title", "subheader", "markdown", "caption", "info", "success", "warning")


def texts_in(block):
    """The prose that is on screen at first."""
    for each in block.children.values():
        if each.type in PROSE:
            yield each.value
        if hasattr(each, "children") and each.type not in ("expander", "popover"):
            yield from texts_in(each)


def unexplained(app):
    text = "\n".join(texts_in(app.main))
    used = [name for name in NEEDED if f"({terms.address(name)})" in terms.explained(text)]
    return {name for name in used if f"({terms.address(name)})" not in text}


@pytest.mark.parametrize("name", ["home", "data", "train", "explore", "decode", "clean", "lessons"])
def test_on_a_first_visit(open_page, name):
    assert not unexplained(open_page(name))


@pytest.mark.parametrize("preset", ["deep", "standard"])
def test_on_the_pages_of_a_run(workspace, open_page, preset):
    ended(workspace, workspace.train(workspace.table_ref(), VAESettings(preset, epochs=3)))
    links = [("train", {}), ("explore", {"view": "pca"}), ("explore", {"view": "pca", "row": "3"})]
    links += [("decode", {"tab": tab}) for tab in ("interpolation", "samples", "kl")]
    found = [(name, link, unexplained(open_page(name, **link))) for name, link in links]
    assert not [each for each in found if each[-1]]


@pytest.mark.parametrize(
    ("name", "button", "kind"),
    [("compare", "Compare", "compare"), ("clean", "Check the table", "repair")],
)
def test_on_a_result(workspace, open_page, name, button, kind):
    press(app := open_page(name), button)
    ended(workspace, workspace.entries(kind)[0])
    assert not unexplained(app.run())
