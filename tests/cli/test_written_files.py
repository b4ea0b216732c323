"""What -o does to the disk."""

import resource
import subprocess

import cubes
import pytest
from conftest import COMMAND

QUICK = {"levelset": ["--resolution", "16"], "spheres": ["--count", "4"]}


@pytest.mark.parametrize("command", QUICK)
@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("absent/out.html", "No such file"),
        (".", "it is a folder"),
        ("x" * 300, "File name too long"),
        ("in.carom", "it is the input"),
    ],
    ids=["absent", "folder", "long", "input"],
)
def test_bad_destination_is_found_before_the_input_is_read(carom, command, path, message):
    assert f"cannot write {path}: {message}" in carom.error(
        command, carom.write("in.carom", "damaged"), "-o", path
    )


@pytest.mark.parametrize(
    ("command", "name"),
    [("levelset", "out.html"), ("levelset", "out.carom"), ("spheres", "out.urdf")]
    + [("simulate", f"out.{ending}") for ending in ("html", "glb", "csv")],
)
def test_failed_write_keeps_the_old_file(carom, command, name):
    files = {carom.write("cube.obj", cubes.obj()), carom.write(name, "old")}
    files.add(carom.scene(cubes.body("cube", mass=1), duration=0.1))
    words = ["cube.obj", *QUICK[command]] if command in QUICK else ["scene.json"]
    done = subprocess.run(
        [*COMMAND, command, *words, "-o", name],
        cwd=carom.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 2
    assert "At time 0.1" in done.stdout if command == "simulate" else done.stdout == ""
    assert "Wrote" not in done.stdout
    assert f"{name}: File too large" in done.stderr
    assert (carom.folder / name).read_text() == "old"
    assert {path.name for path in carom.folder.iterdir()} == files


def test_link_and_permissions_are_kept(carom):
    target = carom.folder / carom.write("target", "old")
    target.chmod(0o640)
    (carom.folder / "link.json").symlink_to("target")
    words = ["spheres", carom.write("cube.obj", cubes.obj()), "--count", 1]
    assert carom.run(*words, "--json", "-o", "link.json").stdout == target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640
    carom.run(*words, "--output=new.json")
    assert (carom.folder / "new.json").stat().st_mode == (carom.folder / "cube.obj").stat().st_mode
