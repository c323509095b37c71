"""The VAE as a scikit-learn transformer."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from catlab.arrays import FloatArray
from catlab.embedding.history import diagnose
from catlab.embedding.saving import dump_model, load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import axis_names
from catlab.files import write_bytes
from catlab.tables.reading import TableLike, load_table


class VAEEmbedder(TransformerMixin, BaseEstimator):
    """Embed the rows of a table with a variational autoencoder.

    `X` is a DataFrame or the path of a table. Columns get their roles as in the app; `roles`
    corrects them, as in `{"zip": "categorical", "label": "ignored"}`. A setting left at None
    takes the preset's value for the table's size.

    After `fit`, `history_` is a DataFrame with the losses of each epoch.
    """

    def __init__(
        self,
        *,
        preset: str = "standard",
        epochs: int | None = None,
        latent_size: int = 64,
        batch_size: int | None = None,
        kl_weight: float | None = None,
        learning_rate: float | None = None,
        validation_share: float | None = None,
        seed: int = 0,
        roles: Mapping[str, str] | None = None,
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

    def fit(self, X: TableLike, y: object = None) -> Self:
        """Train on `X`. `y` is ignored."""
        parameters = self.get_params()
        table = load_table(X, roles=parameters.pop("roles"))
        settings = VAESettings(**parameters)
        from catlab.embedding.training import train  # loads TensorFlow

        self._model, history = train(table, settings)
        self.history_ = pd.DataFrame(map(asdict, history.epochs))
        self.feature_names_in_ = np.array(list(table.columns), dtype=object)
        self.n_features_in_ = len(table.columns)
        for message in diagnose(history, self._model.active_dimensions):
            warnings.warn(message, stacklevel=2)
        return self

    def transform(self, X: TableLike) -> FloatArray:
        """One vector per row, in order: (rows, latent_size).

        Columns are matched by name. A new level joins the column's pooled rare levels. If there
        are none, or the column is missing, it counts as average, with a warning.
        """
        check_is_fitted(self)
        table = load_table(X)
        for message in self._model.inputs.surprises(table, rare_too=False):
            warnings.warn(message, stacklevel=2)
        return self._model.embed(table)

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
        embedder = cls(**asdict(model.settings))
        embedder._model = model
        return embedder

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags
