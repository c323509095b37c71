"""A small file that claims much is refused in little memory."""

import io
import struct
import tracemalloc
import zipfile

import pytest

from catlab import CatlabError
from catlab.encoders.fitted import load_encoder
from catlab.vae.saving import load_model
from tests.support import FIXTURES

LOADERS = {"model.json": load_model, "encoder.json": load_encoder}


def zipped(name, chunk, megabytes, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive,
        archive.open(name, "w") as file,
    ):
        file.write(b"[")
        for _ in range(megabytes):
            file.write(chunk * (10**6 // len(chunk)))
        file.write(b"0]")
    return buffer.getvalue()


def peak_megabytes_to_refuse(load, data):
    tracemalloc.start()
    try:
        with pytest.raises(CatlabError, match="damaged"):
            load(data)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("chunk", [b"[],", b"{},", b"0.5,", b'"ab",'])
@pytest.mark.parametrize("member", LOADERS)
def test_json_of_millions_of_values_is_never_built(member, chunk):
    assert peak_megabytes_to_refuse(LOADERS[member], zipped(member, chunk, 20)) < 70


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_member_that_understates_its_size_is_not_unpacked(method):
    data = bytearray(zipped("model.json", b" ", 30, method))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 100)
    assert peak_megabytes_to_refuse(load_model, bytes(data)) < 5


def test_each_file_is_named_when_it_is_given_for_the_other():
    with pytest.raises(CatlabError, match=r"This is a saved encoder, not a saved VAE.*encode"):
        load_model(FIXTURES / "format-2/encoders/hashing.catenc")
    with pytest.raises(CatlabError, match=r"This is a saved VAE, not a saved encoder.*embed"):
        load_encoder(FIXTURES / "format-2/model.catlab")
