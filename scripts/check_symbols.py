"""Checks the names that the libraries in a build folder expose. Run from the project's root.

The shared libraries must export the functions of the public headers, and nothing else but the
internal names that carom_files takes from the core. The static ones cannot hide their internals, so
they may also define any name that starts with crm_.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HEADERS = Path("include/carom")
COMMENT_OR_DIRECTIVE = re.compile(r"/\*.*?\*/|^#.*?$", re.DOTALL | re.MULTILINE)
# Not anchored on CAROM_API, so that a declaration which lacks it is noticed.
DECLARATION = re.compile(r"^(?!typedef|static)\w[\w\s*]*?\b(carom_\w+)\(", re.MULTILINE)


def declared_functions(headers: set[Path]) -> set[str]:
    names: set[str] = set()
    for header in headers:
        code = COMMENT_OR_DIRECTIVE.sub(";", header.read_text(encoding="utf-8"))
        names.update(DECLARATION.findall(code.replace("CAROM_BEGIN_DECLARATIONS", ";")))
    return names


def symbols(library: Path, *options: str) -> set[str]:
    """Weak ones are left out. Those are the templates of C++ libraries."""
    command = ["nm", "--portability", *options, str(library)]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = [line.split() for line in listing.splitlines() if line and not line.endswith(":")]
    return {row[0] for row in rows if row[1] not in "WVu"}


def violations_in(stem: Path, declared: set[str], lent: set[str]) -> Iterator[str]:
    shared, static = stem.with_suffix(".so"), stem.with_suffix(".a")
    exported = symbols(shared, "--defined-only", "--dynamic")
    for name in sorted(declared - exported):
        yield f"{shared} does not export {name}, which a public header declares"
    for name in sorted(exported - declared - lent):
        yield f"{shared} exports {name}, which no public header declares"
    for name in sorted(symbols(static, "--defined-only", "--extern-only") - declared):
        if not name.startswith("crm_"):
            yield f"{static} defines {name}; make it static, or start its name with crm_"


def violations(build: Path) -> Iterator[str]:
    files = {HEADERS / "files.h"}
    core = set(HEADERS.glob("*.h")) - files
    lent = symbols(build / "libcarom_files.so", "--undefined-only", "--dynamic")
    yield from violations_in(build / "libcarom", declared_functions(core), lent)
    yield from violations_in(build / "libcarom_files", declared_functions(files), set())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with the libraries")
    problems = list(violations(parser.parse_args().build))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
