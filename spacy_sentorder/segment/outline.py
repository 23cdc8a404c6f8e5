"""What headings say, and which of their sections can move without breaking the markup."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from .lines import LINE_END, has_stop
from .tree import Leaf

_COMMAND = re.compile(r"\\\w+\*?\s*(?:\[[^][]*\]\s*)?\{(.*)\}", re.DOTALL)
_LATEX_MARKUP = re.compile(r"\\label\{[^{}]*\}|\\[a-zA-Z]+(?=\{)|(?<!\\)[{}]|\\(?=[&%#_])")
_NUMBER = re.compile(
    r"\A(?:(?:chapter|part|section|step)\s+)?(?:\d{1,2}(?:\.\d+)*[.):]?|(?:[ivx]+|[a-z])[.):])\s+",
    re.IGNORECASE,
)
_BACK_MATTER = re.compile(
    r"\\(?:end\{document|appendix|backmatter|(?:print)?bibliography|begin\{thebibliography)"
)
_DEFINITION = re.compile(r"\[[^][]+\]:")
_SETTING = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def|let)(?![a-zA-Z])")
_VERBATIM = re.compile(
    r"(?ms)(`{3,}+|~{3,}+).*?^[>\s]*\1|`[^`\n]+`|<!--.*?-->|\$\$.*?\$\$|(?<!\\)%%.*?%%"
)
_UNCLOSED = re.compile(r"```|~~~|<!--|\$\$")
_BRACKET = re.compile(
    r"""(?:<|\{\{[<%]\s*(?=/?(?:tabs?|note|details|expand)\b))
        (?P<closes>/)?(?P<tag>[a-zA-Z][\w.-]*+)(?:\s[^<>]*|%\}\})?(?<!/)(?:>|(?<=\}))
    | \\(?:begin|(?P<ends>end))\{(?P<environment>[^{}]*)\}
    | ^[ \t]*(?P<colons>:{3,}+)[ \t]*(?P<name>\S)?""",
    re.VERBOSE | re.MULTILINE,
)
_NEVER_CLOSED = {"br", "hr", "img", "input", "link", "meta", "source", "p", "li", "col", "wbr"}


def title_of(text: str, heading: Leaf) -> str:
    """A heading's words, without its markup."""
    from .markdown_syntax import heading_words  # every spaCy user imports this module

    source = text[heading.opens : heading.end]
    command = _COMMAND.fullmatch(source)
    words = _LATEX_MARKUP.sub("", command[1]) if command else heading_words(source)
    return " ".join(words.split())


def section_text(text: str, leaves: Sequence[Leaf]) -> str:
    """What a model reads of a section. Its heading's number would give its place away."""
    title = _NUMBER.sub("", title_of(text, leaves[0])) if leaves[0].heading else ""
    titles = [title if has_stop(title) else f"{title}."] if title else []
    return " ".join([*titles, *(leaf.text for leaf in leaves if leaf.text)]) or "."


def movable(text: str, leaves: Sequence[Leaf], sections: list[range]) -> Iterator[list[range]]:
    """The runs of these neighbouring sections that read the same in any order."""
    units = [_without_back_matter(text, leaves, section) for section in sections]
    # Only a "#" or a command is a heading right below a line of text, and none is below HTML.
    tight = all(
        text.startswith(("#", "\\"), leaves[unit.start].start)
        and (leaves[unit[-1]].text or not text.startswith("<", leaves[unit[-1]].start))
        for unit in units
    )
    run: list[range] = []
    for unit, section in zip(units, sections, strict=True):
        apart = all(_line_ends(text, leaves, edge) > 1 - tight for edge in (unit.start, unit.stop))
        if moves := apart and _self_contained(text, leaves[unit.start : unit.stop]):
            run.append(unit)
        if not moves or unit != section or section is sections[-1]:
            if len(run) > 1:
                yield run
            run = []


def _without_back_matter(text: str, leaves: Sequence[Leaf], section: range) -> range:
    """The bibliography and the links' addresses belong to the document."""

    def opens(index: int, pattern: re.Pattern[str]) -> bool:
        return not leaves[index].text and bool(pattern.match(text, leaves[index].start))

    stop = next((index for index in section if opens(index, _BACK_MATTER)), section.stop)
    if stop == len(leaves):
        first = 1 + next(index for index in reversed(section) if not opens(index, _DEFINITION))
        stop = next(i for i in range(first, stop + 1) if _line_ends(text, leaves, i) > 1)
    return range(section.start, stop)


def _line_ends(text: str, leaves: Sequence[Leaf], index: int) -> int:
    """Before this leaf. The text's edges count as a blank line, and none counts in a quotation."""
    if index < len(leaves) and text.startswith(">", leaves[index].opens):
        return 0
    if index in (0, len(leaves)):
        return 2
    return len(LINE_END.findall(text, leaves[index - 1].end, leaves[index].opens))


def _self_contained(text: str, leaves: Sequence[Leaf]) -> bool:
    """Whether it closes all that it opens, and defines nothing for the text after it."""
    fixed = (leaf for leaf in leaves if not (leaf.text or leaf.heading))
    blocks = (text[own.start : own.end] for own in fixed if not _is_indented_code(text, own))
    markup = "\n".join(_VERBATIM.sub("", LINE_END.sub("\n", block)) for block in blocks)
    depths: Counter[str] = Counter()
    for found in _BRACKET.finditer(markup):
        closes = found["closes"] or found["ends"] or (found["colons"] and not found["name"])
        depths[(found["tag"] or found["environment"] or ":").lower()] += -1 if closes else 1
    unbalanced = any(depth for name, depth in depths.items() if name not in _NEVER_CLOSED)
    return not (unbalanced or _UNCLOSED.search(markup) or _SETTING.search(markup))


def _is_indented_code(text: str, leaf: Leaf) -> bool:
    return text.endswith(("    ", "\t"), 0, leaf.start) and text[leaf.start] != "\\"
