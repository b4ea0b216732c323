"""The bodies of a simulation: adding them, acting on them, and reading how they stand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import (
    ZERO,
    Floats,
    Numbers,
    Vector,
    amount_or_default,
    chosen,
    float_rows,
    index_rows,
    matrix,
    numbers,
    real,
    table,
    text,
    vector,
    whole,
)
from carom._bodies import ALL_GROUPS, BodyKey, body_options
from carom._point_shapes import HasVertices, TrimeshScene, unwrapped, vertices_and_triangles
from carom._poses import PoseLike, one_pose
from carom._records import LAYOUTS, Many, One
from carom._shape import Shape
from carom._sides import expect_shape
from carom._simulation_results import BodyState, Deformable
from carom._surface import elements

_USUAL = -1.0  # What the library takes for a pair that keeps its restitution or friction.
_NO_USER = -1


def _optional_vector(value: ArrayLike | None, name: str) -> Vector | None:
    return None if value is None else vector(value, name)


def _of_pair(value: float | None, name: str) -> float:
    if value is None:
        return _USUAL
    if not (amount := real(value, name)) >= 0:
        raise ValueError(f"the {name} is {amount}, but must be at least 0")
    return amount


def _edges_of(rows: Numbers) -> Numbers:
    """Each pair of corners in each row."""
    pairs = [[a, b] for a in range(rows.shape[1]) for b in reversed(range(a))]
    return rows[:, pairs].reshape(-1, 2).astype(np.intp)


def _usual_thickness(points: Numbers, *lists: Numbers, solid: bool = False) -> float:
    """Bad vertices and indices pass, for the library to refuse by name."""
    if not len(points) or not np.isfinite(points).all():
        return 0.0
    points, edges = points.astype(np.float64), np.concatenate([_edges_of(rows) for rows in lists])
    if not len(edges):
        return 0.01 * float(np.ptp(points, axis=0).max())
    ends = points.take(edges, axis=0, mode="clip")
    usual = 0.2 * float(np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1).mean())
    return min(usual, 0.01 * float(np.ptp(ends, axis=(0, 1)).max())) if solid else usual


def _solid_arrays(given: Any, cells: ArrayLike | None) -> tuple[Numbers, Numbers]:
    """The vertices, and rows of either four or three indices."""
    if cells is None:
        given = unwrapped(given, "carom.read_mesh()")
        if len(getattr(given, "tetrahedra", ())):
            given, cells = given.vertices, given.tetrahedra
        else:
            given, cells = vertices_and_triangles(given, "tetrahedra or triangles")
    rows = numbers(cells, "tetrahedra")
    if rows.shape[1:] == (3,):
        return table(given, "vertices"), whole(table(rows, "triangles"), "triangles")
    return table(given, "vertices"), whole(table(rows, "tetrahedra", 4), "tetrahedra")


class SimulatedBodies:
    """The part of Simulation that keeps its bodies."""

    def __init__(self, simulation: object) -> None:
        self._simulation = simulation
        self._handles: dict[int, int] = {}
        self._ids: dict[str, int] = {}
        for state in np.frombuffer(_core.simulation_states(simulation), LAYOUTS["body_state"]):
            self._register(int(state["body"]))

    @property
    def time(self) -> float:
        """Since the simulation began."""
        return _core.simulation_time(self._simulation)

    def add(
        self,
        shape: Shape,
        pose: PoseLike = None,
        *,
        name: str | None = None,
        mass: float | None = None,
        density: float | None = None,
        inertia: ArrayLike | None = None,
        center_of_mass: ArrayLike | None = None,
        velocity: ArrayLike = ZERO,
        angular_velocity: ArrayLike = ZERO,
        restitution: float = 0.0,
        friction: float = 0.5,
        rolling_friction: float = 0.0,
        spinning_friction: float = 0.0,
        sensor: bool = False,
        groups: int = 1,
        mask: int = ALL_GROUPS,
        padding: float = 0.0,
    ) -> int:
        """Adds a rigid body, at any time, and returns its id.

        With a mass or a density it is dynamic. Any other is fixed, or scripted by its velocities or
        by `steer`.

        Args:
            name: Unique in the simulation.
            inertia: 3x3 or its diagonal, about the centre of mass. This and `center_of_mass` are
                in the shape's frame, and by default those of a uniform body.
            velocity: Of the centre of mass.
            restitution, friction: A pair takes the larger restitution, and the geometric mean of
                the frictions.
            rolling_friction, spinning_friction: Lengths. Times the normal force, each is the most
                torque against rolling, or against spinning on the spot. A pair takes the larger.
            sensor: It pushes nothing and is pushed by nothing. Any rigid body that enters or leaves
                it gives a CONTACT_BEGINS or a CONTACT_ENDS event.
            groups, mask, padding: As in a Scene.
        """
        expect_shape(shape, "shape")
        tensor = np.zeros((3, 3)) if inertia is None else matrix(inertia, "inertia")
        if inertia is not None and not tensor.any():
            raise ValueError("the inertia is zero; None takes that of a uniform body")
        handle = _core.simulation_add(
            self._simulation,
            shape,
            one_pose(pose, "pose"),
            self._free_name(name),
            amount_or_default(mass, "mass"),
            amount_or_default(density, "density"),
            tensor.tobytes(),
            _optional_vector(center_of_mass, "center_of_mass"),
            vector(velocity, "velocity"),
            vector(angular_velocity, "angular_velocity"),
            (
                real(restitution, "restitution"),
                real(friction, "friction"),
                real(rolling_friction, "rolling_friction"),
                real(spinning_friction, "spinning_friction"),
            ),
            bool(sensor),
            body_options(groups, mask, padding, _NO_USER),
        )
        return self._register(handle)

    def add_deformable(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike | None = None,
        *,
        segments: ArrayLike | None = None,
        particles: ArrayLike | None = None,
        name: str | None = None,
        mass: float | None = None,
        density: float | None = None,
        thickness: float | None = None,
        friction: float = 0.5,
        pinned: ArrayLike | slice = (),
        stretch_stiffness: float | None = None,
        stretch_limit: float | None = None,
        bending_stiffness: float | None = None,
        damping: float | None = None,
        velocity: ArrayLike = ZERO,
        angular_velocity: ArrayLike = ZERO,
        groups: int = 1,
        mask: int = ALL_GROUPS,
    ) -> int:
        """Adds a body that is at rest in its given shape, and returns its id.

        Its triangles are cloth, like cotton by default, and its segments are rods. With neither a
        mass nor a density it is scripted: only `hold` moves it.

        Args:
            vertices: In the world frame. Those at one position move as one.
            density: For each unit of area; failing that, of length; or else for a particle.
            thickness: The whole gap that it keeps. A pair takes the larger of two. By default, a
                fifth of the mean edge or, without edges, a hundredth of the size.
            pinned: Vertices that stay where they are, as for `hold`.
            stretch_stiffness: The tension at a strain of 1; for cloth, for each unit of width.
            stretch_limit: The strain from which it is as stiff as the solver can make it.
            bending_stiffness: The moment at a curvature of 1; for cloth, for each unit of width.
            damping: The time that it takes a stretch or a bend to relax.
        """
        points, lists = table(vertices, "vertices"), elements(triangles, segments, particles)
        held = chosen(pinned, len(points), "pinned")
        material = (
            amount_or_default(mass, "mass"),
            amount_or_default(density, "density"),
            _usual_thickness(points, *lists[:2])
            if thickness is None
            else real(thickness, "thickness"),
            real(friction, "friction"),
            amount_or_default(stretch_stiffness, "stretch_stiffness"),
            amount_or_default(stretch_limit, "stretch_limit"),
            amount_or_default(bending_stiffness, "bending_stiffness"),
            amount_or_default(damping, "damping"),
        )
        handle = _core.simulation_add_deformable(
            self._simulation,
            points,
            lists,
            self._free_name(name),
            material,
            vector(velocity, "velocity"),
            vector(angular_velocity, "angular_velocity"),
            body_options(groups, mask, 0, _NO_USER),
        )
        _core.simulation_hold(self._simulation, handle, held, None, 0)
        return self._register(handle)

    def add_cloth(self, vertices: ArrayLike, triangles: ArrayLike, **options: Any) -> int:
        """Adds a triangle mesh as cloth. The options are those of `add_deformable`."""
        return self.add_deformable(vertices, triangles, **options)

    def add_rod(self, vertices: ArrayLike, *, closed: bool = False, **options: Any) -> int:
        """Adds a polyline as a rod, or a ring. The options are those of `add_deformable`."""
        count = len(points := table(vertices, "vertices"))
        if count < (least := 3 if closed else 2):
            raise ValueError(f"the rod has {count} vertices, but needs at least {least}")
        starts = np.arange(count if closed else count - 1)
        segments = np.stack([starts, (starts + 1) % count], axis=1)
        return self.add_deformable(points, segments=segments, **options)

    def add_particles(self, vertices: ArrayLike, **options: Any) -> int:
        """Adds free points as one body. The options are those of `add_deformable`."""
        points = table(vertices, "vertices")
        return self.add_deformable(points, particles=np.arange(len(points)), **options)

    def add_solid(
        self,
        vertices: ArrayLike | HasVertices | TrimeshScene,
        tetrahedra: ArrayLike | None = None,
        *,
        young_modulus: float,
        poisson_ratio: float = 0.3,
        name: str | None = None,
        mass: float | None = None,
        density: float | None = None,
        thickness: float | None = None,
        friction: float = 0.5,
        pinned: ArrayLike | slice = (),
        damping: float | None = None,
        velocity: ArrayLike = ZERO,
        angular_velocity: ArrayLike = ZERO,
        groups: int = 1,
        mask: int = ALL_GROUPS,
    ) -> int:
        """Adds a soft solid that is at rest in its given shape, and returns its id.

        It needs a mass or a density. Its vertices, for `pinned`, `hold` and `vertices`, are the
        given ones in their order. The other options are those of `add_deformable`.

        Args:
            vertices: (n, 3) points in the world frame. Or a whole solid mesh, as `Mesh` takes one,
                which is filled unless it has `tetrahedra`, as that of a Gmsh file does.
            tetrahedra: (m, 4) indices in either handedness, or (m, 3) for triangles to fill.
            poisson_ratio: From 0 to under 0.5.
            density: For each unit of volume.
            thickness: By default, a fifth of the mean edge, but at most a hundredth of the size.
        """
        points, cells = _solid_arrays(vertices, tetrahedra)
        held = chosen(pinned, len(points), "pinned")
        if not (modulus := real(young_modulus, "young_modulus")) > 0:
            raise ValueError(f"the young_modulus is {modulus}, but must be more than 0")
        if thickness is None:
            thickness = _usual_thickness(points, cells, solid=True)
        material = (
            amount_or_default(mass, "mass"),
            amount_or_default(density, "density"),
            real(thickness, "thickness"),
            real(friction, "friction"),
            modulus,
            real(poisson_ratio, "poisson_ratio"),
            amount_or_default(damping, "damping"),
        )
        handle = _core.simulation_add_solid(
            self._simulation,
            points,
            cells.shape[1] == 3,
            cells,
            self._free_name(name),
            material,
            vector(velocity, "velocity"),
            vector(angular_velocity, "angular_velocity"),
            body_options(groups, mask, 0, _NO_USER),
        )
        _core.simulation_hold(self._simulation, handle, held, None, 0)
        return self._register(handle)

    def remove(self, body: BodyKey) -> None:
        """Removes a body of any kind, and wakes what it touched."""
        own, name = self.id_of(body), self.name_of(body)
        _core.simulation_remove(self._simulation, self._handles[own])
        del self._handles[own]
        if name is not None and self._ids.get(name) == own:
            del self._ids[name]

    def ignore(self, a: BodyKey, b: BodyKey, *, ignored: bool = True) -> None:
        """Lets two bodies pass through each other, or a deformable one through itself."""
        _core.simulation_ignore(*self._at(a), self._at(b)[1], ignored)

    def set_pair(
        self,
        a: BodyKey,
        b: BodyKey,
        *,
        restitution: float | None = None,
        friction: float | None = None,
    ) -> None:
        """Gives two bodies a restitution and a friction of their own. None takes the usual one."""
        material = _of_pair(restitution, "restitution"), _of_pair(friction, "friction")
        _core.simulation_set_pair(*self._at(a), self._at(b)[1], *material)

    def set_state(
        self,
        body: BodyKey,
        pose: PoseLike = None,
        *,
        velocity: ArrayLike | None = None,
        angular_velocity: ArrayLike | None = None,
    ) -> None:
        """Changes at once those of a rigid body's pose and velocities that are not None."""
        _core.simulation_set_state(
            *self._at(body),
            None if pose is None else one_pose(pose, "pose"),
            _optional_vector(velocity, "velocity"),
            _optional_vector(angular_velocity, "angular_velocity"),
        )

    def steer(self, body: BodyKey, pose: PoseLike, *, duration: float | None = None) -> None:
        """Moves a rigid body without mass evenly to a pose, pushing what is in its way.

        It takes `duration`, or by default one step, and then stays.
        """
        _core.simulation_steer(*self._at(body), one_pose(pose, "pose"), self._span(duration))

    def set_force(
        self, body: BodyKey, force: ArrayLike = ZERO, *, torque: ArrayLike = ZERO
    ) -> None:
        """Sets the force on a centre of mass, and the torque. They last until set again."""
        load = vector(force, "force"), vector(torque, "torque")
        _core.simulation_set_force(*self._at(body), *load)

    def strike(self, body: BodyKey, impulse: ArrayLike, *, point: ArrayLike | None = None) -> None:
        """Gives a dynamic body an impulse at a point, or by default at its centre of mass."""
        blow = vector(impulse, "impulse"), _optional_vector(point, "point")
        _core.simulation_strike(*self._at(body), *blow)

    def hold(
        self,
        body: BodyKey,
        indices: ArrayLike | slice | None = None,
        targets: ArrayLike | None = None,
        *,
        duration: float | None = None,
    ) -> None:
        """Takes hold of vertices of a deformable body. They move evenly to their targets, and stay.

        Args:
            indices: Of the vertices, or a slice or a mask; by default all.
            targets: A position for each. None pins them where they are.
            duration: By default one step.
        """
        held = chosen(indices, self.state(body).vertex_count, "indices")
        goals = None
        if targets is not None:
            goals = table(np.atleast_2d(numbers(targets, "targets")), "targets")
            if len(goals) != len(held):
                raise ValueError(f"there are {len(held)} vertices, but {len(goals)} targets")
        _core.simulation_hold(*self._at(body), held, goals, self._span(duration))

    def let_go(self, body: BodyKey, indices: ArrayLike | slice | None = None) -> None:
        """Lets go of vertices, by default all. They keep their velocities."""
        held = chosen(indices, self.state(body).vertex_count, "indices")
        _core.simulation_let_go(*self._at(body), held)

    def state(self, body: BodyKey) -> BodyState[One]:
        """A body's pose, velocities and mass."""
        return BodyState(_core.simulation_state(*self._at(body)))

    def states(self) -> BodyState[Many]:
        """The same for all bodies, as arrays in the order of their ids."""
        return BodyState._of_list(_core.simulation_states(self._simulation))

    def vertices(self, body: BodyKey) -> Floats:
        """A copy of where a deformable body's vertices are."""
        return float_rows(_core.simulation_vertices(*self._at(body)), 3)

    def deformable(self, body: BodyKey) -> Deformable:
        """The vertices of a deformable body with their velocities and masses, and its elements."""
        found = _core.simulation_deformable(*self._at(body))
        vertices, velocities, masses, triangles, segments, particles, thickness = found
        return Deformable(
            float_rows(vertices, 3),
            float_rows(velocities, 3),
            np.frombuffer(masses),
            index_rows(triangles, 3),
            index_rows(segments, 2),
            index_rows(particles, 1).ravel(),
            thickness,
        )

    def shape_of(self, body: BodyKey) -> Shape | None:
        """A rigid body's shape; None for a deformable body."""
        made = _core.simulation_body(*self._at(body))[1]
        return None if made is None else Shape._of(made)

    def name_of(self, body: BodyKey) -> str | None:
        """The name of the body with an id, if it has one."""
        return _core.simulation_body(*self._at(body))[0] or None

    def id_of(self, body: BodyKey) -> int:
        """The id of the body with a name."""
        if isinstance(body, bool) or not isinstance(body, (str, int, np.integer)):
            raise TypeError(f"a body is given by its id or name, but this is {type(body).__name__}")
        if body not in self:
            raise ValueError(f"the simulation has no body {body!r}")
        return self._ids[body] if isinstance(body, str) else int(body)

    def __len__(self) -> int:
        return len(self._handles)

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._handles))

    def __contains__(self, body: object) -> bool:
        return body in self._ids or body in self._handles

    def _at(self, body: BodyKey) -> tuple[object, int]:
        return self._simulation, self._handles[self.id_of(body)]

    def _span(self, duration: float | None) -> float:
        if duration is None:
            return _core.simulation_options(self._simulation)[1]
        return real(duration, "duration")

    def _free_name(self, name: str | None) -> str | None:
        if name is not None and text(name, "name") in self._ids:
            raise ValueError(f"the simulation already has a body called {name!r}")
        return name

    def _register(self, handle: int) -> int:
        body = BodyState[One](_core.simulation_state(self._simulation, handle)).id
        self._handles[body] = handle
        if (name := self.name_of(body)) is not None:
            self._ids.setdefault(name, body)
        return body
