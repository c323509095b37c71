"""The class benchmark's students download as a browser does, and notice what goes wrong."""

import tempfile

import pytest

from benchmarks.classroom import keeping_the_log
from benchmarks.server import Server
from benchmarks.session import Session, open_socket
from benchmarks.student import DOWNLOADS, download, is_right_file
from catlab.vae.settings import VAESettings
from catlab.workspace.runs import Run

TABLE = b"town,kind\n" + b"Oslo,a\nOslo,b\nBergen,a\nMolde,c\n" * 10


def test_a_student_gets_the_files_of_their_own_run(server, stored_run):
    tokens = [stored_run(server, "t.csv", TABLE, VAESettings(epochs=1, seed=n)) for n in (1, 2)]
    own, other = (
        Run(each.store, each.entries("train")[0].job) for each in map(server.visitor, tokens)
    )
    with open_socket(server.port) as socket:
        session = Session(socket)
        session.token = tokens[0]
        for label in DOWNLOADS:
            file = download(session, label)
            assert is_right_file(label, file, own)
            assert not is_right_file(label, file, other)
            assert not is_right_file(label, file[: len(file) // 2], own)


def test_the_log_is_kept_only_after_a_fault(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    server = Server(tmp_path)
    server.log.write_text("what the server said")
    with keeping_the_log(server, []):
        pass
    assert not list(tmp_path.glob("catlab-*"))
    with pytest.raises(OSError, match="404"), keeping_the_log(server, []):
        raise OSError("404")
    [kept] = tmp_path.glob("catlab-*")
    assert str(kept) in capsys.readouterr().out
    assert "404" in kept.read_text()
    assert "what the server said" in kept.read_text()
