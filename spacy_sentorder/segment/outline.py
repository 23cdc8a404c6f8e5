"""What headings say, and which of their sections can move without breaking the markup."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain

from .lines import LINE_END, has_stop
from .tree import Leaf

_COMMAND = re.compile(r"\\\w+\*?\s*(?:\[[^][]*\]\s*)?\{(.*)\}", re.DOTALL)
_NUMBER = re.compile(
    r"""\A(?:(?:chapter|part|section|step)\s+)?
    (?: (\d{1,2}(?:\.\d+)*)[.):]? | ([ivx]+|[a-z])[.):] )\s+""",
    re.IGNORECASE | re.VERBOSE,
)
_BACK_MATTER = re.compile(
    r"\\(?:end\{document|appendix|backmatter|(?:print)?bibliography|begin\{thebibliography)"
)
_DEFINITION = re.compile(r"\[[^][]+\]:")
_TARGETS = re.compile(
    r"""(?: (?: <(a|span|div)\s+(?:id|name)=[^<>]*+>\s*</\1> | \([^()\s]+\)=
    | \\phantomsection | \\hypertarget\{[^{}]*\}\{\} )\s* )++""",
    re.VERBOSE,
)
_COMMENTS = re.compile(r"(?:(?:%.*+|<!--(?:(?!-->)[\s\S])*+-->)\s*)++")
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
_TEMPLATE = re.compile(r"\{%-?\s*(?:(?P<closes>end)|(?P<parts>els|elif|when))?(?P<name>\w*)")
_REGION = re.compile(
    r"""(?:<!--|\{/\*)[^<>\r\n]{0,40}?\b
    (?: (?P<opens>start|begin|disable|off) | end | enable | on ) \b
    (?: (?=\s*(?:-->|\*/)) | (?<!\ on)(?<!\ off)(?!-) )""",
    re.VERBOSE | re.IGNORECASE,
)
_NEVER_CLOSED = {"br", "hr", "img", "input", "link", "meta", "source", "p", "li", "col", "wbr"}


def title_of(text: str, heading: Leaf) -> str:
    """A heading's words, without its markup."""
    from .latex_syntax import title_words  # every spaCy user imports this module
    from .markdown_syntax import heading_words

    source = text[heading.opens : heading.end]
    command = _COMMAND.fullmatch(source)
    words = title_words(command[1]) if command else heading_words(source)
    return " ".join(words.split())


def number_of(text: str, heading: Leaf) -> str:
    """The number or letter that opens a heading, if any."""
    found = _NUMBER.match(title_of(text, heading))
    return found[1] or found[2] if found else ""


def section_text(text: str, leaves: Sequence[Leaf]) -> str:
    """What a model reads of a section. Its heading's number would give its place away."""
    first = next((leaf for leaf in leaves if leaf.heading or leaf.text), leaves[0])
    title = _NUMBER.sub("", title_of(text, first)) if first.heading else ""
    titles = [title if has_stop(title) else f"{title}."] if title else []
    return " ".join([*titles, *(leaf.text for leaf in leaves if leaf.text)]) or "."


def movable(text: str, leaves: Sequence[Leaf], sections: list[range]) -> Iterator[list[range]]:
    """The runs of these neighbouring sections that read the same in any order."""
    sections = [
        range(*(_with_anchor(text, leaves, i) for i in (s.start, s.stop))) for s in sections
    ]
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


def _with_anchor(text: str, leaves: Sequence[Leaf], index: int) -> int:
    """Where a heading starts, with the link targets above it and any comment directly above."""
    if index == len(leaves) or not leaves[index].heading:
        return index
    first = start = index
    while start and not (leaf := leaves[start - 1]).text and not (leaf.depth or leaf.heading):
        source = text[leaf.start : leaf.end]
        banner = _line_ends(text, leaves, start) < 2 and _COMMENTS.fullmatch(source)
        if not (banner or _TARGETS.fullmatch(source)):
            break
        start -= 1
        first = start if _line_ends(text, leaves, start) > 1 else first
    return first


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
    blocks = [text[own.start : own.end] for own in fixed if not _is_indented_code(text, own)]
    markup = "\n".join(_VERBATIM.sub("", LINE_END.sub("\n", block)) for block in blocks)
    depths: Counter[str] = Counter()
    for found in _BRACKET.finditer(markup):
        closes = found["closes"] or found["ends"] or (found["colons"] and not found["name"])
        depths[(found["tag"] or found["environment"] or ":").lower()] += -1 if closes else 1
    unbalanced = any(depth for name, depth in depths.items() if name not in _NEVER_CLOSED)
    regions = filter(None, map(_REGION.match, blocks))
    unbalanced |= not _nests([1 if own["opens"] else -1] for own in regions)
    unbalanced |= not _nests(_template_steps(text, own) for own in _TEMPLATE.finditer(markup))
    return not (unbalanced or _UNCLOSED.search(markup) or _SETTING.search(markup))


def _template_steps(text: str, tag: re.Match[str]) -> list[int]:
    """A Liquid or Jinja tag opens a block if the text has one that ends it."""
    if tag["closes"] or tag["parts"]:
        return [-1] if tag["closes"] else [-1, 1]
    return [1] if tag["name"] and f"end{tag['name']}" in text else []


def _nests(steps: Iterable[list[int]]) -> bool:
    depths = [0, *accumulate(chain.from_iterable(steps))]
    return min(depths) == depths[-1] == 0


def _is_indented_code(text: str, leaf: Leaf) -> bool:
    return text.endswith(("    ", "\t"), 0, leaf.start) and text[leaf.start] != "\\"
