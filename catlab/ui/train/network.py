"""The diagram of a run's network, and how a VAE works."""

import streamlit as st

from catlab.cache import bounded_cache
from catlab.ui import plot
from catlab.ui.terms import explained
from catlab.ui.widgets import figure_table, folded
from catlab.vae import architecture
from catlab.vae.charts import network_diagram
from catlab.vae.inputs import Inputs
from catlab.vae.settings import VAESettings
from catlab.wording import count
from catlab.workspace.record import Entry, TableRef
from catlab.workspace.runs import Run
from catlab.workspace.workspace import Workspace, planned_inputs

Plan = tuple[Inputs, VAESettings]
_drawn = bounded_cache(64)(network_diagram)

EXPLANATION = r"""
**Sampling.** The encoder gives a mean $\mu$ and a spread $\sigma$, and the decoder sees only a
noisy draw, $z = \mu + \sigma\,\varepsilon$. Rows whose clouds overlap get mixed up, so the encoder
learns to put only similar rows side by side. A row's embedding is its $\mu$. The standard and
masked presets also stretch the axes where $\sigma$ is small, since those hold the most.

**The loss** has two parts. Reconstruction is how badly the decoder rebuilds the row. KL is the
price of moving the row's cloud away from the prior, or of shrinking it:
$\tfrac12\sum(\mu^2 + \sigma^2 - 1 - \log\sigma^2)$. With too high a KL weight no information is
worth its price, and the latent space collapses.
"""


def show(workspace: Workspace, entry: Entry | None, asked: VAESettings | None) -> None:
    """The network of the run on screen, and the one that the form asks for if that is another."""
    if entry:
        folded(
            "Its network, and how a VAE works",
            "train.how",
            lambda: _of_run(workspace, entry, asked),
        )
    elif asked:
        planned = _plan(workspace, workspace.table_ref(), asked)
        st.markdown(
            explained("Press **Train**, and watch the rows find their places in the latent space.")
        )
        plot.show(_drawn(architecture.shape(*planned), 400), "network.planned")
        folded("How a VAE works, and this one's layers", "train.how", lambda: _details(planned))


def _of_run(workspace: Workspace, entry: Entry, asked: VAESettings | None) -> None:
    own = _plan_of(workspace, entry)
    planned = _plan(workspace, workspace.table_ref(), asked) if asked else own
    plot.show(_drawn(architecture.shape(*own), 280), "network.own")
    _details(own)
    if architecture.shape(*planned) != architecture.shape(*own):
        st.markdown("**The network that Train will build next**")
        plot.show(_drawn(architecture.shape(*planned), 280), "network.planned")


def _details(plan: Plan) -> None:
    _describe(plan)
    st.markdown(explained(EXPLANATION))
    figure_table(
        [
            {"Layer": each.name, "In": f"{each.inputs:,}", "Out": f"{each.outputs:,}"}
            | {"Parameters": f"{each.parameters:,}"}
            for each in architecture.layers(*plan)
        ]
    )


def _plan(workspace: Workspace, ref: TableRef, settings: VAESettings) -> Plan:
    return planned_inputs(ref, workspace.table(ref), settings), settings


def _plan_of(workspace: Workspace, entry: Entry) -> Plan:
    run = Run(workspace.store, entry.job)
    if run.has_model and not workspace.status(entry).is_live:
        return run.model().inputs, run.settings
    return _plan(workspace, run.table_ref(entry), run.settings)


def _describe(plan: Plan) -> None:
    shape = architecture.shape(*plan)
    parameters = sum(each.parameters for each in architecture.layers(*plan))
    sentences = (
        f"A VAE squeezes each row through a narrow middle. This one reads "
        f"{count(len(plan[0].columns), 'column')} as {count(shape.inputs, 'number')}. Its encoder "
        f"turns them into a mean μ and a spread σ in a latent space of {shape.latent} dimensions. "
        "A point z is drawn from there, and the decoder must rebuild the row from z alone."
    )
    st.markdown(explained(sentences))
    outputs = " The decoder has more outputs than that, as it also picks a range for each number."
    st.caption(
        f"Under each layer is its size, and training sets the {parameters:,} parameters between "
        "them. A column of categories takes one input for each level that is not pooled."
        + outputs
        * (shape.outputs > shape.inputs)
    )
