import os

import pytest
from hypothesis import settings

from catlab.embedding.settings import VAESettings
from catlab.memory import collect_seldom
from catlab.tables.example import synthetic_merchants
from catlab.tables.reading import load_table

collect_seldom()
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
    from catlab.embedding.training import train  # the browser tests need no TensorFlow

    return train(merchants, VAESettings(epochs=12, latent_size=16))


@pytest.fixture(scope="session")
def model(trained):
    return trained[0]


@pytest.fixture(scope="session")
def vectors(model, merchants):
    return model.embed(merchants)
