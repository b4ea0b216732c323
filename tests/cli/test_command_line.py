"""Commands, options, help, and what becomes of the output."""

import os
import re
from pathlib import Path

import cubes
import pytest


def test_version_names_the_instruction_set(carom):
    done = carom.run("--version", CAROM_ISA="plain")
    assert re.fullmatch(r"carom \d+\.\d+\.\d+ \(plain\)\n", done.stdout)
    assert done.stderr == ""


def test_instruction_set_that_is_not_used_gets_a_warning(carom):
    assert 'warning: CAROM_ISA asks for "mmx"' in carom.run("--version", CAROM_ISA="mmx").stderr


@pytest.mark.parametrize("command", ["check", "distance", "info", "levelset", "spheres"])
def test_help_covers_each_command(carom, command):
    assert f"  {command} " in carom.run("--help").stdout
    text = carom.run(command, "--help").stdout
    assert text.startswith(f"Usage: carom {command} ")
    assert ("--self " in text) == (command == "check")
    assert text == carom.run("help", command).stdout == carom.run(command, "a.obj", "-h").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "no command"),
        ("chekc a.obj", 'unknown command "chekc"; did you mean "check"?'),
        ("--verison", 'did you mean "--version"?'),
        ("a.obj b.obj", 'expected a command such as "check"'),
        ("check", "check needs a file"),
        ("check a.obj --clearence 1", 'did you mean "--clearance"?'),
        ("check a.obj --clear=1", 'did you mean "--clearance"?'),
        ("check a.obj --clearance", "--clearance needs a value"),
        ("check a.obj --clearance=", 'needs a number, in the unit of the files, not ""'),
        ("check a.obj --clearance 5mm", 'not "5mm"'),
        ("check a.obj --clearance nan", 'not "nan"'),
        ("check a.obj --clearance 1e999", "at most 1e+50"),
        ("check a.obj --clearance 0,5", "decimal point"),
        ("check a.obj --threads 0", "whole number from 1"),
        ("check a.obj --threads 1.5", "whole number from 1"),
        ("check a.obj --json=yes", "--json takes no value"),
        ("info a.obj --self", "info does not take --self"),
        ("info a.obj b.obj", "one mesh, but 2 files"),
        ("info a.obj", "a.obj: No such file"),
        ("info .", "it is a directory"),
    ],
)
def test_mistake_is_explained(carom, words, message):
    assert message in carom.error(*words.split())


def test_unknown_kind_of_file_lists_the_known_ones(carom):
    assert ".stl" in carom.error("info", carom.write("part.sldprt", "?"))
    assert "not a scene" in carom.error("info", carom.scene())


def test_double_dash_ends_the_options(carom):
    carom.write("--json.obj", cubes.obj())
    assert "closed solid" in carom.run("info", "--", "--json.obj").stdout


def test_neither_threads_nor_locale_change_the_output(carom, example):
    first = carom.run("check", example, "--clearance", 0.05, "--json", "--threads", 1, status=1)
    words = ["check", "--threads=3", "--clearance=0.05", "--json", example]
    assert carom.run(*words, status=1, LC_ALL="de_DE.UTF-8").stdout == first.stdout


def test_bad_thread_count_in_the_environment_is_an_error(carom, example):
    assert "CAROM_THREADS" in carom.error("check", example, CAROM_THREADS="many")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk_is_an_error(carom, example):
    with Path("/dev/full").open("w") as full:
        assert "cannot write" in carom.run("check", example, stdout=full, status=2).stderr


def test_closed_pipe_is_a_quiet_error(carom, example):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert carom.run("check", example, stdout=pipe, status=2).stderr == ""


def test_readme_shows_the_example_that_is_tested(example):
    root = example.parents[2]
    assert (root / "examples/first.c").read_text() in (root / "README.md").read_text()
