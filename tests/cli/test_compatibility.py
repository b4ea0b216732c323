"""Holds the program to compatibility/program.txt, which it may add to but never depart from.

The record is a session: each command line is followed by facts about its outcome, which must stay
true. Run as a program, this prints the record with all the facts that hold now.
"""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from conftest import COMMAND, ROOT

FOLDER = ROOT / "tests/compatibility"
JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}


def fields(value, place=""):
    """The place and type of each value in a document. A shape's keys go under its type."""
    if isinstance(value, dict):
        if "shape" in place and "type" in value:
            place = f"shape({value['type']})"
        for key, member in value.items():
            yield from fields(member, f"{place}.{key}" if place else key)
    elif isinstance(value, list):
        for item in value:
            yield from fields(item, f"{place}[]")
    else:
        yield f"{place} {JSON_TYPES[type(value)]}"


def facts(line, folder):
    """`keys FILE` lists the keys of a scene, and any other line runs the program."""
    tool, *words = line.split()
    if tool == "keys":
        return list(fields(json.loads((folder / words[0]).read_bytes())))
    done = subprocess.run(
        [*COMMAND, *words], cwd=folder, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode != 2, done.stderr
    found = [f"status {done.returncode}"]
    if "--help" in words:
        listing = re.search(r"^(?:Commands|Options):\n(.*?)\n\n", done.stdout, re.M | re.S)
        for name, value in re.findall(r"^  (\S+)( [A-Z]+)?", listing[1], re.M):
            found.append(name + (" VALUE" if value else ""))
    return found + (list(fields(json.loads(done.stdout))) if "--json" in words else [])


def session(scratch):
    """Each command line with its recorded facts, and with those that hold now."""
    folder = shutil.copytree(FOLDER, Path(scratch) / "session")
    for entry in (FOLDER / "program.txt").read_text(encoding="utf-8").split("\n\n"):
        line, *recorded = entry.strip().removeprefix("$ ").splitlines()
        yield line, recorded, list(dict.fromkeys(facts(line, folder)))


def test_the_program_keeps_its_recorded_interface(tmp_path):
    for line, recorded, now in session(tmp_path):
        assert recorded
        assert [fact for fact in recorded if fact not in now] == [], line


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print("\n\n".join("\n".join([f"$ {line}", *now]) for line, _, now in session(scratch)))
