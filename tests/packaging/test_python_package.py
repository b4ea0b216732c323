"""Installs the package in each way, in clean environments, and runs it and its program there."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from conftest import GLTF, NO_CXX, NO_LIBRARIES, ROOT, libraries_of, run


def install(folder, *sources, base=sys.executable, **variables):
    """Gives a new environment's Python, and the package's folder in it."""
    run(base, "-m", "venv", "clean", folder=folder)
    python = folder / "clean/bin/python"
    run(python, "-m", "pip", "install", *sources, folder=folder, **variables)
    (package,) = folder.glob("clean/lib/*/site-packages/carom")
    return python, package


def assert_works(python, package, folder):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1]
    promised = re.findall(r"^print\(.*\) +# (.*)$", example, re.MULTILINE)
    assert promised
    assert run(python, "-c", example, folder=folder).splitlines() == promised
    assert {"py.typed", "_core.pyi"} <= {path.name for path in package.iterdir()}

    (folder / "mesh.gltf").write_text(GLTF)
    bodies = [{"name": "sheet", "shape": {"type": "mesh", "file": "mesh.gltf"}}]
    bodies += [{"name": "ball", "shape": {"type": "sphere", "radius": 1}, "position": [0, 0, 3]}]
    (folder / "scene.json").write_text(json.dumps({"bodies": bodies, "duration": 0.1}))
    for program in ([python.with_name("carom")], [python, "-m", "carom"]):
        answer = json.loads(run(*program, "distance", "scene.json", "--json", folder=folder))
        assert answer["distance"] == pytest.approx(2)
        run(*program, "simulate", "scene.json", "-o", "replay.html", folder=folder)
        assert "<canvas" in (folder / "replay.html").read_text(encoding="utf-8")


def test_the_manylinux_wheel_holds_the_codecs_and_their_licences(repository, tmp_path):
    run("make", "wheel", f"BUILD={tmp_path}", f"VENV={sys.prefix}", folder=repository, MAKEFLAGS="")
    (wheel,) = tmp_path.glob("wheel/carom-*-cp311-abi3-manylinux*.whl")
    python, package = install(tmp_path, wheel)
    assert_works(python, package, tmp_path)
    bundled = {re.match(r"lib(\w+)", path.name)[1] for path in package.glob("../carom.libs/*")}
    assert bundled == {"draco", "meshoptimizer"}
    licences = {path.name for path in package.glob("../carom-*.dist-info/licenses/*")}
    assert licences >= {"LICENSE", "Apache-2.0", *bundled}


@pytest.mark.parametrize("way", ["sdist", "git"])
def test_an_install_from_source_needs_only_a_c_compiler(repository, tmp_path, way):
    source = f"git+{repository.as_uri()}"
    if way == "sdist":
        run(sys.executable, "-m", "build", "--sdist", "--outdir", tmp_path, folder=repository)
        (source,) = tmp_path.glob("*.tar.gz")
    python, package = install(tmp_path, source, CMAKE_ARGS=" ".join(NO_LIBRARIES), **NO_CXX)
    assert_works(python, package, tmp_path)
    assert libraries_of(package / "_core.abi3.so") <= {"c", "m", "pthread"}


def test_a_free_threaded_python_keeps_its_gil_off(repository, tmp_path):
    if not (base := shutil.which("python3.14t")):
        pytest.skip("there is no python3.14t; see `scripts/setup.sh free-threaded`")
    tools = ["pytest", "trimesh", "--constraint", ROOT / "scripts/requirements.txt"]
    python, package = install(tmp_path, repository, *tools, base=base)
    assert_works(python, package, tmp_path)
    run(python, Path(__file__).with_name("without_the_gil.py"), "mesh.gltf", folder=tmp_path)
    run(python, "-m", "pytest", "-q", "tests/python/test_concurrency.py", folder=repository)
