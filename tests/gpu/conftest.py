"""Tests the package that PYTHONPATH leads to: one over the emulator, or one with CUDA."""

import ctypes
import os
import sys
from pathlib import Path

import numpy as np
import pytest

import carom
from carom import _core

IS_EMULATED = hasattr(ctypes.PyDLL(_core.__file__), "emulator_adopt")


@pytest.fixture(autouse=True)
def _needs_gpu():
    try:
        carom.set_device("cuda")
    except RuntimeError as error:
        pytest.skip(str(error))
    carom.set_device(None)
    yield
    carom.set_device(None)


@pytest.fixture(params=["emulated_cupy"] if IS_EMULATED else ["torch", "cupy"])
def xp(request, monkeypatch):
    """A library of arrays on the GPU."""
    module = pytest.importorskip(request.param)
    if IS_EMULATED:
        monkeypatch.setitem(sys.modules, "cupy", module)
    return module


@pytest.fixture
def send(xp):
    if xp.__name__ == "torch":
        return lambda array: xp.as_tensor(np.asarray(array), device="cuda")
    return lambda array: xp.asarray(np.asarray(array))


@pytest.fixture
def fetch(xp):
    """It fails for an array that is not on the GPU, in that library."""

    def to_numpy(array):
        if xp.__name__ != "torch":
            assert isinstance(array, xp.ndarray)
            return array.get()
        assert array.is_cuda
        return array.cpu().numpy()

    return to_numpy


@pytest.fixture
def random():
    return np.random.default_rng(int(os.environ.get("CAROM_TEST_SEED", "0")))


@pytest.fixture
def data():
    if "CAROM_TEST_DATA" not in os.environ:
        pytest.skip("CAROM_TEST_DATA is not set")
    return Path(os.environ["CAROM_TEST_DATA"])
