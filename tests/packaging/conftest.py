"""Everything here works on a copy of the sources, as someone who has fetched them would."""

import base64
import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Nothing may lead back to the checkout or to its build.
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
CLEAN["CMAKE_BUILD_PARALLEL_LEVEL"] = str(os.cpu_count())

# CMake then finds no library and no C++ compiler, as on a machine that has only a C compiler.
NO_LIBRARIES = ["-DCMAKE_FIND_ROOT_PATH=/nonexistent", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"]
NO_CXX = {"CXX": "false"}

# One triangle, of area 3, in a format that needs a parser.
_CORNERS = base64.b64encode(struct.pack("<9f", 0, 0, 0, 2, 0, 0, 0, 3, 0)).decode()
GLTF = json.dumps(
    {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": f"data:application/gltf-buffer;base64,{_CORNERS}"}],
    }
)


def run(*words, folder, **variables):
    return subprocess.check_output(words, cwd=folder, env=CLEAN | variables, text=True)


def libraries_of(binary):
    """The shared libraries that it names, without their versions."""
    return set(re.findall(r"NEEDED.*\[lib(\w+)", run("readelf", "--dynamic", binary, folder="/")))


def git(*words, folder):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return run("git", *identity, *words, folder=folder)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    if not (ROOT / ".git").exists():
        pytest.skip("the sources are not in a repository")
    folder = tmp_path_factory.mktemp("repository")
    for name in git("ls-files", "-zco", "--exclude-standard", folder=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for words in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        git(*words, folder=folder)
    return folder
