"""Works on shared objects from many threads. Its argument is a glTF file of one triangle."""

import copy
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import carom

ROUNDS = 2000
COLLADA = b"""<COLLADA><library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="a" count="9">0 0 0 2 0 0 0 3 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries></COLLADA>"""

cube, ball, cache = carom.Box([1, 1, 1]), carom.Sphere(0.5), carom.Cache()
scene, position = carom.Scene(), [0.0, 0.0, 3.0]
row = [scene.add(cube, [2 * i, 0, 0]) for i in range(20)]
simulation = carom.Simulation()
simulation.add(ball)


def change_the_scene(step):
    scene.move(row, carom.pose([[2 * i, step % 2 / 4, 0] for i in row]))
    scene.remove(scene.add(ball, [0, 0, 100 + 2 * step]))


def ask_the_scene(_):
    assert abs(scene.signed_distance([0, 0, 3.0]).distance - 2.5) < 1e-9
    assert abs(scene.raycast([2, 0, 3.0], [0, 0, -1.0]).distance - 2.5) < 1e-9
    assert len(scene.collisions()) <= 1  # The balls of two threads may meet.


def copy_the_scene(step):
    twin = pickle.loads(pickle.dumps(scene)) if step % 50 == 0 else copy.copy(scene)
    assert len(twin) >= len(row)


def share_a_cache_and_a_pose(step):
    position[:] = [0.0, 0.0, 3.0 + step % 2]
    found = carom.distance(cube, None, cube, position, cache=cache).distance
    assert min(abs(found - 2), abs(found - 3)) < 1e-9


def replace_the_pool(step):
    carom.set_threads(1 + step % 3)
    assert not carom.collide(cube, None, ball, carom.pose(np.full((200, 3), 3.0))).any()


def read_files(_):
    for mesh in (carom.read_mesh(sys.argv[1]), carom.read_mesh("mesh.dae", data=COLLADA)):
        assert mesh.vertices[mesh.triangles].tolist() == [[[0, 0, 0], [2, 0, 0], [0, 3, 0]]]
    assert len(carom.load_scene(sys.argv[1])) == 1


def step_one_simulation(_):
    try:
        simulation.step()
    except RuntimeError as error:
        if "in use by another call" not in str(error):
            raise


JOBS = 2 * [
    change_the_scene,
    ask_the_scene,
    copy_the_scene,
    share_a_cache_and_a_pose,
    replace_the_pool,
    read_files,
    step_one_simulation,
]
start = threading.Barrier(len(JOBS))


def repeat(job):
    start.wait()
    for step in range(ROUNDS):
        job(step)


with ThreadPoolExecutor(len(JOBS)) as pool:
    list(pool.map(repeat, JOBS))
assert len(scene) == len(row)
assert not sys._is_gil_enabled()
