"""The lines of a text, with their places in it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_LINE = re.compile(r"[^\S\r\n]*\ufeff?([^\r\n]*)(?:\r\n?|\n|$)")
LINE_END = re.compile(r"\r\n?|\n")
STOPS = ".!?…。！？｡।॥؟۔։።။។"
DASHES = "–", "—", "―"
EMOJI = r"[\u2600-\u27bf\U0001f000-\U0001faff]"
INVISIBLE = "\u200b\u200e\u200f\u2060"
CLOSING = rf"""(?:
    ["'”’»›)\]」』）] | [*_`]++ | == | \^\^ | </\w++> | \x1b\[[\d;]*+m | &nbsp;  # markup
  | [⁰¹²³⁴-⁹†‡]++(?:[,⁻˒][⁰¹²³⁴-⁹]++)* | \[[^\[\]\n]{{1,30}}\](?::\s?\d[\d–-]*+)?     # notes
  | \s{{1,3}}\[[\d\s,;.…–-]{{1,30}}\](?=\s*+(?:\Z|[^a-z,;:]))
  | (?:[“‘«‹]|\s»)(?!\S)                                                   # German, French
  | \s(?:…|\.\.\.)(?!\S)
  | [^\S\r\n]?{EMOJI}[\ufe0f\u200d]*+ | [{INVISIBLE}]
){{0,12}}+"""
"""What may follow a stop and still belong to its sentence. It is a verbose pattern."""
STOP = re.compile(rf"(?<![{STOPS}])([{STOPS}]++)({CLOSING})\Z", re.VERBOSE)

RAGGED = 0.8
"""Lines wrapped by hand or in a proportional font reach this share of the longest one."""

Range = tuple[int, int]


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


def line_starts(text: str) -> list[int]:
    """A byte order mark is no part of the first line."""
    return [int(text.startswith("\ufeff")), *(match.end() for match in LINE_END.finditer(text))]


def has_stop(text: str) -> bool:
    return bool(STOP.search(text[-60:]))


def stop_for(sentence: str) -> str:
    return "。" if "\u3040" <= sentence[-1] <= "\u9fff" else "."


def blank(text: str, ranges: Iterable[Range]) -> str:
    """The text with spaces in these ranges, other than its line ends, so that offsets hold."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(ranges):
        start = max(start, done)
        pieces += text[done:start], re.sub(r"[^\r\n]", " ", text[start:end])
        done = max(done, end)
    return "".join(pieces) + text[done:]


def with_newlines(text: str) -> str:
    """The text with "\\n" for each line end, and the same offsets."""
    return text.replace("\r\n", "\n ").replace("\r", "\n")
