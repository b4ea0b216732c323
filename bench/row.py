"""One line of the Python benchmarks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np


def compare(ours: Any, theirs: Any = None) -> tuple[bool, str]:
    return theirs is None or np.allclose(ours, theirs, rtol=0, atol=1e-5), ""


class Row(NamedTuple):
    name: str
    queries: int
    ours: Callable[[], Any]
    theirs: Callable[[], Any] | Mapping[str, Callable[[], Any]] | None = None
    """The peer, or several of its settings by name, of which the fastest that agrees counts."""
    target: str = ""
    judge: Callable[..., tuple[bool, str]] = compare
    """Takes each contender's answers, and gives whether carom's stand, with a remark."""
    rounds: int = 5
