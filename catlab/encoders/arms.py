"""What each encoding is called, in the simulation and in the comparison."""

from typing import NamedTuple


class Arm(NamedTuple):
    name: str
    about: str


ARMS = {
    "none": Arm("No category", "The category column is left out."),
    "label": Arm("Label code", "Levels numbered as they first appear; a new one is −1."),
    "label_random": Arm("Label code, shuffled", "The same numbers, in random order."),
    "frequency": Arm("Frequency", "The level's count in training; a new one is 0."),
    "one_hot": Arm("One-hot", "A column for each of the 31 most common levels, one for the rest."),
    "hashing": Arm("Hashing", "One-hot of the label's hash, in 32 buckets."),
    "target": Arm("Target mean", "The smoothed mean of the target, cross-fitted."),
    "target_counts": Arm("Target + count", "The cross-fitted mean and the level's count."),
    "target_prior": Arm(
        "Target + count", "Cross-fitted mean and count; a new level gets the prior."
    ),
    "target_zero": Arm(
        "Target + count, new\u00a0=\u00a00", "The same, but a new level's mean is 0."
    ),
    "target_naive": Arm(
        "Target mean, leaky", "Not cross-fitted: a row's own label is in its mean."
    ),
    "ordered": Arm("Ordered target", "The mean over earlier rows only, as in CatBoost."),
    "entity": Arm("Entity embedding", "A small supervised Keras embedding, cross-fitted."),
    "embedding": Arm("VAE embedding", "The vector of the row's key, learnt with no target."),
    "attributes": Arm("Attributes", "What is known about the category itself, even a new one."),
    "embedding_target": Arm("Embedding + target", "The vector and the cross-fitted means."),
    "truth": Arm("True effect", "The hidden effect itself: the ceiling."),
}


def arm_name(arm: str) -> str:
    return ARMS[arm].name
