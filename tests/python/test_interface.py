"""What holds for the package as a whole."""

import ast
import doctest
import inspect
import re
import typing

import numpy as np
import pytest
from samples import BALL, CUBE, RING, ROOT, run_python

import carom
from carom import _core

# C functions whose job the package does in Python's own way.
NOT_NEEDED = {
    "carom_escape_text",
    "carom_format_number",
    "carom_is_mesh_name",
    "carom_load_configurations",
    "carom_robot_needless_pairs",
    "carom_response_name",
    "carom_spelling_consider",
    "carom_simulation_script",
    "carom_check_distance",
    *(
        f"carom_assembly_{name}"
        for name in ("create", "add", "ignore", "script", "to_scene", "warn_of_caps")
    ),
    "carom_clash_name",
    "carom_novelty_name",
    "carom_replace_file",
    "carom_set_allocator",
    "carom_status_name",
    "carom_shape_type_name",
    "carom_scene_count",
    "carom_simulation_scene",
    "carom_simulation_set_contact_callback",
    "carom_surface_memory",
}
BOUND_IN_A_WIDER_FORM = {
    "carom_collide",
    "carom_contacts",
    "carom_distance",
    "carom_estimate_gap",
    "carom_feature_impact",
    *(f"carom_mesh_{name}" for name in ("file_read", "file_parse", "load")),
    *(f"carom_{kind}_create" for kind in ("sphere", "box", "capsule", "cylinder", "cone")),
    *(f"carom_{kind}_create" for kind in ("compound", "convex", "sphere_tree")),
    "carom_ellipsoid_create",
    "carom_halfspace_create",
}


def text_of(folder, pattern):
    return "".join(path.read_text(encoding="utf-8") for path in (ROOT / folder).glob(pattern))


def test_every_function_of_the_library_is_bound():
    public = set(re.findall(r"CAROM_API [^(#]*\b(carom_\w+)\(", text_of("include/carom", "*.h")))
    bound = set(re.findall(r"carom_\w+", text_of("python/binding", "*.c")))
    assert public - bound == NOT_NEEDED | BOUND_IN_A_WIDER_FORM


def test_the_stub_lists_the_functions_of_the_module():
    stub = ast.parse(text_of("python/carom", "_core.pyi"))
    listed = {node.name for node in stub.body if isinstance(node, ast.FunctionDef)}
    assert listed == {name for name, _ in inspect.getmembers(_core, inspect.isbuiltin)}


def public_members():
    for module in (carom, carom.trimesh):
        for name in set(module.__all__) - {"PoseLike", "MotionLike"}:
            yield name, (item := getattr(module, name))
            if inspect.isclass(item):
                members = (pair for pair in inspect.getmembers(item) if pair[0] != "args")
                yield from ((n, m) for n, m in members if not n.startswith("_"))


def test_everything_public_has_a_docstring():
    assert [name for name, member in public_members() if member and not member.__doc__] == []
    assert doctest.testmod(carom) == (0, 2)


def test_every_annotation_resolves():
    for _, member in public_members():
        if inspect.isclass(member):
            typing.get_type_hints(member)
        function = member.__init__ if inspect.isclass(member) else getattr(member, "fget", member)
        if inspect.isfunction(function) or inspect.ismethod(function):
            typing.get_type_hints(function)


TYPED_PROGRAM = """
from typing import Any, assert_type
import numpy as np
from numpy.typing import NDArray
import carom
from carom.trimesh import CollisionManager, ContactData, DistanceData

scene, m, poses = carom.Scene(), CollisionManager(), np.zeros((1, 1, 7))
assert_type(scene.collide_batch(poses), NDArray[np.bool_])
assert_type(scene.closest_batch(poses).distance, NDArray[np.float64])
scene.collide(carom.Body(carom.Sphere(1), scene[0].pose[:3]))
sim = carom.Simulation()
assert_type(sim.state(0).mass, float)
assert_type(sim.step().impacts.time, NDArray[np.float64])
assert_type(m.in_collision_internal(), bool)
assert_type(m.in_collision_single(0, return_names=True), tuple[bool, set[Any]])
assert_type(m.in_collision_other(m, return_data=True), tuple[bool, list[ContactData]])
assert_type(m.min_distance_internal("a"), float)
assert_type(m.min_distance_other(m, True, True), tuple[float, tuple[Any, Any], DistanceData])
"""


def test_a_program_is_given_exact_types(tmp_path, monkeypatch):
    pytest.importorskip("mypy")
    monkeypatch.setenv("MYPYPATH", str(ROOT / "python"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    run_python("-m", "mypy", "--strict", "-c", TYPED_PROGRAM, cwd=tmp_path)


def test_numpy_is_the_only_import():
    program = "import carom, sys; print({'scipy', 'trimesh', 'pinocchio'} & set(sys.modules))"
    assert run_python("-c", program) == "set()\n"


def oddments():
    scene = carom.Scene()
    scene.add(BALL)
    loop = []
    loop.append(loop)
    unmade = [kind.__new__(kind) for kind in (carom.Mesh, _core.Scene, carom.Separation)]
    arrays = [np.ones(shape) for shape in ((), 3, 7, (0, 3), (2, 1), (2, 3), (2, 7), (2, 1, 7))]
    plain = [None, 0, 1, 2, -1, 2**70, 0.5, np.nan, "", b"", bytes(8), bytes(56), bytearray(8)]
    nested = [(), (0, 0, 0), (1, 1, 0.0, 0), ("distance",), (BALL, arrays[6]), (scene._scene, 1)]
    ours = [BALL, CUBE, RING, (BALL, CUBE), scene, scene._scene, carom.Separation, loop]
    return [*unmade, *arrays, *plain, *nested, *ours]


HAVE_SIDE_EFFECTS = {"save", "set_progress_hook", "set_threads"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("module", [carom, _core])
def test_no_arguments_crash_the_interpreter(random, module):
    values, outcomes = oddments(), set()
    for name, function in inspect.getmembers(module, callable):
        for _ in range(0 if name in HAVE_SIDE_EFFECTS or name.startswith("_") else 1500):
            chosen = random.integers(0, len(values), random.integers(0, 7))
            try:
                function(*(values[i] for i in chosen))
                outcomes.add("answer")
            except Exception as error:
                if isinstance(error, SystemError):  # The module broke a rule of the interpreter.
                    raise
                outcomes.add("refusal")
    assert outcomes == {"answer", "refusal"}


def little_simulation():
    simulation = carom.Simulation(step=0.25)
    simulation.add(BALL, [5, 0, 0], mass=1)
    simulation.add_rod([[0, 0, 0], [1, 0, 0]], mass=1)
    simulation.add(CUBE, [-5, 0, 0])
    return simulation


def little_replay():
    replay = carom.Replay()
    replay.add_shape(BALL)
    replay.add_surface(np.eye(3), [[0, 1, 2]])
    return replay


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("make", [little_simulation, little_replay])
def test_methods_refuse_odd_arguments_as_bad_input(random, make):
    # A result that skipped its __init__ has no fields to read, and says so in its own way.
    values = [value for value in oddments() if not isinstance(value, carom.Separation)]
    values, outcomes = values + [0, 1, 2] * 4, set()
    for name, _ in inspect.getmembers(type(make()), inspect.isfunction):
        if name in HAVE_SIDE_EFFECTS or name.startswith("_"):
            continue
        for _ in range(4):
            method = getattr(make(), name)
            for _ in range(100):
                chosen = [values[i] for i in random.integers(0, len(values), random.integers(0, 4))]
                try:
                    method(*chosen)
                    outcomes.add(None)
                except Exception as error:
                    outcomes.add(type(error))
    assert outcomes - {carom.ConflictError} == {None, TypeError, ValueError}
