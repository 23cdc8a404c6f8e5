"""The LaTeX parser. It looks inside only the environments and arguments that can hold prose."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db
from pylatexenc.latexwalker import LatexWalker, LatexWalkerError, LatexWalkerParseError
from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec, ParsedMacroArgs

LISTS = "itemize", "enumerate", "description", "compactitem", "compactenum"
WRAPPERS: tuple[str, ...] = (
    "spacing",
    "onehalfspace",
    "doublespace",
    "singlespace",
    "sloppypar",
    "linenumbers",
)
WRAPPERS += "multicols", "CJK", "CJK*", "frontmatter", "appendices", "refsection"
CONTAINERS = "abstract", "abstract*", *LISTS, *WRAPPERS

_VERBATIM = re.compile(r"verbatim|listing|minted|comment|alltt|filecontents|code", re.IGNORECASE)
_RAW_ARGUMENTS = "url", "path", "nolinkurl", "href", "lstinline", "mintinline", "verb", "Verb"
_DEFINITIONS = (
    "def gdef edef newcommand renewcommand providecommand newenvironment renewenvironment "
    "newcolumntype lstset lstdefinestyle lstdefinelanguage DeclareRobustCommand"
)
_BODY = re.compile(r"^[^%\n]*?\\begin\s*\{document\}", re.MULTILINE)
_END = re.compile(r"^[^%\n]*?(\\end\s*\{document\})", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n)++")
_NAME = re.compile(r"\\([^\W\d_]+|\\)(\s*)\Z")
_END_IF = re.compile(r"\\(?:fi|else)\b|\Z")
_OPTION = re.compile(r"\[(?:[^\[\]{}]|\{(?:[^{}]|\{[^{}]*\})*\}){0,1000}\]")
_NEXT_ARGUMENT = re.compile(r"[ \t]*\n?[ \t]*(?=[{\[])")
_DEFINED = re.compile(r"\*?\s*(?:\\[a-zA-Z@]+|\\.)?[#\d ]*")
_BRACES, _BRACES_OR_COMMENT = re.compile(r"\\.|[{}]"), re.compile(r"\\.|[{}]|%.*")


def title_words(source: str) -> str:
    """What a reader sees of a heading's argument, less its notes."""
    return str(_title_reader()(source))


@cache
def _title_reader() -> Callable[[str], object]:
    known = latexwalker.get_default_latex_context_db()
    known.add_context_category("titles", [MacroSpec("thanks", "{")], prepend=True)
    notes = "footnote", "thanks", "cite", "citep", "citet", "index"
    macros = [MacroTextSpec(name, discard=True) for name in notes]
    macros += [MacroTextSpec(name, discard=False) for name in ("texttt", "textsf", "mbox")]
    macros += [MacroTextSpec(name, name) for name in ("LaTeX", "TeX")]
    context = get_default_latex_context_db()
    context.add_context_category("titles", macros, prepend=True)
    return partial(LatexNodes2Text(context).latex_to_text, latex_context=known)


def parse_body(text: str) -> list[Any]:
    """The nodes between \\begin{document} and \\end{document}, or of all of a partial file."""
    body = _BODY.search(text)
    start = body.end() if body else 0
    ends = [end.start(1) for end in _END.finditer(text, start)]
    # After a comment or a macro, the parser takes only two line ends in a row for a blank line.
    source = _BLANK_LINES.sub(lambda own: "".join(sorted(own[0], key="\n".__ne__)), text)
    walker = LatexWalker(source[: ends[-1] if ends else None], _context(), tolerant_parsing=False)
    try:
        return list(walker.get_latex_nodes(start)[0])
    except (LatexWalkerError, RecursionError) as error:
        opened = getattr(error, "open_contexts", None)
        at = (opened[0][1] if opened else getattr(error, "pos", None)) or start
        cause = getattr(error, "msg", "it is nested too deeply")
        line = text.count("\n", 0, at) + 1
        raise ValueError(f"The LaTeX can't be parsed from line {line}: {cause}.") from None


class _Arguments:
    """Adapts a function that finds where some arguments end, and parses those that it needs."""

    def __init__(self, scan: Callable[[LatexWalker, int, Any], tuple[list[Any], int]]) -> None:
        self._scan = scan

    def parse_args(self, w: LatexWalker, pos: int, parsing_state: Any = None) -> tuple[Any, ...]:
        groups, end = self._scan(w, pos, parsing_state)
        return ParsedMacroArgs(groups, "{" * len(groups)), pos, end - pos


@cache
def _context() -> LatexContextDb:
    context = LatexContextDb()
    macros = [MacroSpec(name, _Arguments(_verbatim)) for name in _RAW_ARGUMENTS]
    macros += [MacroSpec(name, _Arguments(_definition)) for name in _DEFINITIONS.split()]
    environments = [
        EnvironmentSpec(name, _Arguments(_wrapper if name in WRAPPERS else _options))
        for name in CONTAINERS
    ]
    macros.append(MacroSpec("iffalse", _Arguments(_switched_off)))
    context.add_context_category("sentorder", macros=macros, environments=environments)
    context.set_unknown_macro_spec(MacroSpec("", _Arguments(_adjacent)))
    context.set_unknown_environment_spec(EnvironmentSpec("", _Arguments(_whole_environment)))
    return context


def _adjacent(walker: LatexWalker, at: int, state: Any) -> tuple[list[Any], int]:
    """Any macro is taken to own the stars, options and groups that follow it at once."""
    text = walker.s
    groups: list[Any] = []
    name = _NAME.search(text, max(0, at - 200), at)
    if state.in_math_mode or not name:
        return [], at
    spaced, grouped = name[2], name[1] not in ("item", "\\")
    at += text.startswith("*", at) and not spaced
    while True:
        # A title may stand apart from its star or option.
        ahead = _NEXT_ARGUMENT.match(text, at) if grouped and not groups else None
        if option := _OPTION.match(text, at):
            at = option.end()
        elif grouped and text.startswith("{", opens := ahead.end() if ahead else at):
            more, at = _adjacent_group(walker, opens, state)
            groups += more
        else:
            return groups, at


def _wrapper(walker: LatexWalker, at: int, state: Any) -> tuple[list[Any], int]:
    while walker.s.startswith("{", at := _options(walker, at, state)[1]):
        at = _group_end(walker.s, at, _BRACES)
    return [], at


def _switched_off(walker: LatexWalker, at: int, state: Any) -> tuple[list[Any], int]:
    """What \\iffalse hides need not be valid."""
    end = _END_IF.search(walker.s, at)
    return [], end.start() if end else at


def _options(walker: LatexWalker, at: int, state: Any) -> tuple[list[Any], int]:
    option = _OPTION.match(walker.s, at)
    return [], option.end() if option else at


def _verbatim(walker: LatexWalker, at: int, state: Any) -> tuple[list[Any], int]:
    """The argument of \\verb or \\url, in which % and $ are only characters."""
    text, start = walker.s, at
    at = _options(walker, at + text.startswith("*", at), state)[1]
    if text.startswith("{", at):
        at = _group_end(text, at, _BRACES)
        if text.endswith("\\href", 0, start):
            return _adjacent_group(walker, at, state)
        if not text.endswith("\\mintinline", 0, start):
            return [], at
        if text.startswith("{", at):
            return [], _group_end(text, at, _BRACES)
    return [], text.find(text[at : at + 1], at + 1, at + 1000) + 1 or at


def _adjacent_group(walker: LatexWalker, at: int, state: Any) -> tuple[list[Any], int]:
    if not walker.s.startswith("{", at):
        return [], at
    group, start, length = walker.get_latex_braced_group(at, parsing_state=state)
    return [group], start + length


def _definition(walker: LatexWalker, at: int, state: Any) -> tuple[list[Any], int]:
    """A definition may open an environment that it doesn't close."""
    text = walker.s
    at = _DEFINED.match(text, at).end()  # type: ignore[union-attr]
    while argument := _NEXT_ARGUMENT.match(text, at):
        option = _OPTION.match(text, argument.end())
        at = option.end() if option else _group_end(text, argument.end(), _BRACES_OR_COMMENT)
    return [], at


def _whole_environment(walker: LatexWalker, at: int, state: Any) -> tuple[list[Any], int]:
    text = walker.s
    name = text[text.rindex("{", 0, at) + 1 : at - 1]
    edges = rf"\\(begin|end)\s*\{{{re.escape(name)}\}}"
    verbatim, level = _VERBATIM.search(name), 1
    for edge in re.compile(edges if verbatim else rf"{edges}|\\.|%.*").finditer(text, at):
        level += (edge[1] == "begin" and not verbatim) - (edge[1] == "end")
        if not level:
            return [], edge.start()
    raise LatexWalkerParseError(s=text, pos=at, msg=f"\\begin{{{name}}} is never ended")


def _group_end(text: str, start: int, marks: re.Pattern[str]) -> int:
    level = 0
    for mark in marks.finditer(text, start):
        level += (mark[0] == "{") - (mark[0] == "}")
        if mark[0] == "}" and level <= 0:
            return mark.end()
    raise LatexWalkerParseError(s=text, pos=start, msg="a brace is never closed")
