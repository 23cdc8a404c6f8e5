"""Wrap a hard-wrapped paragraph again, as its writer had it."""

import re
import textwrap
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .lines import LINE_END, RAGGED
from .tree import Leaf
from .wraps import BROKEN_WORD, LAST_ADDRESS

_BREAK = re.compile(r"[ \t]*(\r\n?|\n)([ \t>]*)")
_MEANT_BREAK = re.compile(r"(?:\\|<br ?/?>)[\r\n]|\$\$|<!--|\{/\*|\\\\|\0|\n\s*\n")
_KEPT_BREAK = re.compile(
    rf"(?:  |{LAST_ADDRESS.pattern}(?=[\s>]+[A-Z])|(?=[\r\n][\s>]*{LAST_ADDRESS.pattern}))"
    + _BREAK.pattern
)
_ADDRESS = re.compile(r"\]\([^)\s]*|<\w+:[^>\s]*>")
_UNBROKEN = re.compile(
    r"""(`++).+?\1 | \$[^\s$][^$]{0,200}(?<=\S)\$ | <[A-Za-z/][^<>]*> | \]\([^()]*\)
    | \[\[[^][]*\]\] | \{[{%].*?[}%]\} | \\(?:verb|lstinline)\*?(\S).*?\2
    | [-‐\\]\ +                                  # it would be a broken word or a hard break
    | \ +(?=[-+*_=~`]+(?:\ |$) | [-–—•·#>|:%<!$=] | ``` | ~~~ | \[\^ | \{[{%/] | (?:import|export)\b
          | [(\[]?(?:\d+|[A-Za-z]|[ivx]+)[.)\]](?:\ |$))   # it would start a block
    """,
    re.VERBOSE,
)
_LINK_TEXT = re.compile(r"\[[^][]*\]\(")


class Fill(NamedTuple):
    width: int
    column: int
    """Where the first word stands."""
    newline: str
    indent: str
    """What each later line opens with."""

    def apply(self, paragraph: str) -> str:
        """Line breaks stay after two spaces, and around a web address that has no stop."""
        if _MEANT_BREAK.search(paragraph) or BROKEN_WORD.search(paragraph):
            return paragraph
        pieces: list[str] = []
        done, column = 0, self.column
        for kept in _KEPT_BREAK.finditer(paragraph):
            run = paragraph[done : kept.start(1)].rstrip(" \t")
            pieces += self._wrap(run, column), paragraph[done + len(run) : kept.end()]
            done, column = kept.end(), len(kept[2])
        return "".join([*pieces, self._wrap(paragraph[done:], column)])

    def _wrap(self, run: str, column: int) -> str:
        lines = textwrap.wrap(
            _glued(_BREAK.sub(" ", run)),
            self.width,
            initial_indent=" " * column,
            subsequent_indent=self.indent,
            expand_tabs=False,
            replace_whitespace=False,
            break_long_words=False,
            break_on_hyphens=False,
        )
        return self.newline.join(lines)[column:].replace("\0", " ")

    def for_line(self, text: str, leaves: Sequence[Leaf]) -> "Fill | None":
        """For another paragraph of the text, if that was too short to be wrapped."""
        start, end = leaves[0].start, leaves[-1].end
        column = _column(text, start)
        fits = column + end - start <= self.width / RAGGED and not LINE_END.search(text, start, end)
        return self._replace(column=column) if fits and not _has_comment(text, leaves) else None


def fill_of(text: str, leaves: Sequence[Leaf]) -> Fill | None:
    """None unless the paragraph's lines end for lack of room, and for no other reason."""
    start, end = leaves[0].start, leaves[-1].end
    inner = next(filter(None, (_BREAK.search(text, own.start, own.end) for own in leaves)), None)
    if not inner or _has_comment(text, leaves) or _MEANT_BREAK.search(text, start, end):
        return None
    column = _column(text, start)
    lines = [line.rstrip() for line in LINE_END.split("x" * column + text[start:end])]
    # A link may pass the width, since formatters leave it whole.
    words = [_glued(_glued(line.lstrip(" \t>")), _LINK_TEXT).split() or [""] for line in lines]
    sizes = list(map(len, lines))
    width = max((size for size, own in zip(sizes, words, strict=True) if own[1:]), default=0)
    full = [a + 1 + len(b[0]) > RAGGED * width for a, b in zip(sizes, words[1:], strict=False)]
    ends = [bool(LINE_END.search(text, a.end, b.start)) for a, b in pairwise(leaves)]
    by_sentence = all(ends) and (len(ends) > 1 or not all(full))
    if not width or by_sentence or 2 * sum(full) < len(full):
        return None
    return Fill(width, column, inner[1], inner[2])


def _glued(line: str, unbroken: re.Pattern[str] = _UNBROKEN) -> str:
    return unbroken.sub(lambda match: match[0].replace(" ", "\0"), line)


def _column(text: str, start: int) -> int:
    before = LINE_END.split(text[max(0, start - 200) : start])[-1]
    return len(before.removeprefix("\ufeff"))


def _has_comment(text: str, leaves: Sequence[Leaf]) -> bool:
    """A percent sign that isn't read may hide the rest of its line."""
    source = _ADDRESS.sub("", text[leaves[0].start : leaves[-1].end])
    return source.count("%") > sum(leaf.text.count("%") for leaf in leaves)
