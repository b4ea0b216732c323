"""Shapes that a few lengths describe. Each is centred on its origin, with its axis along z."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Floats, real, vector
from carom._shape import Shape


class Sphere(Shape, of_type="sphere"):
    """A solid ball. With no radius it is a point."""

    def __init__(self, radius: float) -> None:
        super().__init__(_core.make_primitive(self._type, real(radius, "radius")))

    @property
    def radius(self) -> float:
        """As given."""
        return _core.primitive_info(self)[0]

    def __repr__(self) -> str:
        return f"{type(self).__name__}(radius={self.radius})"


class Box(Shape, of_type="box"):
    """A solid box. `size` holds the full lengths of its three edges."""

    def __init__(self, size: ArrayLike) -> None:
        super().__init__(_core.make_primitive(self._type, *vector(size, "size")))

    @property
    def size(self) -> Floats:
        """The full lengths of the edges."""
        return np.array(_core.primitive_info(self)[2])

    def __repr__(self) -> str:
        return f"{type(self).__name__}(size={self.size.tolist()})"


class _Axial(Shape):
    def __init__(self, radius: float, length: float) -> None:
        lengths = real(radius, "radius"), real(length, "length")
        super().__init__(_core.make_primitive(self._type, *lengths))

    @property
    def radius(self) -> float:
        """About the z axis."""
        return _core.primitive_info(self)[0]

    @property
    def length(self) -> float:
        """Along the z axis, as given."""
        return _core.primitive_info(self)[1]

    def __repr__(self) -> str:
        return f"{type(self).__name__}(radius={self.radius}, length={self.length})"


class Capsule(_Axial, of_type="capsule"):
    """A cylinder along z with round caps. `length` is between the centres of the caps."""


class Cylinder(_Axial, of_type="cylinder"):
    """A solid cylinder along z, centred on its origin."""


class Cone(_Axial, of_type="cone"):
    """A solid cone, with its base at z = -length / 2 and its apex at z = length / 2."""


class Ellipsoid(Shape, of_type="ellipsoid"):
    """A solid ellipsoid, with its three radii along x, y and z."""

    def __init__(self, radii: ArrayLike) -> None:
        super().__init__(_core.make_primitive(self._type, *vector(radii, "radii")))

    @property
    def radii(self) -> Floats:
        """Along x, y and z."""
        return np.array(_core.primitive_info(self)[3])

    def __repr__(self) -> str:
        return f"{type(self).__name__}(radii={self.radii.tolist()})"


class HalfSpace(Shape, of_type="halfspace"):
    """Solid where z <= 0."""

    def __init__(self) -> None:
        super().__init__(_core.make_primitive(self._type))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
