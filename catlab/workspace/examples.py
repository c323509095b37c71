"""The built-in tables. They live in memory until a job needs them on disk."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from io import BytesIO

import pandas as pd

from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.table.reading import load_table
from catlab.table.synthetic import synthetic_merchants, synthetic_transactions, with_names
from catlab.table.table import Table
from catlab.wording import listing, quote
from catlab.workspace.record import TableRef


@dataclass(frozen=True)
class Example:
    name: str  # in links and lessons
    title: str
    about: str
    credit: str
    colour: str  # the column to colour by first
    target: str  # the column to predict first
    make: Callable[[], pd.DataFrame]
    synthetic: bool = False
    slot: str = "main"

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.make()

    @cached_property
    def ref(self) -> TableRef:
        content = fingerprint(list(self.frame), pd.util.hash_pandas_object(self.frame).tolist())
        return TableRef(content[:32], self.title, synthetic=self.synthetic)

    @cached_property
    def table(self) -> Table:
        return load_table(self.frame)


def _penguins() -> pd.DataFrame:
    data = (files("catlab.table") / "data" / "penguins.csv").read_bytes()
    return pd.read_csv(BytesIO(data), dtype="str")


def _gapminder() -> pd.DataFrame:
    """Without the two ISO codes, which only repeat the country."""
    data = (files("plotly") / "package_data" / "datasets" / "gapminder.csv.gz").read_bytes()
    return pd.read_csv(BytesIO(data), compression="gzip").drop(columns=["iso_alpha", "iso_num"])


def _purchases() -> pd.DataFrame:
    shops = EXAMPLES["merchants"].frame
    return with_names(synthetic_transactions(shops), shops)


EXAMPLES = {
    example.name: example
    for example in [
        Example(
            "penguins",
            "Palmer penguins",
            about="Each row is a penguin of one of three species, measured in Antarctica.",
            credit="Data by Gorman, Williams and Fraser, Palmer Station LTER; "
            "table by Horst, Hill and Gorman (CC0).",
            colour="species",
            target="body_mass_g",
            make=_penguins,
        ),
        Example(
            "gapminder",
            "Gapminder",
            about="Each row is a country in one year from 1952 to 2007, with its life expectancy, "
            "population and GDP per person, and the longitude and latitude of its centre.",
            credit="Data from gapminder.org, as it ships with Plotly.",
            colour="continent",
            target="lifeExp",
            make=_gapminder,
        ),
        Example(
            "merchants",
            "synthetic merchants",
            about="Each row is a made-up shop, with codes for its trade and its city: "
            "a table with hundreds of categories, and some dirt.",
            credit="Shaped like merchants.csv of Kaggle's Elo competition.",
            colour="merchant_category_id",
            target="category_4",
            make=synthetic_merchants,
            synthetic=True,
        ),
        Example(
            "purchases",
            "synthetic purchases",
            about="Each row is a made-up purchase at a named shop, paid at once or in "
            "installments.",
            credit="Shaped like the transactions of Kaggle's Elo competition.",
            colour="in_installments",
            target="in_installments",
            make=_purchases,
            synthetic=True,
            slot="second",
        ),
    ]
}


def example_named(name: str) -> Example:
    if name not in EXAMPLES:
        known = listing(map(quote, EXAMPLES))
        raise CatlabError(f"There is no built-in table {quote(name)}. There are {known}.")
    return EXAMPLES[name]


def example_of(table_id: str) -> Example | None:
    """None for a table that was uploaded."""
    return next((each for each in EXAMPLES.values() if each.ref.id == table_id), None)


def default_preset(table_id: str) -> str:
    """The built-in tables are for learning what a VAE is, which a plane shows best."""
    return "deep" if example_of(table_id) else "standard"
