"""What headings say, and which of their sections can move without breaking the markup."""

import re
from collections.abc import Iterator, Sequence

from .labels import HEADING_NUMBER
from .lines import LINE_END, has_stop, with_newlines
from .pairs import REGION, find_closers, is_self_contained
from .tree import Leaf

_COMMAND = re.compile(r"\\\w+\*?\s*(?:\[[^][]*\]\s*)?\{(.*)\}", re.DOTALL)
_TITLE_FIELD = re.compile(
    r"""(?:---|\+\+\+)(?s:.*?)^\ ?title[ \t]*[:=][ \t]*(["']?)(?P<title>[^\s>|](?:.*\S)?)\1\s*$""",
    re.MULTILINE,
)
_TITLE_COMMAND = re.compile(
    r"""^[ \t]*\\title\s*(?:\[[^][]*+\]\s*)?
    \{( (?: [^{}] | \{ (?: [^{}] | \{[^{}]*+\} )*+ \} )*+ )\}""",
    re.MULTILINE | re.VERBOSE,
)
_CLOSING_TITLE = re.compile(
    r"""r[eé]f[eé]r[eê]nc(?:es|ias) | bibliogra(?:ph(?:y|ie)|f[ií]a) | riferimenti | sources | links
    | (?:works|literature)\ cited | further\ reading | see\ also | (?:foot|end)?notes
    | acknowledge?ments?
    | literatur(?:verzeichnis)? | quellen | (?:appendix|annexe?|anhang|anexo|appendice)\b.*""",
    re.IGNORECASE | re.VERBOSE,
)
_BACK_MATTER = re.compile(
    r"""(?:\{\s*+(?:\\[a-z]++\s*+)*?)?
    \\(?:end\{document|endinput|appendix|(?:front|main|back)matter|(?:print)?bibliography
       | begin\{thebibliography)""",
    re.VERBOSE,
)
_DEFINITION = re.compile(r"\[[^][]+\]:")
_TARGETS = re.compile(
    r"""(?: (?: <(a|span|div)\s(?=[^<>]*\b(?:id|name)=)[^<>]*+>(?:(?<=/>)|\s*</\1>) | \([^()\s]+\)=
    | \\phantomsection | \\(?:hypertarget|addcontentsline|markboth)(?:\{[^{}]*\})++
    | %\ ?[-=%*]{3}.*+ )\s* )++""",
    re.VERBOSE,
)
"""These belong to the heading below, as does any comment directly above it."""
_COMMENTS = re.compile(r"(?:(?:%(?!\s*[!&]).*+|<!--(?s:(?!-->).)*+-->|\{/\*.*\*/\})\s*)++")


def title_of(text: str, heading: Leaf) -> str:
    """A heading's words, without its markup."""
    source = text[heading.opens : heading.end - heading.trailing]
    if command := _COMMAND.fullmatch(source):
        from .latex_syntax import title_words  # every spaCy user imports this module

        words = title_words(command[1])
    else:
        from .markdown_syntax import heading_words

        words = heading_words(source)
    return " ".join(words.split())


def given_title(text: str, first: Leaf) -> str:
    """The title in a text's first leaf, if that is front matter or a LaTeX preamble."""
    source = "" if first.text or first.heading else with_newlines(text[first.opens : first.end])
    if field := _TITLE_FIELD.match(source):
        return field["title"]
    if not (source.startswith(("\\", "%")) and (command := _TITLE_COMMAND.search(source))):
        return ""
    from .latex_syntax import title_words  # every spaCy user imports this module

    return " ".join(title_words(command[1]).split())


def number_of(text: str, heading: Leaf) -> str:
    """The number or letter that opens a heading, if any."""
    found = HEADING_NUMBER.match(title_of(text, heading))
    return found["number"] if found else ""


def section_text(text: str, leaves: Sequence[Leaf]) -> str:
    """What a model reads of a section. Its heading's number would give its place away."""
    first = next((leaf for leaf in leaves if leaf.heading or leaf.text), leaves[0])
    title = _unnumbered(text, first) if first.heading else ""
    titles = [title if has_stop(title) else f"{title}."] if title else []
    return " ".join([*titles, *(leaf.text for leaf in leaves if leaf.text)]) or "."


def movable(text: str, leaves: Sequence[Leaf], sections: list[range]) -> Iterator[list[range]]:
    """The runs of these neighbouring sections that read the same in any order."""
    if sections[-1].stop == len(leaves):
        while sections and _CLOSING_TITLE.fullmatch(_unnumbered(text, leaves[sections[-1].start])):
            sections = sections[:-1]
    sections = [
        range(*(_with_anchor(text, leaves, i) for i in (s.start, s.stop))) for s in sections
    ]
    units = [_without_back_matter(text, leaves, section) for section in sections]
    # Only a "#" or LaTeX is a heading right below a line of text, and none is below HTML.
    tight = all(
        text.startswith(("#", "\\", "%"), leaves[unit.start].start)
        and (leaves[unit[-1]].text or not text.startswith("<", leaves[unit[-1]].start))
        for unit in units
    )
    run: list[range] = []
    closers = find_closers(text)
    for unit, section in zip(units, sections, strict=True):
        apart = all(_line_ends(text, leaves, edge) > 1 - tight for edge in (unit.start, unit.stop))
        own = leaves[unit.start : unit.stop]
        apart = apart and not _BACK_MATTER.search(text, own[0].start, own[-1].end)
        if moves := apart and is_self_contained(text, own, closers):
            run.append(unit)
        if not moves or unit != section or section is sections[-1]:
            if len(run) > 1:
                yield run
            run = []


def _unnumbered(text: str, heading: Leaf) -> str:
    return HEADING_NUMBER.sub("", title_of(text, heading))


def _with_anchor(text: str, leaves: Sequence[Leaf], index: int) -> int:
    """Where this leaf starts, with the link targets and the banner above it."""
    while 0 < index < len(leaves) and _line_ends(text, leaves, index - 1):
        leaf = leaves[index - 1]
        source = text[leaf.start : leaf.end]
        banner = _line_ends(text, leaves, index) < 2 and _COMMENTS.fullmatch(source)
        if leaf.text or leaf.depth or REGION.match(source):
            break
        if not (banner or _TARGETS.fullmatch(source)):
            break
        index -= 1
    return index


def _without_back_matter(text: str, leaves: Sequence[Leaf], section: range) -> range:
    """The bibliography and the links' addresses belong to the document."""

    def opens(index: int, pattern: re.Pattern[str]) -> bool:
        return not leaves[index].text and bool(pattern.match(text, leaves[index].start))

    back = (_with_anchor(text, leaves, index) for index in section if opens(index, _BACK_MATTER))
    stop = next(back, section.stop)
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
    between = text[leaves[index - 1].end : leaves[index].opens]
    return len(LINE_END.findall(between)) if between.isspace() else 0
