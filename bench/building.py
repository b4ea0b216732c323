"""A generated building: a steel frame with floors, walls and services, and clashes of each kind.

Bays are of random widths, so that few pairs are alike. Lengths are in metres.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import trimesh

STOREY, SLAB, BEAM, COLUMN, WALL = 3.6, 0.2, 0.4, 0.3, 0.15
HEIGHT = STOREY - SLAB - BEAM
SITE = trimesh.transformations.rotation_matrix(0.4, [0, 0, 1])

# Each takes a prism's own axis, which is z, to that of the building.
ALONG = {"x": np.eye(3)[:, [1, 2, 0]], "y": np.eye(3)[:, [2, 0, 1]], "z": np.eye(3)}


class Element(NamedTuple):
    name: str
    profile: tuple[Any, ...]
    """The arguments of `prism`."""
    matrix: Any


def i_section(width: float, depth: float) -> tuple[Any, Any]:
    x, y, web, inner = width / 2, depth / 2, 0.005, depth / 2 - 0.015
    half = [(x, -y), (x, -inner), (web, -inner), (web, inner), (x, inner), (x, y)]
    faces = [(0, 1, 2), (0, 2, 11), (2, 9, 11), (9, 10, 11), (2, 3, 8), (2, 8, 9)]
    faces += [(3, 4, 5), (3, 5, 6), (3, 6, 8), (6, 7, 8)]
    return np.array(half + [(-u, -v) for u, v in half]), faces


def rectangle(width: float, depth: float) -> tuple[Any, Any]:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, depth / 2)
    return corners, [(0, 1, 2), (0, 2, 3)]


def ring(outer: Any, inner: Any) -> tuple[Any, Any]:
    count = len(outer)
    steps = [(i, (i + 1) % count) for i in range(count)]
    faces = [(i, j, count + j) for i, j in steps] + [(i, count + j, count + i) for i, j in steps]
    return np.vstack([outer, inner]), faces


def duct(width: float, depth: float) -> tuple[Any, Any]:
    return ring(rectangle(width, depth)[0], rectangle(width - 0.002, depth - 0.002)[0])


def pipe(radius: float, wall: float) -> tuple[Any, Any]:
    angles = np.arange(16) * np.pi / 8
    circle = np.c_[np.cos(angles), np.sin(angles)]
    return ring(radius * circle, (radius - wall) * circle)


def doorway(width: float, height: float) -> tuple[Any, Any]:
    """A wall's face, from its lower corner, with an opening 0.9 by 2.1 that starts at 0.5."""
    across = [0, 0.5, 0.5, 1.4, 1.4, width, width, 0]
    faces = [(0, 1, 2), (0, 2, 7), (2, 3, 7), (3, 6, 7), (3, 4, 5), (3, 5, 6)]
    return np.c_[across, [0, 0, 2.1, 2.1, 0, 0, height, height]], faces


@cache
def prism(outline: Any, width: float, depth: float, length: float) -> Any:
    corners, faces = outline(width, depth)
    return trimesh.creation.extrude_triangulation(corners, np.array(faces), length)


def bay(random: Any, corner: Any, width: float, depth: float) -> Iterator[Element]:
    def place(name: str, axis: str, start: Any, *profile: Any) -> Element:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = ALONG[axis], corner + start
        return Element(name, profile, SITE @ matrix)

    half, span, level = COLUMN / 2, depth - COLUMN, HEIGHT + BEAM / 2
    yield place("slab", "z", (width / 2, depth / 2, STOREY - SLAB), rectangle, width, depth, SLAB)
    yield place("column", "z", (0, 0, 0), i_section, COLUMN, COLUMN, STOREY - SLAB)
    yield place("beam", "x", (half, 0, level), i_section, 0.2, BEAM, width - COLUMN)
    yield place("joist", "x", (0, depth / 2, level), i_section, 0.15, BEAM, width)
    yield place("wall", "x", (-WALL / 2, half, 0), doorway, span, HEIGHT, WALL)
    yield place("door", "x", (-0.02, half + 0.95, 1.05), rectangle, 0.9, 2.1, 0.04)
    rise = 0.03 if random.random() < 0.1 else 0  # Into the joist.
    yield place("duct", "y", (1, 0, HEIGHT - 0.15 + rise), duct, 0.3, 0.5, depth)
    short = WALL / 2 if random.random() < 0.8 else random.choice([0.0, -0.05])
    across = random.uniform(2, depth - 1)
    water = place("pipe", "x", (short, across, 2.4), pipe, 0.05, 0.004, width - WALL / 2 - short)
    yield water
    if random.random() < 0.02:
        yield water
    yield place("clamp", "x", (width / 2, across, 2.4), pipe, 0.06, 0.0105, 0.04)
    sunk = 0.1 if random.random() < 0.05 else 0
    yield place("switch", "x", (WALL / 2 - sunk, half + 1.6, 1.1), rectangle, 0.08, 0.08, 0.02)


def building(count: int) -> list[Element]:
    random = np.random.default_rng(3)
    widths, depths = random.uniform(5, 8, (2, 10)).round(2).tolist()
    made: list[Element] = []
    for storey in itertools.count():
        for i, j in itertools.product(range(10), repeat=2):
            corner = np.array([sum(widths[:i]), sum(depths[:j]), storey * STOREY])
            made += bay(random, corner, widths[i], depths[j])
        if len(made) >= count:
            break
    return [own._replace(name=f"{own.name} {i}") for i, own in enumerate(made[:count])]
