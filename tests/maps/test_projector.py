import io
import json

import numpy as np
import pandas as pd
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.projector.projector_plugin import ProjectorPlugin
from werkzeug.test import Client

from catlab.maps.exports import metadata_tsv, vectors_tsv
from catlab.maps.lookup import source_rows
from tests.support import read


def test_there_is_a_line_per_row():
    labels = pd.DataFrame({"a\tb": ["x\ty", "two\r\nlines", None, " "]})
    assert metadata_tsv(labels).decode() == "x y\ntwo lines\n(missing)\n(missing)\n"
    lines = metadata_tsv(labels.assign(n=range(4))).decode().splitlines()
    assert lines[:2] == ["a b\tn", "x y\t0"]
    assert len(lines) == 5


def test_numbers_stay_numbers():
    table = read("kind;price\na;1,5\nb;NA\na;\nb;inf\na;-2,25\n").with_roles({"price": "numeric"})
    lines = metadata_tsv(source_rows(table, typed=True)).decode().splitlines()
    assert [line.split("\t")[2] for line in lines] == ["price", "1.5", "", "", "", "-2.25"]


def test_tensorboard_reads_the_export(tmp_path, merchants, vectors):
    (tmp_path / "vectors.tsv").write_bytes(vectors_tsv(vectors))
    (tmp_path / "metadata.tsv").write_bytes(metadata_tsv(source_rows(merchants, typed=True)))
    config = 'embeddings { tensor_path: "vectors.tsv" metadata_path: "metadata.tsv" }'
    (tmp_path / "projector_config.pbtxt").write_text(config)
    routes = ProjectorPlugin(TBContext(logdir=str(tmp_path))).get_plugin_apps()

    def get(route, **query):
        return Client(routes[route]).get(query_string={"run": ".", **query}).data

    [embedding] = json.loads(get("/info"))["embeddings"]
    assert embedding["tensorShape"] == list(vectors.shape)
    tensor = np.frombuffer(get("/tensor", name=embedding["tensorName"]), np.float32)
    np.testing.assert_allclose(tensor.reshape(vectors.shape), vectors, rtol=1e-5)
    metadata = io.BytesIO(get("/metadata", name=embedding["tensorName"]))
    labels = pd.read_csv(metadata, sep="\t", keep_default_na=False, na_values=[""])
    assert labels["merchant_id"].tolist() == merchants.ids.tolist()
    assert all(labels[name].dtype.kind in "if" for name in merchants.named("numeric"))
    assert labels["category_2"].isna().sum() == merchants.cells["category_2"].isna().sum() > 0
