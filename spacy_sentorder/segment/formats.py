"""The reader for each format, and how a text shows which it is in."""

import re
from collections.abc import Callable
from importlib import import_module

from .lines import LINE_END
from .tree import Leaf, fixed, settle_gaps

READERS = {
    "text": "plain.read_plain",
    "markdown": "markdown.read_markdown",
    "latex": "latex.read_latex",
}
"""By name, since each imports its parser. A reader takes a text and its language."""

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
    | </(?:a|span|p|div|li|h[1-6]|pre|code|script|style|table|body|html)>""",
    re.VERBOSE,
)
_FENCE = re.compile(rf"{_LINE} {{0,3}}```", re.MULTILINE)
_HEADING = re.compile(rf"{_LINE}#{{1,6}} ", re.MULTILINE)


def read(text: str, lang: str, kind: str | None = None) -> list[Leaf]:
    """The leaves of a text's tree. Without a `kind`, the text's own marks choose the reader."""
    if kind:
        module, _, function = READERS[kind].partition(".")
        reader: Callable[[str, str], list[Leaf]]
        reader = getattr(import_module(f".{module}", __package__), function)
        return settle_gaps(text, reader(text, lang))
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
