"""Turns STEP or IFC into binary glTF, in metres. It is a program of its own:

    _cad.py SOURCE RESULT REMARK

SOURCE is a scratch copy, in a folder that may be written. REMARK gets the cause of a failure or,
after a success, any warning.
"""

from __future__ import annotations

import sys
from pathlib import Path

from carom import _ifc, _step


def main(source: Path, result: Path, remark: Path) -> int:
    try:
        glb, warning = (_step if source.suffix == ".step" else _ifc).convert(source)
    except ValueError as error:
        remark.write_text(str(error), encoding="utf-8")
        return 1
    result.write_bytes(glb)
    remark.write_text(warning, encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
