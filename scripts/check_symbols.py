"""Checks the names that the libraries in a build folder expose. Run from the project's root.

The shared library must export exactly the functions of the public headers. The static one cannot
hide its internals, so it may also define names that start with crm_.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

COMMENT_OR_DIRECTIVE = re.compile(r"/\*.*?\*/|^#.*?$", re.DOTALL | re.MULTILINE)
# Not anchored on CAROM_API, so that a declaration which lacks it is noticed.
DECLARATION = re.compile(r"^(?!typedef|static)\w[\w\s*]*?\b(carom_\w+)\(", re.MULTILINE)


def declared_functions() -> set[str]:
    names: set[str] = set()
    for header in Path("include/carom").glob("*.h"):
        code = COMMENT_OR_DIRECTIVE.sub(";", header.read_text(encoding="utf-8"))
        names.update(DECLARATION.findall(code.replace("CAROM_BEGIN_DECLARATIONS", ";")))
    return names


def defined_symbols(library: Path, scope: str) -> set[str]:
    command = ["nm", "--defined-only", "--portability", scope, str(library)]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {line.split()[0] for line in listing.splitlines() if line and not line.endswith(":")}


def violations(build: Path) -> Iterator[str]:
    declared = declared_functions()
    shared, static = build / "libcarom.so", build / "libcarom.a"
    exported = defined_symbols(shared, "--dynamic")
    for name in sorted(declared - exported):
        yield f"{shared} does not export {name}, which a public header declares"
    for name in sorted(exported - declared):
        yield f"{shared} exports {name}, which no public header declares"
    for name in sorted(defined_symbols(static, "--extern-only") - declared):
        if not name.startswith("crm_"):
            yield f"{static} defines {name}; make it static, or start its name with crm_"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with libcarom.so and libcarom.a")
    problems = list(violations(parser.parse_args().build))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
