from benchmarks.server import wait_for
from catlab.vae.settings import VAESettings
from catlab.workspace.runs import Run

QUICK = VAESettings(epochs=2, latent_size=4)
ENDLESS = VAESettings(epochs=1_000, batch_size=16, latent_size=4)


def ended(workspace, entry):
    wait_for(lambda: not workspace.status(entry).is_live)
    return workspace.status(entry)


def points(workspace, entry):
    return len(Run(workspace.store, entry.job).history().curve)


def vectors_of(workspace, entry):
    return Run(workspace.store, entry.job).embedding().vectors
