"""Signed distances on a grid."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import (
    Floats,
    adjacent,
    float_rows,
    numbers,
    positive_count,
    real,
    table,
    vector,
    vectors,
)
from carom._point_shapes import HasVertices, Mesh, TrimeshScene, as_shape
from carom._shape import Shape


def _options(resolution: int, band: int | None, thickness: float) -> tuple[int, int, float]:
    cells = 0 if band is None else positive_count(band, "band")
    return resolution, cells, real(thickness, "thickness")


class LevelSet(Shape, of_type="levelset"):
    """A solid's signed distance on a grid. Make one with a `from_` method, or `load` one.

    `signed_distance` reads it in constant time, and is right to within `error`. Against other
    shapes, `lower` and `upper` are widened by that, so whatever meets the source meets this.
    """

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a LevelSet with from_mesh(), from_grid() or from_function()")

    @classmethod
    def from_mesh(
        cls,
        mesh: Shape | HasVertices | TrimeshScene,
        resolution: int = 128,
        *,
        band: int | None = None,
        thickness: float = 0.0,
    ) -> Self:
        """Samples the exact distance of a mesh, or of any other finite shape.

        Args:
            resolution: Cells along the longest side of the bounds.
            band: Stores only the nodes within this many cells of the surface, and at least 3.
                Farther points are as right, but slower.
            thickness: Grows the source by half of this. An open surface needs it.
        """
        options = _options(positive_count(resolution, "resolution"), band, thickness)
        return cls._of(_core.field_of_shape(as_shape(mesh), options))

    @classmethod
    def from_grid(
        cls,
        values: ArrayLike,
        cell: float,
        origin: ArrayLike = (0, 0, 0),
        *,
        band: int | None = None,
        thickness: float = 0.0,
    ) -> Self:
        """The solid in which `values[i, j, k]`, at `origin + cell * (i, j, k)`, is at most zero.

        Values that are not its signed distance are replaced by that.
        """
        if getattr(values, "dtype", None) == np.bool_:
            raise TypeError(
                "values must be negative inside; for a mask, pass np.where(mask, -1, 1)"
            )
        grid = numbers(values, "values")
        if grid.ndim != 3:
            raise ValueError(f"values must have three dimensions, but has the shape {grid.shape}")
        place = vector(origin, "origin"), real(cell, "cell")
        options = _options(0, band, thickness)
        return cls._of(_core.field_of_grid(grid.reshape(-1, 1), grid.shape, *place, options))

    @classmethod
    def from_function(
        cls,
        function: Callable[[Floats], ArrayLike],
        bounds: ArrayLike,
        resolution: int = 128,
        *,
        band: int | None = None,
        thickness: float = 0.0,
    ) -> Self:
        """The solid within `bounds` in which a function is at most zero. It need not be a distance.

        Args:
            function: Takes (n, 3) points, and gives n values.
            bounds: The lower corner of a box, and the upper one.
        """
        corners = table(bounds, "bounds")
        if len(corners) != 2:
            raise ValueError(f"bounds must be two corners, but has the shape {corners.shape}")

        def evaluate(data: bytearray) -> bytes:
            points = float_rows(data, 3)
            values = np.asarray(function(points))
            if values.shape != (len(points),) or values.dtype == np.bool_:
                raise ValueError(
                    f"the function must give one number for each of {len(points)} points, "
                    f"negative inside, but gave {values.dtype} of the shape {values.shape}"
                )
            return numbers(values, "the function's result").astype(np.float64).tobytes()

        options = _options(positive_count(resolution, "resolution"), band, thickness)
        lower, upper = (vector(corner, "bounds") for corner in corners)
        return cls._of(_core.field_of_function(evaluate, lower, upper, options))

    def contains(self, points: ArrayLike) -> Any:
        """Whether each point is inside. Within `error` of the surface, that may be wrong."""
        return self._holds(points, None)

    def within(self, points: ArrayLike, margin: float = 0.0) -> Any:
        """Whether each point may be within `margin` of the source. False is a proof."""
        return self._holds(points, real(margin, "margin"))

    def _holds(self, points: ArrayLike, margin: float | None) -> Any:
        array = vectors(points, "points")
        verdicts = _core.field_holds(self, adjacent(array.reshape(-1, 3)), margin)
        if array.ndim == 1:
            return bool(verdicts[0])
        return np.frombuffer(verdicts, np.bool_).reshape(array.shape[:-1])

    @property
    def origin(self) -> Floats:
        """The place of the first node. The grid reaches a few cells beyond the bounds."""
        return np.array(_core.field_info(self)[0])

    @property
    def cell(self) -> float:
        """The distance between two nodes."""
        return _core.field_info(self)[1]

    @property
    def error(self) -> float:
        """A proven bound on the error against the source: one cell. The mean is far less."""
        return _core.field_info(self)[2]

    @property
    def values(self) -> Floats:
        """A copy of the values at all the nodes. Beyond a band they are infinite."""
        return float_rows(_core.field_values(self), 1).reshape(_core.field_info(self)[3])

    @property
    def resolution(self) -> int:
        """Cells along the longest side of the source's bounds."""
        return _core.field_info(self)[4]

    @property
    def band(self) -> int | None:
        """In cells; None for a full grid."""
        return _core.field_info(self)[5] or None

    @property
    def fine_points(self) -> int:
        """How many points of the source are kept where it is too fine for the cells."""
        return _core.field_info(self)[6]

    def surface(self) -> Mesh:
        """A mesh of the zero surface."""
        return Mesh._of(_core.field_surface(self))

    def __repr__(self) -> str:
        band = f", band {self.band}" if self.band else ""
        return f"<{type(self).__name__}: resolution {self.resolution}{band}, cell {self.cell:g}>"
