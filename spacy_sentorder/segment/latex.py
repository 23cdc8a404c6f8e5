"""Read LaTeX."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from pylatexenc import latexwalker as nodes

from .blocks import Blocks, Place
from .latex_syntax import CONTAINERS, parse_body
from .lines import has_stop, with_newlines
from .prose import Markup, read_paragraph
from .tree import Leaf

_HEADINGS = [
    "part",
    "chapter",
    "section",
    "subsection",
    "subsubsection",
    "paragraph",
    "subparagraph",
]
_COMMANDS = re.compile(
    r"""if\w*|else|fi|par|(?:no)?indent|centering|ragged\w+|(?:new|clear|cleardouble)page|pagebreak
    |(?:big|med|small)skip|v(?:space|skip|fill)|input|include\w*|[gex]?def|let|(?:re)?new\w+|set\w+
    |provide\w+|bibliography\w*|bibitem|printbibliography|appendix|make\w+|title|author|date|keywords
    |lstset|lstdefine\w+|Declare\w+|caption|(?:begin|end)group|[be]group|color|selectlanguage|\w+(?:series|shape|family|size)
    |bf|it|em|rm|sf|tt|sc|sl|tiny|small|large|Large|LARGE|huge|Huge""",
    re.VERBOSE,
)
"""Macros that act on the place where they stand, or on all that follows it."""
_INLINE = "label", "newline", "linebreak", "newcite"
_DROP_CAPS = "IEEEPARstart", "PARstart", "lettrine", "dropcap"
_STYLES = re.compile(
    r"emph|text(?:it|bf|sl|sc|sf|rm|up|md|normal|color)|underline|uline|mbox|hl|href|enquote"
)
_CODE = re.compile(r"texttt|url|path|nolinkurl|[vV]erb|\w+inline|ensuremath")
_STAND_INS = [
    (re.compile(names), text)
    for names, text in (
        (r"[cC]ite(?:t|alt|author)|[tT]extcite|newcite", "Smith"),
        (r"\w*cite\w*", "[1]"),
        (r"(?:auto|name|[cC]|v)ref", "Section 1"),
        (r"\w*ref", "1"),
        (r"footnote\w*|thanks|index|xspace|protect|relax|todo|marginpar|[-@/!'`^\"~=.]", ""),
        (r"l?dots|textellipsis", "..."),
        (r"[ ,;:\n]|q?quad|hspace|hfill", "\u00a0"),
        (r"og|flqq|guillem[eo]tleft", "«"),
        (r"fg|frqq|guillem[eo]tright", "»"),
        (r"glqq|quotedblbase", "„"),
        (r"grqq|textquotedblleft", "“"),
        (r"textquotedblright", "”"),
        (r"glq", "‚"),
        (r"grq", "‘"),
        (r"eg", "e.g."),
        (r"ie", "i.e."),
        (r"etal", "et al."),
    )
]
_TYPOGRAPHY = {"``": "“", "''": "”", "`": "‘", "---": "—", "--": "–", "~": "\u00a0"}
_TYPOGRAPHY |= {"<<": "«", ">>": "»"}
_LETTERS = {"ss": "ß", "oe": "œ", "OE": "Œ", "ae": "æ", "AE": "Æ", "o": "ø", "aa": "å", "i": "i"}
_IN_TEXT = re.compile(r"<<|>>|``|''|`|---?|~|[_^&]|\n\s*\n")
_MATHS_MACRO = re.compile(
    r"\\(?:\w*newcommand|def)\*?\s*\{?\\(\w+)\}?[^{}]{0,20}\{\s*\\(?:begin|end|\[|\])"
)
_GOES_ON = re.compile(r"\s*(?:\\[ /,]|\\xspace\b)?\s*[a-z\d(,.;:!?')~-]")
_REST_OF_LINE = re.compile(r"[ \t]*(?:%|\n|\Z)")


def read_latex(text: str, lang: str) -> list[Leaf]:
    """Raises a ValueError, with the line, if braces, maths or environments don't close."""
    reader = _Reader(text, lang)
    reader.read(parse_body(reader.source), "top")
    return reader.blocks.finish()


class _Reader:
    """Gathers each paragraph's nodes, until a blank line or a block ends it."""

    def __init__(self, text: str, lang: str) -> None:
        self.source, self.lang = with_newlines(text), lang
        self.blocks = Blocks(text)
        self.maths_macros = set(_MATHS_MACRO.findall(self.source))
        self.markup = Markup()
        self.start = 0
        self.unfinished = False

    def read(self, own: Sequence[Any], place: Place) -> None:
        if not own:
            return
        self.start = own[0].pos + self.source.startswith("\ufeff", own[0].pos)
        for node in own:
            start, end = self._extent(node)
            if isinstance(node, nodes.LatexCharsNode):
                self._characters(start, end, place)
            elif not self._is_block(node):
                self._inline(node)
            else:
                self._end_paragraph(start, _inner(place))
                self._block(node)
                self.start, place = end, _inner(place)
        self._end_paragraph(own[-1].pos + own[-1].len, place)

    def _is_block(self, node: Any) -> bool:
        if isinstance(node, nodes.LatexMathNode):
            return bool(node.displaytype == "display")
        if isinstance(node, nodes.LatexGroupNode):
            return any(isinstance(inner, nodes.LatexEnvironmentNode) for inner in node.nodelist)
        if not isinstance(node, nodes.LatexMacroNode):
            return isinstance(node, nodes.LatexEnvironmentNode)
        name = node.macroname
        if name in self.maths_macros:
            return False
        if (
            name in _HEADINGS
            or name == "item"
            or (_COMMANDS.fullmatch(name) and name not in _INLINE)
        ):
            return True
        # An unknown macro is a word where a sentence runs through it, and otherwise a command.
        unknown = name.isalpha() and _stand_in(name) is None and name not in _INLINE
        known = not unknown or _STYLES.fullmatch(name) or _CODE.fullmatch(name)
        return not (known or self._runs_through(node)) and self._ends_line(node)

    def _runs_through(self, node: Any) -> bool:
        return self.unfinished or bool(_GOES_ON.match(self.source, self._extent(node)[1]))

    def _ends_line(self, node: Any) -> bool:
        return bool(_REST_OF_LINE.match(self.source, self._extent(node)[1]))

    def _block(self, node: Any) -> None:
        start, end = self._extent(node)
        name = getattr(node, "macroname", None)
        if name == "abstract" and node.nodeargd.argnlist:
            self._container(node.nodeargd.argnlist[-1].nodelist, start, end)
        elif getattr(node, "environmentname", None) in CONTAINERS:
            self._container(node.nodelist, start, end)
        else:
            self.blocks.add_fixed(start, end, _HEADINGS.index(name) + 1 if name in _HEADINGS else 0)

    def _container(self, own: Sequence[Any], start: int, end: int) -> None:
        """An abstract or a list."""
        items = [i for i, node in enumerate(own) if getattr(node, "macroname", None) == "item"]
        self.blocks.add_fixed(start, own[0].pos if own else end)
        self.read(own[: items[0]] if items else own, "top")
        for first, stop in pairwise([*items, len(own)]):
            marker, body = own[first], own[first + 1 : stop]
            self.blocks.open_item(marker.pos)
            plain = self.source[slice(*self._extent(marker))] == "\\item"  # with no label
            text = self.source[body[0].pos : body[-1].pos + body[-1].len] if body else ""
            self.read(
                body, "item" if plain and not re.search(r"\n\s*\n", text.strip()) else "other"
            )
            self.blocks.close_item()
        self.blocks.add_fixed(own[-1].pos + own[-1].len if own else end, end)

    def _characters(self, start: int, end: int, place: Place | None) -> None:
        """`place` is None inside a group, where no paragraph ends."""
        for match in _IN_TEXT.finditer(self.source, max(start, self.start), end):
            if match[0] in _TYPOGRAPHY:
                self.markup.show(*self._local(*match.span()), _TYPOGRAPHY[match[0]])
            elif not match[0].isspace():
                self.markup.loose = True  # maths, which some macro has opened
            elif place:
                self._end_paragraph(match.start(), place)
                self.start = match.end()
        if words := self.source[max(start, self.start) : end].strip():
            self.unfinished = not has_stop(words.rstrip("'"))

    def _inline(self, node: Any) -> None:
        extent = self._extent(node)
        start, end = self._local(*extent)
        name = getattr(node, "macroname", "")
        groups = node.nodeargd.argnlist if name and node.nodeargd else []
        if isinstance(node, nodes.LatexCharsNode):
            self._characters(*extent, None)
        elif isinstance(node, nodes.LatexCommentNode) or name == "label":
            self.markup.aside(start, end)
        elif name in ("\\", "newline", "linebreak"):
            self.markup.breaks.append((start, end))
        elif isinstance(node, nodes.LatexGroupNode) or (groups and _STYLES.fullmatch(name)):
            group = groups[-1] if groups else node
            self.markup.bonds.append((start, end))
            marks = "“”" * (name == "enquote")
            self.markup.show(start, group.pos + 1 - self.start, marks[:1])
            self.markup.show(group.pos + group.len - 1 - self.start, end, marks[1:])
            for inner in group.nodelist:
                self._inline(inner)
            switch = self.source.startswith(("{\\bf", "{\\it", "{\\em"), node.pos)
            if (name and not marks) or switch:
                self.markup.styled[start] = end, "bf" in self.source[node.pos : node.pos + 7]
        elif name in _LETTERS:  # the space after it is no part of the text
            self.markup.show(start, start + node.len, _LETTERS[name])
        elif (text := _stand_in(name)) is not None:
            self.markup.show(start, end, text)
        elif name and not name.isalpha():
            self.markup.show(start, end, name)  # an escaped character
        elif _COMMANDS.fullmatch(name):
            self.markup.show(start, end)  # its effect ends with its group
        else:
            self.markup.show(start, end, "X", code=True)
            self.markup.loose |= name in self.maths_macros
            # A macro on its own line, or before a capital, may be a command after all.
            own_line = self.source[max(0, node.pos - 40) : node.pos].rstrip(" \t").endswith("\n")
            doubtful = (own_line and self._ends_line(node)) or not self._runs_through(node)
            if name in _DROP_CAPS or (name and doubtful and not _CODE.fullmatch(name)):
                self.markup.anchors.append((start, end))
            self.unfinished = True

    def _end_paragraph(self, end: int, place: Place) -> None:
        source = self.source[self.start : end]
        paragraph = read_paragraph(source, self.start, self.markup, self.lang)
        if leaves := paragraph.leaves:
            # Straight after a macro's name, a letter would lengthen it.
            # And a group there may be its argument.
            start = leaves[0].start
            if self.source[start - 1 : start].isalpha() or self.source[start] == "{":
                leaves[0], place = leaves[0]._replace(held=True), "other"
            commented = self.markup.anchors and place == "item"
            self.blocks.add_paragraph(paragraph, leaves[0].opens, "other" if commented else place)
        self.markup, self.unfinished = Markup(), False

    def _extent(self, node: Any) -> tuple[int, int]:
        """Without the white space that a macro or a comment swallows."""
        own = self.source[node.pos : node.pos + node.len]
        swallows = isinstance(node, nodes.LatexMacroNode | nodes.LatexCommentNode) and len(own) > 2
        return node.pos, node.pos + len(own.rstrip() if swallows or own[0] == "%" else own)

    def _local(self, start: int, end: int) -> tuple[int, int]:
        return start - self.start, end - self.start


def _inner(place: Place) -> Place:
    return "other" if place == "item" else place


def _stand_in(name: str) -> str | None:
    return next((text for names, text in _STAND_INS if names.fullmatch(name)), _LETTERS.get(name))
