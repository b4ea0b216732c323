"""The carom program: `python -m carom`, and the `carom` command."""

from __future__ import annotations

import os
import signal
import sys
import warnings

from carom import _core


def _show_warning(message: object, *_: object, **__: object) -> None:
    print(f"carom: warning: {message}", file=sys.stderr)


def main() -> int:
    # The program leaves Ctrl-C to the system, or catches it itself.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.showwarning = _show_warning
    return _core.program(tuple(map(os.fsencode, sys.argv[1:])))


if __name__ == "__main__":
    sys.exit(main())
