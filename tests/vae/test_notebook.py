"""The notebook runs with no catlab, on the user's own file."""

import json
import shutil

import numpy as np
import pandas as pd

from benchmarks.harness import fidelity
from catlab.cli import main
from catlab.table.reading import load_table
from catlab.vae.settings import VAESettings
from catlab.vae.take_home import vae_notebook
from tests.support import run_notebook, shared


def test_on_the_real_merchants_it_gives_a_faithful_embedding(tmp_path):
    file = shutil.copy(shared("data/elo_merchants_sample.csv"), tmp_path / "merchants.csv")
    table = load_table(file)
    book = vae_notebook(table, VAESettings(), "merchants.csv", "merchant_category_id")
    assert table.ids[0].encode() not in book
    _, (losses, *maps) = run_notebook(book, tmp_path)
    assert fidelity(file, tmp_path / "notebook_embedding.csv")["fidelity"] >= 0.70
    assert [each["name"] for each in losses["data"]] == ["training", "validation"]
    assert [(each["layout"]["title"]["text"], len(each["data"])) for each in maps] == [
        ("PCA", 11),
        ("TSNE", 11),
    ]


def test_it_reads_a_file_as_catlab_does_and_names_stay_data(tmp_path):
    odd = 'it\'s "{x}" \\n ```\n# %%'
    prices = np.random.default_rng(0).permutation(60) * 110.5 + 0.25
    frame = pd.DataFrame({odd: ["Köln", "007", "7"] * 20, "price": prices, "day": "2024-01-31"})
    frame["price"] = [f"{each:,.2f}".translate(str.maketrans(",.", ".,")) for each in prices]
    frame.loc[::2, "day"] = "2024-03-01"
    file = tmp_path / "it's {my} file.csv"
    text = f"Shops\n\n{frame.to_csv(sep=';', index=False)}Total;{prices.sum():.0f};\n"
    file.write_bytes(text.encode("utf-16"))
    flags = ["--epochs", "2", "--latent-size", "3", "--notebook", str(tmp_path / "a.ipynb")]
    assert main(["embed", str(file), "-o", str(tmp_path / "out.csv"), *flags]) == 0

    book = json.loads((tmp_path / "a.ipynb").read_bytes())
    sources = dict.fromkeys(("code", "markdown"), "")
    for cell in book["cells"]:
        sources[cell["cell_type"]] += "".join(cell["source"])
    assert "{x}" not in sources["markdown"] and "Köln" not in sources["code"]
    assert "LEFT_OUT = ['day']" in sources["code"]
    last = next(cell for cell in reversed(book["cells"]) if cell["cell_type"] == "code")
    last["source"].append("\nprint(numbers[:, 0].argsort().tolist(), embedding.shape)")
    printed, _ = run_notebook(json.dumps(book).encode(), tmp_path)
    assert "60 rows, 3 levels and 1 numbers" in printed
    assert f"{prices.argsort().tolist()} (60, 3)" in printed
