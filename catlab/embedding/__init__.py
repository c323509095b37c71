"""From a table to vectors: model inputs, the VAE, its quality, and saved models."""
