"""Runs the program that CAROM_PROGRAM names, under CAROM_EMULATOR if that is set."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [
    *shlex.split(os.environ.get("CAROM_EMULATOR", "")),
    Path(os.environ.get("CAROM_PROGRAM", ROOT / "build/carom")).resolve(),
]


class Program:
    """Works in a folder of its own. All output must be valid UTF-8."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, *words, status=0, stdout=subprocess.PIPE, **env):
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            cwd=self.folder,
            env=os.environ | env,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            check=False,
        )
        assert done.returncode == status, done.stderr
        # A sanitizer ends with status 1, which a collision gives too.
        assert all(line.startswith("carom: ") for line in done.stderr.splitlines()), done.stderr
        return done

    def json(self, *words, status=0, **env):
        return json.loads(self.run(*words, "--json", status=status, **env).stdout)

    def pairs(self, *words):
        """The names in each pair of a check that fails."""
        return [(pair["a"], pair["b"]) for pair in self.json("check", *words, status=1)["pairs"]]

    def error(self, *words, **env):
        done = self.run(*words, status=2, **env)
        assert done.stdout == ""
        return done.stderr

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def scene(self, *bodies, **keys):
        return self.write("scene.json", {"bodies": bodies, **keys})


@pytest.fixture
def carom(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def example():
    return ROOT / "examples/scenes/workcell.json"
