"""The shapes and poses on one side of a batch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from carom import _core
from carom._arrays import Dimensions, Numbers, common_batch, rows
from carom._poses import poses

Shapes: TypeAlias = _core.Shape | Sequence[_core.Shape]

_Answer = TypeVar("_Answer")


def expect_shape(value: object, name: str) -> None:
    if isinstance(value, _core.Shape):
        return
    hint = "; carom.Mesh() makes one of it" if hasattr(value, "faces") else ""
    raise TypeError(f"{name} must be a carom shape, but it is {type(value).__name__}{hint}")


def answered(result: _Answer | None) -> _Answer:
    """For a single query whose arguments have been converted, so that only a shape can fail it."""
    if result is None:
        raise TypeError("the shape was never initialised")
    return result


class Side:
    """A shape or a sequence of them, with poses or motions that broadcast against it."""

    def __init__(
        self,
        shapes: Any,
        shapes_name: str,
        pose: object,
        pose_name: str,
        read: Callable[[object, str], Numbers] = poses,
    ) -> None:
        self.poses = read(pose, pose_name)
        self.batch = self.poses.shape[:-1]
        self.shapes = shapes
        if isinstance(shapes, np.ndarray) and shapes.dtype == object and shapes.ndim == 1:
            shapes = tuple(shapes)
        if isinstance(shapes, (str, bytes)) or not isinstance(shapes, Sequence):
            expect_shape(shapes, shapes_name)
            return
        self.shapes = tuple(shapes)
        if not all(issubclass(kind, _core.Shape) for kind in set(map(type, self.shapes))):
            for index, shape in enumerate(self.shapes):
                expect_shape(shape, f"{shapes_name}[{index}]")
        self.batch = common_batch(**{shapes_name: (len(self.shapes),), pose_name: self.batch})

    def single(self) -> tuple[Any, list[float]]:
        """As the library takes a side that is no batch."""
        return self.shapes, self.poses.tolist()

    def spread(self, batch: Dimensions) -> tuple[Any, Numbers]:
        """As the library takes a side of a batch."""
        shapes = self.shapes
        if isinstance(shapes, tuple) and batch != (len(shapes),):
            shapes = tuple(shapes[i] for i in np.broadcast_to(np.arange(len(shapes)), batch).flat)
        return shapes, rows(self.poses, batch)
