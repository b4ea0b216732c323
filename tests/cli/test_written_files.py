"""What -o does to the disk, and the pictures that it draws."""

import re
import resource
import subprocess
import xml.etree.ElementTree as ET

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
    [("levelset", "out.html"), ("levelset", "out.carom"), ("spheres", "out.urdf")],
)
def test_failed_write_keeps_the_old_file(carom, command, name):
    files = {carom.write("cube.obj", cubes.obj()), carom.write(name, "old")}
    done = subprocess.run(
        [*COMMAND, command, "cube.obj", *QUICK[command], "-o", name],
        cwd=carom.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout) == (2, "")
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


def draw(carom, command, name="cube.obj"):
    """The report, and the page, which is well-formed XML too."""
    report = carom.json(
        command, carom.write(name, cubes.obj((1, 2, 3))), *QUICK[command], "-o", "a.html"
    )
    return report, ET.parse(carom.folder / "a.html").getroot()


@pytest.mark.parametrize("command", QUICK)
def test_picture_stands_alone_and_keeps_text_as_text(carom, command):
    name = "<img src=x onerror='a()'>&lt;\".obj"
    _, page = draw(carom, command, name)
    assert page.find("body/h1").text.endswith(f" of {name}")
    assert not [
        each for each in page.iter() if each.tag == "script" or {"src", "href"} & set(each.keys())
    ]
    assert not re.search(r"url\(|@import", page.find("head/style").text)


def painted_pixels(view):
    pixels = set()
    for path in view.iter("path"):
        x = y = 0
        for dx, dy, run in re.findall(r"m(-?\d+) (-?\d+)h(\d+)", path.get("d")):
            x, y = x + int(dx), y + int(dy)
            pixels |= {(x + i, y) for i in range(int(run))}
    return pixels


def test_spheres_are_drawn_to_the_scale_of_the_mesh(carom):
    report, page = draw(carom, "spheres")
    views = list(page.iter("svg"))
    for view, (right, up) in zip(views, [(0, 1), (0, 2), (1, 2)], strict=True):
        pixels = painted_pixels(view)
        (left, top), side = min(pixels), len(pixels) ** 0.5
        for circle, row in zip(view.findall("g")[-1], report["spheres"], strict=True):
            # The cube spans from axis + 1 to axis + 2.
            expected = [
                left + side * (row[right] - right - 1),
                top + side * (up + 2 - row[up]),
                side * row[3],
            ]
            assert [float(circle.get(key)) for key in ("cx", "cy", "r")] == pytest.approx(
                expected, abs=1.5
            )


def test_zero_contour_of_a_cube_is_a_square(carom):
    _, page = draw(carom, "levelset")
    views = list(page.iter("svg"))
    assert len(views) == 9
    for view in views:
        middle = float(view.get("viewBox").split()[2]) / 2
        points = re.findall(r"([\d.]+) ([\d.]+)", view.find("path[@class='zero']").get("d"))
        reaches = [max(abs(float(x) - middle), abs(float(y) - middle)) for x, y in points]
        assert min(reaches) > 0.94 * max(reaches) > 0.8 * middle
