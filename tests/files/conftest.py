"""The two fronts of the readers, which parse with different libraries and must agree.

The program is the one that CAROM_PROGRAM names, and the package the one that can be imported.
"""

import json
import os
import resource
import shlex
import subprocess
import sys

import numpy as np
import pytest
from geometry import area_vectors, canonical

ADDRESS_SPACE = 1 << 30


def cap_address_space():
    """A sanitizer or an emulator reserves more than any useful cap."""
    if not os.environ.get("CAROM_SANITIZE") and not os.environ.get("CAROM_EMULATOR"):
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


class Front:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *words, capped=False):
        return subprocess.run(
            [*self.command, *map(str, words)],
            capture_output=True,
            encoding="utf-8",
            check=False,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=cap_address_space if capped else None,
        )

    def json(self, *words, capped=False):
        done = self.run(*words, "--json", "--threads", 2, capped=capped)
        if done.returncode == 2:
            raise ValueError(done.stderr.removeprefix("carom: "))
        assert done.stderr == ""
        return json.loads(done.stdout)

    def expect(self, name, content, triangles, names=None, tolerance=1e-12):
        """The file must give these triangles, in any order, within a part of their reach."""
        triangles = np.asarray(triangles, float)
        try:
            found = self.read(self.write(name, content))
        except ValueError as error:
            if "was built without" in str(error):
                pytest.skip(str(error))
            raise
        slack = tolerance * abs(triangles).max()
        assert found["triangles"] == len(triangles)
        area = np.linalg.norm(area_vectors(triangles), axis=1).sum()
        assert found["area"] == pytest.approx(area, rel=max(1e-8, 10 * tolerance))
        bounds = [triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))]
        np.testing.assert_allclose(found["bounds"], bounds, rtol=0, atol=slack)
        if "corners" in found:
            np.testing.assert_allclose(
                canonical(found["corners"]), canonical(triangles), rtol=0, atol=slack
            )
        if names:
            assert [part["name"] for part in found["parts"]] == names

    def refuse(self, name, content, cause="", capped=False):
        path = self.write(name, content)
        try:
            self.json("info", path, capped=True) if capped else self.read(path)
        except ValueError as error:
            message = str(error)
        else:
            pytest.fail("the file was read")
        if "was built without" in message:
            pytest.skip(message)
        assert message.startswith(f"{path}: ")
        assert cause in message.removeprefix(str(path))


class Program(Front):
    def __init__(self, folder):
        super().__init__(folder)
        if "CAROM_PROGRAM" not in os.environ:
            pytest.skip("CAROM_PROGRAM is not set")
        emulator = shlex.split(os.environ.get("CAROM_EMULATOR", ""))
        self.command = [*emulator, os.environ["CAROM_PROGRAM"]]

    def read(self, path):
        return self.json("info", path)


class Package(Front):
    def __init__(self, folder):
        super().__init__(folder)
        self.carom = pytest.importorskip("carom")
        self.command = [sys.executable, "-m", "carom"]

    def read(self, path):
        """As `carom info` describes it, and with the corners of each triangle."""
        mesh = self.carom.read_mesh(path)
        corners = mesh.vertices[mesh.triangles]
        counts = np.bincount(mesh.triangle_parts)
        return {
            "corners": corners,
            "triangles": len(corners),
            "area": np.linalg.norm(area_vectors(corners), axis=1).sum(),
            "bounds": [corners.min(axis=(0, 1)), corners.max(axis=(0, 1))],
            "parts": [
                {"name": name, "triangles": count}
                for name, count in zip(mesh.part_names, counts, strict=True)
            ],
        }


@pytest.fixture(params=[Program, Package], ids=["program", "package"])
def front(request, tmp_path):
    return request.param(tmp_path)


@pytest.fixture
def random():
    return np.random.default_rng(int(os.environ.get("CAROM_TEST_SEED", "0")))
