"""The reader for each format, and how a text shows which it is in."""

import re
from collections.abc import Callable

from .apparatus import settle_apparatus
from .lines import LINE_END
from .plain import read_plain
from .tree import Leaf, fixed, settle_gaps

Reader = Callable[[str, str], list[Leaf]]
"""Takes a text and its language, and gives leaves that cover all but its white space."""
READERS: dict[str, Reader] = {}
SUFFIXES: dict[str, str] = {}

_LINE = r"(?:^|\r)\ufeff?"
_LATEX = re.compile(
    rf"{_LINE}[ \t]*\\(?:documentclass|begin|chapter|(?:sub)*section|paragraph)\*?[\[{{]",
    re.MULTILINE,
)
_MARKDOWN_BLOCK = re.compile(
    rf"""{_LINE}\ {{0,3}}(?:
        \#{{1,6}}[ \t]+\S | ``` | ~~~ | ={{3,}}[ \t\r]*$ | \|?\ ?:?-{{3,}}:?\ ?\| | [-*+]\ \[[xX]\]
      | \$\$ | \[\^\w+\]: | ::: | !!!\ \w | :\ +\S
    )| \A\ufeff?(?:---|\+\+\+)[ \t]*[\r\n]+(?:\#|\[|[\w"'\ .-]{{1,60}}[:=])""",
    re.MULTILINE | re.VERBOSE,
)
_MARKDOWN_INLINE = re.compile(
    r"""\]\((?:https?:|[\w./\#-]+[./\#]\w)[^\s()]{0,2000}+[\s)]
    | <!--\s*sentorder\b | </(?:a|span|p|div|li|h[1-6]|pre|code|script|style|table|body|html)>""",
    re.VERBOSE,
)
_FENCE = re.compile(rf"{_LINE} {{0,3}}```", re.MULTILINE)
_HEADING = re.compile(rf"{_LINE}#{{1,6}} ", re.MULTILINE)


def register_format(name: str, *suffixes: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        READERS[name] = reader
        SUFFIXES.update(dict.fromkeys(suffixes, name))
        return reader

    return register


register_format("text", ".txt", ".text")(read_plain)


@register_format("markdown", ".md", ".markdown", ".mdx", ".qmd", ".rmd")
def _read_markdown(text: str, lang: str) -> list[Leaf]:
    from .markdown import read_markdown  # every spaCy user imports this module

    return read_markdown(text, lang)


@register_format("latex", ".tex", ".ltx")
def _read_latex(text: str, lang: str) -> list[Leaf]:
    from .latex import read_latex

    return read_latex(text, lang)


def read(text: str, lang: str, kind: str | None = None) -> list[Leaf]:
    """The leaves of a text's tree. Without a `kind`, the text's own marks choose the reader."""
    if kind:
        leaves = READERS[kind](text, lang) or fixed(text, 0, len(text))
        return settle_apparatus(text, settle_gaps(text, leaves))
    if _LATEX.search(text) and not (_FENCE.search(text) or _HEADING.search(text)):
        try:
            return read(text, lang, "latex")
        except ValueError:
            return fixed(text, 0, len(text))
    if (LINE_END.search(text) and _MARKDOWN_BLOCK.search(text)) or _MARKDOWN_INLINE.search(text):
        leaves = read(text, lang, "markdown")
        if not _only_indented(text, leaves):
            return leaves
    return read(text, lang, "text")


def _only_indented(text: str, leaves: list[Leaf]) -> bool:
    """Plain text with an underlined title and indented paragraphs would parse as all code."""
    blocks = [leaf for leaf in leaves if not leaf.heading]
    indented = (not leaf.text and text.endswith(("    ", "\t"), 0, leaf.opens) for leaf in blocks)
    return bool(blocks) and all(indented) and "#" not in text
