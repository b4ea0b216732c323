"""The tables, glTF files and meshes that simulate writes."""

import contextlib
import csv
import json
import os
import signal
import struct
import subprocess

import cubes
import numpy as np
import pytest
import trimesh
from conftest import COMMAND
from scenes import FLOOR, WEIGHTLESS, ball, box, cloth, grid


def read_table(carom, name="a.csv"):
    with (carom.folder / name).open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_table_holds_every_nth_step_and_the_end(carom):
    scene = carom.scene(ball(velocity=[1, 0, 0]), duration=0.1)
    end = carom.json("simulate", scene, "-o", "a.csv", "--every", 10)["bodies"][0]
    rows = read_table(carom)
    times = np.array([0, 0.04, 0.08, 0.1])
    for key, expected in {"time": times, "x": times, "vz": -9.81 * times}.items():
        assert [float(row[key]) for row in rows] == pytest.approx(expected)
    assert [float(rows[-1][key]) for key in "xyz"] == end["position"]


def test_names_stay_text_in_a_table(carom):
    plain, formulas = ['a,"b"\nc', "Kügel"], ["=1+1", "@SUM(A1)", " -2+3"]
    balls = [ball(name, (i, 0, 0)) for i, name in enumerate(plain + formulas)]
    carom.run("simulate", carom.scene(*balls, duration=0), "-o", "a.csv")
    assert [row["name"] for row in read_table(carom)] == plain + [f"'{each}" for each in formulas]


def test_table_does_not_make_the_page_larger(carom):
    scene = carom.scene(ball())
    carom.run("simulate", scene, "-o", "a.html")
    carom.run("simulate", scene, "-o", "b.html", "-o", "a.csv")
    assert (carom.folder / "a.html").read_bytes() == (carom.folder / "b.html").read_bytes()
    assert len(read_table(carom)) == 501


def test_mesh_frames_hold_meshes_and_cloth_in_order(carom):
    cube = cubes.body("a\nv 9 9 9", 5, velocity=[1, 0, 0])
    scene = carom.scene(FLOOR, cube, cloth(), duration=0.04)
    end = carom.json("simulate", scene, "-o", "new/%04d.obj", "--every", 5)["bodies"]
    paths = sorted((carom.folder / "new").iterdir())
    assert [path.name for path in paths] == ["0000.obj", "0001.obj", "0002.obj"]
    lines = [line.split() for line in paths[-1].read_text().splitlines()]
    points, faces = (np.array([row[1:] for row in lines if row[0] == key], float) for key in "vf")
    assert points[:8] == pytest.approx(np.array(cubes.corners((5.04, 0, 0))))
    assert points[8:].tolist() == end[2]["vertices"]
    assert (faces - 1 == np.vstack([cubes.TRIANGLES, np.array(grid()["triangles"]) + 8])).all()


class Gltf:
    """Reads a file as the glTF 2.0 specification has it, and holds it to that."""

    def __init__(self, path):
        data = path.read_bytes()
        magic, version, length, size, kind = struct.unpack_from("<4sIII4s", data)
        assert (magic, version, length, size % 4, kind) == (b"glTF", 2, len(data), 0, b"JSON")
        self.root, buffer = json.loads(data[20 : 20 + size]), data[28 + size :]
        assert struct.unpack_from("<I4s", data, 20 + size) == (len(buffer), b"BIN\0")
        self.arrays = []
        for accessor in self.root["accessors"]:
            view = self.root["bufferViews"][accessor["bufferView"]]
            rows = np.frombuffer(
                buffer[view["byteOffset"] :][: view["byteLength"]],
                {5125: "<u4", 5126: "<f4"}[accessor["componentType"]],
            ).reshape(accessor["count"], {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]])
            if rows.dtype == "<f4":
                assert (rows.min(0) == accessor["min"]).all()
                assert (rows.max(0) == accessor["max"]).all()
            self.arrays.append(rows)

    def channel(self, node, path):
        (animation,) = self.root["animations"]
        target = {"node": node, "path": path}
        (channel,) = [each for each in animation["channels"] if each["target"] == target]
        sampler = animation["samplers"][channel["sampler"]]
        times = self.arrays[sampler["input"]].ravel()
        assert (np.diff(times) > 0).all()
        return times, self.arrays[sampler["output"]].reshape(len(times), -1)

    def in_world(self, points):
        """The root turns z up into glTF's y up."""
        x, y, z = self.root["nodes"][-1]["translation"]
        return points + [x, -z, y]


@pytest.mark.parametrize("steps", [10, 301])
def test_gltf_moves_as_the_run_did(carom, steps):
    brick = box("brick", [3, 2, 1], mass=1, velocity=[1, 0, 0], angular_velocity=[0, 0, 2])
    scene = carom.scene(brick, cloth(deformable={"pinned": [0, 3]}), duration=steps * 0.004)
    report = carom.json("simulate", scene, "-o", "a.glb", "--every", 1)
    rigid, soft = report["bodies"]
    gltf = Gltf(carom.folder / "a.glb")
    times, places = gltf.channel(0, "translation")
    assert len(times) == steps + 1
    assert gltf.in_world(places[-1]) == pytest.approx(rigid["position"], abs=1e-5)
    assert np.roll(gltf.channel(0, "rotation")[1][-1], 1) == pytest.approx(rigid["rotation"])
    times, weights = gltf.channel(1, "weights")
    (sheet,) = gltf.root["meshes"][gltf.root["nodes"][1]["mesh"]]["primitives"]
    shifts = np.array([gltf.arrays[target["POSITION"]] for target in sheet["targets"]])
    end = gltf.arrays[sheet["attributes"]["POSITION"]] + np.tensordot(weights[-1], shifts, 1)
    assert (times[-1], len(shifts)) == (pytest.approx(report["time"]), min(steps + 1, 200))
    assert gltf.in_world(end) == pytest.approx(np.array(soft["vertices"]), abs=1e-5)


VOLUMES = [
    ({"type": "box", "size": [1, 2, 3]}, 6),
    ({"type": "sphere", "radius": 1}, 4 / 3 * np.pi),
    ({"type": "ellipsoid", "radii": [1, 2, 3]}, 8 * np.pi),
    ({"type": "capsule", "radius": 1, "length": 2}, 10 / 3 * np.pi),
    ({"type": "cylinder", "radius": 1, "length": 2}, 2 * np.pi),
    ({"type": "cone", "radius": 1, "length": 3}, np.pi),
    ({"type": "revolved", "profile": [[0, 1], [3, 1]]}, 3 * np.pi),
    ({"type": "convex", "vertices": cubes.corners()}, 1),
    (cubes.compound(cubes.mesh(), cubes.mesh(), step=2), 2),
]


def test_trimesh_finds_each_shape_in_its_place(carom):
    bodies = [{"name": f"#{i}", "shape": shape} for i, (shape, _) in enumerate(VOLUMES)]
    bodies[0]["position"] = [10, 20, 30]
    carom.run("simulate", carom.scene(*bodies, duration=0), "-o", "a.glb")
    scene = trimesh.load(carom.folder / "a.glb")
    for i, (_, volume) in enumerate(VOLUMES):
        matrix, name = scene.graph[f"#{i}"]
        assert scene.geometry[name].volume == pytest.approx(volume, rel=0.01)
        assert i > 0 or matrix[:3, 3] == pytest.approx([10, 30, -20])


def test_ctrl_c_keeps_what_was_computed(carom):
    scene = carom.scene(ball(velocity=[1, 0, 0]), gravity=WEIGHTLESS, duration=1e9)
    screen, terminal = os.openpty()
    words = [*COMMAND, "simulate", scene, "--json", "-o", "a.csv", "-o", "a.html", "--every", "999"]
    with subprocess.Popen(words, cwd=carom.folder, stdout=subprocess.PIPE, stderr=terminal) as run:
        os.close(terminal)
        shown = b""
        while shown.count(b"\rcarom: simulating:") < 2:
            shown += os.read(screen, 4096)
        run.send_signal(signal.SIGINT)
        report = json.loads(run.communicate()[0])
    # A terminal hands its text over in pieces, and ends with an error.
    with contextlib.suppress(OSError):
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert (run.returncode, report["completed"]) == (2, False)
    assert b"interrupted at time" in shown
    last = read_table(carom)[-1]
    assert float(last["time"]) == report["time"] > 0
    assert float(last["x"]) == pytest.approx(report["time"])
    assert '["Stopped","interrupted at time' in (carom.folder / "a.html").read_text()
