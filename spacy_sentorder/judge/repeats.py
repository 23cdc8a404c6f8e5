"""Find the sentences that say again what an earlier one said. No model is needed."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, chain
from typing import NamedTuple

from ..segment.tree import Leaf
from ..segment.words import MINOR, OPENING

_TOKEN = re.compile(
    r"`[^`]*`|\$[^$]+\$|\]\([^)]*\)|\\\w+\{[^}]*\}|[\u3040-\u9fff]|\w+(?:['’.]\w+)*|[<>=+%]"
)
_PLAIN = re.compile(r"[^\W\d_]+(?:['’]\w+)?")
_DENIAL = re.compile(r"not?|never|none?|nor|cannot|without|unless|except|\w+n['’]t")
_OPPOSED = re.compile(
    r"""true|false|on|off|in|out|up|down
    | left|right|top|bottom|first|second|third|last|next|previous|before|after|above|below|from|to
    | (?:min|max|en|dis|un|de|horizont|vertic)\w* | more|less|fewer|most|least|(?:high|low|upp)\w*
    | (?:start|stop|begin|end|open|close|add|remove|read|write|get|set|input|output)s?
    | one|two|three|four|five|six|seven|eight|nine|ten|he|she|his|her|width|height""",
    re.VERBOSE,
)
_POINTER = re.compile(r"(?:For (?:more|further|details)|To learn|See|Refer to)\b")
"""A cross-reference is repeated wherever it is of use."""
_SHORTEST, _SHORTEST_APART, _SHORTEST_REWORDED = 3, 6, 8
"""In words: a repeat, one in another paragraph, and one with a word replaced."""
_ALIKE = 0.8
_NEARBY, _REMEMBERED = 12, 4


class Repeat(NamedTuple):
    sentence: int
    first: int
    exact: bool
    confidence: float


def find_repeats(text: str, leaves: Sequence[Leaf]) -> Iterator[Repeat]:
    """Writers do repeat themselves in parallel passages, so the further a sentence lies from the
    first, the more alike the two must be."""
    tokens = [_TOKEN.findall(text, leaf.start, leaf.end) if leaf.text else [] for leaf in leaves]
    words = [tuple(token.lower() for token in own) for own in tokens]
    sets, counts = list(map(set, words)), Counter(words)
    paragraphs = list(accumulate(not leaf.goes_on for leaf in leaves))
    passages = list(accumulate(not leaf.text or leaf.text.endswith(":") for leaf in leaves))
    sections = list(accumulate(bool(leaf.heading) for leaf in leaves))
    alone = Counter(paragraphs)

    def alike(i: int, j: int) -> bool:
        if not (0 <= i < j < len(leaves) and words[i]):
            return False
        return len(sets[i] & sets[j]) >= 0.6 * max(len(sets[i]), len(sets[j]))

    def confidence(i: int, j: int) -> float:
        shortest = min(len(words[i]), len(words[j]))
        if shortest < _SHORTEST or not alike(i, j):
            return 0
        change = _change(tokens[i], tokens[j])
        same = paragraphs[i] == paragraphs[j]
        if same or (j == i + 1 and change == "none"):
            least = {"none": 0, "added": 0 if j - i < 3 else _SHORTEST_APART}
            fits = change and shortest >= least.get(change, _SHORTEST_REWORDED)
            return {"none": 0.99, "added": 0.9}.get(change or "", 0.7) * bool(fits)
        if not change or leaves[j].text.endswith(":"):
            return 0
        running = passages[i] == passages[j] and not leaves[j].depth
        if running and paragraphs[j] - paragraphs[i] < 2 + 9 * (change == "none"):
            least = {"none": 0, "added": _SHORTEST_APART}
            return 0.8 * (shortest >= least.get(change, _SHORTEST_REWORDED))
        parallel = (
            alike(i - 1, j - 1)
            or alike(i + 1, j + 1)
            or max(counts[words[i]], counts[words[j]]) > 2
        )
        if parallel or leaves[j].depth or alone[paragraphs[j]] < 2 or change == "replaced":
            return 0
        if _POINTER.match(leaves[j].text):
            return 0
        near = sections[i] == sections[j]
        return 0.6 * (shortest >= _SHORTEST_APART and (near or change == "none"))

    # A small change leaves a sentence's opening or its ending as it was.
    seen: dict[tuple[str, ...], deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    for j, own in enumerate(words):
        keys = [own, own[:3], own[-3:], own[1:4]] if own else []
        earlier = {*range(max(0, j - _NEARBY), j), *(i for key in keys for i in seen[key])}
        best, first = max(((confidence(i, j), i) for i in earlier), default=(0, 0))
        if best:
            yield Repeat(j, first, words[first] == own, best)
        for key in keys:
            seen[key].append(j)


def _change(first: list[str], second: list[str]) -> str | None:
    """ "none"; "added", if words come or go, or small ones change; "replaced", if another word
    gives way; or None, if the two may mean different things, as with other numbers, names or code.
    """
    a, b = ([token.lower() for token in own] for own in (first, second))
    if a == b:
        return "none"
    if Counter(a) == Counter(b) and any(a == b[k:] + b[:k] for k in range(len(b))):
        return "added"  # a clause has gone to the other end
    matcher = SequenceMatcher(None, a, b, autojunk=len(a) > 200)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    replaced = [edit for edit in edits if edit[0] == "replace"]
    if matcher.ratio() < _ALIKE or len(replaced) > 1 + (len(a) > 20):
        return None
    reworded = False
    for tag, i, k, j, m in edits:
        sides = a[i:k], b[j:m]
        if any(map(_DENIAL.fullmatch, chain(*sides))):
            return None
        if tag == "replace":
            typed = [*enumerate(first[i:k], i), *enumerate(second[j:m], j)]
            if any(not _PLAIN.fullmatch(own) or (at and not own.islower()) for at, own in typed):
                return None
            if all(any(map(_OPPOSED.fullmatch, side)) for side in sides):
                return None
            reworded |= not {*chain(*sides)} <= MINOR | OPENING
    return "replaced" if reworded else "added"
