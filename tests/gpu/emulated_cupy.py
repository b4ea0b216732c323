"""As much of CuPy as carom uses, over NumPy arrays that the emulator takes for a GPU's."""

import contextlib
import ctypes
import weakref
from types import SimpleNamespace

import numpy as np

from carom import _core

emulator = ctypes.PyDLL(_core.__file__)
_DEVICE_TYPE_OFFSET, _CUDA = 8, 2
_current = [SimpleNamespace(ptr=0)]
_adopted = set()


def _give_back(address):
    _adopted.remove(address)
    emulator.emulator_adopt(ctypes.c_void_p(address), ctypes.c_size_t(0))


def _adopt(array):
    while isinstance(array.base, np.ndarray):
        array = array.base
    if array.nbytes and (address := array.ctypes.data) not in _adopted:
        _adopted.add(address)
        emulator.emulator_adopt(ctypes.c_void_p(address), ctypes.c_size_t(array.nbytes))
        weakref.finalize(array, _give_back, address)


class ndarray(np.ndarray):  # noqa: N801
    device = contextlib.nullcontext()
    mask = None  # A real one has no buffer, and carom reads none that has this beside it.

    def __dlpack_device__(self):
        return _CUDA, 0

    def __dlpack__(self, *, stream):
        assert stream == (_current[-1].ptr or 1)
        _adopt(self)
        capsule = self.view(np.ndarray).__dlpack__()
        unwrap = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = unwrap(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_int32.from_address(tensor + _DEVICE_TYPE_OFFSET).value = _CUDA
        return capsule

    def __getitem__(self, index):
        """CuPy has no scalars."""
        return np.asarray(super().__getitem__(index)).view(ndarray)

    def get(self):
        return np.array(self)


@contextlib.contextmanager
def _stream(number):
    _current.append(SimpleNamespace(ptr=number))
    yield
    _current.pop()


def _on_gpu(function):
    return lambda *args, **keywords: np.array(function(*args, **keywords)).view(ndarray)


cuda = SimpleNamespace(
    Device=lambda _: contextlib.nullcontext(),
    get_current_stream=lambda: _current[-1],
    Stream=_stream,
)
empty, asarray, ascontiguousarray = map(_on_gpu, (np.empty, np.asarray, np.ascontiguousarray))
broadcast_to, concatenate = map(_on_gpu, (np.broadcast_to, np.concatenate))
isfinite, where = map(_on_gpu, (np.isfinite, np.where))
