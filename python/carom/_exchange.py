"""The text that STEP and IFC share, ISO 10303-21.

The kernels skip damaged geometry or crash on it, and may refuse a file for damage to anything else.
So the one is refused here, and the other is kept from them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

# Some exporters do not double an apostrophe, so a string ends only where an attribute can.
_STRING = rb"'[^']*(?:'(?:'|(?!\s*[,)/']))[^']*)*'"
_PROSE_OR_END = re.compile(rb"(%b)|/\*.*?(?:\*/|\Z)|(;)" % _STRING, re.S)
_ENTITY = re.compile(rb"#(\d{1,20})=(.*)", re.S)
_SOUND = re.compile(rb"""!?\w*\([\w#$*.,()+\-'"!]*\)""")
_REFERENCE = re.compile(rb"#(\d{1,20})")


def _escaped(run: re.Match[bytes]) -> bytes:
    try:
        letters = run[0].decode()
    except UnicodeDecodeError:
        letters = run[0].decode("latin-1")
    return b"\\X2\\%b\\X0\\" % letters.encode("utf-16-be").hex().upper().encode()


def _as_ascii(data: bytes) -> bytes:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    return data if data.isascii() else re.sub(rb"[\x80-\xff]+", _escaped, data)


def _statements(text: bytes) -> Iterator[tuple[bytes, int]]:
    """Each in capitals, with empty strings and no space or comment, and then where it ends."""
    pieces, start = [], 0
    for found in _PROSE_OR_END.finditer(text):
        pieces += [text[start : found.start()], b"''" if found[1] else b""]
        start = found.end()
        if found[2]:
            yield b"".join(pieces).translate(None, b" \t\r\n").upper(), start
            pieces.clear()


def _is_sound(code: bytes) -> bool:
    return bool(_SOUND.fullmatch(code)) and code.count(b"(") == code.count(b")")


class ExchangeFile:
    def __init__(self, data: bytes) -> None:
        self.entities: dict[int, bytes] = {}  # By number, as _statements() gives them.
        self._text = _as_ascii(data)
        self._garbled: dict[int, tuple[int, int]] = {}
        if b"ISO-10303-21" not in self._text[:4096].upper().replace(b"END-ISO", b""):
            raise ValueError("it does not start with ISO-10303-21, as a STEP or IFC file does")
        self._end, in_data = 0, False
        for code, end in _statements(self._text):
            start, self._end = self._end, end
            if entity := _ENTITY.fullmatch(code):
                self.entities[int(entity[1])] = entity[2]
                if not _is_sound(entity[2]):
                    self._garbled[int(entity[1])] = start, end
            elif code == b"END-ISO-10303-21":
                return
            elif in_data and code not in (b"ENDSEC", b""):
                raise ValueError(f"line {self._line(end)}: expected an entity")
            elif code:
                in_data = code.startswith(b"DATA")
        raise ValueError("the file is cut short: it has no END-ISO-10303-21")

    def _line(self, offset: int) -> int:
        return self._text.count(b"\n", 0, offset) + 1

    def name_of(self, number: int) -> str:
        kind = self.entities[number].lstrip(b"(").partition(b"(")[0]
        return f"{kind[:80].decode()} #{number}"

    def check_geometry(self, roots: list[int], links: Callable[[bytes], bytes]) -> set[int]:
        """Gives what the roots lead to, and refuses any of it that is garbled or missing.

        `links` gives the part of an entity whose references lead to geometry.
        """
        reached, waiting = set(roots), list(roots)
        while waiting:
            number = waiting.pop()
            code = links(self.entities[number])
            if code and number in self._garbled:
                line = self._line(self._garbled[number][1])
                raise ValueError(f"line {line}: {self.name_of(number)} is garbled")
            for target in map(int, _REFERENCE.findall(code)):
                if target not in self.entities:
                    name = self.name_of(number)
                    raise ValueError(f"{name} refers to #{target}, which is not in the file")
                if target not in reached:
                    reached.add(target)
                    waiting.append(target)
        return reached

    def sound_text(self) -> bytes:
        """The file without its garbled entities, and without whatever follows its end."""
        pieces, start = [], 0
        for begin, end in sorted(self._garbled.values()):
            pieces.append(self._text[start:begin])
            start = end
        return b"".join([*pieces, self._text[start : self._end], b"\n"])
