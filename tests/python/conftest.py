"""Tests the package that PYTHONPATH leads to, or else the installed one."""

import os
from pathlib import Path

import numpy as np
import pytest

import carom


@pytest.fixture
def random():
    return np.random.default_rng(int(os.environ.get("CAROM_TEST_SEED", "0")))


@pytest.fixture
def data():
    if "CAROM_TEST_DATA" not in os.environ:
        pytest.skip("CAROM_TEST_DATA is not set")
    return Path(os.environ["CAROM_TEST_DATA"])


@pytest.fixture(autouse=True)
def _default_threads():
    yield
    carom.set_threads(None)
