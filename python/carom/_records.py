"""How results are held: as one of the library's structs, an array of them, or one for each field.

A struct stays in its bytes until a field is asked for, which keeps a single query cheap.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np

from carom import _core
from carom._arrays import Dimensions, Numbers

LAYOUTS: dict[str, np.dtype[np.void]] = {
    name: np.dtype(
        {
            "names": list(fields),
            "formats": [dtype for dtype, _ in fields.values()],
            "offsets": [offset for _, offset in fields.values()],
            "itemsize": size,
        }
    )
    for name, (fields, size) in _core.LAYOUTS.items()
}


class One:
    """In a type such as Separation[One], marks the result of a single query."""


class Many:
    """In a type such as Separation[Many], marks a result whose fields are arrays."""


Count = TypeVar("Count")
Single = TypeVar("Single")
Column = TypeVar("Column")


class Field(_core.Reader, Generic[Single, Column]):
    """A field of a result. It reads the struct's field of its name, unless given other sources."""

    def __init__(self, doc: str, *sources: str, derive: Callable[..., Any] | None = None) -> None:
        self.__doc__ = doc
        self.sources = sources
        self._derive = derive

    def placed(self, name: str, layout: str) -> Field[Single, Column]:
        """A copy for one class of result."""
        field = type(self)(self.__doc__ or "", *self.sources or (name,), derive=self._derive)
        dtype, offset = _core.LAYOUTS[layout][0][field.sources[0]]
        if dtype == "f8" and self._derive is None:
            field._end = offset + 8
        return field

    def _read(self, result: Result[Any]) -> Any:
        if self._derive is None:
            return result._source(self.sources[0])
        return self._derive(*map(result._source, self.sources))

    if TYPE_CHECKING:

        @overload
        def __get__(self, result: None, owner: type) -> Self: ...
        @overload
        def __get__(self, result: Result[One], owner: type) -> Single: ...
        @overload
        def __get__(self, result: Result[Many], owner: type) -> Column: ...
        def __get__(self, result: Result[Any] | None, owner: type) -> Any: ...


def _reader(dtype: np.dtype[Any], offset: int) -> Callable[[bytes], Any]:
    if dtype.shape:
        unpack = struct.Struct(f"{offset}x{dtype.shape[0]}{dtype.base.char}").unpack_from
        return lambda data: np.array(unpack(data))
    unpack = struct.Struct(f"{offset}x{dtype.char}").unpack_from
    return lambda data: unpack(data)[0]


class Result(_core.Record, Generic[Count]):
    """The fields of a batch are arrays. It also has a length, and can be indexed as those are.

    Like a list, a batch is true if it has rows.
    """

    __slots__ = ()

    _layout: ClassVar[np.dtype[np.void]]
    _readers: ClassVar[dict[str, Callable[[bytes], Any]]]
    _columns: ClassVar[tuple[str, ...]]
    _shown: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, layout: str = "", shown: str = "") -> None:
        super().__init_subclass__()
        if not layout:
            return
        cls._layout, cls._shown = LAYOUTS[layout], tuple(shown.split())
        sources: set[str] = set()
        for name in dir(cls):
            if isinstance(getattr(cls, name), Field):
                setattr(cls, name, field := getattr(cls, name).placed(name, layout))
                sources.update(field.sources)
        cls._columns = tuple(sorted(sources))
        places = _core.LAYOUTS[layout][0]
        cls._readers = {name: _reader(cls._layout[name], places[name][1]) for name in cls._columns}

    def __init__(self, data: bytes | dict[str, Any] | Numbers) -> None:
        self._data = data

    @classmethod
    def _of_list(cls, items: bytearray) -> Self:
        return cls(np.frombuffer(items, cls._layout))

    @classmethod
    def _of_records(cls, items: bytearray, batch: Dimensions) -> Self:
        return cls(np.frombuffer(items, cls._layout).reshape(batch) if batch else bytes(items))

    @classmethod
    def _of_columns(cls, columns: Mapping[str, bytearray | Numbers], batch: Dimensions) -> Self:
        def shaped(name: str, column: bytearray | Numbers) -> Numbers:
            dtype = cls._layout[name]
            flat = np.frombuffer(column, dtype.base) if isinstance(column, bytearray) else column
            return flat.reshape(batch + dtype.shape)[()]

        return cls({name: shaped(name, column) for name, column in columns.items()})

    def _source(self, name: str) -> Any:
        data = self._data
        return self._readers[name](data) if isinstance(data, bytes) else data[name]

    def _batch(self) -> Dimensions:
        scalar = next(name for name in self._columns if not self._layout[name].shape)
        return tuple(np.shape(self._source(scalar)))

    def __len__(self) -> int:
        if batch := self._batch():
            return batch[0]
        raise TypeError(f"this {type(self).__name__} is of a single query, and has no rows")

    def __bool__(self) -> bool:
        if batch := self._batch():
            return batch[0] != 0
        raise TypeError(f"one {type(self).__name__} is neither true nor false; test a field of it")

    def __getitem__(self, index: Any) -> Any:
        len(self)
        # The whole slice keeps an index, even one with an ellipsis, off a vector's own axis.
        within = (*index, slice(None)) if isinstance(index, tuple) else (index, slice(None))
        return type(self)(
            {
                name: self._source(name)[within if self._layout[name].shape else index]
                for name in self._columns
            }
        )

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ({name: self._source(name) for name in self._columns},)

    def __repr__(self) -> str:
        def text(value: Any) -> str:
            shown = np.array2string(np.asarray(value), separator=", ", threshold=12, edgeitems=2)
            return " ".join(shown.split())

        fields = ", ".join(f"{name}={text(getattr(self, name))}" for name in self._shown)
        batch = " x ".join(map(str, self._batch()))
        return f"<{type(self).__name__}{' of ' + batch if batch else ''}: {fields}>"
