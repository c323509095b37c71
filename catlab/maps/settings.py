"""The settings of a t-SNE map."""

from dataclasses import dataclass

from catlab.settings import Settings, seed_setting, setting

MIN_ROWS = 4


@dataclass(frozen=True)
class TSNESettings(Settings):
    points: int = setting(
        10_000,
        "Sample size",
        low=MIN_ROWS,
        high=100_000,
        step=1_000,
        help="t-SNE is fitted on this many rows; the others are placed among their neighbours.",
    )
    perplexity: float = setting(
        15.0, "Perplexity", low=1, high=100, step=5, help="About how many neighbours a row heeds."
    )
    seed: int = seed_setting()
    exaggeration: float = setting(
        1.0,
        "Exaggeration",
        low=1,
        high=12,
        step=0.5,
        help="1 shows fine detail. More pulls similar rows into tight clusters.",
    )
