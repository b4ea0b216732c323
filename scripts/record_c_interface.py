"""Adds what is new in the public headers to the record of the C interface. Run from the root.

No line is ever changed or removed, so tests/compatibility/c_interface.c stops compiling or linking
when something that a program may rely on does. This needs Clang, and a 64-bit machine.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

RECORD = Path("tests/compatibility/c_interface.inc")
CLANG = ["clang", "-x", "c", "-std=c11", "-Iinclude"]
HEADER = "include/carom/carom.h"

SPARE_FIELDS = {"reserved", "unused"}
MADE_BY_THE_LIBRARY_ALONE = {"carom_mesh_file", "carom_findings", "carom_simulation_file"}
FILES_HEADER = Path("include/carom/files.h")

Node = dict[str, Any]


class Entry(NamedTuple):
    """A line of the record. A %s in `text` stands for the value of the C expression `number`."""

    text: str
    number: str = "0"


def clang(*arguments: str | Path) -> str:
    return subprocess.check_output([*CLANG, *arguments], text=True)


def type_of(node: Node) -> str:
    return str(node["type"]["qualType"]).replace("_Bool", "bool")


def struct_entries(name: str, fields: list[Node]) -> Iterator[Entry]:
    sized = (fields[0]["name"], type_of(fields[0])) == ("size", "uint32_t")
    kind = "GROWING_STRUCT" if sized or name in MADE_BY_THE_LIBRARY_ALONE else "STRUCT"
    yield Entry(f"{kind}({name}, %s)", f"sizeof({name})")
    for field in fields:
        if (member := field["name"]) not in SPARE_FIELDS:
            place = f"offsetof({name}, {member})"
            yield Entry(f"FIELD({name}, {member}, %s, {type_of(field)})", place)


def declaration_entries(node: Node) -> Iterator[Entry]:
    name, inner = node.get("name", ""), node.get("inner", [])
    if node["kind"] == "EnumDecl":
        for constant in (each["name"] for each in inner if each["kind"] == "EnumConstantDecl"):
            yield Entry(f"CONSTANT({constant}, %s)", constant)
    elif not name.startswith("carom_"):
        return
    elif node["kind"] == "FunctionDecl":
        in_files = re.search(rf"CAROM_API \w+ {name}\(", FILES_HEADER.read_text(encoding="utf-8"))
        yield Entry(f"{'FILES_' if in_files else ''}FUNCTION({name}, {type_of(node)})")
    elif node["kind"] == "TypedefDecl":
        yield Entry(f"TYPE({name}, {type_of(node)})")
    elif node["kind"] == "RecordDecl" and node.get("completeDefinition"):
        yield from struct_entries(name, [each for each in inner if each["kind"] == "FieldDecl"])


def entries() -> Iterator[Entry]:
    tree = json.loads(clang("-fsyntax-only", "-Xclang", "-ast-dump=json", HEADER))
    for node in tree["inner"]:
        yield from declaration_entries(node)
    macros = re.findall(r"^#define (CAROM_\w+) [\d(U]", clang("-E", "-dM", HEADER), re.MULTILINE)
    for name in sorted(name for name in macros if not name.startswith("CAROM_VERSION_")):
        kind = "LIMIT" if name.startswith("CAROM_MAX_") else "CONSTANT"
        yield Entry(f"{kind}({name}, %s)", name)


def current_lines() -> list[str]:
    found = list(entries())
    prints = "".join(f'printf("%.15g\\n", (double)({each.number}));' for each in found)
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "numbers.c"), Path(folder, "numbers")
        source.write_text(f"#include <stdio.h>\nint main(void) {{ {prints} }}\n", encoding="utf-8")
        clang("-include", HEADER, source, "-o", program)
        numbers = subprocess.check_output([program], text=True).split()
    return [each.text.replace("%s", number) for each, number in zip(found, numbers, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only list what is not recorded")
    check = parser.parse_args().check
    recorded = set(RECORD.read_text(encoding="utf-8").splitlines())
    new = [line for line in current_lines() if line not in recorded]
    if check:
        for line in new:
            print(f"{RECORD} lacks {line}; run {sys.argv[0]}", file=sys.stderr)
        return 1 if new else 0
    with RECORD.open("a", encoding="utf-8") as record:
        record.writelines(f"{line}\n" for line in new)
    return 0


if __name__ == "__main__":
    sys.exit(main())
