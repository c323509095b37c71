"""The VAE's shape and cost, worked out without TensorFlow so that a page can show them."""

from dataclasses import dataclass, replace

from catlab.vae.inputs import Inputs
from catlab.vae.model import Layer as Layer
from catlab.vae.model import network_of
from catlab.vae.settings import VAESettings
from catlab.wording import duration

LONG_RUN_SECONDS = 60


def layers(inputs: Inputs, settings: VAESettings) -> list[Layer]:
    network, hidden = network_of(settings), settings.recipe.hidden_size(inputs.width)
    first, *others = network.layers(inputs.width, hidden, settings).values()
    return [replace(first, inputs=int(network.reads(inputs).sum())), *others]


@dataclass(frozen=True)
class Shape:
    """How many units each layer has."""

    inputs: int
    encoder: tuple[int, ...]
    latent: int
    decoder: tuple[int, ...]
    outputs: int


def shape(inputs: Inputs, settings: VAESettings) -> Shape:
    network, hidden = network_of(settings), settings.recipe.hidden_size(inputs.width)
    named = network.layers(inputs.width, hidden, settings)
    sizes, place = tuple(layer.outputs for layer in named.values()), list(named).index
    return Shape(
        inputs=int(network.reads(inputs).sum()),
        encoder=sizes[: place("mean")],
        latent=settings.latent_size,
        decoder=sizes[place("decoder") : place("output")],
        outputs=sizes[place("output")],
    )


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
