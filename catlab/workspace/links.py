"""The parameters of each page's link. The page reads them, and a lesson's step may set them."""

from catlab.settings import link_keys
from catlab.simulation import links as simulate
from catlab.vae.settings import VAESettings

LINK_KEYS = {
    "train": [*link_keys(VAESettings), "colour", "start", "vary"],
    "explore": ["view", "by", "colour", "row", "from", "tab"],
    "decode": ["tab", "row", "from", "to", "along", "colour"],
    "simulate": ["table", *simulate.LINK_KEYS],
}
