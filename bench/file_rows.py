"""Reading a mesh file of each format, beside trimesh."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from row import Row

import carom

TRIANGLES = 1_000_000

# Growth is measured up to ten times that, since a tenth of it would fit in the processor's cache.
# trimesh takes minutes to write so much text, so the other formats are measured from a tenth.
BINARY = ("stl", "ply", "glb", "gltf-embedded", "gltf-external")


def write_gltf(mesh: Any, path: Path, *, embedded: bool) -> None:
    files = trimesh.exchange.gltf.export_gltf(mesh, embed_buffers=embedded, merge_buffers=True)
    path.write_bytes(files.pop("model.gltf"))
    for name, data in files.items():
        path.with_name(name).write_bytes(data)


def write(mesh: Any, path: Path, **options: str) -> None:
    mesh.export(path, **options)


# By the row's name: the file's ending, and what writes it.
FORMATS: dict[str, tuple[str, Callable[[Any, Path], None]]] = {
    "obj": ("obj", write),
    "stl": ("stl", write),
    "stl-text": ("stl", partial(write, file_type="stl_ascii")),
    "ply": ("ply", write),
    "ply-text": ("ply", partial(write, encoding="ascii")),
    "off": ("off", write),
    "glb": ("glb", write),
    "gltf-embedded": ("gltf", partial(write_gltf, embedded=True)),
    "gltf-external": ("gltf", partial(write_gltf, embedded=False)),
    "dae": ("dae", write),
    "3mf": ("3mf", write),
}


def terrain(triangles: int) -> Any:
    side = round((triangles / 2) ** 0.5) + 1
    x, y = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j]
    vertices = np.stack([x, y, 0.1 * np.sin(17 * x) * np.cos(11 * y)], axis=-1).reshape(-1, 3)
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = first + np.array([0, side, side + 1, 0, side + 1, 1])
    return trimesh.Trimesh(vertices, faces.reshape(-1, 3), process=False)


def read_in_trimesh(path: Path) -> Any:
    """As a scene, which spares trimesh the copy that joins a file's meshes into one."""
    (mesh,) = trimesh.load_scene(path, process=False, skip_materials=True).geometry.values()
    return mesh


def seconds_to_read(path: Path) -> float:
    start = time.process_time()
    carom.read_mesh(path)
    return time.process_time() - start


def judge(paths: list[Path], ours: carom.MeshFile, theirs: Any) -> tuple[bool, str]:
    # trimesh leaves a 3MF file in its own unit, and rounds some formats to floats.
    scale = 1e-3 if paths[0].suffix == ".3mf" else 1
    corners = ours.vertices[ours.triangles] / scale
    same = corners.shape == theirs.triangles.shape and abs(corners - theirs.triangles).max() < 1e-6
    times = sorted(min(seconds_to_read(path) for _ in range(5)) for path in paths)
    return same, f"ten times the size: {times[1] / times[0]:.1f} times as long (target: 15)"


def file_rows(is_wanted: Callable[[str], bool]) -> Iterator[Row]:
    for name, (ending, writer) in FORMATS.items():
        if not is_wanted(f"read/{name}"):
            continue
        with tempfile.TemporaryDirectory() as folder:
            sizes = TRIANGLES, TRIANGLES * 10 if name in BINARY else TRIANGLES // 10
            paths = [Path(folder, str(size), f"mesh.{ending}") for size in sizes]
            for path, size in zip(paths, sizes, strict=True):
                path.parent.mkdir()
                writer(terrain(size), path)
            ours, theirs = partial(carom.read_mesh, paths[0]), partial(read_in_trimesh, paths[0])
            rounds = 9 if name in BINARY else 3
            yield Row(f"read/{name}", 1, ours, theirs, "1x", partial(judge, paths), rounds)
