"""A pretrained model that turns a text into a vector, so that texts of like meaning lie close.

It runs here, on ONNX Runtime. The network is used only to download a model that the user has asked
for: no text is sent anywhere, and a saved file never causes a request.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from tqdm import tqdm

from catlab.arrays import FloatArray
from catlab.cache import bounded_cache
from catlab.errors import CatlabError
from catlab.wording import listing, quote

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
PACKAGES = ("onnxruntime", "tokenizers", "huggingface_hub")
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_CHARACTERS = 1_000  # of a text that are read
TRUNCATION = {"max_length": 128, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
REMEMBERED = 100_000  # vectors, so that the folds of a cross-validation share them

Progress = Callable[[int, int], object]  # is told how many texts are done, and of how many
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)
_readers: dict[str, "Reader"] = {}  # the models that this process has opened, by their checksums


@dataclass(frozen=True)
class SentenceModel:
    """What a saved encoder records of its model."""

    name: str  # on the Hugging Face hub, or the path of a folder
    checksum: str  # of its files: other files would give other numbers
    may_download: ClassVar[bool] = False

    def embed(self, texts: Sequence[str]) -> FloatArray:
        """(texts, dimensions), each row of length 1."""
        reader = _readers.get(self.checksum) or _open(self.name, self.may_download)
        self.check_is(reader.model)
        return np.array([_vector(reader, text) for text in _with_progress(texts)])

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
            'Reading the meaning of names needs an extra. Run: pip install "catlab[meaning]"'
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


class Reader:
    """A model in memory."""

    def __init__(self, name: str, tokenizer: Path, network: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one short text is too little work to share
        self.session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self.inputs = [each.name for each in self.session.get_inputs()]
        rules = json.loads(tokenizer.read_bytes()) | {"padding": None, "truncation": TRUNCATION}
        read = Tokenizer.from_str(json.dumps(rules))
        # tokenizers 1.0 needs this step. Older ones lack it, and transformers still requires those.
        self.tokenizer: Any = read.compile() if hasattr(read, "compile") else read
        checksum = hashlib.sha256(tokenizer.read_bytes() + network.read_bytes())
        self.model = RequestedModel(name, checksum.hexdigest())

    def vector(self, text: str) -> FloatArray:
        """The mean of the tokens' vectors, at length 1.

        Texts go in one at a time. A quantised network scales a batch as a whole, so in a batch a
        text's vector would depend on the other texts.
        """
        ids = np.array([self.tokenizer.encode(text.replace("_", " ")).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        tokens = self.session.run(None, {name: given[name] for name in self.inputs})[0]
        mean = tokens.reshape(-1, tokens.shape[-1]).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float16)


@bounded_cache(REMEMBERED)
def _vector(reader: Reader, text: str) -> FloatArray:
    return reader.vector(text)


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
    files: tuple[Path, Path] | None
    if (folder := Path(name).expanduser()).is_dir():
        name, files = str(folder.resolve()), _in_folder(folder)
    else:
        files = _from_hub(name, offline=True) or (_download(name) if download else None)
    if files is None:
        raise CatlabError(
            f"The encoder reads new names with the model {quote(name)}, which is not on this "
            "machine, and a saved file never starts a download. Ask for the model with "
            "load(path, meaning=True) or catlab encode --meaning, or give its folder there."
        )
    try:
        reader = Reader(name, *files)
        reader.vector("a trial")
    except Exception as error:  # neither library has a class of errors of its own
        raise CatlabError(
            f"{quote(name)} cannot be run as a sentence model. It is damaged or of another kind, "
            "so download it again or choose another."
        ) from error
    _readers.setdefault(reader.model.checksum, reader)
    return reader


def _in_folder(folder: Path) -> tuple[Path, Path]:
    networks = [folder / each for each in NETWORKS if (folder / each).is_file()]
    if not networks or not (folder / TOKENIZER).is_file():
        raise CatlabError(
            f"The folder {folder} holds no sentence model. It needs {TOKENIZER}, and one of "
            f"{listing(NETWORKS)}."
        )
    return folder / TOKENIZER, networks[0]


def _download(name: str) -> tuple[Path, Path]:
    if files := _from_hub(name, offline=False):
        return files
    raise CatlabError(
        f"The model {quote(name)} is not a folder, and could not be downloaded from the Hugging "
        f"Face hub. Check the name and the network, or put its {TOKENIZER} and {NETWORKS[0]} in "
        "a folder and give that as the model."
    )


def _from_hub(name: str, offline: bool) -> tuple[Path, Path] | None:
    from huggingface_hub import hf_hub_download

    def find(file: str) -> Path | None:
        try:
            return Path(hf_hub_download(name, file, local_files_only=offline))
        except (OSError, ValueError):
            return None

    tokenizer = find(TOKENIZER)
    network = next(filter(None, map(find, NETWORKS)), None) if tokenizer else None
    return (tokenizer, network) if tokenizer and network else None
