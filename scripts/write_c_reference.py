"""Writes docs/c-reference.md from the comments of the public headers. Run from the root.

An entry is a comment and the declarations that follow it with no blank line between. Anything else
in a header, and any public name that no entry declares, is an error.
"""

from __future__ import annotations

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HEADERS = Path("include/carom")
WHOLE_INTERFACE = "carom.h"
PAGE = Path("docs/c-reference.md")

PUBLIC_NAME = r"\b(?:carom_[a-z0-9_]+|CAROM_[A-Z0-9_]+)\b"
PLUMBING = r"CAROM_(?:API|EXPORTS|BEGIN_DECLARATIONS|END_DECLARATIONS|\w+_H)\b"
COMMENT = r"/\*(?s:.*?)\*/"

# What is passed over: spaces, includes, conditions, and the macros that only serve the compiler.
FILLER = re.compile(rf"\s+|#(?:include|if|el|endif).*|#define {PLUMBING}.*|CAROM_\w+_DECLARATIONS")

# Each form of declaration, with the name that it declares.
FORMS = [
    re.compile(form)
    for form in (
        r"#define (?P<name>\w+) .+",
        r"CAROM_API [^(;]*?(?P<name>\w+)\([^;]*\);",
        r"static inline [^(;]*?(?P<name>\w+)\([^;{]*\)\n\{\n(?s:.*?)\n\}",
        r"typedef (?:struct|enum) (?P<name>\w+) \{\n(?s:.*?)\n\} (?P=name);",
        r"typedef [^(;{]*?(?P<name>\w+)(?:\([^;]*\))?;",
        r"(?P<name>)enum \{\n(?s:.*?)\n\};",
    )
]


class Entry(NamedTuple):
    comment: str
    declarations: list[re.Match[str]]

    def names(self) -> list[str]:
        """Those in its heading. An enumeration without a name goes by its constants."""
        return [
            name
            for each in self.declarations
            for name in ([each["name"]] if each["name"] else constants(each[0]))
        ]

    def all_names(self) -> list[str]:
        return self.names() + [name for each in self.declarations for name in constants(each[0])]

    def heading(self) -> str:
        return ", ".join(self.names())


class Header(NamedTuple):
    path: Path
    comment: str
    entries: list[Entry]


def constants(declaration: str) -> list[str]:
    return re.findall(r"\b(CAROM_\w+)\s+=", re.sub(COMMENT, "", declaration))


def read_entries(path: Path, text: str, at: int) -> Iterator[Entry]:
    entry = Entry("", [])
    while at < len(text):
        if found := FILLER.match(text, at):
            if "\n\n" in found[0] and entry.declarations:
                yield entry
                entry = Entry("", [])
        elif (found := re.compile(COMMENT).match(text, at)) and entry == ("", []):
            entry = Entry(found[0], [])
        elif found := next(filter(None, (form.match(text, at) for form in FORMS)), None):
            entry.declarations.append(found)
        else:
            line = text.count("\n", 0, at) + 1
            sys.exit(f"{path}:{line}: expected a declaration, or a blank line before a comment")
        at = found.end()


def read_header(path: Path) -> Header:
    text = path.read_text(encoding="utf-8") + "\n"
    if not (opening := re.match(r"/\*\* @file\n.*?\*/", text, re.DOTALL)):
        sys.exit(f"{path} does not begin with a @file comment")
    comment = opening[0].replace(" @file", "")
    return Header(path, comment, list(read_entries(path, text, opening.end())))


def anchor(heading: str) -> str:
    """The one that GitHub gives to a heading."""
    return "#" + re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def find_links(headers: list[Header]) -> dict[str, str]:
    links = {header.path.name: anchor(header.path.name) for header in headers}
    for entry in (entry for header in headers for entry in header.entries):
        links |= dict.fromkeys(entry.all_names(), anchor(entry.heading()))
    for header in headers:
        code = re.sub(f"{COMMENT}|{PLUMBING}", "", header.path.read_text(encoding="utf-8"))
        if missed := sorted(set(re.findall(PUBLIC_NAME, code)) - set(links)):
            sys.exit(f"{header.path}: no entry declares {', '.join(missed)}")
    return links


def blocks(comment: str) -> list[str]:
    """The paragraphs, list items and tags of a comment, each on one line."""
    text = re.sub(r"^ \*", "", comment.removeprefix("/**").removesuffix("*/"), flags=re.MULTILINE)
    parts = re.split(r"\n\s*\n|\n (?=@|- )", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def linked(text: str, links: dict[str, str]) -> str:
    def mark(found: re.Match[str]) -> str:
        if found[0].startswith("`"):
            return found[0]
        name = found[0].removesuffix("()")
        return f"[`{name}`]({links[name]})" if name in links else f"`{name}`"

    return re.sub(rf"`[^`]*`|{PUBLIC_NAME}(?:\(\))?|\b\w+\.h\b|\bNULL\b|\bINFINITY\b", mark, text)


def prose(comment: str, links: dict[str, str]) -> list[str]:
    """Paragraphs, and then one list of the items, arguments and statuses."""
    paragraphs: list[str] = []
    items: list[str] = []
    for block in blocks(comment):
        if tag := re.fullmatch(r"@param(\[out\])? (\w+(?:, \w+)*) (.*)", block):
            names = re.sub(r"\w+", r"`\g<0>`", tag[2])
            items.append(f"- {names}{' (out)' if tag[1] else ''}: {tag[3]}")
        elif tag := re.fullmatch(r"@retval (\w+) (.*)", block):
            items.append(f"- Returns {tag[1]}: {tag[2]}")
        elif block.startswith("@"):
            sys.exit(f"unknown tag: {block}")
        else:
            (items if block.startswith("- ") else paragraphs).append(block)
    return [linked(each, links) for each in (*paragraphs, "\n".join(items)) if each]


def as_shown(declaration: str) -> str:
    """A function loses its export macro or its body, and its arguments stay aligned."""
    if not (prefix := re.match("CAROM_API |static inline ", declaration)):
        return declaration
    prototype = declaration.split("\n{")[0].removesuffix(";") + ";"
    return prototype.removeprefix(prefix[0]).replace("\n" + " " * prefix.end(), "\n")


def section(header: Header, links: dict[str, str]) -> Iterator[str]:
    yield f"## {header.path.name}"
    yield from prose(header.comment, links)
    names = (f"[`{name}`]({links[name]})" for entry in header.entries for name in entry.names())
    yield textwrap.fill(", ".join(names), 120, break_long_words=False, break_on_hyphens=False)
    for entry in header.entries:
        yield f"### {entry.heading()}"
        yield "\n".join(["```c", *(as_shown(each[0]) for each in entry.declarations), "```"])
        yield from prose(entry.comment, links)


def page() -> str:
    headers = [read_header(path) for path in sorted(HEADERS.glob("*.h"))]
    links = find_links(headers)
    (whole,) = (header for header in headers if header.path.name == WHOLE_INTERFACE)
    headers.remove(whole)
    index = (
        f"| {linked(header.path.name, links)} | {linked(blocks(header.comment)[0], links)} |"
        for header in headers
    )
    parts = [
        "# C reference",
        f"`scripts/{Path(__file__).name}` writes this page from [the headers](../{HEADERS}), so "
        "make changes there.\nThe [tutorial](tutorial.md) shows the calls at work.",
        f"```c\n#include <carom/{WHOLE_INTERFACE}>\n```",
        *prose(whole.comment, links),
        "\n".join(["| Header | Subject |", "|---|---|", *index]),
        *(part for header in headers for part in section(header, links)),
    ]
    return "\n\n".join(parts) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only tell whether it is up to date")
    if not parser.parse_args().check:
        PAGE.write_text(page(), encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != page():
        sys.exit(f"{PAGE} is out of date; run {sys.argv[0]}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
