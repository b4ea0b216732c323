"""What all shapes have in common."""

from __future__ import annotations

import copyreg
import math
import os
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from carom import _core, _probes
from carom._arrays import Floats, float_rows, real
from carom._bounds import AABB
from carom._poses import PoseLike
from carom._results import ClosestPoint, Nearest, RayHit

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

SAVED_ENDING = b".carom"


@dataclass(frozen=True, eq=False)
class Mass:
    """How a shape's material is spread, in its own frame."""

    mass: float
    volume: float
    center_of_mass: Floats
    inertia: Floats
    """3x3, about the centre of mass."""


class Shape(_core.Shape):
    """The base of all shapes. They are immutable, so threads and scenes may share them."""

    _type: ClassVar[int]
    _classes: ClassVar[dict[int, type[Shape]]] = {}

    def __init_subclass__(cls, of_type: str | None = None, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if of_type is not None:
            cls._type = _core.SHAPE_TYPES[of_type]
            Shape._classes[cls._type] = cls

    @classmethod
    def _of(cls, made: _core.Shape) -> Self:
        """Gives a shape of the library its class, which must be this one or derive from it."""
        own = Shape._classes[_core.shape_info(made)[0]]
        chosen: Any = cls if issubclass(cls, own) else own
        if not issubclass(chosen, cls):
            raise ValueError(f"the saved shape is a {own.__name__}, and not a {cls.__name__}")
        shape: Self = chosen.__new__(chosen)
        _core.Shape.__init__(shape, made)
        return shape

    @property
    def bounds(self) -> AABB:
        """The smallest axis-aligned box around the shape, in its own frame."""
        return AABB(*np.array(_core.shape_info(self)[1]))

    @property
    def memory(self) -> int:
        """The bytes that the shape holds, without the shapes that it refers to."""
        return _core.shape_info(self)[2]

    @property
    def volume(self) -> float:
        """Zero for a surface. Where parts or shells overlap, the overlap counts once."""
        return self.mass_properties().volume

    def mass_properties(self, density: float = 1.0) -> Mass:
        """The mass, volume, centre of mass and inertia."""
        density = real(density, "density")
        if not 0 <= density < math.inf:
            raise ValueError(f"the density is {density}, but must be finite and at least 0")
        volume, center, inertia = _core.mass(self)
        return Mass(density * volume, volume, np.array(center), density * float_rows(inertia, 3))

    def signed_distance(self, points: ArrayLike, *, pose: PoseLike = None) -> Nearest[Any]:
        """The signed distance to points, with its gradient and the closest points.

        `points` is (3,) or (n, 3), and in the shape's own frame unless `pose` places the shape.
        """
        return _probes.signed_distance(self, pose, points)

    def closest_point(self, points: ArrayLike, *, pose: PoseLike = None) -> ClosestPoint[Any]:
        """Like `signed_distance`, but faster on a mesh, since it does not ask what is inside."""
        return _probes.closest_point(self, pose, points)

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_length: ArrayLike = math.inf,
        *,
        pose: PoseLike = None,
    ) -> RayHit[Any]:
        """Where rays first meet the surface. The arguments broadcast."""
        return _probes.raycast(self, pose, origins, directions, max_length)

    def save(self, path: Path) -> None:
        """Writes the shape to a file that ends in ".carom". A failure keeps any old one."""
        name = os.fsencode(path)
        if not name.lower().endswith(SAVED_ENDING):
            raise ValueError(f"{os.fsdecode(name)}: the name of a saved shape must end in .carom")
        _core.save(self, name)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Reads a saved shape, of any type if called on Shape itself.

        Raises:
            OSError: The file cannot be read.
            ValueError: It is damaged, from a newer release, or holds another type of shape.
        """
        made = _core.load(os.fsencode(path))
        try:
            return cls._of(made)
        except ValueError as error:
            raise ValueError(f"{os.fsdecode(path)}: {error}") from None

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return _core.encode(self)

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> Self:
        """Like `load`, from memory."""
        return cls._of(_core.decode(data if isinstance(data, bytes) else bytes(memoryview(data))))

    def __reduce__(self) -> tuple[Any, ...]:
        blank = copyreg.__newobj__  # type: ignore[attr-defined]
        return blank, (type(self),), (self.to_bytes(), vars(self))

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        _core.Shape.__init__(self, _core.decode(state[0]))
        vars(self).update(state[1])

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self
