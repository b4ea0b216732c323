"""Worlds as sensors give them: point clouds, voxels and height fields."""

from __future__ import annotations

from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Floats, Indices, float_rows, index_rows, numbers, real, table
from carom._shape import Shape


class PointCloud(Shape, of_type="pointcloud"):
    """The union of equal balls about some points. A result's `part` is a row of `points`.

    Args:
        points: Rows of x y z. Those with a NaN, as depth cameras give, are skipped.
        radius: Of each ball. It may be 0.
    """

    def __init__(self, points: ArrayLike, radius: float) -> None:
        super().__init__(_core.make_point_cloud(table(points, "points"), real(radius, "radius")))

    @property
    def points(self) -> Floats:
        """The rows that have no NaN, in the order given."""
        return float_rows(_core.cloud_points(self), 3)

    @property
    def radius(self) -> float:
        """Of each ball."""
        return _core.cloud_info(self)[1]

    def __repr__(self) -> str:
        count, radius = _core.cloud_info(self)
        return f"<{type(self).__name__}: {count} points, radius {radius:g}>"


class Voxels(Shape, of_type="voxels"):
    """The union of the cubes from `cell * (i, j, k)` to `cell * (i + 1, j + 1, k + 1)`.

    Args:
        cells: Rows of whole numbers i j k, such as `np.argwhere(occupied)`. They may repeat.
        cell: The side of a cube.
    """

    def __init__(self, cells: ArrayLike, cell: float) -> None:
        super().__init__(_core.make_voxels(table(cells, "cells"), real(cell, "cell")))

    @property
    def cells(self) -> Indices:
        """The distinct rows of i j k, sorted."""
        return index_rows(_core.voxels_cells(self), 3)

    @property
    def cell(self) -> float:
        """The side of a cube."""
        return _core.voxels_info(self)[1]

    def __repr__(self) -> str:
        count, cell = _core.voxels_info(self)
        return f"<{type(self).__name__}: {count} cells of {cell:g}>"


class HeightField(Shape, of_type="heightfield"):
    """The solid under a grid of heights along z.

    Args:
        heights: `heights[i][j]` is at x = i * cell and y = j * cell. Each square is split into two
            triangles from (i, j) to (i + 1, j + 1).
        cell: The side of a square.
        bottom: Where the solid ends, below every height. By default that is under the lowest
            height by the longer side of the grid.
    """

    def __init__(self, heights: ArrayLike, cell: float, bottom: float | None = None) -> None:
        grid = numbers(heights, "heights")
        if grid.ndim != 2:
            raise ValueError(f"heights must have the shape (rows, columns), but has {grid.shape}")
        rows, columns = grid.shape
        floor = None if bottom is None else real(bottom, "bottom")
        super().__init__(
            _core.make_height_field(grid.reshape(-1, 1), (rows, columns), real(cell, "cell"), floor)
        )

    @property
    def heights(self) -> Floats:
        """The grid, as it was given."""
        return float_rows(_core.height_field_heights(self), _core.height_field_info(self)[1])

    @property
    def cell(self) -> float:
        """The side of a square."""
        return _core.height_field_info(self)[2]

    @property
    def bottom(self) -> float:
        """Where the solid ends."""
        return _core.height_field_info(self)[3]

    def __repr__(self) -> str:
        rows, columns, cell, _ = _core.height_field_info(self)
        return f"<{type(self).__name__}: {rows} by {columns} heights, {cell:g} apart>"
