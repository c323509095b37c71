"""The simulation as its notebook has it: 36 fits for every setting, and no catlab code."""

import pandas as pd

from catlab.simulation.notebook import DATASETS, SEED, DataSet, fit_models, mean_scores


def plain_simulation(share: float, smoothing: float, datasets: int = DATASETS) -> pd.DataFrame:
    """Mean AUC on all, seen and unseen rows, with a row per encoding."""
    made = (DataSet(SEED + number) for number in range(datasets))
    return mean_scores([(data, fit_models(data, smoothing)) for data in made], share, smoothing)
