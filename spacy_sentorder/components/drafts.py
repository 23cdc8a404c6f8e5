"""Choose what a model reads of a draft."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, takewhile

from ..annotations.cache import text_of
from ..annotations.sentences import Sentence, leaves_of
from ..judge.passages import cut_passages
from ..segment.lines import Range, has_stop, line_starts
from ..segment.parts import Part, find_parts
from ..segment.revisions import Transfer
from ..segment.tree import find_homes

_CONTEXT, _PAST_HEADING = 5, 2
"""The sentences that are read on each side of a part: of its section, or else of the next."""


class Draft:
    def __init__(self, sentences: list[Sentence], pins: Collection[int] = ()) -> None:
        self.leaves = leaves = leaves_of(sentences)
        self.text = text_of(sentences[0].span.doc) if sentences else ""
        self.sentences = sentences.copy()
        """After the Doc's own come the steps that have several, each as one."""
        self.prose = [index for index, leaf in enumerate(leaves) if leaf.text]
        self.sections = list(accumulate(bool(leaf.heading) for leaf in leaves))
        self.homes = find_homes(leaves)
        self._pins = pins
        self._short = len(self._passages(self.prose)) < 2
        self.parts = [
            part.holding(pins).cut(places)
            for part in find_parts(self.text, leaves)
            for places in self._passages(part.heads)
        ]
        self.members = [[self._as_one(unit) for unit in part.units] for part in self.parts]

    def context(self, part: Part) -> tuple[list[int], list[int]]:
        """The sentences to read before and after it. A short text is read whole."""
        first, last = part.units[0].start, part.units[-1][-1]
        start, stop = bisect_left(self.prose, first), bisect_left(self.prose, last + 1)
        if self._short:
            return self.prose[:start], self.prose[stop:]

        def near(side: list[int]) -> list[int]:
            own = [index for index in side if self.sections[index] == self.sections[first]]
            return side[: max(len(own), _PAST_HEADING)]

        before = near(self.prose[max(0, start - _CONTEXT) : start][::-1])[::-1]
        return before, near(self.prose[stop : stop + _CONTEXT])

    def transfers(self, part: Part, window: list[int]) -> Iterator[tuple[Transfer, list[int]]]:
        """Each way to send one of its sentences to another paragraph of its section, with that
        paragraph's places in the window. It is for the writer to place a paragraph break."""
        if part.heads[0] not in self._open or len(part.units) < 2:
            return
        leaves, section = self.leaves, self.sections[part.heads[0]]
        free = [
            i for k, i in enumerate(part.heads) if k not in part.held and has_stop(leaves[i].text)
        ]
        others = {own.heads[0]: own for index in window if (own := self._open.get(index))}
        for first, other in others.items():
            if other is part or self.sections[first] != section:
                continue
            heads, held = other.heads, other.held
            home = [place for place, index in enumerate(window) if index in heads]
            gaps = [(i, True) for k, i in enumerate(heads) if k not in held or i != heads[-1]]
            gaps = [gap for gap in gaps if has_stop(leaves[gap[0]].text)]
            for beside, after in [(first, False)] * (0 not in held) + gaps:
                for index in free if beside in window else ():
                    low, high = sorted((index, beside + after))
                    if not any(i in self._pins or leaves[i].is_divider for i in range(low, high)):
                        yield Transfer(index, beside, after), home

    def touching(self, ranges: Sequence[Range]) -> set[int]:
        """The leaves of the paragraphs that share a character with any of these ranges."""
        opens, ends = [own.opens for own in self.leaves], [own.end for own in self.leaves]
        found = (range(bisect_right(ends, a), bisect_left(opens, b)) for a, b in ranges)
        return set(chain(*{self.homes[index] for index in chain(*found)}))

    def line(self, index: int) -> int:
        return bisect_right(self._lines, self.leaves[index].start)

    @cached_property
    def _lines(self) -> list[int]:
        return line_starts(self.text)

    @cached_property
    def _open(self) -> dict[int, Part]:
        """By each of its sentences, a paragraph that may gain or lose one: it is whole, at the
        left margin, and has no label, comment or doubtful markup."""
        found: dict[int, Part] = {}
        for part in self.parts:
            first, last = (self.leaves[part.heads[end]] for end in (0, -1))
            gaps = (
                self.text[self.leaves[i - 1].end : self.leaves[i].start] for i in part.heads[1:]
            )
            margin = self.text[self._lines[self.line(part.heads[0]) - 1] : first.start]
            whole = part.kind == "prose" and [*self.homes[part.heads[0]]] == part.heads
            sure = len(part.held) < len(part.units) or (
                len(part.units) == 1 and last.text[-1] == ":"
            )
            if whole and sure and not (first.depth or margin.strip() or "".join(gaps).strip()):
                found |= dict.fromkeys(part.heads, part)
        return found

    def _passages(self, indices: Sequence[int]) -> list[range]:
        return cut_passages([len(self.leaves[index].text) for index in indices], 0)

    def _as_one(self, unit: range) -> int:
        """A step reads as its first paragraph."""
        leaves, (head, *rest) = self.leaves, unit
        if not (more := [*takewhile(lambda i: leaves[i].goes_on, rest)]):
            return head
        text = " ".join(leaves[index].text for index in (head, *more))
        self.sentences.append(self.sentences[head].through(self.sentences[more[-1]], text))
        return len(self.sentences) - 1
