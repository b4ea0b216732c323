"""The records that trimesh's manager gives."""

from __future__ import annotations

from collections.abc import Hashable

from carom._arrays import Floats

Names = tuple[Hashable, Hashable]


class _OfTwo:
    def __init__(self, names: Names, faces: tuple[int, int]) -> None:
        self.names, self.ordered_names = set(names), names
        self._faces = dict(zip(names, faces, strict=True))

    def index(self, name: Hashable) -> int:
        """The face of the named mesh; -1 if that is convex, or has no face at the place."""
        return self._faces[name]


class ContactData(_OfTwo):
    """A place where two meshes meet.

    Attributes:
        names: Of the two. A mesh from outside the manager is called "__external".
        ordered_names: The same, in the order that `normal` goes with. As in trimesh, a concave mesh
            comes before a convex one. Otherwise this manager's mesh comes first, or of two in one
            manager the later.
        point: Where they meet.
        normal: A unit vector from the first of `ordered_names` towards the second.
        depth: How far the faces here pass through each other along it.
    """

    def __init__(
        self, names: Names, faces: tuple[int, int], point: Floats, normal: Floats, depth: float
    ) -> None:
        super().__init__(names, faces)
        self.point, self.normal, self.depth = point, normal, depth

    def __repr__(self) -> str:
        return f"<ContactData: faces {self._faces}, point {self.point}, depth {self.depth:g}>"


class DistanceData(_OfTwo):
    """The closest points of two meshes.

    Attributes:
        names: Of the two. A mesh from outside the manager is called "__external".
        ordered_names: The same, as a tuple.
        distance: Between them.
    """

    def __init__(
        self, names: Names, faces: tuple[int, int], points: tuple[Floats, Floats], distance: float
    ) -> None:
        super().__init__(names, faces)
        self._points = dict(zip(names, points, strict=True))
        self.distance = distance

    def point(self, name: Hashable) -> Floats:
        """The closest point on the named mesh."""
        return self._points[name]

    def __repr__(self) -> str:
        return f"<DistanceData: faces {self._faces}, distance {self.distance:g}>"
