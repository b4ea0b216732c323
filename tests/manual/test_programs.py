"""Runs the manual's C programs, which are built in CAROM_MANUAL, and its commands and scenes."""

import itertools
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pages import BLOCKS, PAGES, ROOT, blocks, c_programs

EMULATOR = shlex.split(os.environ.get("CAROM_EMULATOR", ""))
PROGRAM = Path(os.environ.get("CAROM_PROGRAM", ROOT / "build/carom")).resolve()
C_PROGRAMS = Path(os.environ.get("CAROM_MANUAL", ROOT / "build/tests/manual")).resolve()

# Commands that build or install, or that run an example, have tests of their own.
TESTED_ELSEWHERE = re.compile(r"make\b|pip |cc |build/first|python3? examples/")

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]


def run(folder, program, *words):
    command = [*EMULATOR, program, *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def rows(form, numbers):
    return "".join(form.format(*row) + "\n" for row in numbers)


def stand_in(name):
    """A mesh for a file that the reader is supposed to have: a strip, or two tetrahedra."""
    if name == "strip.obj":
        vertices = [(i // 2 / 100, i % 2 / 100, 0) for i in range(100)]
        faces = [(i, i + 1 + i % 2, i + 2 - i % 2) for i in range(98)]
    else:
        vertices = CORNERS + [(x + 2, y, z) for x, y, z in CORNERS]
        faces = FACES + [(a + 4, b + 4, c + 4) for a, b, c in FACES]
    if name.endswith(".obj"):
        return rows("v {} {} {}", vertices) + rows(
            "f {} {} {}", ([i + 1 for i in f] for f in faces)
        )
    if name.endswith(".msh"):
        nodes = rows("{} {} {} {}", ((i, *(50 * x for x in v)) for i, v in enumerate(CORNERS, 1)))
        return (
            f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n{nodes}$EndNodes\n"
            "$Elements\n1\n1 4 0 1 2 3 4\n$EndElements\n"
        )
    if name.endswith(".stl"):
        loops = ([rows("vertex {} {} {}", (vertices[i] for i in face))] for face in faces)
        facets = rows("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet", loops)
        return f"solid\n{facets}endsolid\n"
    return (
        f"ply\nformat ascii 1.0\nelement vertex {len(vertices)}\n{rows('property float {}', 'xyz')}"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
        f"{rows('{} {} {}', vertices)}{rows('3 {} {} {}', faces)}"
    )


def write_inputs(folder, block):
    for each in blocks("json", block.page):
        if each.file_name:
            (folder / each.file_name).write_text(each.text, encoding="utf-8")
    for name in re.findall(r"[\w/]+\.(?:obj|stl|ply|msh)\b", block.text):
        if not name.startswith("examples/"):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(stand_in(name), encoding="utf-8")


def run_command(folder, line):
    program, *words = shlex.split(line, comments=True)
    assert program in ("carom", "build/carom")
    if any(word.endswith(".step") for word in words):
        pytest.importorskip("carom")
        pytest.importorskip("cascadio")
        done = run(folder, sys.executable, "-m", "carom", *words)
    else:
        done = run(folder, PROGRAM, *words)
    for option, value in itertools.pairwise(words):
        assert option != "-o" or (folder / value).exists(), done.stderr
    return done


def test_every_block_is_of_a_known_kind():
    assert {block.language for block in BLOCKS} == {"c", "console", "json", "python", "sh", "text"}
    for block in blocks("json"):
        commands = blocks("sh", block.page) + blocks("console", block.page)
        assert not block.file_name or any(block.file_name in each.text for each in commands)


@pytest.mark.parametrize("name", c_programs())
def test_a_c_program_prints_what_it_promises(name, folder):
    promised = re.findall(r"\bprintf\(.*\); +/\* (.*) \*/$", c_programs()[name], re.MULTILINE)
    if name.startswith("README"):  # Its promise stands beside the command that runs it.
        promised = re.findall(r"^build/first +# (.*)", PAGES[0].read_text("utf-8"), re.MULTILINE)
    done = run(folder, C_PROGRAMS / f"manual_{name}")
    assert (done.returncode, done.stderr, done.stdout.splitlines()) == (0, "", promised)


@pytest.mark.parametrize("block", blocks("console"), ids=str)
def test_a_command_prints_what_is_shown(block, folder):
    write_inputs(folder, block)
    for exchange in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
        command, *shown = exchange.splitlines()
        expect_output(run_command(folder, command), shown)


def expect_output(done, shown):
    printed = (done.stderr + done.stdout).splitlines()
    assert len(printed) == len(shown), printed
    for line, expected in zip(printed, shown, strict=True):
        # The widths of a table's columns follow the digits that are left out.
        pattern = re.escape(" ".join(expected.split())).replace(r"\.\.\.", ".*")
        assert re.fullmatch(re.sub(r"(\\-){2,}", "-+", pattern), " ".join(line.split())), line


@pytest.mark.parametrize(
    ("block", "line"),
    [
        pytest.param(block, line, id=line.split("#")[0].strip())
        for block in blocks("sh")
        for line in block.text.splitlines()
        if not TESTED_ELSEWHERE.match(line)
    ],
)
def test_a_command_succeeds(block, line, folder):
    write_inputs(folder, block)
    # The bundled scenes run to their ends in tests of their own.
    done = run_command(
        folder, line.replace(" simulate examples/", " simulate --duration 0.2 examples/")
    )
    assert (done.returncode, done.stderr) == (1 if "Not clear" in done.stdout else 0, "")


@pytest.mark.parametrize("block", [each for each in blocks("json") if not each.file_name], ids=str)
def test_a_scene_or_a_piece_of_one_runs(block, folder):
    write_inputs(folder, block)
    pieces = json.loads(f"[{block.text}]")
    if "bodies" in pieces[0]:
        (scene,) = pieces
    else:
        bodies = [{"shape": each} if "type" in each else each for each in pieces]
        scene = {"bodies": [*bodies, {"shape": {"type": "halfspace"}, "position": [0, 0, -9]}]}
    (folder / "scene.json").write_text(json.dumps(scene), encoding="utf-8")
    done = run_command(folder, "carom simulate scene.json --duration 0.01 --json")
    assert (done.returncode, done.stderr) == (0, "")
    assert len(json.loads(done.stdout)["bodies"]) == len(scene["bodies"])


def test_the_program_has_the_options_that_its_page_names(folder):
    commands = re.findall(r"^  (\w+)  ", run(folder, PROGRAM, "--help").stdout, re.MULTILINE)
    helps = "".join(run(folder, PROGRAM, each, "--help").stdout for each in commands)
    page = (ROOT / "docs/program.md").read_text(encoding="utf-8")
    named, offered = (set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", each)) for each in (page, helps))
    assert named == offered | {"--output", "--version"}
