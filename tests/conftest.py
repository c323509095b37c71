import os

import loky
import pytest
from hypothesis import settings

from catlab.memory import collect_seldom
from catlab.table.reading import load_table
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.settings import VAESettings

THREADS = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
]

pytest_plugins = ["tests.shops", "tests.workers"]

collect_seldom()
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """A process for each core, and one more, as browsers and workers leave theirs waiting.

    A file's tests share a process, so a single file needs no other.
    """
    files = {argument.partition("::")[0] for argument in config.args}
    return 0 if len(files) == 1 and files.pop().endswith(".py") else loky.cpu_count() + 1


def pytest_xdist_setupnodes():
    """The processes that are about to start inherit these."""
    for name in THREADS:  # side by side, a library's threads only spin as they wait for each other
        os.environ.setdefault(name, "1")
    # Memory that the C library hands back is slow to get again in a virtual machine.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", "32000000")
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", "256000000")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """`.ci/run` provides all that the tests need, so a test that skips there has failed."""
    report = yield
    if report.skipped and os.environ.get("CATLAB_NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report


@pytest.fixture(scope="session")
def merchants():
    return load_table(synthetic_merchants(600))


@pytest.fixture(scope="session")
def trained(merchants):
    from catlab.vae.training.loop import train  # the browser tests need no TensorFlow

    return train(merchants, VAESettings(epochs=12, latent_size=16))


@pytest.fixture(scope="session")
def model(trained):
    return trained[0]


@pytest.fixture(scope="session")
def vectors(model, merchants):
    return model.embed(merchants)
