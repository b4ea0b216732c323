"""Checks that each folder includes only what lies beneath it. Run from the project's root."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A floor may use itself, those before it, and the public headers.
FLOORS = (
    "src/base",
    "src/math",
    "src/primitive",
    "src/bounds",
    "src/convex",
    "src/shape",
    "src/query",
    "src/fit",
    "src/scene",
    "src/deform",
    "src/batch",
    "src/check",
    "src/robot",
    "src/sim",
    "src/io",
    "src/files",
)
PUBLIC = "include"
# These may use only themselves and the public headers.
FRONTS = (PUBLIC, "cli", "python", "examples")

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
INTRINSICS = re.compile(r"\w*intrin\.h|arm_\w+\.h|cpuid\.h")


def part_of(path: Path) -> str:
    """The floor or the top folder that holds a file."""
    return "/".join(path.parts[: 2 if path.parts[0] == "src" else 1])


def usable_from(part: str) -> tuple[str, ...]:
    own = FLOORS[: FLOORS.index(part) + 1] if part in FLOORS else (part,)
    return (*own, PUBLIC)


def resolve(header: str, source: Path) -> Path | None:
    """The project's file that an include names, or None for a system header."""
    for folder in (source.parent, Path(PUBLIC), Path("src"), Path()):
        if (folder / header).is_file():
            return Path(os.path.relpath(folder / header))
    return None


def violations(source: Path) -> Iterator[str]:
    part = part_of(source)
    if part not in FLOORS + FRONTS:
        yield f"{source}: {part} is not a floor; give it its place in {Path(__file__).name}"
        return
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), start=1):
        if not (match := INCLUDE.match(line)):
            continue
        header = match[1]
        if INTRINSICS.fullmatch(header) and part != FLOORS[0]:
            yield f"{source}:{number}: {header} belongs in {FLOORS[0]} alone"
        target = resolve(header, source)
        if target and part_of(target) not in usable_from(part):
            yield f"{source}:{number}: {part} may not include {target}"


def main() -> int:
    sources = sorted(path for top in ("src", *FRONTS) for path in Path(top).rglob("*.[ch]"))
    problems = [problem for source in sources for problem in violations(source)]
    if not sources:
        problems.append("there are no sources here; run this from the project's root")
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
