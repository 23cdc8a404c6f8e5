"""The lines of a text, with their places in it."""

import re
from typing import NamedTuple

_LINE = re.compile(r"[^\S\r\n]*\ufeff?([^\r\n]*)(?:\r\n?|\n|$)")
LINE_END = re.compile(r"\r\n?|\n")
STOP = re.compile(r"""[.!?…。！？]["'”’»)\]]*$""")


class Line(NamedTuple):
    start: int
    """Where the line's text begins, after any indent."""
    text: str
    indent: int

    @property
    def width(self) -> int:
        return self.indent + len(self.text)

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def blocks(text: str) -> list[list[Line]]:
    """The runs of lines between blank lines."""
    found: list[list[Line]] = [[]]
    for match in _LINE.finditer(text):
        if stripped := match[1].rstrip():
            found[-1].append(Line(match.start(1), stripped, match.start(1) - match.start()))
        elif found[-1]:
            found.append([])
    return [block for block in found if block]
