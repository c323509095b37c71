"""The VAE as a scikit-learn transformer."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted

from catlab.arrays import FloatArray
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.table.export import ATTRS_KEY
from catlab.table.formats.frames import as_frame
from catlab.table.reading import TableLike, load_table
from catlab.table.review import reviewed, warn
from catlab.table.table import Table
from catlab.vae.decoding.decoder import Decoder
from catlab.vae.decoding.sampler import SampleSettings, sample
from catlab.vae.history import diagnose
from catlab.vae.model import Model
from catlab.vae.quality import judge_quality
from catlab.vae.saving import dump_model, load_model
from catlab.vae.settings import VAESettings
from catlab.vae.vectors import axis_names, level_vectors, metadata_of

T = TypeVar("T")
ROLES_NOT_SAVED = (
    "This embedder was loaded from a file of an earlier catlab, which saved neither `roles` nor "
    "which settings were automatic. Every role is now guessed, so a column that was ignored may be "
    "trained on. Give the roles with set_params(roles=...), or roles=None to accept the guesses."
)


class _UnsavedRoles(dict[str, str]):
    """Stands for the `roles` that an old file lacks. As a parameter, it survives `clone`."""


def _recording_the_model(cls: type[T]) -> type[T]:
    """Put the model in the `attrs` of the frames that `set_output` makes of the vectors."""

    def recording(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def recorded(self: "VAEEmbedder", *args: Any, **keywords: Any) -> Any:
            if isinstance(vectors := method(self, *args, **keywords), pd.DataFrame):
                vectors.attrs[ATTRS_KEY] = metadata_of(self._model)
            return vectors

        return recorded

    for name in "transform", "fit_transform":
        setattr(cls, name, recording(getattr(cls, name)))
    return cls


@_recording_the_model
class VAEEmbedder(TransformerMixin, BaseEstimator):
    """Embed the rows of a table with a variational autoencoder.

    `X` is a DataFrame or the path of a table. Columns get their roles as in the app; `roles`
    corrects them, as in `{"zip": "categorical", "label": "ignored"}`. `weights` says how much a
    column counts toward nearness, as in `{"genres": 3}`; 1 by default. A setting left at None takes
    the preset's value for the table's shape; `latent_size` is then 2 for `preset="deep"`, and
    otherwise 64, or less if the table has more columns than rows.

    After `fit`, `history_` is a DataFrame with the losses of each epoch.
    """

    def __init__(
        self,
        *,
        preset: str = "standard",
        epochs: int | None = None,
        latent_size: int | None = None,
        batch_size: int | None = None,
        kl_weight: float | None = None,
        learning_rate: float | None = None,
        validation_share: float | None = None,
        seed: int = 0,
        roles: Mapping[str, str] | None = None,
        weights: Mapping[str, float] | None = None,
    ) -> None:
        self.preset = preset
        self.epochs = epochs
        self.latent_size = latent_size
        self.batch_size = batch_size
        self.kl_weight = kl_weight
        self.learning_rate = learning_rate
        self.validation_share = validation_share
        self.seed = seed
        self.roles = roles
        self.weights = weights

    def fit(self, X: TableLike, y: object = None) -> Self:
        """Train on `X`. `y` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: TableLike, y: object = None) -> FloatArray:
        """As `fit` and then `transform`, but `X` is read only once."""
        table = self._fit(X)
        return self._model.embed(table)

    def transform(self, X: TableLike) -> FloatArray:
        """One vector per row, in order: (rows, latent_size). No row's depends on the others.

        Columns are matched by name, and those of an array by position. One that the model reads
        must be there. New levels and unreadable cells raise a warning each, which says what was
        done with them.
        """
        table = self._read(X)
        self._model.inputs.require(table)
        for novelty in self._model.inputs.novelties(table):
            if novelty.is_news:
                warnings.warn(str(novelty), stacklevel=4)
        return self._model.embed(table)

    def level_vectors(self, table: TableLike, column: str) -> pd.DataFrame:
        """One vector for each level of a column: the mean of its rows' vectors.

        The columns are the level, under the column's name, its number of `rows`, then z0, z1, …
        The largest level comes first, and blanks are left out. The model need not read the column.
        """
        read = self._read(table)
        self._model.inputs.require(read)
        frame = level_vectors(self._model, read, column, self._model.embed(read))
        frame.attrs[ATTRS_KEY] = metadata_of(self._model)
        return frame

    def inverse_transform(self, Z: ArrayLike) -> pd.DataFrame:
        """The likeliest row for each vector: (rows, latent_size), as `transform` gives them.

        Numbers and dates are values that the training table had. Where the pool of rare levels is
        likeliest, the commonest of those comes back. Ids, tags and free text are left out.
        """
        check_is_fitted(self)
        decoder, size = Decoder(self._model), self._model.settings.latent_size
        try:
            vectors = check_array(Z, dtype=np.float32, ensure_min_samples=0)
        except (ValueError, TypeError) as error:
            raise CatlabError(
                f"Z must be finite numbers, a row for each vector. {error}"
            ) from error
        if vectors.shape[1] != size:
            raise CatlabError(f"Z has {vectors.shape[1]} columns, but a vector has {size} numbers.")
        return decoder.rows(decoder.latent(vectors)).typed

    def sample(self, n: int, seed: int | None = None, *, source: str = "rows") -> pd.DataFrame:
        """`n` new rows drawn from the model, with the columns of `inverse_transform`.

        Each is decoded from a point drawn from where the training rows lie, or with
        `source="prior"` from N(0, I). A model saved by an earlier catlab knows only the prior.

        The same seed gives the same rows; by default it is the embedder's. They are not private:
        some may be copies of real rows.
        """
        check_is_fitted(self)
        settings = SampleSettings(n, self.seed if seed is None else seed, source)
        return sample(Decoder(self._model), settings).typed

    def surprises(self, X: TableLike) -> pd.DataFrame:
        """What `transform` would warn of, and the levels that were rare in training too.

        The columns are `column`, `what`, `rows`, `example` and `treatment`.
        """
        table = self._read(X)
        found = map(asdict, self._model.inputs.novelties(table))
        return pd.DataFrame(found, columns=["column", "what", "rows", "example", "treatment"])

    def quality(self, X: TableLike) -> pd.DataFrame:
        """The quality card: how well neighbours in the embedding agree on each column.

        There is a row for each column of `X`. `vae` is 0 at chance and 1 if perfect, `pca` is the
        same for a PCA of the same size, and `better` is "vae", "pca" or "tie".
        `attrs["verdict"]` sums it up in words.
        """
        table = self._read(X)
        table = self._model.adopt(table)
        quality = judge_quality(self._model, table, self._model.embed(table))
        card = quality.scores[["vae", "pca"]].assign(better=quality.winners).rename_axis("column")
        card.attrs["verdict"] = quality.verdict
        return card

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(axis_names(self._model.settings.latent_size), dtype=object)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one file, which the app and `catlab embed --model` also read."""
        check_is_fitted(self)
        write_bytes(Path(path), dump_model(self._model))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a saved model, ready to `transform`. This runs no code from the file."""
        model = load_model(Path(path))
        settings = asdict(model.given_settings or model.settings)
        roles = _UnsavedRoles() if model.given_roles is None else dict(model.given_roles) or None
        settings["weights"] = settings["weights"] or None
        embedder = cls(**settings, roles=roles)
        embedder._keep(model)
        return embedder

    def _fit(self, X: TableLike) -> Table:
        if isinstance(self.roles, _UnsavedRoles) and not self.roles:
            warnings.warn(ROLES_NOT_SAVED, stacklevel=3)
        parameters = self.get_params()
        table = load_table(_checked(X, at_least=2), roles=parameters.pop("roles"))
        reviewed(table)
        settings = VAESettings(**parameters | {"weights": parameters["weights"] or {}})
        from catlab.vae.training.loop import train  # loads TensorFlow

        model, history = train(table, settings)
        self._keep(replace(model, given_roles=dict(self.roles or {})))
        self.history_ = pd.DataFrame(map(asdict, history.epochs))
        warn([*model.inputs.respellings(table), *diagnose(history, model.active_dimensions)])
        return table

    def _keep(self, model: Model) -> None:
        self._model = model
        if model.headers:
            self.feature_names_in_ = np.array(model.headers, dtype=object)
            self.n_features_in_ = len(model.headers)

    def _read(self, X: TableLike) -> Table:
        check_is_fitted(self)
        if isinstance(X, str | PathLike):
            table = load_table(X)
            warn(table.notes)
            return table
        frame, headers = as_frame(_checked(X, at_least=0)), self._model.headers
        if headers and list(frame.columns) == list(range(frame.shape[1])):  # it has no names
            if frame.shape[1] != len(headers):
                raise CatlabError(
                    f"X has {frame.shape[1]} features, but VAEEmbedder is expecting {len(headers)} "
                    "features as input. Give the columns of `fit` in their order, or name them."
                )
            frame = frame.set_axis(list(headers), axis="columns")
        return load_table(frame)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def model_of(embedder: VAEEmbedder) -> Model:
    check_is_fitted(embedder)
    return embedder._model


def _checked(X: TableLike, at_least: int) -> TableLike:
    """A path or a frame as it is. Anything else must make an array of `at_least` rows."""
    if isinstance(X, str | PathLike | pd.DataFrame | pd.Series) or hasattr(X, "__arrow_c_stream__"):
        return X
    rules = {"dtype": None, "ensure_all_finite": False, "ensure_min_samples": at_least}
    try:
        # A list may mix words and numbers, which NumPy would turn all into words.
        return pd.DataFrame(check_array(np.array(X, object) if isinstance(X, list) else X, **rules))
    except (ValueError, TypeError) as error:
        raise CatlabError(f"X is not a table. {error}") from error


ModelLike: TypeAlias = VAEEmbedder | str | PathLike[str]


def given_or_trained(given: ModelLike | None, table: Table, settings: VAESettings) -> Model:
    if isinstance(given, VAEEmbedder):
        return model_of(given)
    if given is not None:
        return load_model(Path(given))
    from catlab.vae.training.loop import train  # loads TensorFlow

    return train(table, settings, for_samples=False)[0]
