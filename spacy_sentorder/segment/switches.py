"""The comments with which a writer switches the check off."""

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence

from .lines import LINE_END, line_starts
from .tree import Leaf, build_tree

KINDS = "misplaced", "off-topic", "repeated"

_KIND = "|".join(KINDS).replace("-", "-?")
_SWITCH = re.compile(
    rf"""\\begin\{{(?P<verbatim>[vV]erbatim|lstlisting|minted)\}}.*?\\end\{{(?P=verbatim)\}}
    | \\(?:verb|lstinline)\*?(?P<bar>[^\w\s{{[])[^\n]*?(?P=bar)
    | (?<!`)(?P<ticks>`++)(?:(?!'')[^\n]){{1,200}}?(?P=ticks)
    | (?<!\\) (?: (?:<!--|\{{\s*/\*)\s* | %[ \t]* ) sentorder[-:\ ]+
      (?P<verb>ignore-file|ignore|off|on)(?![\w-]) (?P<kinds>(?:[\ ,:]+(?:{_KIND}))*)
    """,
    re.VERBOSE | re.DOTALL,
)


def ignores_file(text: str, kinds: Collection[str]) -> bool:
    """Whether a comment asks for none of these kinds anywhere."""
    whole = (own for own in _switches(text) if own["verb"] == "ignore-file")
    return {kind for own in whole for kind in _kinds(own)}.issuperset(kinds)


def switched_off(text: str, leaves: Sequence[Leaf]) -> dict[str, set[int]]:
    """For each kind of finding, the leaves that must get none."""
    muted: dict[str, set[int]] = {kind: set() for kind in KINDS}
    if not (leaves and (switches := _switches(text))):
        return muted
    opens, n = [leaf.opens for leaf in leaves], len(leaves)
    blocks = [node for node in build_tree(leaves).walk() if node.kind in ("list", "paragraph")]
    outermost = {node.start: node.leaves for node in reversed(blocks)}
    homes = {i: node.leaves for node in blocks if node.kind == "paragraph" for i in node.leaves}
    off: dict[str, int] = {}
    for switch in switches:
        index = max(0, bisect_right(opens, switch.start()) - 1)
        for kind in _kinds(switch):
            if switch["verb"] == "ignore-file":
                muted[kind].update(range(n))
            elif switch["verb"] == "off":
                off.setdefault(kind, index)
            elif switch["verb"] == "on":
                muted[kind].update(range(off.pop(kind, n), index + 1))
            else:
                home = homes.get(index - _trails(text, leaves, index, switch.start()))
                later = (outermost[i] for i in range(index, n) if i in outermost)
                muted[kind].update(_past_displays(text, leaves, home or next(later, range(0))))
    for kind, start in off.items():
        muted[kind].update(range(start, n))
    return muted


def _switches(text: str) -> list[re.Match[str]]:
    """Less the examples, in code that the reader sees. LaTeX and MDX have no indented code."""
    if "sentorder" not in text:
        return []
    from .markdown_syntax import parser  # every spaCy user imports this module

    lines, tokens = line_starts(text), parser().parse(text.removeprefix("\ufeff"), {})
    code = (own for own in tokens if own.type in ("fence", "code_block"))
    blocks = {line: own.type for own in code for line in range(*own.map or (0, 0))}

    def counts(switch: re.Match[str]) -> bool:
        block = blocks.get(bisect_right(lines, switch.start()) - 1)
        return not block or (block == "code_block" and switch[0][0] != "<")

    return [own for own in _SWITCH.finditer(text) if own["verb"] and counts(own)]


def _kinds(switch: re.Match[str]) -> Sequence[str]:
    named = switch["kinds"].replace("-", "")
    return [kind for kind in KINDS if kind.replace("-", "") in named] or KINDS


def _past_displays(text: str, leaves: Sequence[Leaf], own: range) -> range:
    """A paragraph of LaTeX goes on after a formula, up to a blank line."""
    stop = own.stop
    while 0 < stop < len(leaves) and not (leaves[stop].heading or leaves[stop].item):
        if len(LINE_END.findall(text, leaves[stop - 1].end, leaves[stop].opens)) > 1:
            break
        stop += 1
    return range(own.start, stop)


def _trails(text: str, leaves: Sequence[Leaf], index: int, start: int) -> bool:
    """Whether a comment in this leaf closes the paragraph before it: on that paragraph's last
    line, or directly below it and not directly above another."""
    if not index or leaves[index].text or leaves[index].item:
        return False
    above = len(LINE_END.findall(text, leaves[index - 1].end, start))
    below = [len(LINE_END.findall(text, start, own.opens)) for own in leaves[index + 1 : index + 2]]
    return above == 0 or (above == 1 and below != [1])
