"""Writes five scenes of cloth and rope, and has the program make a replay of each.

python examples/cloth_scenes.py FOLDER [NAME]... [--program build/carom] [--check]
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

Json = dict[str, Any]

FLOOR: Json = {"name": "floor", "shape": {"type": "halfspace"}}


def sheet(rows: int, columns: int, length: float, width: float) -> tuple[Any, Any]:
    """Vertices in the plane z = 0, row by row along x. The diagonals alternate."""
    x, y = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij")
    vertices = np.column_stack([x.ravel() * length / 2, y.ravel() * width / 2, 0 * x.ravel()])
    triangles = []
    for row, column in np.ndindex(rows - 1, columns - 1):
        first = row * columns + column
        square = [first, first + columns, first + columns + 1, first + 1]
        a, b, c, d = np.roll(square, (row + column) % 2)
        triangles += [(a, b, c), (a, c, d)]
    return vertices, np.array(triangles)


def cloth(vertices: Any, triangles: Any, color: str, **deformable: Any) -> Json:
    return {
        "name": "cloth",
        "shape": {"type": "mesh", "vertices": vertices.tolist(), "triangles": triangles.tolist()},
        "density": 0.2,
        "color": color,
        "deformable": {"thickness": 0.004, **deformable},
    }


def ball(radius: float, height: float, **fields: Any) -> Json:
    shape = {"type": "sphere", "radius": radius}
    return {"name": "ball", "shape": shape, "position": [0, 0, height], **fields}


def drape(side: int) -> Json:
    """The sphere turns, and friction winds the cloth round it."""
    vertices, triangles = sheet(side, side, 1.2, 1.2)
    turning = ball(0.2, 0.3, angular_velocity=[0, 0, 2.5], friction=1.5)
    falling = cloth(vertices + np.array([0, 0, 0.53]), triangles, "#c8503c")
    return {"duration": 3, "bodies": [falling, turning, FLOOR]}


def fold(side: int) -> Json:
    """A long sheet is lowered by its top edge. The slight wave decides where it first buckles."""
    rows, columns = 3 * side // 2, side // 2
    flat, triangles = sheet(rows, columns, 1.2, 0.5)
    height = flat[:, 0] + 0.62
    upright = np.column_stack([0.01 * np.sin(16 * height), flat[:, 1], height])
    top = {
        "vertices": list(range((rows - 1) * columns, rows * columns)),
        "velocity": [0, 0, -0.7],
        "until": 1.45,
    }
    lowered = cloth(upright, triangles, "#3c78b4", bending_stiffness=5e-5, scripted=[top])
    return {"duration": 2, "bodies": [lowered, FLOOR]}


def ribbon(side: int) -> Json:
    """One end turns three times, and comes nearer as the twist takes up the length."""
    rows, columns = 2 * side, side // 5 + 1
    vertices, triangles = sheet(rows, columns, 1, 0.1)
    end = {
        "vertices": list(range((rows - 1) * columns, rows * columns)),
        "angular_velocity": [2 * np.pi, 0, 0],
        "velocity": [-0.015, 0, 0],
        "until": 3,
    }
    held = cloth(vertices, triangles, "#d9a326", pinned=list(range(columns)), scripted=[end])
    held["deformable"]["thickness"] = 0.002
    return {"duration": 3.5, "bodies": [held]}


def knot(side: int) -> Json:
    """A loose overhand knot, whose ends are pulled apart."""
    t = np.linspace(-2.2, 2.2, 2000)
    curve = np.column_stack([(t**3 - 3 * t) / 24, (t**4 - 4 * t**2) / 40, (t**5 - 10 * t) / 80])
    curve = curve[:, [2, 0, 1]]
    reached = np.cumsum(np.linalg.norm(np.diff(curve, axis=0, prepend=curve[:1]), axis=1))
    even = np.linspace(0, reached[-1], 4 * side)
    points = np.column_stack([np.interp(even, reached, axis) for axis in curve.T])
    way = np.array([(reached[-1] - 0.21) / 2, 0, 0])
    ends = [
        {"vertices": [end], "velocity": ((sign * way - points[end]) / 2.5).tolist(), "until": 2.5}
        for end, sign in ((0, -1), (len(points) - 1, 1))
    ]
    rope = {
        "name": "rope",
        "shape": {"type": "rod", "vertices": points.tolist()},
        "density": 0.05,
        "friction": 0.1,
        "color": "#b48c5a",
        "deformable": {"thickness": 0.016, "scripted": ends},
    }
    return {"duration": 3, "bodies": [rope]}


def hammock(side: int) -> Json:
    """The cloth hangs by its short edges, and the ball weighs five times as much."""
    columns = 2 * side // 3
    vertices, triangles = sheet(side, columns, 1.2, 0.9)
    x, y, z = vertices.T
    z[:] = 0.7 - 0.25 * np.cos(np.pi * x / 1.2) * (1 - 0.5 * (y / 0.45) ** 2)
    y *= 1 - 0.6 * (x / 0.6) ** 2
    edges = [*range(columns), *range(len(vertices) - columns, len(vertices))]
    dropped = ball(0.1, 1.1, mass=1, color="#e07832")
    dropped["position"][0] = 0.15
    hung = cloth(vertices, triangles, "#4b9b78", pinned=edges)
    return {"duration": 3, "bodies": [hung, dropped, FLOOR]}


SCENES = {make.__name__: make for make in (drape, fold, ribbon, knot, hammock)}


def frames(program: str, scene: Path) -> Iterator[tuple[Any, Any, Any]]:
    """The vertices, segments and triangles of the deformable body after every step."""
    shape = json.loads(scene.read_text())["bodies"][0]["shape"]
    count = len(shape["vertices"])
    triangles = np.array(shape.get("triangles", []), int).reshape(-1, 3)
    segments = np.column_stack([np.arange(count - 1), np.arange(1, count)])
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "simulate", str(scene), "--every", "1", "-o", f"{folder}/%05d.obj"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        for path in sorted(Path(folder).iterdir()):
            rows = [line.split()[1:4] for line in path.read_text().splitlines() if line[:2] == "v "]
            yield np.array(rows[:count], float), segments, triangles


def count_crossed_frames(program: str, scene: Path) -> tuple[int, int]:
    """By the IPC Toolkit, of all the frames. A rope crosses between frames, if it does."""
    import ipctk

    crossed = total = 0
    before = None
    for vertices, segments, triangles in frames(program, scene):
        if before is None:
            edges = ipctk.edges(triangles) if len(triangles) else segments
            mesh = ipctk.CollisionMesh(vertices, edges, triangles)
        elif len(triangles):
            crossed += ipctk.has_intersections(mesh, vertices)
        else:
            crossed += not ipctk.is_step_collision_free(mesh, before, vertices)
        before = vertices
        total += 1
    return crossed, total


def write_scene(folder: Path, name: str, side: int) -> Path:
    path = folder / f"{name}.json"
    path.write_text(json.dumps({"step": 0.005, **SCENES[name](side)}))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=", ".join(SCENES))
    parser.add_argument("--program", default="build/carom")
    parser.add_argument("--side", type=int, default=45, help="vertices along a side")
    parser.add_argument("--check", action="store_true", help="search each frame with ipctk instead")
    given = parser.parse_args()
    if not set(given.names) <= set(SCENES):
        parser.error(f"the scenes are {', '.join(SCENES)}")
    given.folder.mkdir(parents=True, exist_ok=True)
    for name in given.names or SCENES:
        scene = write_scene(given.folder, name, given.side)
        if given.check:
            crossed, total = count_crossed_frames(given.program, scene)
            print(f"{name}: {crossed} of {total} frames have a crossing")
        else:
            page = scene.with_suffix(".html")
            subprocess.run([given.program, "simulate", scene, "-o", page], check=True)


if __name__ == "__main__":
    main()
