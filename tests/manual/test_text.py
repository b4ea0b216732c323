"""What the pages name and link to must exist."""

import functools
import re

import pytest
from pages import FENCED, PAGES, ROOT

# Where the names come from: the C interface, the build, and the variables of the environment.
SOURCES = ["include/carom/*.h", "CMakeLists.txt", "*/CMakeLists.txt", "cmake/*", "Makefile"]
SOURCES += ["bench/*.cmake", "src/base/*.c", "tests/support/*", "tests/*/conftest.py"]

# Not a pattern, a file, an anchor or the reader's own variable.
NAME = r"(?<![#{-])\b(?:carom_[a-z0-9_]+|CAROM_[A-Z0-9_]+)\b(?!\*|\.\w)"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def names():
    text = "".join(path.read_text("utf-8") for pattern in SOURCES for path in ROOT.glob(pattern))
    return set(re.findall(r"\w+", re.sub(r"/\*\*\W.*?\*/", "", text, flags=re.DOTALL)))


def without_code(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


@functools.cache
def anchors(page):
    headings = re.findall(r"^#+ (.*)", without_code(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@each_page
def test_c_names_exist(page, names):
    assert set(re.findall(NAME, page.read_text(encoding="utf-8"))) - names == set()


@pytest.mark.parametrize("page", sorted({*PAGES, *ROOT.glob("*.md")}), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in set(re.findall(r"\]\((?!https?:)([^)]*)\)", without_code(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / (path or page.name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", without_code(readme).split("## Manual")[1])
    assert sorted(listed) == sorted(page.name for page in others)
