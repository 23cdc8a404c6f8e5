"""A short label for part of a text, from its own words."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from math import log
from typing import NamedTuple

_PIECE = re.compile(r"[^\W\d_][\w]*(?:[-'’]\w+)*|\S")
_PHRASES, _WORDS, _STEM = 3, 5, 6
_BEFORE_NOUNS = frozenset(
    """a an the this these its their his her your our each some all any many other
    of in on for with by from at about""".split()  # noqa: SIM905
)


class Phrase(NamedTuple):
    words: list[str]
    """A run of content words."""
    nominal: bool
    """Whether a capital in it, or the word before it, suggests a noun."""


def stem(word: str) -> str:
    return re.sub(r"['’]?s$|ies$|y$", "", word.lower())[:_STEM]


def phrases(sentence: str, is_stop: Callable[[str], bool]) -> Iterator[Phrase]:
    def has_content(piece: str) -> bool:
        return piece[0].isalpha() and len(piece) > 1 and not is_stop(re.split("['’]", piece)[0])

    before = ""
    for content, pieces in groupby(_PIECE.findall(sentence), has_content):
        words = list(pieces)
        if content:
            named = any(word[0].isupper() for word in words[before in ("", ".", ":") :])
            yield Phrase(words, named or before.lower() in _BEFORE_NOUNS)
        before = words[-1]


def label(sentences: Sequence[Sequence[Phrase]], everywhere: Mapping[str, int]) -> str:
    """The phrases that these sentences use most and earliest, and the rest of the text least.

    `everywhere` counts the stems of the whole text.
    """
    uses: dict[tuple[str, ...], float] = {}
    forms: dict[tuple[str, ...], Counter[str]] = {}
    counts: Counter[tuple[str, ...]] = Counter()
    for index, runs in enumerate(sentences):
        for run, nominal in runs:
            stems = list(map(stem, run))
            for size in (1, 2, 3):
                for start in range(len(run) - size + 1):
                    key, words = tuple(stems[start : start + size]), run[start : start + size]
                    # Without a tagger, a word's ending and its place in the run show a noun.
                    weight = 0.3 if words[-1].endswith(("ed", "ly")) else 1.0
                    weight *= 1.0 if start + size == len(run) else 0.7
                    weight *= 1.0 if nominal else 0.5
                    uses[key] = uses.get(key, 0) + weight * (1 + 1 / (1 + index))
                    forms.setdefault(key, Counter())[" ".join(words)] += 1
                    counts[key] += 1

    def worth(key: tuple[str, ...]) -> float:
        if len(key) > 1 and counts[key] < 2:
            return 0.0
        own = sum((counts[(s,)] / max(everywhere.get(s, 1), 1)) ** 0.5 for s in key)
        return log(1 + uses[key]) * own * min(1, len(next(iter(forms[key]))) / 6) ** 0.5

    chosen: list[tuple[str, ...]] = []
    for key in sorted(filter(worth, uses), key=worth, reverse=True):
        taken = [own for other in chosen for own in other]
        if len(chosen) < _PHRASES and len(taken) + len(key) <= _WORDS and not {*key} & {*taken}:
            chosen.append(key)
    return ", ".join(forms[key].most_common(1)[0][0] for key in chosen)
