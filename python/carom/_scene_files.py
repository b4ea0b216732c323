"""Scene files and mesh files, as the program reads and checks them."""

from __future__ import annotations

import json
import os
import pathlib
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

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
    kind: str | None
    """One of "duplicate", "inside", "through", "overlaps", "touches" and "too close"."""
    depth: float | None
    place: list[float]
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
    status: str | None = None
    """Against a baseline: "new", "worse" or "known"."""
    time: float | None = None
    """In a check of motion, when it first fails or comes closest."""


@dataclass(frozen=True)
class SelfFinding:
    """A body, and the pairs of its own triangles that meet."""

    body: str
    triangle_pairs: list[list[int]]
    status: str | None = None


@dataclass(frozen=True)
class ResolvedFinding:
    """Two bodies that failed in the baseline, and no longer do."""

    a: str
    b: str


@dataclass(frozen=True)
class Findings:
    """The outcome of `check`, with the fields of `carom check --json`."""

    clear: bool
    """Nothing fails, but as a baseline knows."""
    bodies: int
    clearance: float
    pairs: list[Finding]
    """Those that fail, in the order of their bodies."""
    closest: Finding | None
    """Of all the other pairs."""
    self: list[SelfFinding] | None
    """None unless that was checked."""
    resolved: list[ResolvedFinding] | None
    """None without a baseline."""
    tolerance: float | None
    duration: float | None
    """Of the motion, if that was followed."""


def _paths(paths: Iterable[Path]) -> tuple[bytes, ...]:
    return tuple(map(os.fsencode, paths))


def _one_or_more(paths: Path | Iterable[Path]) -> tuple[bytes, ...]:
    return _paths([paths] if isinstance(paths, (str, bytes, os.PathLike)) else paths)


def _patterns(pairs: Iterable[tuple[str, str]]) -> tuple[bytes, ...]:
    names: list[str] = []
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise ValueError(f'ignore takes pairs of names, as in [("a*", "b")], not {pair!r}')
        names += pair
    return tuple(map(str.encode, names))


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


def check(
    *paths: Path,
    clearance: float = 0.0,
    tolerance: float | None = None,
    against: Path | Iterable[Path] = (),
    ignore: Iterable[tuple[str, str]] = (),
    baseline: Path | None = None,
    motion: bool = False,
    duration: float | None = None,
    parts: bool = False,
    self: bool = False,
    output: Path | Iterable[Path] = (),
    threads: int | None = None,
) -> Findings:
    """Finds what `carom check` does, with its flags as options. It raises as `load_scene` does.

    Args:
        clearance: A pair fails unless its gap is more than this. A negative one allows overlap.
        tolerance: Passes pairs that touch, or that only overlap and by no more than this.
        against: Files whose bodies are tested against those of `paths`, and no other pair is.
        ignore: Pairs of names to leave out, in which `*` is any text and `?` one character.
        baseline: The JSON report of an earlier check.
        motion: Follows keyframes and scripted velocities.
        duration: Of that motion, in place of the scene's.
        parts: As for `load_scene`.
        self: Also finds the triangles of each mesh that meet each other.
        output: Reports to write, whose endings choose their formats.
        threads: For this call, in place of `carom.threads()`.
    """
    others, outputs = _one_or_more(against), _one_or_more(output)
    inputs = _paths(paths) + others
    for written in (pathlib.Path(os.fsdecode(path)) for path in outputs):
        if written.exists() and any(written.samefile(os.fsdecode(path)) for path in inputs):
            raise ValueError(f"cannot write {written}: it is an input")
    if duration is not None and not real(duration, "duration") > 0:
        raise ValueError(f"the duration is {duration}, but must be more than 0")
    text, doubts = _core.check(
        inputs,
        outputs,
        _patterns(ignore),
        _paths([] if baseline is None else [baseline]),
        0 if threads is None else positive_count(threads, "threads"),
        len(others),
        parts,
        self,
        motion,
        tolerance is not None,
        0.0 if tolerance is None else real(tolerance, "tolerance"),
        real(clearance, "clearance"),
        duration or 0.0,
    )
    report = json.loads(text)
    _warn(doubts)
    return Findings(
        report["clear"],
        report["bodies"],
        report["clearance"],
        [Finding(**row) for row in report["pairs"]],
        report["closest"] and Finding(**report["closest"]),
        [SelfFinding(**row) for row in report["self"]] if self else None,
        None if baseline is None else [ResolvedFinding(**row) for row in report["resolved"]],
        report.get("tolerance"),
        report.get("duration"),
    )
