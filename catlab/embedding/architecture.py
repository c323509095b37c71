"""The VAE's shape and cost, worked out without TensorFlow so that a page can show them."""

from dataclasses import dataclass

from catlab.embedding.inputs import Inputs
from catlab.embedding.settings import VAESettings
from catlab.wording import duration

LONG_RUN_SECONDS = 60


@dataclass(frozen=True)
class Layer:
    name: str
    inputs: int
    outputs: int

    @property
    def parameters(self) -> int:
        return (self.inputs + 1) * self.outputs


def layers(inputs: Inputs, settings: VAESettings) -> list[Layer]:
    recipe = settings.recipe
    hidden, latent = recipe.hidden_size(inputs.width), settings.latent_size
    activation = "leaky ReLU" if recipe.leak else "ReLU"
    blocks = []
    if recipe.hides_cells:
        activation = "linear"
        blocks = [Layer(f"Residual block: {each}", hidden, hidden) for each in ("ReLU", "linear")]
    return [
        Layer(f"Encoder: {activation}", inputs.width, hidden),
        *blocks,
        Layer("Latent mean: the embedding", hidden, latent),
        Layer("Latent log-variance", hidden, latent),
        Layer(f"Decoder: {activation}", latent, hidden),
        *blocks,
        Layer(f"Output: {recipe.output}", hidden, inputs.width),
    ]


def rough_seconds(inputs: Inputs, settings: VAESettings, rows: int) -> float:
    """Training time on two laptop cores, to within a factor of two or so."""
    parameters = sum(layer.parameters for layer in layers(inputs, settings))
    per_step = 0.0005 + parameters * (2e-9 + settings.batch_size * 4e-11)
    return 2 + settings.epochs * settings.steps_per_epoch(rows) * per_step


def long_run_notice(inputs: Inputs, settings: VAESettings, rows: int) -> list[str]:
    seconds = rough_seconds(inputs, settings, rows)
    if seconds < LONG_RUN_SECONDS:
        return []
    advice = settings.recipe.if_too_slow
    return [f"This is a long run: roughly {duration(seconds)} on two cores. {advice}"]
