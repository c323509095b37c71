"""A command's files are written as `cp` would write them, and all together or not at all."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from benchmarks.server import CATLAB, wait_for
from catlab import CatlabError
from catlab.cli import main
from catlab.files import write_bytes
from tests.support import FIXTURES

TABLE, MODEL = (str(FIXTURES / "format-2" / name) for name in ("shops.csv", "model.catlab"))
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes or signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_link_is_followed_and_its_target_keeps_its_mode(mode):
    (target := Path("target")).touch()
    target.chmod(mode)
    (link := Path("link")).symlink_to(target)
    write_bytes(link, b"new")
    assert (link.is_symlink(), stat.S_IMODE(target.stat().st_mode)) == (True, mode)
    assert contents() == {"link": b"new", "target": b"new"}


@posix
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo(pipe := Path("pipe"))
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_bytes(pipe, b"new")
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)


def test_a_read_only_file_is_refused():
    (path := Path("kept")).write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(CatlabError, match="read-only"):
        write_bytes(path, b"new")
    assert contents() == {"kept": b"old"}


@pytest.mark.parametrize(
    ("step", "error", "status"),
    [
        ("catlab.table.export._write", OSError(28, "No space left on device"), 2),
        ("catlab.table.export._write", KeyboardInterrupt(), 130),
        ("pathlib.Path.replace", OSError(16, "Device or resource busy"), 2),
    ],
)
def test_when_the_last_output_fails_the_first_stays_as_it_was(monkeypatch, step, error, status):
    def fail(*arguments, rename=Path.replace):
        if step.endswith("_write") or Path(arguments[1]).name == "out.csv":
            raise error
        return rename(*arguments)

    earlier = {"out.csv": b"old vectors", "m.model": b"old model"}
    for name, data in earlier.items():
        Path(name).write_bytes(data)
    monkeypatch.setattr(step, fail)
    assert main(["embed", TABLE, "--model", MODEL, "-o", "out.csv", "--save", "m.model"]) == status
    assert contents() == earlier


@pytest.mark.parametrize(
    "path", ["n" * 300 + ".csv", "n" * 300 + "/out.csv"], ids=["file", "folder"]
)
def test_an_impossible_path_gets_one_message(capsys, path):
    assert main(["sample", "-o", path]) == main(["embed", path, "-o", "out.csv"]) == 2
    assert [line[:14] for line in capsys.readouterr().err.splitlines()] == ["catlab: Cannot"] * 2


@pytest.mark.parametrize(
    "command",
    [
        "sample -o out.csv",
        "sample -o out.csv --model MODEL",
        "simulate",
        "lesson -o out.html",
        "compare TABLE --target a",
        *(f"{name} TABLE -o out.csv" for name in ("embed", "map", "fill", "check")),
    ],
)
def test_a_negative_seed_gets_one_message(capsys, command):
    Path("TABLE").write_text("a,b\nx,1\ny,2\n")
    assert (
        main([*(MODEL if word == "MODEL" else word for word in command.split()), "--seed=-1"]) == 2
    )
    [message] = capsys.readouterr().err.splitlines()
    assert "Seed must be a whole number from 0" in message


@posix
def test_sigterm_during_a_large_read_leaves_no_process():
    Path("large.csv").write_text("a,b\n" + "x,1\ny,2\n" * 2_000_000)
    with subprocess.Popen([*CATLAB, "embed", "large.csv", "-o", "out.csv"]) as command:
        family = psutil.Process(command.pid)
        wait_for(lambda: any("LokyProcess" in str(each.cmdline()) for each in family.children()))
        children = family.children()
        command.terminate()
    try:
        wait_for(lambda: not any(map(is_alive, children)), 30)
    finally:
        for child in filter(is_alive, children):
            child.kill()
    assert list(contents()) == ["large.csv"]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
