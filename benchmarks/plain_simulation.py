"""The simulation as a notebook would write it: 36 fits for every setting, and no catlab code."""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold

KNOWN, TRAIN, TEST = 1_500, 10_000, 6_000


def plain_simulation(share: float, smoothing: float) -> pd.DataFrame:
    """Mean AUC on all, seen and unseen rows, with a row per encoding."""
    datasets = [one_dataset(seed, share, smoothing) for seed in range(3600, 3606)]
    return sum(datasets[1:], datasets[0]) / len(datasets)


def one_dataset(seed: int, share: float, smoothing: float) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    p = np.arange(1, KNOWN + 1) ** -0.9
    p /= p.sum()
    rarity = -0.45 * (np.log(p) - np.log(p).mean()) / np.log(p).std()
    effects = rng.normal(0, 0.7, 2 * KNOWN) + np.r_[rarity, np.full(KNOWN, rarity[-1])]

    def rows(category: np.ndarray) -> pd.DataFrame:
        x = rng.normal(size=(len(category), 2))
        logit = -1.2 + 0.7 * x[:, 0] - 0.3 * x[:, 1] + effects[category]
        y = rng.random(len(category)) < 1 / (1 + np.exp(-logit))
        return pd.DataFrame({"category": category, "x0": x[:, 0], "x1": x[:, 1], "y": y})

    def means(learn: pd.DataFrame, apply: pd.DataFrame) -> pd.Series:
        groups = learn.groupby("category")["y"]
        shrunk = (groups.sum() + smoothing * learn["y"].mean()) / (groups.size() + smoothing)
        return apply["category"].map(shrunk)

    new = round(share * TEST)
    train = rows(rng.choice(KNOWN, TRAIN, p=p))
    test = rows(np.r_[rng.choice(KNOWN, TEST - new, p=p), KNOWN + rng.integers(KNOWN, size=new)])
    order = train["category"].unique()
    shuffled = np.random.default_rng([seed, 1]).permutation(order)
    for frame in (train, test):
        frame["label"] = pd.Index(order).get_indexer(frame["category"])
        frame["random"] = pd.Index(shuffled).get_indexer(frame["category"])
        frame["count"] = frame["category"].map(train["category"].value_counts()).fillna(0)
    for learn, apply in KFold(5, shuffle=True, random_state=0).split(train):
        crossed = means(train.iloc[learn], train.iloc[apply]).fillna(train["y"].iloc[learn].mean())
        train.loc[apply, "prior"] = train.loc[apply, "zero"] = crossed
    test["prior"] = means(train, test).fillna(train["y"].mean())
    test["zero"] = means(train, test).fillna(0)

    encodings = {"none": [], "label": ["label"], "label_random": ["random"], "frequency": ["count"]}
    encodings |= {"target_prior": ["prior", "count"], "target_zero": ["zero", "count"]}
    subsets = {"all": test["count"] >= 0, "seen": test["count"] > 0, "unseen": test["count"] == 0}
    scores = {}
    for encoding, columns in encodings.items():
        inputs = ["x0", "x1", *columns]
        model = HistGradientBoostingClassifier(
            max_iter=80, max_leaf_nodes=15, early_stopping=False, random_state=0
        )
        guesses = model.fit(train[inputs], train["y"]).predict_proba(test[inputs])[:, 1]
        scores[encoding] = {
            f"auc_{name}": roc_auc_score(test["y"][chosen], guesses[chosen])
            for name, chosen in subsets.items()
        }
    return pd.DataFrame(scores).T
