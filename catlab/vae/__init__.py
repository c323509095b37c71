"""The VAEs: their presets, training, quality, saved models and decoding."""
