"""The Markdown parser: CommonMark, with the extensions that documentation tools add."""

import re
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from .labels import HEADERS

_ADMONITIONS = "admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
_RAW = "highlight|comment|code|codeblock|capture|mermaid|katex|math"
# Blocks that have no plugin: how each one's first line opens, and what its last line holds.
_BLOCKS = [
    (rf":{{3,}}(?!:|\s*\{{(?!(?:{_ADMONITIONS})\}}))", ""),  # containers, whose prose is read
    (rf"\{{%-?\s*(?:{_RAW})\b", rf"\{{%-?\s*end(?:{_RAW})\b"),  # Liquid and Jinja
    (rf"\{{\{{[<%]\s*(?:{_RAW})\b(?!.*/[>%]\}}\}})", rf"\{{\{{[<%]\s*/\s*(?:{_RAW})\b"),  # Hugo
    (r"\{(?:%|\{[<%])(?!.*[%>]\}\}?\s*\w.*[^}\s]\s*$)", r"[%>]\}"),
    (r"\{\s*/\*", r"\*/\s*\}"),  # MDX
    (r"""import\s+(?:["'{*]|\w+(?:,|\s+from\s+["']))""", r"^\s*$"),
    (
        r"export\s+(?:default\s+\S+\s*[;({]|default\s+\w+$|const\s+\w+\s*=|function\s+\w+\(|\{)",
        r"^\s*$",
    ),
    (r"\$\$(?!.*\$\$\s*\w)", r"\$\$"),
    (r"%%", r"%%"),  # Obsidian
    (r"\w[\w -]{0,30}:: ", ""),
    (r"\\\[\s*$", r"\\\]"),
    (r"\{[:#.][^{}]*\}\s*$|\{\{[^{}]*\}\}\s*$", ""),  # attributes and variables
    (r"""\[![\w-]+\]|\*\[[^\]]+\]:|===\+? ["']|/{3,}(?:\s|$)|<<< |--8<--""", ""),
]
_OPENING = re.compile("|".join(f"({opening})" for opening, _ in _BLOCKS))
_CLOSINGS = [re.compile(closing) for _, closing in _BLOCKS]
_LONGEST_NOTE = 2000
_ATTRIBUTES = re.compile(r"\{\s*(?:[#.:]|/\*|[\w-]+=)[^{}]*\}\Z")
_METADATA = re.compile(
    rf"\+\+\+[ \t]*\n(?s:.*?)\n\+\+\+[ \t]*(?=\n|\Z)|(?={HEADERS.pattern}).+(?:\n.+)*"
)


@cache
def parser() -> MarkdownIt:
    """Inline markup is left to `inline.parse`, which notes its places in `env["spans"]`."""
    md = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for plugin in (admon_plugin, amsmath_plugin, colon_fence_plugin, deflist_plugin):
        md.use(plugin)
    md.use(front_matter_plugin).use(myst_block_plugin).use(myst_role_plugin)
    md.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    md.use(footnote_plugin, move_to_end=False, always_match_refs=True)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.after("code", "fixed", _fixed_block, {"alt": interrupts})
    md.block.ruler.disable("math_block")  # it ends no paragraph, and is quadratic if unclosed
    md.block.ruler.before("table", "metadata", _metadata)
    md.core.ruler.enableOnly(["normalize", "block"])
    md.inline.ruler2.disable("fragments_join")  # it would merge tokens whose places are noted
    ruler = md.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name != "text":
            ruler.at(name, partial(_traced, name, rule))
    return md


def heading_words(source: str) -> str:
    """What a reader sees of a heading, or of a line that serves as one."""
    blocks = pairwise(_titles().parse(source))
    marked = [inline for opening, inline in blocks if opening.type == "heading_open"]
    [inline] = marked[:1] or _titles().parseInline(source)
    tokens = inline.children or []
    words = "".join(map(_shown, tokens))
    return _ATTRIBUTES.sub("", words) if tokens and tokens[-1].type == "text" else words


def _shown(token: Token) -> str:
    if token.markup == "__":  # more often a name, such as __init__, than bold type
        return token.markup
    if token.type.endswith("break"):
        return " "
    return "" if token.type == "html_inline" else token.content


@cache
def _titles() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("strikethrough")


def _traced(
    name: str, rule: Callable[[StateInline, bool], bool], state: StateInline, silent: bool
) -> bool:
    start, known = state.pos, len(state.tokens)
    if name.startswith("footnote") and state.src.find("]", start, start + _LONGEST_NOTE) < 0:
        return False  # these rules would search to the paragraph's end, from every "[^"
    matched = rule(state, silent)
    if matched and not silent and state.src is state.env["source"]:
        state.env["spans"].append((name, start, state.pos, state.tokens[known:]))
    return matched


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _fixed_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opening = not state.is_code_block(start) and _OPENING.match(_line(state, start)[:1000])
    if not (opening and opening.lastindex):
        return False
    if not silent:
        closing = _CLOSINGS[opening.lastindex - 1]
        found = (
            n
            for n in range(start, end)
            if closing.search(_line(state, n), opening.end() * (n == start))
        )
        last = next(found, end - 1)
        _push_fixed(state, start, last + 1)
    return True


def _metadata(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Front matter in TOML, or as bare lines."""
    if match := start == 0 and _METADATA.match(state.src):
        _push_fixed(state, 0, match[0].count("\n") + 1)
    return bool(match)


def _push_fixed(state: StateBlock, start: int, end: int) -> None:
    state.push("fixed", "", 0).map = [start, end]
    state.line = end
