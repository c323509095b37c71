"""Print the seconds that `fit_transform` takes on ROWS rows, with a tenth as many names."""

import sys
import time

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED
from catlab import CategoryEncoder

rows, rng = int(sys.argv[1]), np.random.default_rng(0)
titles = pd.read_csv(SHARED / "data" / "movielens_movies.csv")["title"]
words = titles.str.findall("[A-Za-z]{3,}").explode().dropna().unique()
picks = rng.integers(len(words), size=(rows // 10, 3))
names = np.array([" ".join(words[each]) for each in picks], dtype=object)
effects = rng.normal(size=len(words))[picks].sum(axis=1)
at = rng.permutation(np.r_[: len(names), rng.integers(len(names), size=rows - len(names))])
X, y = pd.DataFrame({"name": names[at]}), effects[at] + rng.logistic(size=rows) > 0

CategoryEncoder().fit(X[:100], y[:100])  # so that no import is timed
started = time.perf_counter()
CategoryEncoder().fit_transform(X, y)
print(time.perf_counter() - started)
