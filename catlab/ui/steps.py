"""One row through the VAE in six steps: each formula, the row's numbers in it, and its Keras."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st

from catlab.ui import plot
from catlab.ui.form import Form
from catlab.ui.terms import explained
from catlab.ui.text import literal
from catlab.ui.widgets import action
from catlab.vae.decoding.charts import one_posterior, predicted_distributions
from catlab.vae.decoding.elbo import RowPass, keras_lines
from catlab.wording import count
from catlab.workspace.decoding import Decoding

ROW_HEIGHT, SHOWN_LINES = 26, 8


def show(decoding: Decoding, form: Form, row: int) -> None:
    draw = int(form.saved.get("draw", 0))
    way = RowPass.of(decoding.decoder(), decoding.run.table(), row, draw)
    settings, dimensions = decoding.run.settings, way.dimensions()
    busiest = dimensions["KL"].idxmax()
    mu, sigma, epsilon, z, kl = dimensions.loc[busiest]
    at = busiest.removeprefix("z")

    @contextmanager
    def step(name: str, title: str, about: str) -> Iterator[None]:
        st.markdown(explained(f"#### {title}"), anchors=False)
        numbers, code = st.columns([1, 1.5], gap="medium")
        code.code(keras_lines(settings.recipe, name), wrap_lines=True)
        with numbers, st.container(gap="xsmall"):
            st.markdown(explained(about))
            yield

    about = "A level becomes its code, which stands for a one-hot vector, and a number is scaled."
    with step("row", "1. The row as the model gets it", about):
        st.latex(r"x = (\text{one-hot levels},\ \text{scaled numbers})")
        _table(way.inputs())

    about = "The encoder gives the posterior: a Gaussian with a centre μ and a spread σ."
    with step("encode", "2. The encoder", about):
        st.latex(r"q(z \mid x) = \mathcal N(\mu, \sigma^2)")
        if len(dimensions) == 2:
            st.latex(rf"\mu = {_pair(dimensions['μ'])}, \quad \sigma = {_pair(dimensions['σ'])}")
            others = decoding.posteriors().mu
            plot.show(one_posterior(others, *way.posterior, way.z), "steps.posterior")
        else:
            _dimensions(dimensions[["μ", "σ"]])

    about = "All the chance lies in ε, drawn from N(0, 1), so a gradient can pass through μ and σ."
    with step("sample", "3. The reparameterisation", about):
        st.latex(rf"z_{{{at}}} = \mu + \sigma \varepsilon = {mu:z.2f} + {sigma:.2f} \times "
                 rf"({epsilon:z.2f}) = {z:z.2f}")  # fmt: skip
        _dimensions(dimensions[["μ", "σ", "ε", "z"]])
        again = {"icon": ":material/casino:", "type": "primary"}
        action("Draw ε again", lambda: form.set({"draw": draw + 1}), **again)

    about = "From z alone, the decoder gives each column a distribution. ✓ marks the true value."
    with step("decode", "4. The decoder", about):
        st.latex(r"p(x \mid z) = \prod_{\text{columns}} p(x_c \mid z)")
        plot.show(predicted_distributions(way.distributions()), "steps.distributions")

    losses = way.reconstruction.sort_values(ascending=False)
    hardest = f" The hardest cell here is **{literal(losses.index[0])}**." if losses.any() else ""
    with step("reconstruction", "5. The reconstruction loss", way.loss.about + hardest):
        st.latex(way.loss.formula)
        _bars(losses.rename_axis("column").rename("loss"))
        st.markdown(f"The {count(len(losses), 'column')} add up to **{losses.sum():.2f}**.")

    about = (
        "KL is the price of straying from the prior. With the KL weight β, it completes the loss."
    )
    with step("kl", "6. KL, and the negative ELBO", about):
        st.latex(
            rf"\mathrm{{KL}}_{{{at}}} = \tfrac12 (\mu^2 + \sigma^2 - 1 - \log \sigma^2) = {kl:.2f}"
        )
        _bars(dimensions["KL"].sort_values(ascending=False).rename_axis("dimension"))
        st.latex(
            rf"-\mathrm{{ELBO}} = {losses.sum():.2f} + {settings.kl_weight:g} \times "
            rf"{way.kl.sum():.2f} = \mathbf{{{way.negative_elbo:.2f}}}"
        )


def _pair(values: pd.Series) -> str:
    return r"({:z.2f},\ {:z.2f})".format(*values)


def _dimensions(values: pd.DataFrame) -> None:
    formats = {name: st.column_config.NumberColumn(format="%.2f") for name in values}
    _table(values.rename_axis("dimension").reset_index(), formats)


def _bars(values: pd.Series) -> None:
    largest = max(float(values.max()), 1e-9)
    bar = st.column_config.ProgressColumn(
        format="%.2f", min_value=0, max_value=largest, color="blue"
    )
    _table(values.reset_index(), {str(values.name): bar})


def _table(frame: pd.DataFrame, columns: dict[str, Any] | None = None) -> None:
    height = ROW_HEIGHT * min(len(frame), SHOWN_LINES) + 38
    st.dataframe(
        frame, hide_index=True, height=height, row_height=ROW_HEIGHT, column_config=columns
    )
