"""The formulas of collision response, for use with any integrator."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import ZERO, Floats, choice, float_rows, matrix, numbers, real, vector

Response: TypeAlias = Literal["impulse", "penalty", "event"]
RESPONSES: tuple[Response, ...] = "impulse", "penalty", "event"  # In the order of carom_response.


def response_code(response: Response) -> int:
    return choice(response, RESPONSES, "response")


def _two(value: ArrayLike, name: str) -> tuple[float, float]:
    array = numbers(value, name)
    if array.shape != (2,):
        raise ValueError(f"{name} must be two numbers, but has the shape {array.shape}")
    return float(array[0]), float(array[1])


def collision_velocities(
    masses: ArrayLike, velocities: ArrayLike, *, restitution: float = 0.0
) -> tuple[float, float]:
    """The velocities of two bodies on a line after they collide.

    Args:
        masses: Two, of which one may be infinite.
        velocities: The two before the collision.
        restitution: From 0 for plastic to 1 for elastic.
    """
    given = _two(masses, "masses"), _two(velocities, "velocities")
    return _core.collision_velocities(*given, real(restitution, "restitution"))


@dataclass(frozen=True, eq=False)
class StruckBody:
    """A body as an impulse sees it, in the world frame. `StruckBody()` is fixed.

    The inertia is 3x3 about the centre of mass, or its diagonal. With None, no impulse turns the
    body.
    """

    mass: float = math.inf
    _: KW_ONLY
    inertia: ArrayLike | None = None
    center_of_mass: ArrayLike = ZERO
    velocity: ArrayLike = ZERO
    angular_velocity: ArrayLike = ZERO


class Impulse(NamedTuple):
    """The impulse on `b`, whose opposite acts on `a`, and both bodies as they are after it."""

    impulse: Floats
    a: StruckBody
    b: StruckBody


def _struck(body: StruckBody, name: str) -> tuple[Any, ...]:
    if not isinstance(body, StruckBody):
        raise TypeError(f"{name} must be a carom.StruckBody, but it is {type(body).__name__}")
    if not (mass := real(body.mass, f"{name}.mass")) > 0:
        raise ValueError(f"{name}.mass is {mass}, but must be more than 0")
    inverse: Any = np.zeros((3, 3))
    if body.inertia is not None:
        inertia = matrix(body.inertia, f"{name}.inertia")
        if not (
            np.isfinite(inertia).all()
            and np.abs(inertia - inertia.T).max() <= 1e-9 * np.abs(inertia).max()
            and np.linalg.eigvalsh(inertia)[0] > 0
        ):
            raise ValueError(f"{name}.inertia must be finite, symmetric and positive definite")
        inverse = np.linalg.inv(inertia)
    fields = "center_of_mass", "velocity", "angular_velocity"
    motion = (vector(getattr(body, field), f"{name}.{field}") for field in fields)
    return *motion, 1 / mass, ((inverse + inverse.T) / 2).tobytes()


def contact_impulse(
    a: StruckBody,
    b: StruckBody,
    point: ArrayLike,
    normal: ArrayLike,
    *,
    restitution: float = 0.0,
    friction: float = 0.0,
) -> Impulse:
    """The impulse at a contact, with Poisson's restitution and Coulomb's friction.

    It is zero if the bodies are parting, and never adds energy. `normal` points from a towards b.
    """
    found = _core.contact_impulse(
        _struck(a, "a"),
        _struck(b, "b"),
        vector(point, "point"),
        vector(normal, "normal"),
        real(restitution, "restitution"),
        real(friction, "friction"),
    )
    impulse, *after = float_rows(found, 3)
    return Impulse(
        impulse,
        replace(a, velocity=after[0], angular_velocity=after[1]),
        replace(b, velocity=after[2], angular_velocity=after[3]),
    )
