"""What a notebook would do with words: TF-IDF of each column's n-grams, then truncated SVD.

Usage: python -m benchmarks.plain_tfidf TABLE.csv OUT.parquet
The first column is the id. It shares no code with catlab.
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline


def fit_tfidf(table: pd.DataFrame) -> Callable[[pd.DataFrame], np.ndarray]:
    grams = [(TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4)), name) for name in table]
    pipeline = make_pipeline(make_column_transformer(*grams), TruncatedSVD(64, random_state=0))
    pipeline.fit(table.fillna(""))
    return lambda rows: pipeline.transform(rows[table.columns].fillna(""))


if __name__ == "__main__":
    cells = pd.read_csv(sys.argv[1], dtype="str").iloc[:, 1:]
    pd.DataFrame(fit_tfidf(cells)(cells)).add_prefix("z").to_parquet(sys.argv[2])
