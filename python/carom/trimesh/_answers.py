"""Turns a scene's answers into those of trimesh's manager."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from carom._records import One
from carom._results import Separation
from carom._scene import Scene
from carom.trimesh._data import ContactData, DistanceData, Names
from carom.trimesh._geometry import any_crossing, separation, touches
from carom.trimesh._object import CollisionObject

Pair = tuple[CollisionObject, CollisionObject]
Label = Callable[[Names], Hashable]


class Question(NamedTuple):
    """A scene, what to test it against, and how to turn the ids of a pair into its objects."""

    scene: Scene
    against: tuple[Any, ...]
    pair_of: Callable[[int, int], Pair]

    def colliding(self) -> list[Pair]:
        return [self.pair_of(a, b) for a, b in self.scene.collisions(*self.against).tolist()]


def first_name(names: Names) -> Hashable:
    return names[0]


def sorted_names(names: Any) -> Hashable:
    try:
        return tuple(sorted(names))
    except TypeError:  # Such names have no order.
        return tuple(names)


def _asked_for(always: object, *optional: tuple[bool, object]) -> Any:
    extras = [value for wanted, value in optional if wanted]
    return (always, *extras) if extras else always


def collision(question: Question, label: Label, with_names: bool, with_data: bool) -> Any:
    if not with_names and not with_data:
        return question.scene.collide(*question.against)
    pairs, internal = question.colliding(), not question.against
    data = [
        ContactData((a.name, b.name), *touch)
        for a, b in (_in_order_of_fcl(*pair, internal) for pair in pairs if with_data)
        for touch in touches(a._posed, b._posed)
    ]
    names = {label((a.name, b.name)) for a, b in pairs} if with_names else None
    return _asked_for(bool(pairs), (with_names, names), (with_data, data))


def _in_order_of_fcl(a: CollisionObject, b: CollisionObject, internal: bool) -> Pair:
    """For like meshes of one manager FCL's tree decides, and with just two puts the later first."""
    if a._geometry.convex != b._geometry.convex:
        return (b, a) if a._geometry.convex else (a, b)
    return (b, a) if internal else (a, b)


def least_distance(question: Question, label: Label, with_names: bool, with_data: bool) -> Any:
    data: DistanceData | None
    if colliding := question.colliding():
        names, length, data = _deepest(colliding, with_data)
    elif (gap := question.scene.closest(*question.against)).a >= 0:
        a, b = question.pair_of(gap.a, gap.b)
        names, length, data = (a.name, b.name), gap.distance, None
        if with_data:
            data = _data_of(names, gap, length)
    else:
        names, length = (None, None), sys.float_info.max
        data = DistanceData(names, (-1, -1), (np.zeros(3), np.zeros(3)), length)
    return _asked_for(length, (with_names, label(names)), (with_data, data))


def _data_of(names: Names, gap: Separation[One], length: float) -> DistanceData:
    return DistanceData(names, (gap.triangle_a, gap.triangle_b), (gap.point_a, gap.point_b), length)


def _deepest(pairs: list[Pair], with_data: bool) -> tuple[Names, float, DistanceData | None]:
    """As in trimesh, an overlap has a depth only if one of its meshes is convex."""
    measured = [
        ((a.name, b.name), separation(a._posed, b._posed))
        for a, b in pairs
        if a._geometry.convex or b._geometry.convex
    ]
    if measured:
        names, gap = min(measured, key=lambda item: item[1].distance)
        length = min(gap.distance, 0.0)
        return names, length, _data_of(names, gap, length)
    a, b = pairs[0]
    names = a.name, b.name
    if not with_data:
        return names, 0.0, None
    faces, point = any_crossing(a._posed, b._posed)
    return names, 0.0, DistanceData(names, faces, (point, point), 0.0)
