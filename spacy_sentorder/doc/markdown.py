"""Cut Markdown into sentences that can move, and blocks that can't."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from .layout import Gap, Piece
from .lines import LINE_END
from .markers import Range, list_markers
from .splitter import sentence_starts

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\A\ufeff?(---|\+\+\+)[ \t]*[\r\n]+(?:#|\[|[\w\"' .-]{1,60}[:=])"
    r".*?[\r\n](?:\1|\.\.\.)(?=\s|\Z)",
    re.DOTALL,
)
_TELLTALE = re.compile(
    r"(?:^|\r)\ufeff? {0,3}(?:#{1,6}[ \t]+\S|```|~~~|={3,}[ \t\r]*$|\|? ?:?-{3,}:? ?\|"
    r"|[-*+] \[[xX]\])",
    re.MULTILINE,
)
_IMAGE = r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])?"
# Blocks that CommonMark would take for prose.
_EXTENSIONS = re.compile(
    rf"""(?:^|(?<=[\r\ufeff]))[ \t>]*(?:
        \$\$(?s:.{{0,5000}}?)\$\$                                        # maths
      | \[\^[^\]\s]+\]:.*(?:\r?\n[ \t]*\S.*)*                            # a footnote
      | (?: ::: | !!! | \{{[%{{\#:] | \[!\w+\] )[^\r\n]*                 # admonitions, templates
      | \[?{_IMAGE}(?:\]\([^()]*\))?[ \t]*(?=[\r\n]|\Z)                  # an image on its own line
    )""",
    re.MULTILINE | re.VERBOSE,
)
_PREFIX = re.compile(r"\ufeff?(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=\s)))*[ \t]*(?:\[[ xX]\] +)?")
_TICKED = re.compile(r"\[[xX]\]")
_CONTINUATION = re.compile(r"(?<=[\r\n])[ \t]*>[> \t]*")
_INLINE = re.compile(r"[*_~`\[<\\&]")
_OPENER = re.compile(r"[*_~`\[<]")
_FOOTNOTE = re.compile(r"\[\^[^\]\s]+\]")
_DECORATION = re.compile(
    rf"""{_IMAGE} | {_FOOTNOTE.pattern} | (?<!\S)[*_~\[]+(?=\S) | \]\([^()\s]*\)
    | (?<=\S)[*_~]+(?!\w) | </?[A-Za-z]\w*(?:\s[^<>]*)?> | <!--[^<>]*--> | \\(?=[\r\n])""",
    re.VERBOSE,
)
_MATHS = re.compile(r"\$(?=[^\s\d])[^$\r\n]*[^\s$]\$(?!\d)")
_NOT_MARKUP = ("text", "softbreak", "hardbreak")
_LOOKAHEAD = 20_000
"""Inline markup is taken to close within this many characters."""


def looks_like_markdown(text: str) -> bool:
    """Whether it has front matter, a heading, a fence or a table, as plain text does not."""
    return bool(LINE_END.search(text) and (_TELLTALE.search(text) or _FRONT_MATTER.match(text)))


def markdown_pieces(text: str, lang: str) -> list[Piece]:
    """Pieces that cover all but white space. Sentences move only within a run of paragraphs, or of
    one-sentence list items, where they are valid Markdown in any place."""
    source = _EXTENSIONS.sub(_blanks, _FRONT_MATTER.sub(_blanks, text))
    markers = list_markers(source)
    lines = [0, *(match.end() for match in LINE_END.finditer(text)), len(text)]
    references: dict[str, Any] = {}
    tokens = _parser().parse(source.removeprefix("\ufeff"), references)
    pieces: list[Piece] = []
    done, last, run = 0, 0, None
    for index, token in enumerate(tokens):
        if token.type not in ("paragraph_open", "heading_open") or not token.map:
            continue
        start, end = (lines[line] for line in token.map)
        if token.type == "heading_open":
            found = _fixed(text, start, end, heading=True)
        else:
            own = markers[bisect_left(markers, (start,)) : bisect_left(markers, (end,))]
            found = list(_sentences(source, start, end, own, lang, references))
        if not found:
            continue
        between = _fixed(text, done, start)
        ticked = _TICKED.search(text, found[0].opens, found[0].start)  # the tick is this task's
        previous, run = run, None if ticked else _run(tokens, index, found)
        # A paragraph is three tokens, and a list item two more. Any other token ends the run.
        if run and run == previous and not between and index - last == 3 + 2 * (run == "sentence"):
            found[0] = found[0]._replace(gap=run)
        pieces += between + found
        done, last = end, index
    return pieces + _fixed(text, done, len(text))


def _run(tokens: Sequence["Token"], index: int, found: list[Piece]) -> Gap | None:
    """The gap between this paragraph and its like, if its sentences may mix with theirs."""
    if not found[0].text:
        return None
    if not tokens[index].level:
        return "paragraph"
    around = tokens[index - 1].type, tokens[index + 3].type
    return "sentence" if around == ("list_item_open", "list_item_close") and not found[1:] else None


def _sentences(
    text: str, start: int, end: int, listed: list[Range], lang: str, references: dict[str, Any]
) -> Iterator[Piece]:
    """A paragraph's sentences. Those that inline markup joins stay one."""
    prefix = _PREFIX.match(text, start, end)
    body = prefix.end() if prefix else start
    source = _CONTINUATION.sub(_blanks, text[body:end]).rstrip()
    if not _plain(source, references):
        return
    bare = _DECORATION.sub(_blanks, _MATHS.sub(lambda match: "X" * len(match[0]), source))
    markers = {a - body: b - body for a, b in listed if a >= body}
    cuts = [0]
    for cut in sentence_starts(bare, lang)[1:]:
        while cut > cuts[-1] and bare[cut - 1] == " " and not source[cut - 1].isspace():
            cut -= 1
        left, right = source[cuts[-1] : cut], source[cut : cut + _LOOKAHEAD]
        if left.strip() and _separable(left, right, cut in markers, references):
            cuts.append(cut)
    gap: Gap = "barrier"
    for cut, stop in pairwise([*cuts, len(source)]):
        own = source[markers.get(cut, cut) : stop]
        first = stop - len(own.lstrip())
        own = own.strip().removesuffix("\\").rstrip()
        opens = body + cut if cut else end - len(text[start:end].lstrip("\ufeff \t"))
        yield Piece(opens, body + first, body + first + len(own), _plain(own, references), gap)
        gap = "sentence"


def _separable(left: str, right: str, listed: bool, references: dict[str, Any]) -> bool:
    """Whether both sides keep their markup apart, and the right one could start a paragraph."""
    if not (listed or right[0].isalpha()):
        blocks = _parser().parse(right[:200])
        if not blocks or blocks[0].type != "paragraph_open":
            return False

    def markup(source: str) -> list[str]:
        return [t.type for t in _inline(source, references) if t.type not in _NOT_MARKUP]

    tokens = _inline(left, references) if _INLINE.search(left) else []
    unclosed = any(token.type == "text" and _OPENER.search(token.content) for token in tokens)
    return not unclosed or markup(left) + markup(right) == markup(left + right)


def _plain(source: str, references: dict[str, Any]) -> str:
    """The words of inline Markdown."""
    if not _INLINE.search(source):
        return source
    return "".join(
        token.content
        if token.type in ("text", "code_inline")
        else " " * token.type.endswith("break")
        for token in _inline(_FOOTNOTE.sub("", source), references)
    ).strip()


def _inline(source: str, references: dict[str, Any]) -> list["Token"]:
    return _parser().parseInline(source, references)[0].children or []


def _fixed(text: str, start: int, end: int, heading: bool = False) -> list[Piece]:
    block = text[start:end].rstrip()
    first = start + len(block) - len(block.removeprefix("\ufeff").lstrip())
    last = start + len(block)
    return [Piece(first, first, last, "", "barrier", heading)] if first < last else []


def _blanks(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[0])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
