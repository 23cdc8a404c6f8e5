"""Whether a stretch of text closes all the markup that it opens. Where in doubt, it doesn't."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from .lines import LINE_END
from .tree import Leaf

_SETTING = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def|let)(?![a-zA-Z])")
_VERBATIM = re.compile(
    r"(?ms)(`{3,}+|~{3,}+).*?^[>\s]*\1|`[^`\n]+`|<!--.*?-->|\$\$.*?\$\$|(?<!\\)%%.*?%%"
)
_UNCLOSED = re.compile(r"```|~~~|<!--|\$\$")
_BRACKET = re.compile(
    r"""(?<!\{\{)<(?P<closes>/)?(?P<tag>[a-zA-Z][\w.-]*+)(?:\s[^<>]*)?(?<!/)>
    | \\(?:begin|(?P<ends>end))\{(?P<environment>[^{}]*)\}
    | ^[ \t]*(?P<colons>:{3,}+)[ \t]*(?P<name>\S)?""",
    re.VERBOSE | re.MULTILINE,
)
_NEVER_CLOSED = {"br", "hr", "img", "input", "link", "meta", "source", "p", "li", "col", "wbr"}
_DIRECTIVE = re.compile(
    r"""\{%-?\s*(?:(?P<end>end)|(?P<middle>els|elif|when))?(?P<liquid>\w*)
    | \{\{[<%]\s*(?P<slash>/\s*)?(?P<hugo>[\w-]++)(?![^{}]*/\s*[>%]\}\})
    | \\(?: (?P<tex_opens>if(?!f\b)[a-zA-Z@]*+(?!\s*\{)|begingroup|bgroup)
          | (?P<tex_middle>else) | fi | endgroup | egroup ) \b""",
    re.VERBOSE,
)
_CLOSER = re.compile(r"\{%-?\s*(end\w*)|[<%]\s*/\s*([\w-]+)\s*[>%]")
REGION = re.compile(
    r"""(?:<!--|\{/\*) [^<>\r\n]{0,40}? (?<![a-z])
      (?: (?P<opens> (?:start|begin|disable|region)(?![a-z-]) | (?:off|=\ no)(?=\s*(?:-->|\*/))
                   | (?<=[-\s])toc(?=\s*-->) )
        | (?:end|enable|endregion|tocstop|/toc)(?![a-z-]) | (?:on|=\ yes)(?=\s*(?:-->|\*/)) )
    | %+[ \t]*[\w-]+:?[\ -](?:(?P<off>off)|on)[ \t]*(?![^\r\n])""",
    re.VERBOSE | re.IGNORECASE,
)
"""A comment that opens or closes a region for some tool."""


def find_closers(text: str) -> set[str]:
    """The names in the template tags that end a block."""
    return {liquid or hugo for liquid, hugo in _CLOSER.findall(text)}


def is_self_contained(text: str, leaves: Sequence[Leaf], closers: set[str]) -> bool:
    """It must define nothing for the text after it, either."""
    sources = [(own, text[own.start : own.end]) for own in leaves if not _is_indented(text, own)]
    plain = [(own, _VERBATIM.sub("", LINE_END.sub("\n", source))) for own, source in sources]
    markup = "\n".join(source for own, source in plain if not (own.text or own.heading))
    steps = [*_brackets(markup), *_directives("\n".join(source for _, source in plain), closers)]
    for region in filter(None, (REGION.match(source) for _, source in sources)):
        steps.append(("region", 1 if region["opens"] or region["off"] else -1))
    depths: Counter[str] = Counter()
    for name, step in steps:
        depths[name] += step
        if depths[name] < 0:
            return False
    return not (depths.total() or _UNCLOSED.search(markup) or _SETTING.search(markup))


def _brackets(markup: str) -> Iterator[tuple[str, int]]:
    for found in _BRACKET.finditer(markup):
        closes = found["closes"] or found["ends"] or (found["colons"] and not found["name"])
        if (name := (found["tag"] or found["environment"] or ":").lower()) not in _NEVER_CLOSED:
            yield name, -1 if closes else 1


def _directives(source: str, closers: set[str]) -> Iterator[tuple[str, int]]:
    """Of templates and of TeX. A template's tag opens a block if the text has one that ends it."""
    for found in _DIRECTIVE.finditer(source):
        if found["middle"] or found["tex_middle"]:
            steps = [-1, 1]
        elif found["liquid"] is not None and not found["end"]:
            steps = [1] if f"end{found['liquid']}" in closers else []
        elif found["hugo"] and not found["slash"]:
            steps = [1] if found["hugo"] in closers else []
        else:
            steps = [1 if found["tex_opens"] else -1]
        yield from (("directive", step) for step in steps)


def _is_indented(text: str, leaf: Leaf) -> bool:
    """Whether it is code by Markdown's rule."""
    indented = text.endswith(("    ", "\t"), 0, leaf.start)
    return indented and not leaf.text and text[leaf.start] not in "\\%"
