"""Scene files and mesh files, as the program reads and checks them."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from carom import _core
from carom._arrays import index_rows, positive_count, real
from carom._scene import Scene
from carom._shape import Path, Shape
from carom._simulation import Simulation


@dataclass(frozen=True)
class Finding:
    """Two bodies, with the fields of a pair in `carom check --json`.

    As there, None stands for what is infinite or does not apply.
    """

    a: str
    b: str
    collides: bool
    touches: bool
    distance: float | None
    lower: float | None
    upper: float | None
    wide_bounds: bool
    depth_unknown: bool
    normal: list[float]
    point_a: list[float]
    point_b: list[float]
    deepest: list[float]
    part_a: int | None
    part_b: int | None
    triangle_a: int | None
    triangle_b: int | None
    u: float | None
    v: float | None


@dataclass(frozen=True)
class SelfFinding:
    """A body, and the pairs of its own triangles that meet."""

    body: str
    triangle_pairs: list[list[int]]


@dataclass(frozen=True)
class Findings:
    """The outcome of `check`, with the fields of `carom check --json`."""

    clear: bool
    bodies: int
    clearance: float
    pairs: list[Finding]
    """Those that fail, in the order of their bodies."""
    closest: Finding | None
    """Of all the other pairs."""
    self: list[SelfFinding] | None
    """None unless that was checked."""


def _paths(paths: Iterable[Path]) -> tuple[bytes, ...]:
    return tuple(map(os.fsencode, paths))


def _warn(sentences: list[str]) -> None:
    for sentence in sentences:
        warnings.warn(sentence, stacklevel=3)


def load_scene(*paths: Path, parts: bool = False) -> Scene:
    """Makes one scene of scene files, mesh files and saved shapes, as `carom check` does.

    Args:
        parts: Makes a body of each part of a mesh file or, if it has only one, of each shell.

    Raises:
        OSError: One of `paths` cannot be read.
        ValueError: It is damaged, or names a file that cannot be read. The message gives the place.
    """
    bodies, ignored, doubts = _core.load_scene(_paths(paths), parts)
    scene, shapes = Scene(), dict[int, Shape]()
    for name, address, shape, pose, groups, mask, padding in bodies:
        if address not in shapes:
            shapes[address] = Shape._of(shape)
        scene.add(shapes[address], pose, name=name, groups=groups, mask=mask, padding=padding)
    for a, b in index_rows(ignored, 2).tolist():
        scene.ignore(a, b)
    _warn(doubts)
    return scene


def load_simulation(path: Path) -> Simulation:
    """Makes the simulation that `carom simulate` runs, at time 0. It raises as `load_scene` does.

    The simulation follows the file's keyframes and scripts by itself, as do its copies.
    """
    simulation, doubts = _core.load_simulation(os.fsencode(path))
    made = Simulation.__new__(Simulation)
    made._adopt(simulation)
    _warn(doubts)
    return made


def _finding(row: dict[str, Any]) -> Finding:
    return Finding(**row)


def check(
    *paths: Path,
    clearance: float = 0.0,
    parts: bool = False,
    self: bool = False,
    output: Path | Iterable[Path] = (),
    threads: int | None = None,
) -> Findings:
    """Finds what `carom check` does, with its flags as options. It raises as `load_scene` does.

    Args:
        clearance: A pair fails unless its gap is more than this. A negative one allows overlap.
        parts: As for `load_scene`.
        self: Also finds the triangles of each mesh that meet each other.
        output: Reports to write, whose endings choose their formats.
        threads: For this call, in place of `carom.threads()`.
    """
    outputs = _paths([output] if isinstance(output, (str, bytes, os.PathLike)) else output)
    for written in filter(os.path.exists, outputs):
        if any(os.path.samefile(written, path) for path in paths):
            raise ValueError(f"cannot write {os.fsdecode(written)}: it is an input")
    count = 0 if threads is None else positive_count(threads, "threads")
    text, doubts = _core.check(
        _paths(paths), outputs, count, parts, self, real(clearance, "clearance")
    )
    report = json.loads(text)
    _warn(doubts)
    return Findings(
        report["clear"],
        report["bodies"],
        report["clearance"],
        list(map(_finding, report["pairs"])),
        report["closest"] and _finding(report["closest"]),
        [SelfFinding(**row) for row in report["self"]] if self else None,
    )
