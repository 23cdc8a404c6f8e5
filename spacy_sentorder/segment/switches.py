"""The comments with which a writer switches the check off."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from .tree import Leaf, build_tree

KINDS = "misplaced", "off-topic", "repeated"

_SWITCH = re.compile(
    rf"""\\begin\{{(?P<verbatim>[vV]erbatim|lstlisting|minted)\}}.*?\\end\{{(?P=verbatim)\}}
    | (?:<!--|\{{/\*|(?<!\\)%+) [ \t]*\s? sentorder[-:\ ]+
      (?P<verb>ignore-file|ignore|off|on)(?![\w-]) (?P<kinds>(?:[\ ,]+(?:{"|".join(KINDS)}))*)
    """,
    re.VERBOSE | re.DOTALL,
)
_CODE = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])?\s*(?:```|~~~|\|)")


def switched_off(text: str, leaves: Sequence[Leaf]) -> dict[str, set[int]]:
    """For each kind of finding, the leaves that must get none."""
    muted: dict[str, set[int]] = {kind: set() for kind in KINDS}
    switches = [m for m in _SWITCH.finditer(text) if m["verb"]] if "sentorder" in text else []
    if not (switches and leaves):
        return muted
    opens, n = [leaf.opens for leaf in leaves], len(leaves)
    blocks = [node for node in build_tree(leaves).walk() if node.kind in ("list", "paragraph")]
    outermost = {node.start: node.leaves for node in reversed(blocks)}
    homes = {i: node.leaves for node in blocks if node.kind == "paragraph" for i in node.leaves}
    off: dict[str, int] = {}
    for switch in switches:
        index = max(0, bisect_right(opens, switch.start()) - 1)
        if _is_shown(text, leaves[index], switch):
            continue
        for kind in re.findall(r"[\w-]+", switch["kinds"]) or KINDS:
            if switch["verb"] == "ignore-file":
                muted[kind].update(range(n))
            elif switch["verb"] == "off":
                off.setdefault(kind, index)
            elif switch["verb"] == "on":
                muted[kind].update(range(off.pop(kind, n), index + 1))
            else:
                later = (outermost[i] for i in range(index, n) if i in outermost)
                muted[kind].update(homes.get(index) or next(later, ()))
    for kind, start in off.items():
        muted[kind].update(range(start, n))
    return muted


def _is_shown(text: str, leaf: Leaf, switch: re.Match[str]) -> bool:
    """Whether it is an example, in code that the reader sees."""
    start = switch.start()
    if leaf.text:
        return start < leaf.end and switch[0] in leaf.text
    indented = not leaf.depth and text.endswith(("    <!--", "\t<!--"), 0, leaf.start + 4)
    return indented or text[start - 1 : start] == "`" or bool(_CODE.match(text, leaf.opens))
