"""What the commands print. Results go to standard output, and all else to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
from tqdm import tqdm


def tell(messages: Iterable[str]) -> None:
    for message in messages:
        print(message, file=sys.stderr)


def print_figures(
    options: Namespace, as_json: Any, figures: pd.DataFrame, sentences: list[str]
) -> None:
    if options.json:
        print(json.dumps(as_json))
    else:
        text = figures.to_string(index=False, float_format="{:.3f}".format, na_rep="undefined")
        print(text, "", *sentences, sep="\n")


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], object]]:
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}<{remaining}"
    with tqdm(desc=label, total=100, bar_format=layout, mininterval=0.5, leave=False) as bar:
        yield lambda done: bar.update(round(100 * done) - bar.n)
