import pytest
from pages import ROOT


@pytest.fixture
def folder(tmp_path):
    """Stands for the root of the repository, and takes the files that the pages write."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return tmp_path
