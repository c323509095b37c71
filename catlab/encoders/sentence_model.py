"""A pretrained model that turns a text into a vector, so that texts of like meaning lie close.

It runs here, on ONNX Runtime. The network is used only to download a model that the user has asked
for: no text is sent anywhere, and a saved file never causes a request.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
from tqdm import tqdm

from catlab.arrays import FloatArray
from catlab.cache import bounded_cache
from catlab.errors import CatlabError
from catlab.wording import listing, quote

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
REVISIONS = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}  # commits on the hub
PACKAGES = ("onnxruntime", "tokenizers", "huggingface_hub")
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
POOLING = "1_Pooling/config.json"  # as sentence-transformers writes it; without it, the mean
MAX_CHARACTERS = 1_000  # of a text that are read
TRUNCATION = {"max_length": 128, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
REMEMBERED = 100_000  # vectors, so that the folds of a cross-validation share them

# From (tokens, dimensions) to one vector.
POOLINGS: dict[str, Callable[[FloatArray], FloatArray]] = {
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "mean": lambda tokens: tokens.mean(axis=0),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=0) / np.sqrt(len(tokens)),
    "weightedmean": lambda tokens: np.average(tokens, 0, np.arange(len(tokens)) + 1),
    "lasttoken": lambda tokens: tokens[-1],
}

Progress = Callable[[int, int], object]  # is told how many texts are done, and of how many
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)
_readers: dict[str, "Reader"] = {}  # the models that this process has opened, by their checksums


@dataclass(frozen=True)
class SentenceModel:
    """What a saved encoder records of its model."""

    name: str  # on the Hugging Face hub, or the path of a folder
    checksum: str  # of its files: other files would give other numbers
    pooling: tuple[str, ...] = ("mean",)  # keys of `POOLINGS`, whose vectors are put side by side
    may_download: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not self.pooling or not set(self.pooling) <= set(POOLINGS):
            raise ValueError("there is no such pooling")

    def embed(self, texts: Sequence[str]) -> FloatArray:
        """(texts, dimensions), each row of length 1."""
        reader = _readers.get(self.checksum) or _open(self.name, self.may_download)
        self.check_is(reader.model)
        return np.array([_vector(reader, text, self.pooling) for text in _with_progress(texts)])

    def check_is(self, found: "SentenceModel") -> None:
        if found.checksum != self.checksum:
            raise CatlabError(
                f"The files of {quote(found.name)} are not those that the encoder was fitted "
                "with. Give the folder of the original model, or fit the encoder again."
            )


class RequestedModel(SentenceModel):
    """One that the user has named. Saved and loaded again, it is a plain `SentenceModel`."""

    may_download = True


def model_name(meaning: object) -> str | None:
    """The model that an argument `meaning` asks for: True is the default one, and False none."""
    if isinstance(meaning, str | PathLike) and str(meaning):
        return str(meaning)
    if meaning is None or isinstance(meaning, bool | np.bool_):
        return DEFAULT_MODEL if meaning else None
    raise CatlabError(
        f"meaning must be True, False, a model's name or a folder, not {quote(meaning)}."
    )


def check_installed() -> None:
    if not all(map(find_spec, PACKAGES)):
        raise CatlabError(
            "Reading the meaning of names needs an extra. In catlab's folder, run: "
            'pip install ".[meaning]". With uv, start catlab as: uv run --extra meaning catlab'
        )


def fetch(name: str) -> SentenceModel:
    """Open a model that the user has asked for, and download it if it is not here yet."""
    return _open(name, True).model


@contextmanager
def progress_to(callback: Progress) -> Iterator[None]:
    """Within this, embedding reports to `callback` after each text, and draws no bar."""
    token = _progress.set(callback)
    try:
        yield
    finally:
        _progress.reset(token)


class Files(NamedTuple):
    tokenizer: Path
    network: Path
    pooling: Path | None


class Reader:
    """A model in memory."""

    def __init__(self, name: str, files: Files) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read at the import
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer, network, pooling = files
        onnxruntime.disable_telemetry_events()  # in case the caller has imported it before
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one short text is too little work to share
        self.session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self.inputs = [each.name for each in self.session.get_inputs()]
        rules = json.loads(tokenizer.read_bytes()) | {"padding": None, "truncation": TRUNCATION}
        read = Tokenizer.from_str(json.dumps(rules))
        # tokenizers 1.0 needs this step. Older ones lack it, and transformers still requires those.
        self.tokenizer: Any = read.compile() if hasattr(read, "compile") else read
        checksum = hashlib.sha256(tokenizer.read_bytes() + network.read_bytes())
        self.model = RequestedModel(name, checksum.hexdigest(), _pooling_in(pooling))

    def vector(self, text: str, pooling: tuple[str, ...]) -> FloatArray:
        """The tokens' vectors pooled into one, at length 1.

        Texts go in one at a time. A quantised network scales a batch as a whole, so in a batch a
        text's vector would depend on the other texts.
        """
        ids = np.array([self.tokenizer.encode(text.replace("_", " ")).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        tokens = self.session.run(None, {name: given[name] for name in self.inputs})[0]
        tokens = tokens.reshape(-1, tokens.shape[-1])
        pooled = np.concatenate([POOLINGS[each](tokens) for each in pooling])
        return np.asarray(pooled / np.linalg.norm(pooled), np.float16)


def _pooling_in(file: Path | None) -> tuple[str, ...]:
    """The file names its modes, or else has a flag for each, as in "pooling_mode_cls_token"."""
    config = json.loads(file.read_bytes()) if file else {"pooling_mode": "mean"}
    if named := config.get("pooling_mode"):
        return (named,) if isinstance(named, str) else tuple(named)
    return tuple(
        mode
        for mode in POOLINGS
        if any(config.get(f"pooling_mode_{mode}{end}") for end in ("", "_token", "_tokens"))
    )


@bounded_cache(REMEMBERED)
def _vector(reader: Reader, text: str, pooling: tuple[str, ...]) -> FloatArray:
    return reader.vector(text, pooling)


def _with_progress(texts: Sequence[str]) -> Iterator[str]:
    report = _progress.get()
    bar = tqdm(texts, "Reading names", unit=" names", delay=1, leave=False, disable=bool(report))
    for done, text in enumerate(bar, 1):
        yield text[:MAX_CHARACTERS]
        if report:
            report(done, len(texts))


@bounded_cache(8)
def _open(name: str, download: bool) -> Reader:
    check_installed()
    files: Files | None
    if (folder := Path(name).expanduser()).is_dir():
        name, files = str(folder.resolve()), _in_folder(folder)
    else:
        files = _download(name) if download else _from_hub(name, offline=True)
    if files is None:
        raise CatlabError(
            f"The encoder reads new names with the model {quote(name)}, which is not on this "
            "machine, and a saved file never starts a download. Ask for the model with "
            "load(path, meaning=True) or catlab encode --meaning, or give its folder there."
        )
    try:
        reader = Reader(name, files)
        reader.vector("a trial", reader.model.pooling)
    except Exception as error:  # neither library has a class of errors of its own
        raise CatlabError(
            f"{quote(name)} cannot be run as a sentence model. It is damaged or of another kind, "
            "so download it again or choose another."
        ) from error
    _readers.setdefault(reader.model.checksum, reader)
    return reader


def _in_folder(folder: Path) -> Files:
    networks = [folder / each for each in NETWORKS if (folder / each).is_file()]
    if not networks or not (folder / TOKENIZER).is_file():
        raise CatlabError(
            f"The folder {folder} holds no sentence model. It needs {TOKENIZER}, and one of "
            f"{listing(NETWORKS)}."
        )
    return Files(
        folder / TOKENIZER, networks[0], folder / POOLING if (folder / POOLING).is_file() else None
    )


def _download(name: str) -> Files:
    """Only what this machine lacks. The pinned model is known to have no `POOLING`."""
    here = _from_hub(name, offline=True)
    if here and (here.pooling or name in REVISIONS):
        return here
    if (
        files := _from_hub(name, offline=False, revision=here and here.tokenizer.parent.name)
        or here
    ):
        return files
    raise CatlabError(
        f"The model {quote(name)} is not a folder, and could not be downloaded from the Hugging "
        "Face hub. Check the name and the network, or try again later, as the hub may be down. Or "
        f"put its {TOKENIZER} and {NETWORKS[0]} in a folder, and give that as the model."
    )


def _from_hub(name: str, offline: bool, revision: str | None = None) -> Files | None:
    """None if the model is not to be had whole. All its files come from one commit."""
    from huggingface_hub import hf_hub_download

    def find(file: str, revision: str | None) -> Path | None:
        try:
            return Path(hf_hub_download(name, file, revision=revision, local_files_only=offline))
        except Exception as error:
            response = getattr(error, "response", getattr(error.__cause__, "response", None))
            if offline or getattr(response, "status_code", None) in (403, 404):
                return None
            raise  # the file may well exist, so no other may take its place

    with suppress(Exception):  # the hub's client passes on those of its HTTP library
        if tokenizer := find(TOKENIZER, revision or REVISIONS.get(name)):
            commit = tokenizer.parent.name
            pooling = None if name in REVISIONS else find(POOLING, commit)
            if network := next(filter(None, (find(each, commit) for each in NETWORKS)), None):
                return Files(tokenizer, network, pooling)
    return None
