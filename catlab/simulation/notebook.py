"""The notebook that Simulate gives away. Imported, it is the plain baseline of the benchmarks."""

# %% [markdown]
# # What do unseen categories and smoothing do to an encoding?
#
# A model needs numbers, so an *encoding* turns each category into some. Here we make up data in
# which the truth is known, train one model for each encoding, and test the models on rows of which
# some come from categories that training never saw. The experiment's design is Jason Karpeles's.
#
# These are the settings. Change any, and run all the cells again.

# %%
import copy

import numpy as np
import pandas as pd
import plotly.express as px
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold

UNSEEN_SHARE = 0.25  # of the test rows, drawn from new categories
SMOOTHING = 10.0  # M
ROWS = 10_000  # for training; there are 0.6 test rows for each
CATEGORIES = 1_500  # that can occur in training; as many again are always new
SKEW = 0.9  # how much more common the top categories are
EFFECT = 0.7  # how much categories differ
RARITY = 0.45  # how much likelier a yes is in a rare category
DATASETS = 6  # repeats, each with its own seed
SEED = 3600

# %% [markdown]
# ## The data
#
# A few categories are common, and most are rare. Each has a hidden *effect*, which is higher for
# the rare ones. A row has a category and two numbers, and its target $y$ is a yes with probability
#
# $$\text{sigmoid}(-1.2 + 0.7 x_0 - 0.3 x_1 + \text{effect}).$$


# %%
def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))


class DataSet:
    def __init__(self, seed: int) -> None:
        self.seed, self.rng = seed, np.random.default_rng(seed)
        weights = np.arange(1, CATEGORIES + 1) ** -float(SKEW)
        self.popularity = weights / weights.sum()
        log_p = np.log(self.popularity)
        rarity = -RARITY * (log_p - log_p.mean()) / log_p.std() if SKEW else np.zeros(CATEGORIES)
        rarity = np.r_[rarity, np.full(CATEGORIES, rarity[-1])]  # new ones are as the rarest
        self.effects = self.rng.normal(0, EFFECT, 2 * CATEGORIES) + rarity
        self.train = self.rows(self.rng, self.rng.choice(CATEGORIES, ROWS, p=self.popularity))

    def rows(self, rng: np.random.Generator, category: np.ndarray) -> pd.DataFrame:
        x0, x1 = rng.normal(size=(len(category), 2)).T
        chance = sigmoid(-1.2 + 0.7 * x0 - 0.3 * x1 + self.effects[category])
        y = rng.random(len(category)) < chance
        return pd.DataFrame({"category": category, "x0": x0, "x1": x1, "y": y})

    def test(self, unseen_share: float) -> pd.DataFrame:
        rng, size = copy.deepcopy(self.rng), round(0.6 * ROWS)
        new = round(unseen_share * size)
        old_categories = rng.choice(CATEGORIES, size - new, p=self.popularity)
        new_categories = CATEGORIES + rng.integers(CATEGORIES, size=new)
        return self.rows(rng, np.r_[old_categories, new_categories])


# %% [markdown]
# ## The encodings
#
# A *label code* numbers the categories, and gives an unseen one −1. *Frequency* is the number of
# training rows. *Target encoding* is the share of yeses, pulled toward the *prior*, which is the
# share in all rows:
#
# $$\frac{\text{yeses} + M \times \text{prior}}{\text{rows} + M}$$
#
# A training row must not find its own $y$ in its mean, or the model would learn to read the answer
# there. So its mean is *cross-fitted*: it comes from the other four of five folds.


# %%
ENCODINGS = {  # the columns that the model gets, beside x0 and x1
    "none": [],
    "label": ["code"],
    "label_random": ["shuffled_code"],
    "frequency": ["count"],
    "target_prior": ["mean_or_prior", "count"],
    "target_zero": ["mean_or_zero", "count"],
}


def smoothed_means(rows: pd.DataFrame, smoothing: float) -> pd.Series:
    groups = rows.groupby("category")["y"]
    return (groups.sum() + smoothing * rows["y"].mean()) / (groups.size() + smoothing)


def encode(rows: pd.DataFrame, data: DataSet, smoothing: float) -> pd.DataFrame:
    """The rows with every encoding's columns, as learnt from all the training rows."""
    category, in_order = rows["category"], data.train["category"].unique()
    shuffled = np.random.default_rng([data.seed, 1]).permutation(in_order)
    means = category.map(smoothed_means(data.train, smoothing))
    return rows.assign(
        code=pd.Index(in_order).get_indexer(category),
        shuffled_code=pd.Index(shuffled).get_indexer(category),
        count=category.map(data.train["category"].value_counts()).fillna(0),
        mean_or_prior=means.fillna(data.train["y"].mean()),
        mean_or_zero=means.fillna(0),
    )


def encode_training_rows(data: DataSet, smoothing: float) -> pd.DataFrame:
    train = encode(data.train, data, smoothing)
    for others, fold in KFold(5, shuffle=True, random_state=0).split(train):
        means = train["category"][fold].map(smoothed_means(train.loc[others], smoothing))
        means = means.fillna(train["y"][others].mean())
        train.loc[fold, "mean_or_prior"] = train.loc[fold, "mean_or_zero"] = means
    return train


# %% [markdown]
# ## One model for each encoding
#
# Every encoding feeds the same kind of model, gradient-boosted trees. The score is the AUC on the
# test rows: 0.5 is guessing, and 1 is perfect.


# %%
def fit_models(data: DataSet, smoothing: float) -> dict:
    train, models = encode_training_rows(data, smoothing), {}
    for encoding, columns in ENCODINGS.items():
        model = HistGradientBoostingClassifier(
            max_iter=80, max_leaf_nodes=15, early_stopping=False, random_state=0
        )
        models[encoding] = model.fit(train[["x0", "x1", *columns]], train["y"])
    return models


def auc(y: pd.Series, guesses: np.ndarray) -> float:
    return roc_auc_score(y, guesses) if y.nunique() == 2 else np.nan


def score(data: DataSet, models: dict, unseen_share: float, smoothing: float) -> pd.DataFrame:
    """Each encoding's AUC on all test rows, and on those of seen and of unseen categories."""
    test, scores = encode(data.test(unseen_share), data, smoothing), {}
    y, seen = test["y"], test["count"] > 0
    for encoding, model in models.items():
        guesses = model.predict_proba(test[model.feature_names_in_])[:, 1]
        scores[encoding] = {
            "auc_all": auc(y, guesses),
            "auc_seen": auc(y[seen], guesses[seen]),
            "auc_unseen": auc(y[~seen], guesses[~seen]),
        }
    return pd.DataFrame(scores).T.rename_axis("encoding")


def mean_scores(fitted: list, unseen_share: float, smoothing: float) -> pd.DataFrame:
    scores = pd.concat(score(data, models, unseen_share, smoothing) for data, models in fitted)
    return scores.groupby("encoding", sort=False).mean()


# %% [markdown]
# ## What does M do?
#
# A category's *true rate* is its chance of a yes, averaged over $x_0$ and $x_1$. The *smoothing
# error* is the root mean square of (smoothed mean − true rate), over the test rows of seen
# categories. It needs no model.


# %%
def true_rates(data: DataSet) -> pd.Series:
    z, weights = np.polynomial.hermite_e.hermegauss(20)  # for averaging over a standard normal
    chances = sigmoid(-1.2 + np.hypot(0.7, 0.3) * z + data.effects[:, None])
    return pd.Series(chances @ weights / weights.sum())


def smoothing_error(data: DataSet, smoothing: float) -> float:
    misses = smoothed_means(data.train, smoothing) - true_rates(data)  # NaN if never seen
    return np.sqrt((data.test(UNSEEN_SHARE)["category"].map(misses) ** 2).mean())


# %% [markdown]
# ## The results
#
# First each encoding's AUC at your settings, averaged over the data sets. Then the same models are
# tested with more and more unseen rows.

# %%
if __name__ == "__main__":
    datasets = [DataSet(SEED + number) for number in range(DATASETS)]
    fitted = [(data, fit_models(data, SMOOTHING)) for data in datasets]
    print(mean_scores(fitted, UNSEEN_SHARE, SMOOTHING).to_string(float_format="{:.3f}".format))

    shares = [0, 0.1, 0.25, 0.5, 0.75, 1]
    by_share = {share: mean_scores(fitted, share, SMOOTHING)["auc_all"] for share in shares}
    labels = {"index": "Unseen share", "value": "AUC on test rows"}
    px.line(pd.DataFrame(by_share).T, labels=labels, markers=True).show()

# %% [markdown]
# Each dot below is a category, and on the diagonal its encoded value is right. Too little M trusts
# the luck of the rare categories, and too much drags the common ones to the prior as well. So the
# error against M has the shape of a U.

# %%
if __name__ == "__main__":
    data = datasets[0]
    dots = pd.DataFrame({"Encoded value": smoothed_means(data.train, SMOOTHING)})
    dots["True rate"], dots["Rows"] = true_rates(data), data.train["category"].value_counts()
    picture = px.scatter(dots, x="True rate", y="Encoded value", size="Rows", size_max=30)
    picture.update_traces(marker_sizemin=2).add_shape(type="line", x0=0, y0=0, x1=1, y1=1)
    picture.add_hline(data.train["y"].mean(), line_dash="dash", annotation_text="prior").show()

    stops = [0, 0.5, 1, 2, 3, 5, 10, 20, 30, 50, 100, 200]
    errors = [np.mean([smoothing_error(data, m) for data in datasets]) for m in stops]
    labels = {"x": "Smoothing M", "y": "Smoothing error"}
    px.line(x=stops, y=errors, labels=labels, markers=True).update_xaxes(type="category").show()

# %% [markdown]
# ## Things to try
#
# 1. Set `EFFECT` to 1.5, so that categories differ more. Which way does the best M move, and why?
# 2. Set `RARITY` to 0. What is left of the gain from `frequency`?
# 3. Take the loop out of `encode_training_rows`, so that a row's mean holds its own target, and set
#    `SMOOTHING` to 0. What happens to the AUC of `target_prior`?
