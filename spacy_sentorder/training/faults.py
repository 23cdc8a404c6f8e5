"""Plant one fault in a sound document. Each function gives None where the page has no room."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..segment.formats import read
from ..segment.lines import Range, has_stop
from ..segment.parts import find_parts
from ..segment.words import MINOR, OPENING
from ..segment.writer import write
from .pages import Page

_FILLERS = "also", "really", "usually", "simply", "often", "just"
_LEAST_WORDS = 4


class Planted(NamedTuple):
    page: Page
    paragraph: int
    sentence: int
    """Where the fault lies, in its paragraph."""

    @property
    def start(self) -> int:
        """In characters."""
        before = self.page.paragraphs[self.paragraph][: self.sentence]
        return self.extent[0] + sum(len(sentence) + 1 for sentence in before)

    @property
    def extent(self) -> Range:
        return self.page.extent(self.paragraph)


def displaced(items: Sequence, rng: Generator) -> list:
    """A copy with one of three or more items moved by two or more places."""
    return _displaced(items, rng)[0]


def moved(page: Page, rng: Generator) -> Planted | None:
    """A sentence moves two or more places in its paragraph."""
    if (index := _pick(page, rng, 3)) is None:
        return None
    sentences, target = _displaced(page.paragraphs[index], rng)
    return Planted(page.changed({index: sentences}), index, target)


def transferred(page: Page, rng: Generator) -> Planted | None:
    """A sentence goes to the paragraph before or after its own."""
    pairs = [
        pair
        for index, between in enumerate(page.around[1:-1])
        for pair in ((index, index + 1), (index + 1, index))
        if not between.strip() and len(page.paragraphs[pair[0]]) > 1
    ]
    if not pairs:
        return None
    source, target = pairs[rng.integers(len(pairs))]
    left, joined = (page.paragraphs[index].copy() for index in (source, target))
    taken, put = int(rng.integers(len(left))), int(rng.integers(len(joined) + 1))
    if (taken, put) == ((len(left) - 1, 0) if source < target else (0, len(joined))):
        put += 1 if source < target else -1  # else only the paragraph break would move
    joined.insert(put, left.pop(taken))
    return Planted(page.changed({source: left, target: joined}), target, put)


def swapped_steps(page: Page, rng: Generator) -> Planted | None:
    """Two steps of a numbered list change places. The later one counts as the fault."""
    leaves = read(text := page.text, "en")
    if not (lists := [part for part in find_parts(text, leaves) if part.kind == "steps"]):
        return None
    steps = lists[rng.integers(len(lists))].units
    first, second = (steps[i] for i in sorted(rng.choice(len(steps), 2, replace=False)))
    text = write(text, leaves, {first: second, second: first})
    start, stop = leaves[first.start].start, leaves[second[-1]].end
    later = stop - (leaves[first[-1]].end - start)
    if text[later - 1] != " ":
        return None
    parts = [text[start : later - 1], text[later:stop]]
    return Planted(Page([parts], [text[:start], text[stop:]]), 0, 1)


def foreign(page: Page, rng: Generator, others: Sequence[Page]) -> Planted | None:
    """A paragraph gains a sentence of another page."""
    if not (others := [other for other in others if other is not page]):
        return None
    other = others[rng.integers(len(others))]
    pool = [own for sentences in other.paragraphs for own in sentences if _is_whole(own)]
    if (index := _pick(page, rng, 1)) is None or not pool:
        return None
    return _inserted(page, index, pool[rng.integers(len(pool))], 0, rng)


def lone(page: Page, rng: Generator, others: Sequence[Page]) -> Planted | None:
    """A sentence of another page follows a paragraph, as one of its own."""
    if not (planted := foreign(page, rng, others)):
        return None
    index, paragraphs, around = planted.paragraph + 1, page.paragraphs.copy(), page.around.copy()
    paragraphs.insert(index, [planted.page.paragraphs[planted.paragraph][planted.sentence]])
    around.insert(index, "\n\n")
    return Planted(Page(paragraphs, around), index, 0)


def repeated(page: Page, rng: Generator, nearly: bool) -> Planted | None:
    """A sentence comes again, later in its paragraph or in the next one. A near copy lacks a word,
    or has one more, or has one replaced."""
    places = [
        (index, place)
        for index, sentences in enumerate(page.paragraphs)
        for place, own in enumerate(sentences)
        if _is_whole(own)
    ]
    if not places:
        return None
    index, place = places[rng.integers(len(places))]
    words = page.paragraphs[index][place].split(" ")
    if nearly:
        plain = [i for i, word in enumerate(words[1:-1], 1) if word.isalpha() and word.islower()]
        small = [i for i in plain if words[i] in MINOR | OPENING]
        edits: list[tuple[list[int], Callable[[str], list[str]]]] = [
            (plain, lambda _: []),
            (plain or [1], lambda word: [_FILLERS[rng.integers(len(_FILLERS))], word]),
            (small, lambda word: ["a" if word == "the" else "the"]),
        ]
        edits = [edit for edit in edits if edit[0]]
        choices, edit = edits[rng.integers(len(edits))]
        at = choices[rng.integers(len(choices))]
        words[at : at + 1] = edit(words[at])
    follows = index + 1 < len(page.paragraphs) and not page.around[index + 1].strip()
    if follows and rng.random() < 0.3:
        index, place = index + 1, -1
    return _inserted(page, index, " ".join(words), place + 1, rng)


def _pick(page: Page, rng: Generator, least: int) -> int | None:
    long = [index for index, own in enumerate(page.paragraphs) if len(own) >= least]
    return long[rng.integers(len(long))] if long else None


def _inserted(page: Page, index: int, sentence: str, earliest: int, rng: Generator) -> Planted:
    """Not after a last sentence without a stop, such as a lead-in, since they would be one."""
    own = page.paragraphs[index]
    place = int(rng.integers(earliest, max(earliest, len(own) - (not has_stop(own[-1]))) + 1))
    return Planted(page.changed({index: [*own[:place], sentence, *own[place:]]}), index, place)


def _is_whole(sentence: str) -> bool:
    return has_stop(sentence) and sentence.count(" ") + 1 >= _LEAST_WORDS


def _displaced(items: Sequence, rng: Generator) -> tuple[list, int]:
    source, target = _far_apart(len(items), rng)
    changed = list(items)
    changed.insert(target, changed.pop(source))
    return changed, target


def _far_apart(n: int, rng: Generator) -> tuple[int, int]:
    first = second = np.int64(0)
    while abs(first - second) < 2:
        first, second = rng.integers(n, size=2)
    return int(first), int(second)
