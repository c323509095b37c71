"""The VAE's shape and cost, worked out without TensorFlow so that a page can show them."""

from dataclasses import dataclass

from catlab.embedding.inputs import Inputs
from catlab.embedding.settings import VAESettings
from catlab.wording import duration

LONG_RUN_SECONDS = 60
STANDARD_HIDDEN = 128
STANDARD_LEAK = 0.9  # a nearly linear path keeps rows that differ little close together


@dataclass(frozen=True)
class Layer:
    name: str
    inputs: int
    outputs: int

    @property
    def parameters(self) -> int:
        return (self.inputs + 1) * self.outputs


def hidden_size(inputs: Inputs, settings: VAESettings) -> int:
    return max(inputs.width // 2, 1) if settings.is_classic else STANDARD_HIDDEN


def leak(settings: VAESettings) -> float:
    """The activation's slope below zero; 0 is a plain ReLU."""
    return 0.0 if settings.is_classic else STANDARD_LEAK


def layers(inputs: Inputs, settings: VAESettings) -> list[Layer]:
    hidden, latent = hidden_size(inputs, settings), settings.latent_size
    activation = "ReLU" if settings.is_classic else "leaky ReLU"
    output = "a sigmoid each" if settings.is_classic else "a softmax per column, a mean per number"
    return [
        Layer(f"Encoder: {activation}", inputs.width, hidden),
        Layer("Latent mean: the embedding", hidden, latent),
        Layer("Latent log-variance", hidden, latent),
        Layer(f"Decoder: {activation}", latent, hidden),
        Layer(f"Output: {output}", hidden, inputs.width),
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
    quicker = "The standard preset is far quicker." if settings.is_classic else "Fewer epochs help."
    return [f"This is a long run: roughly {duration(seconds)} on two cores. {quicker}"]
