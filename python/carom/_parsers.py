"""Python's own parsers, as the library's readers of files use them. Damage is a ValueError."""

from __future__ import annotations

import importlib.util
import io
import json
import os
import pyexpat
import re
import subprocess
import sys
import tempfile
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import Any

_KERNELS = {"step": "cascadio", "ifc": "ifcopenshell"}
_BYTES_PER_READ = 1 << 20
_ZIP_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    made: dict[str, Any] = {}
    for key, value in pairs:
        if key in made:
            raise ValueError(f'duplicate object key "{key}"')
        made[key] = value
    return made


def parse_json(text: str, strict: bool) -> Any:
    """All numbers are floats."""
    try:
        return json.loads(
            text, parse_int=float, object_pairs_hook=_without_repeats if strict else None
        )
    except json.JSONDecodeError as error:
        cause = "the text ends too soon; is it cut short?" if error.pos >= len(text) else error.msg
        raise ValueError(f"line {error.lineno}, column {error.colno}: {cause}") from None


def mend_string(text: str, strict: bool) -> str:
    """For one that C cannot hold."""
    if strict:
        raise ValueError("a string holds the character \\u0000, or half of a surrogate pair")
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def open_xml() -> pyexpat.XMLParserType:
    parser = pyexpat.ParserCreate("UTF-8", intern=None)
    parser.ordered_attributes = parser.buffer_text = True
    return parser


def feed_xml(parser: pyexpat.XMLParserType, piece: bytes, last: bool) -> None:
    try:
        parser.Parse(piece, last)
    except pyexpat.ExpatError as error:
        cause = pyexpat.ErrorString(error.code)
        raise (MemoryError if cause == pyexpat.errors.XML_ERROR_NO_MEMORY else ValueError)(
            cause
        ) from None


def open_zip(data: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_DAMAGE as error:
        raise ValueError(error) from None


def list_zip(archive: zipfile.ZipFile) -> list[tuple[str, int]]:
    return [(entry.filename, entry.file_size) for entry in archive.infolist()]


def read_zip(archive: zipfile.ZipFile, index: int, content: memoryview) -> None:
    """The view is released, since its memory does not outlive the call."""
    facts = archive.infolist()[index]
    # zipfile unpacks any other method without a bound.
    if facts.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        content.release()
        raise ValueError("it is compressed by another method than deflate")
    try:
        with content, archive.open(facts) as entry:
            filled = 0
            while piece := entry.read(_BYTES_PER_READ):
                content[filled : filled + len(piece)] = piece
                filled += len(piece)
            if filled != len(content):
                raise ValueError("it is not of the size that the archive claims")
    except _ZIP_DAMAGE as error:
        raise ValueError(str(error) or "it is cut short") from None


def convert_cad(kind: str, data: bytes) -> bytes:
    """Gives binary glTF. A kernel prints as it works and may crash, so it gets its own process."""
    if importlib.util.find_spec(_KERNELS[kind]) is None:
        raise ValueError(
            f"reading {kind.upper()} needs {_KERNELS[kind]}; "
            f"install it with: pip install 'carom[{kind}]'"
        )
    with tempfile.TemporaryDirectory() as folder:
        source, result, remark = (
            Path(folder, name) for name in (f"model.{kind}", "model.glb", "remark")
        )
        source.write_bytes(data)
        done = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("_cad.py"), source, result, remark],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        said = remark.read_text(encoding="utf-8") if remark.exists() else ""
        if done.returncode != 0:
            last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise ValueError(said or f"{_KERNELS[kind]} failed on it: {last_words or 'it crashed'}")
        if said:
            warnings.warn(said, stacklevel=1)
        return result.read_bytes()
