"""Threads, and the progress of long work."""

from __future__ import annotations

import operator
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from carom import _core

_BAR_WIDTH = 30
_SECONDS_PER_REPORT = 0.1

_listener: ContextVar[Callable[[float], object] | None] = ContextVar("progress", default=None)


def instruction_set() -> str:
    """The vector code in use: "avx512", "avx2", "neon" or "plain"."""
    return _core.instruction_set()


def threads() -> int:
    """How many threads share a batch or a build."""
    return _core.threads()


def set_threads(count: int | None) -> None:
    """Sets how many threads share a batch or a build, which never changes a result.

    None restores the default: the variable CAROM_THREADS, or else one for each processor that
    the affinity mask and a container's CPU quota allow.
    """
    if count is not None and not 1 <= operator.index(count) <= _core.MAX_THREADS:
        raise ValueError(f"the number of threads is {count}, but must be 1 to {_core.MAX_THREADS}")
    _core.set_threads(count or 0)


class _Bar:
    def __init__(self, label: str) -> None:
        self.label = f"{label} " if label else ""
        self.drawn = False

    def __call__(self, fraction: float) -> None:
        bar = "#" * int(fraction * _BAR_WIDTH)
        self.drawn = True
        print(f"\r{self.label}[{bar:<{_BAR_WIDTH}}] {fraction:4.0%}", end="", file=sys.stderr)
        sys.stderr.flush()


@contextmanager
def progress(show: str | Callable[[float], object] = "") -> Iterator[None]:
    """Within `with carom.progress():`, a call that takes over 0.1 s draws a bar on standard error.

    Args:
        show: The bar's label. Or a function to call instead, ten times a second, with the part of
            the current stage that is done, and with 1 at the end. If it raises, the work stops.
    """
    if not isinstance(show, str) and not callable(show):
        raise TypeError(f"show must be a label or a function, but it is {type(show).__name__}")
    listener = _Bar(show) if isinstance(show, str) else show
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
        if isinstance(listener, _Bar) and listener.drawn:
            print(file=sys.stderr)


@contextmanager
def own_progress() -> Iterator[Callable[[float], None]]:
    """For a loop that reports its own progress, in place of that of the calls within it."""
    listener, due, reported = _listener.get(), time.monotonic() + _SECONDS_PER_REPORT, False

    def report(fraction: float) -> None:
        nonlocal due, reported
        if listener is not None and fraction < 1 and time.monotonic() >= due:
            listener(fraction)
            due, reported = time.monotonic() + _SECONDS_PER_REPORT, True

    token = _listener.set(None)
    try:
        yield report
        if listener is not None and reported:
            listener(1.0)
    finally:
        _listener.reset(token)


def _report(fraction: float) -> None:
    if (listener := _listener.get()) is None:
        return
    token = _listener.set(None)  # The listener's own queries are not reported to it.
    try:
        listener(fraction)
    finally:
        _listener.reset(token)


_core.set_progress_hook(_report)
