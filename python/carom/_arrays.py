"""Brings the caller's arrays into forms that the library reads, copying only where it must."""

from __future__ import annotations

import math
import operator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[Any]
Dimensions: TypeAlias = tuple[int, ...]
Vector: TypeAlias = tuple[float, float, float]

ZERO: Vector = (0.0, 0.0, 0.0)

_READABLE = frozenset(np.dtype(code) for code in ("f8", "f4", "u2", "u4", "i4", "u8", "i8"))


def numbers(value: object, name: str) -> Numbers:
    """An array of a type that the library reads."""
    if hasattr(value, "mask") and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries")
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} is not a regular array: its rows differ in length") from None
    if array.dtype in _READABLE:
        return array
    if array.dtype.kind in "biu":
        return array.astype(np.int64 if array.itemsize < 8 else array.dtype.newbyteorder("="))
    if array.dtype.kind == "f" or (array.dtype.kind == "O" and all(map(_is_real, array.flat))):
        try:
            return array.astype(np.float64)
        except OverflowError:
            raise ValueError(f"{name} holds a number that is too large") from None
    found = type(value).__name__ if array.ndim == 0 else f"an array of {array.dtype}"
    raise TypeError(f"{name} must hold real numbers, but it is {found}")


def _is_real(item: object) -> bool:
    return hasattr(item, "__float__") and not isinstance(item, np.complexfloating)


def real(value: object, name: str) -> float:
    if type(value) is float:
        return value
    if type(value) is int and abs(value) < 2**53:
        return float(value)
    array = numbers(value, name)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but has the shape {array.shape}")
    return float(array)


def positive_count(value: int, name: str) -> int:
    """A count beyond 32 bits is as good as the largest within them."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, but it is {type(value).__name__}")
    if (count := operator.index(value)) < 1:
        raise ValueError(f"{name} is {count}, but must be at least 1")
    return min(count, 2**32 - 1)


def amount_or_default(value: object, name: str) -> float:
    """For an option whose 0 the library takes to mean the default, which here is None."""
    if value is None:
        return 0.0
    if not (amount := real(value, name)) > 0:
        raise ValueError(f"the {name} is {amount}, but must be more than 0, or None")
    return amount


def text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, but it is {type(value).__name__}")
    return value


def choice(value: object, words: tuple[str, ...], name: str) -> int:
    """Which of some words it is."""
    if text(value, name) not in words:
        raise ValueError(f"the {name} is {value!r}, but must be one of {', '.join(words)}")
    return words.index(value)


def matrix(value: object, name: str) -> Floats:
    """A 3x3 matrix, which may be given by its diagonal."""
    array = numbers(value, name).astype(np.float64)
    if array.shape not in ((3,), (3, 3)):
        raise ValueError(f"{name} must be 3x3 or a diagonal, but has the shape {array.shape}")
    return np.diag(array) if array.ndim == 1 else array


def vector(value: object, name: str) -> Vector:
    array = numbers(value, name)
    if array.shape != (3,):
        raise ValueError(f"{name} must be three numbers, but has the shape {array.shape}")
    x, y, z = array.astype(np.float64).tolist()
    return x, y, z


def vectors(value: object, name: str, width: int = 3) -> Numbers:
    """An array of (..., width)."""
    array = numbers(value, name)
    if array.shape == (0,):
        return array.reshape(0, width)
    if array.shape[-1:] != (width,):
        raise ValueError(
            f"{name} must have the shape ({width},) or (n, {width}), but has {array.shape}"
        )
    return array


def table(value: object, name: str, width: int = 3) -> Numbers:
    """An array of (n, width), as the library reads it."""
    array = numbers(value, name)
    if array.shape == (0,):
        array = array.reshape(0, width)
    if array.ndim != 2 or array.shape[1] != width:
        raise ValueError(f"{name} must have the shape (n, {width}), but has {array.shape}")
    return adjacent(array)


def whole(array: Numbers, name: str) -> Numbers:
    """The same numbers as integers."""
    if array.dtype.kind != "f":
        return array
    if not (np.abs(array) < 2.0**53).all() or (array != np.floor(array)).any():
        raise ValueError(f"{name} must hold whole numbers")
    return array.astype(np.int64, order="C")


def chosen(which: ArrayLike | slice | None, count: int, name: str) -> Numbers:
    """Rows of one vertex index, picked as NumPy would."""
    every = np.arange(count).reshape(-1, 1)
    if which is None or isinstance(which, slice):
        return every[which or slice(None)]
    indices = whole(numbers(which, name), name).ravel()
    try:
        return every[indices != 0 if np.asarray(which).dtype == bool else indices]
    except IndexError as error:
        raise ValueError(f"{name}: {error}") from None


def adjacent(array: Numbers) -> Numbers:
    """The library follows any stride between rows, but none within one."""
    if array.shape[-1] == 1 or array.strides[-1] == array.itemsize:
        return array
    return np.ascontiguousarray(array)


def expect_order(items: object, name: str) -> None:
    if isinstance(items, (set, frozenset)):
        raise TypeError(f"the order of {name} matters, so give a list and not a set")


def common_batch(**batches: Dimensions) -> Dimensions:
    """What the leading dimensions of some arguments broadcast to."""
    distinct = set(batches.values()) - {()}
    if len(distinct) <= 1:
        return distinct.pop() if distinct else ()
    try:
        return np.broadcast_shapes(*distinct)
    except ValueError:
        sizes = ", ".join(f"{name} has {batch}" for name, batch in batches.items() if batch)
        raise ValueError(f"the batches do not match: {sizes}") from None


def rows(array: Numbers, batch: Dimensions) -> Numbers:
    """A row of an array of (..., width) for each item of a batch, or else its only row."""
    own, width = array.shape[:-1], array.shape[-1]
    if own != batch and math.prod(own) != 1:
        array = np.broadcast_to(array, (*batch, width))
    return adjacent(array.reshape(-1, width))


def index_rows(data: bytearray, width: int) -> Indices:
    return np.frombuffer(data, np.int32).reshape(-1, width)


def float_rows(data: bytearray, width: int) -> Floats:
    return np.frombuffer(data, np.float64).reshape(-1, width)
