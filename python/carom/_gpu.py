"""Arrays of PyTorch and CuPy that lie on a GPU. Neither library need be installed."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np


class Library:
    """The few things that PyTorch and CuPy spell differently. `module` has all the others."""

    def __init__(self, module: Any) -> None:
        self.module = module

    def select(self, index: int) -> Any:
        """A context in which that GPU is the current one."""
        return self.module.cuda.Device(index)

    def stream(self) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def empty(self, size: int) -> Any:
        return self.module.empty(size, np.uint8)

    def plain(self, array: Any) -> Any:
        """Without anything that DLPack refuses."""
        return array

    def has_adjacent_columns(self, array: Any) -> bool:
        return bool(array.strides[-1] == array.itemsize)

    def packed(self, array: Any) -> Any:
        return self.module.ascontiguousarray(array)

    def view(self, data: Any, dtype: np.dtype[Any]) -> Any:
        return data.view(dtype)

    def beside(self, array: Any, other: Any) -> Any:
        """Doubles, on the GPU of `other`."""
        with other.device:
            return self.module.asarray(array, np.float64)

    def to_host(self, array: Any) -> Any:
        return array.get()


class _Torch(Library):
    def select(self, index: int) -> Any:
        return self.module.cuda.device(index)

    def stream(self) -> int:
        return int(self.module.cuda.current_stream().cuda_stream)

    def empty(self, size: int) -> Any:
        return self.module.empty(size, dtype=self.module.uint8, device="cuda")

    def plain(self, array: Any) -> Any:
        return array.detach().resolve_neg()

    def has_adjacent_columns(self, array: Any) -> bool:
        return bool(array.stride(-1) == 1)

    def packed(self, array: Any) -> Any:
        return array.contiguous()

    def view(self, data: Any, dtype: np.dtype[Any]) -> Any:
        return data.view(getattr(self.module, dtype.name))

    def beside(self, array: Any, other: Any) -> Any:
        return self.module.as_tensor(array, dtype=self.module.float64, device=other.device)

    def to_host(self, array: Any) -> Any:
        return array.cpu().numpy()


def library_of(value: object) -> Library | None:
    """None for anything but an array on a GPU."""
    if type(value) is np.ndarray:
        return None
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if isinstance(value, getattr(torch, "Tensor", ())) and getattr(value, "is_cuda", False):
        return _Torch(torch)
    return Library(cupy) if isinstance(value, getattr(cupy, "ndarray", ())) else None


def module_of(array: object) -> Any:
    """NumPy, or the library of an array on a GPU."""
    library = library_of(array)
    return library.module if library else np


def to_host(value: Any) -> Any:
    library = library_of(value)
    return library.to_host(value) if library else value


class Gpu:
    """The GPU of a call's arrays, and the stream that their library is now using there."""

    def __init__(self, library: Library, index: int) -> None:
        self._library, self._index = library, index
        with library.select(index):
            self.queue = f"cuda:{index}", library.stream()

    def lend(self, array: Any) -> object:
        """A DLPack capsule, whose contents are ready on the stream; None for one on the host."""
        if (library := library_of(array)) is None:
            return None
        with library.select(self._index):
            return array.__dlpack__(stream=self.queue[1] or 1)  # DLPack's default stream is 1.

    def empty(self, size: int) -> Any:
        with self._library.select(self._index):
            return self._library.empty(size)


def gpu_of(*arrays: Any) -> Gpu | None:
    """Where a call runs. Its results go to the library of the first array that is on a GPU."""
    placed = [(own, array) for array in arrays if (own := library_of(array))]
    indices = sorted({int(array.__dlpack_device__()[1]) for _, array in placed})
    if len(indices) > 1:
        raise ValueError(
            f"the arrays are on different GPUs: cuda:{indices[0]} and cuda:{indices[1]}"
        )
    return Gpu(placed[0][0], indices[0]) if placed else None
