"""The classic recipe as a notebook would write it: a dense one-hot matrix and `model.fit`.

Usage: python -m benchmarks.plain_vae MERCHANTS.csv OUT.parquet EPOCHS
Prints the seconds that each epoch took, as JSON. It shares no code with catlab.
"""

import json
import sys
import time
from typing import Any

import keras
import numpy as np
import pandas as pd
from keras import ops
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler

CATEGORICAL = [
    "merchant_category_id", "subsector_id", "category_1", "most_recent_sales_range",
    "most_recent_purchases_range", "category_4", "city_id", "state_id", "category_2",
]  # fmt: skip
LATENT = 64


class Sampling(keras.layers.Layer):
    def call(self, inputs: list[Any]) -> Any:
        mean, log_variance = inputs
        kl = 0.5 * ops.sum(mean**2 + ops.exp(log_variance) - 1 - log_variance, axis=1)
        self.add_loss(ops.mean(kl))
        return mean + ops.exp(log_variance / 2) * keras.random.normal(ops.shape(mean))


def dense_matrix(table: pd.DataFrame) -> np.ndarray:
    numbers = table.drop(columns=[*CATEGORICAL, "merchant_id"])
    numbers = numbers.fillna(numbers[np.isfinite(numbers)].mean()).replace([np.inf, -np.inf], 0)
    levels = pd.get_dummies(table[CATEGORICAL].fillna("missing").astype(str))
    return MinMaxScaler().fit_transform(pd.concat([numbers, levels], axis="columns"))


def main(source: str, output: str, epochs: int) -> None:
    table = pd.read_csv(source)
    matrix = dense_matrix(table)
    width = matrix.shape[1]
    training, validation = train_test_split(matrix, test_size=0.33, random_state=42)

    row = keras.Input((width,))
    hidden = keras.layers.Dense(width // 2, activation="relu")(row)
    mean, log_variance = (keras.layers.Dense(LATENT)(hidden) for _ in range(2))
    decoded = keras.layers.Dense(width // 2, activation="relu")(Sampling()([mean, log_variance]))
    vae = keras.Model(row, keras.layers.Dense(width, activation="sigmoid")(decoded))
    vae.compile("adam", lambda x, guess: ops.sum(ops.binary_crossentropy(x, guess), axis=1))

    ticks = [time.perf_counter()]
    timer = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda *_: ticks.append(time.perf_counter())
    )
    vae.fit(
        training,
        training,
        batch_size=128,
        epochs=epochs,
        validation_data=(validation, validation),
        callbacks=[timer],
        verbose=0,
    )
    vectors = keras.Model(row, mean).predict(matrix, batch_size=1_024, verbose=0)
    frame = pd.DataFrame(vectors).add_prefix("z").assign(merchant_id=table["merchant_id"])
    frame.to_parquet(output)
    print(json.dumps(np.diff(ticks).tolist()))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
