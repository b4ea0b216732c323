"""Everything here works on a copy of the sources, as someone who has fetched them would."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Nothing may lead back to the checkout or to its build.
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
CLEAN["CMAKE_BUILD_PARALLEL_LEVEL"] = str(os.cpu_count())


def run(*words, folder, **variables):
    return subprocess.check_output(words, cwd=folder, env=CLEAN | variables, text=True)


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
