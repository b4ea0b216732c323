"""Installs the package in each way, in clean environments, and runs the README's example there."""

import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Nothing may lead back to the checkout or to its build.
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*words, folder):
    return subprocess.check_output(words, cwd=folder, env=CLEAN, text=True)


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
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        git(*words, folder=folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "sdist", "git"])
def test_an_installed_package_runs_the_readme(repository, tmp_path, way):
    source = f"git+{repository.as_uri()}"
    if way != "git":
        run(sys.executable, "-m", "build", f"--{way}", "--outdir", tmp_path, folder=repository)
        (source,) = tmp_path.glob("carom-*-cp311-abi3-*.whl" if way == "wheel" else "*.tar.gz")
    venv.create(tmp_path / "clean", with_pip=True)
    python = tmp_path / "clean/bin/python"
    run(python, "-m", "pip", "install", source, folder=tmp_path)

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1]
    promised = re.findall(r"^print\(.*\) +# (.*)$", example, re.MULTILINE)
    assert promised
    assert run(python, "-c", example, folder=tmp_path).splitlines() == promised
    (package,) = tmp_path.glob("clean/lib/*/site-packages/carom")
    assert {"py.typed", "_core.pyi", "_core.abi3.so"} <= {path.name for path in package.iterdir()}
