"""Finds the code in the manual, and what it promises.

python, c  The blocks of a page run in order. One that begins with #include starts a C program, and
           others continue it. Each line that prints ends in a comment, which is what it prints.
json       A scene, a shape or some bodies. With a file name after `json`, it is that file instead,
           for the commands of the page.
sh         Each command of the program must succeed.
console    One command and all that it prints, in which ... stands for any part of a line.

As a script, this writes the C programs into a folder and lists them, for CMake to build.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

# These hold declarations, or commands that build and are tested by the targets that they name.
NOT_RUN = {"architecture.md", "benchmarks.md", "c-reference.md", "installing.md"}

FENCED = re.compile(r"^ *```(\w*) ?(.*)\n((?s:.*?))^ *```$", re.MULTILINE)


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    file_name: str
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def read_blocks(page):
    text = page.read_text(encoding="utf-8")
    for found in FENCED.finditer(text):
        yield Block(page, text.count("\n", 0, found.start(3)) + 1, *found.groups())


BLOCKS = [block for page in PAGES if page.name not in NOT_RUN for block in read_blocks(page)]


def blocks(language, page=None):
    return [each for each in BLOCKS if each.language == language and page in (None, each.page)]


def c_programs():
    """The source of each, by its name."""
    sources = {}
    for block in blocks("c"):
        if block.text.startswith("#include"):
            name = f"{block.page.stem}_{blocks('c', block.page).index(block)}"
            sources[name] = ""
        sources[name] += f'#line {block.line} "{block.page}"\n{block.text}'
    return sources


if __name__ == "__main__":
    for name, source in c_programs().items():
        path = Path(sys.argv[1], f"{name}.c")
        if not path.exists() or path.read_text(encoding="utf-8") != source:
            path.write_text(source, encoding="utf-8")
    print(*c_programs(), sep=";", end="")
