"""Installs the package in each way, in clean environments, and runs the README's example there."""

import re
import sys
import venv

import pytest
from conftest import ROOT, run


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
