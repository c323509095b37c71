"""The notebook of a training run. It is run as cells, and never imported: see `take_home`."""

# %% [markdown]
# # A variational autoencoder for a table
#
# A VAE learns a short vector for each row. Its *encoder* turns a row into a Gaussian with a mean μ
# and a spread σ, and its *decoder* turns a point z from that Gaussian back into the row.
#
# This notebook trains one with the settings that you chose in catlab. Put your table's file in the
# same folder (in Colab, upload it under Files), and run the cells in order. The red notes that
# TensorFlow prints about your processor are harmless.

# %%
import numpy as np
import pandas as pd
import plotly.express as px
import tensorflow as tf
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.model_selection import train_test_split
from tensorflow import keras

LATENT_SIZE = 64  # how many numbers a row becomes
KL_WEIGHT = 0.1  # how hard each row's Gaussian is pulled toward N(0, I)
HIDDEN = [128]  # the width of each hidden layer
LEAK = 0.9  # the activation's slope below zero: 0 is a ReLU, and 1 is linear
EPOCHS = 20
BATCH_SIZE = 256
LEARNING_RATE = 0.01
VALIDATION_SHARE = 0.1
SEED = 0

keras.utils.set_random_seed(SEED)

# %% [markdown]
# ## 1. Read the table
#
# These are the layout and the roles that catlab found. Every cell is read as text, so that a code
# such as 007 keeps its zeros.
#
# This is simpler than catlab in two ways. The columns in `LEFT_OUT` hold text, tags, dates or
# durations, which catlab learns from and this notebook does not. And levels are not merged.

# %%
FILE = "table.csv"
FORMAT = "text"
OPTIONS = {"sep": ",", "skiprows": 1}  # the lines down to the header are skipped
ROWS = 100  # any further lines are totals or notes
THOUSANDS = ","  # the mark that groups thousands
COLUMNS = ["town", "price"]  # all that are not empty
CATEGORIES = ["town"]
NUMBERS = ["price"]
LEFT_OUT = ["remark"]
WEIGHTS = {"town": 1.0}  # any other column counts 1
COLOUR = "town"

read = {"text": pd.read_csv, "Excel": pd.read_excel, "Parquet": pd.read_parquet}[FORMAT]
table = read(FILE, **OPTIONS).dropna(how="all").head(ROWS).dropna(how="all", axis="columns")
table = table.iloc[:, : len(COLUMNS)].set_axis(COLUMNS, axis="columns").reset_index(drop=True)
table.head()

# %% [markdown]
# ## 2. Turn cells into codes and scaled numbers
#
# Each level of a category gets an integer code, and the rare levels share one. Each number becomes
# its rank, scaled to a mean of 0 and a variance of 1, so that a few huge values cannot flatten the
# rest. A missing number gets the middle rank.


# %%
def as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("string").fillna("(blank)").str.strip()


def as_codes(cells: pd.Series) -> np.ndarray:
    counts = as_text(cells).value_counts()
    common = counts.index[counts >= np.clip(len(cells) // 200, 1, 10)][:400]
    return pd.factorize(common.get_indexer(as_text(cells)))[0]  # all rare levels were -1


def as_ranks(cells: pd.Series) -> np.ndarray:
    text = as_text(cells).str.replace(THOUSANDS, "").str.replace(",", ".")
    values = text.str.extract(r"(-?(?:\d*\.?\d+(?:[eE][-+]?\d+)?|inf))")[0].astype(float)
    ranks = (values.rank() - 0.5) / values.count()
    return (ranks.fillna(0.5) - 0.5) * np.sqrt(12)


codes = table[CATEGORIES].apply(as_codes).to_numpy("int32")  # (rows, categories)
numbers = table[NUMBERS].apply(as_ranks).to_numpy("float32")  # (rows, numbers)
sizes = [int(column.max()) + 1 for column in codes.T]  # how many levels each category has
print(f"{len(table):,} rows, {sum(sizes):,} levels and {len(NUMBERS)} numbers")

# %% [markdown]
# ## 3. The encoder and the decoder
#
# The encoder takes a row's one-hot levels and its numbers, and gives μ and log σ². The decoder
# takes z, and gives a logit for each level and a guess for each number.


# %%
def network(outputs: int) -> keras.Sequential:
    activation = keras.layers.LeakyReLU(LEAK)
    hidden = [keras.layers.Dense(width, activation=activation) for width in HIDDEN]
    return keras.Sequential([*hidden, keras.layers.Dense(outputs)])


encoder, decoder = network(2 * LATENT_SIZE), network(sum(sizes) + len(NUMBERS))
encoder.build((None, sum(sizes) + len(NUMBERS)))
decoder.build((None, LATENT_SIZE))


def encode(codes: tf.Tensor, numbers: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    one_hots = [tf.one_hot(codes[:, at], size) for at, size in enumerate(sizes)]
    mean, output = tf.split(encoder(tf.concat([*one_hots, numbers], axis=1)), 2, axis=1)
    return mean, tf.math.log_sigmoid(output)  # σ stays below 1, so it cannot explode


# %% [markdown]
# ## 4. The loss: the negative ELBO
#
# The *reparameterisation* draws z = μ + σ·ε with ε from N(0, I), so that the gradient can pass
# through μ and σ. The loss then has two parts:
#
# $$\text{loss} = \underbrace{-\log p(x \mid z)}_{\text{reconstruction}} + \beta \,
# \underbrace{\tfrac12 \sum_j (\mu_j^2 + \sigma_j^2 - 1 - \log \sigma_j^2)}_{\text{KL}}$$
#
# The reconstruction is a cross-entropy for each category, and a squared error for each number. A
# category with many levels, or with one that dominates, counts for more, or the VAE would neglect
# it. Its target is softened toward the levels' shares, which keeps the logits finite.
#
# This is the loss of catlab's standard preset. Its other presets each score a row in their own
# way, so for those this notebook has only the sizes and the settings in common with your run.

# %%
shares = [np.bincount(column).astype("float32") / len(column) for column in codes.T]
category_weights = [
    WEIGHTS.get(name, 1) * np.sqrt(max(-p @ np.log(p), 0.5)) / max(1 - p @ p, 0.1)
    for name, p in zip(CATEGORIES, shares, strict=True)
]
number_weights = np.array([WEIGHTS.get(name, 1) for name in NUMBERS], "float32")


def losses(codes: tf.Tensor, numbers: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The mean reconstruction loss and the mean KL of some rows."""
    mean, log_variance = encode(codes, numbers)
    z = mean + tf.exp(log_variance / 2) * tf.random.normal(tf.shape(mean))
    *logits, guesses = tf.split(decoder(z), [*sizes, len(NUMBERS)], axis=1)

    reconstruction = tf.reduce_sum(number_weights * (guesses - numbers) ** 2, axis=1)
    for at, size in enumerate(sizes):
        target = 0.8 * tf.one_hot(codes[:, at], size) + 0.2 * shares[at]
        cross_entropy = tf.nn.softmax_cross_entropy_with_logits(target, logits[at])
        reconstruction += category_weights[at] * cross_entropy
    kl = 0.5 * tf.reduce_sum(mean**2 + tf.exp(log_variance) - 1 - log_variance, axis=1)
    return tf.reduce_mean(reconstruction), tf.reduce_mean(kl)


# %% [markdown]
# ## 5. Train
#
# Some rows are kept out of training. If their loss, the validation loss, rises while the training
# loss falls, the VAE has begun to learn rows by heart. Unlike catlab, this keeps the last epoch's
# weights and not the best one's.

# %%
rows = np.arange(len(table))
training, validation = train_test_split(rows, test_size=VALIDATION_SHARE, random_state=SEED)
batches_per_epoch = -(-len(training) // BATCH_SIZE)
steps = EPOCHS * batches_per_epoch
rate = keras.optimizers.schedules.CosineDecay(
    LEARNING_RATE / 20, steps - steps // 10, warmup_target=LEARNING_RATE, warmup_steps=steps // 10
)
optimiser = keras.optimizers.Adam(rate)
variables = encoder.trainable_variables + decoder.trainable_variables


@tf.function
def train_step(codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
    with tf.GradientTape() as tape:
        reconstruction, kl = losses(codes, numbers)
        loss = reconstruction + KL_WEIGHT * kl
    optimiser.apply_gradients(zip(tape.gradient(loss, variables), variables, strict=True))
    return loss


history = []
for epoch in range(1, EPOCHS + 1):
    batches = np.array_split(keras.random.shuffle(training).numpy(), batches_per_epoch)
    loss = np.mean([train_step(codes[batch], numbers[batch]) for batch in batches])
    reconstruction, kl = losses(codes[validation], numbers[validation])
    history.append((epoch, loss, float(reconstruction + KL_WEIGHT * kl)))

curves = pd.DataFrame(history, columns=["epoch", "training", "validation"]).set_index("epoch")
px.line(curves, title="The loss", labels={"value": "loss", "variable": ""}).show()

# %% [markdown]
# ## 6. The embedding, and its maps
#
# A row's embedding is its μ. The prior gives every axis the same spread, whatever it holds, so each
# is stretched by 1 / √σ: the axes that the decoder relies on then count for more.
#
# PCA is the flat view that keeps the most variance. t-SNE keeps each point's neighbours instead, so
# it shows clusters well, but the gaps between them mean little.

# %%
parts = [
    encode(codes[some], numbers[some]) for some in np.array_split(rows, len(rows) // 5_000 + 1)
]
mean, log_variance = np.concatenate(parts, axis=1)
embedding = mean * np.exp(-log_variance.mean(axis=0) / 4)
pd.DataFrame(embedding).add_prefix("z").to_csv("notebook_embedding.csv", index=False)

shown = np.random.default_rng(SEED).permutation(rows)[:3_000]
levels = as_text(table[COLOUR]).iloc[shown]
levels = levels.where(levels.isin(levels.value_counts().index[:10]), "all others")
for method in PCA(2), TSNE(perplexity=min(30, (len(shown) - 1) / 3), random_state=SEED):
    x, y = method.fit_transform(embedding[shown]).T
    figure = px.scatter(x=x, y=y, color=levels, color_discrete_map={"all others": "lightgrey"})
    figure.update_layout(title=type(method).__name__, legend_title="").show()

# %% [markdown]
# ## Things to try
#
# 1. Set `KL_WEIGHT` to 0, and then to 30. At which does the map fall into one blur, and what is
#    `kl` then?
# 2. Set `LATENT_SIZE` to 2, `HIDDEN` to `[64, 64]` and `LEAK` to 0, and plot `mean` itself. Does a
#    network that bends keep the colours further apart than PCA does?
# 3. Decode a random point: `decoder(tf.random.normal((1, LATENT_SIZE)))`. Turn its logits into
#    levels, and judge whether that row could be real.
