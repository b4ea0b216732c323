"""Runs the manual's Python with the package that PYTHONPATH leads to."""

import functools
import re

import pytest
from pages import NOT_RUN, PAGES, blocks

import carom.trimesh


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks("python", page)], ids=lambda page: page.name
)
@pytest.mark.filterwarnings("error::carom.SimulationWarning")
def test_a_page_prints_what_it_promises(page, folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    names = {}
    for block in blocks("python", page):
        exec(compile("\n" * (block.line - 1) + block.text, page, "exec"), names)
        promised = re.findall(r"^ *print\(.*\)  # (.*)$", block.text, re.MULTILINE)
        assert capsys.readouterr().out.splitlines() == promised, str(block)


def test_the_names_in_the_text_exist():
    owners = {
        "carom": carom,
        "scene": carom.Scene,
        "shape": carom.Shape,
        "mesh": carom.Mesh,
        "sim": carom.Simulation(),
        "replay": carom.Replay,
    } | {name: owner for name, owner in vars(carom).items() if isinstance(owner, type)}
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.name not in NOT_RUN)
    named = {tuple(name.split(".")) for name in re.findall(r"`(\w+(?:\.\w\w+)+)[`(]", text)}
    named = {name for name in named if name[0] in owners}
    assert ("scene", "first_impact") in named
    for owner, *path in named:
        functools.reduce(getattr, path, owners[owner])
