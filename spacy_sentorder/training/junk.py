"""Texts that are not prose, made from the words of texts that are."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from numpy.random import Generator

from ..annotations.truth import describe
from .damage import Text, neighbours

Maker = Callable[[list[str], list[list[str]], Generator], list[str]]
"""From a text's sentences, and those of some others."""

_WORD = re.compile(r"[^\W\d_]{4,}")
_MOST = 7


def junk(
    texts: Sequence[Text], index: int, rng: Generator, make: Maker | None = None, most: int = _MOST
) -> Text:
    """Of one of the `TAUGHT` kinds, unless another is given. No sentence follows another."""
    drawn = rng.permutation(neighbours(texts, index))[: max(most, _MOST) + 1].tolist()
    others = [texts[i].sentences for i in drawn]
    make = make or list(TAUGHT.values())[rng.integers(len(TAUGHT))]
    sentences = make(texts[index].sentences[:most], others, rng)
    truth = describe(len(sentences))
    truth["source"], truth["place"] = truth["place"], 1
    return Text(sentences, truth)


def _unrelated(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    return [text[rng.integers(len(text))] for text in [own, *others][: max(3, len(own))]]


def _salad(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    """Words are shuffled within their sentence or across the text, singly or in short runs."""
    words = [sentence.rstrip(".!?").split() or [sentence] for sentence in own]
    step, pool = int(rng.choice([1, 1, 2, 3])), [word for text in words for word in text]
    within = rng.random() < 0.5

    def mixed(sentence: list[str]) -> list[str]:
        source = sentence if within else pool
        starts = rng.permutation(range(0, len(source), step))
        return [word for i in starts for word in source[i : i + step]][: len(sentence)]

    return [_sentence(mixed(sentence)) for sentence in words]


def _stuffing(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    keywords = rng.permutation(_keywords(own))[: rng.integers(4, 25)]
    gap = rng.choice([" ", " ", ", "])
    return [_sentence([gap.join(rng.choice(keywords, rng.integers(4, 14)))]) for _ in own]


def _menu(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    """One entry to a line, or several."""
    keywords = _keywords([*own, *(text[0] for text in others)])
    bar, each = rng.choice([" | ", " > ", " ", " - "]), rng.choice([1, 1, 4])

    def entry() -> str:
        start = rng.integers(len(keywords))
        return " ".join(keywords[start : start + rng.integers(1, 4)]).title()

    return [bar.join(entry() for _ in range(each)) for _ in range(rng.integers(4, 10))]


def _loop(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    """A sentence comes again and again, or its last words do."""
    if rng.random() < 0.5:
        return [own[rng.integers(len(own))]] * int(rng.integers(3, 6))
    heads = (sentence.rstrip(".!?").split()[: rng.integers(4, 12)] for sentence in own)
    return [
        _sentence(head + head[-rng.integers(1, 5) :] * int(rng.integers(3, 6))) for head in heads
    ]


def _spliced(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    """Each sentence is put together from stretches of several."""
    pool = [sentence.split() for text in [own, *others] for sentence in text]

    def stretch() -> list[str]:
        words = pool[rng.integers(len(pool))]
        start = rng.integers(max(1, len(words) - 4))
        return words[start : start + rng.integers(3, 7)]

    return [_sentence([word for _ in range(4) for word in stretch()]) for _ in own]


def _noise(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    """Many letters of the long words are wrong, as after bad OCR."""
    letters, wrong = [*filter(str.isalpha, "".join(own).lower()), "x"], rng.uniform(0.4, 1)

    def misread(word: re.Match[str]) -> str:
        return "".join(rng.choice(letters) if rng.random() < wrong else c for c in word[0])

    return [_WORD.sub(misread, sentence) for sentence in own]


def _figures(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    """The rows of a table that has lost its layout."""
    keywords, width = _keywords(own), rng.integers(3, 9)
    named, digits = rng.random(width) < 0.3, rng.integers(0, 3, width)

    def cell(column: int) -> str:
        number = f"{10 ** rng.uniform(0, 4):.{digits[column]}f}"
        return rng.choice(keywords) if named[column] else number

    return [" ".join(map(cell, range(width))) for _ in range(rng.integers(3, 9))]


def _markov(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    words = " ".join(sentence for text in [own, *others] for sentence in text).split()
    after = defaultdict(list)
    for word, following in pairwise([*words, words[0]]):
        after[word].append(following)

    def walk(sentence: str) -> str:
        path = sentence.split()[:1]
        for _ in sentence.split()[1:]:
            path.append(after[path[-1]][rng.integers(len(after[path[-1]]))])
        return _sentence([word.rstrip(".") for word in path])

    return list(map(walk, own))


def _spun(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    """Most long words give way to those of other texts, and the grammar stays."""
    keywords = _keywords([sentence for text in others for sentence in text])

    def spin(word: re.Match[str]) -> str:
        return keywords[rng.integers(len(keywords))] if rng.random() < 0.7 else word[0]

    return [_WORD.sub(spin, sentence) for sentence in own]


def _garbled(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    return [_WORD.sub(lambda word: "".join(rng.permutation([*word[0]])), s) for s in own]


def _listing(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    """As from a price list or a log."""
    keywords = _keywords(own)
    form = rng.choice(["{0} {1} ${2}.{3} ({4} left)", "{2}-{3} {4} {0}_{1} OK", "{0}: {2} {3} {4}"])
    rows = range(rng.integers(4, 9))
    return [form.format(*rng.choice(keywords, 2), *rng.integers(10, 99, 3)) for _ in rows]


def _code(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    forms = "var {0} = {1}.get({2});", "if ({0} && !{1}) return {2};", "for {0} in {1}: {2}()"
    return _filled(forms, own, rng)


def _addresses(own: list[str], others: list[list[str]], rng: Generator) -> list[str]:
    forms = "https://www.{0}.com/{1}/{2}", "/{0}/{1}-{2}.html", "{0}.{1}@{2}.org"
    return _filled(forms, own, rng)


def _filled(forms: Sequence[str], own: list[str], rng: Generator) -> list[str]:
    keywords = _keywords(own)
    return [rng.choice(forms).format(*rng.choice(keywords, 3)) for _ in range(rng.integers(4, 9))]


def _keywords(sentences: list[str]) -> list[str]:
    text = " ".join(sentences).lower()
    return _WORD.findall(text) or text.split() or ["none"]


def _sentence(words: list[str]) -> str:
    text = " ".join(words).rstrip(".,;:")
    return f"{text[:1].upper()}{text[1:]}."


TAUGHT: dict[str, Maker] = {
    "unrelated": _unrelated,
    "salad": _salad,
    "stuffing": _stuffing,
    "menu": _menu,
    "loop": _loop,
    "spliced": _spliced,
    "noise": _noise,
    "figures": _figures,
}
UNSEEN: dict[str, Maker] = {
    "markov": _markov,
    "spun": _spun,
    "garbled": _garbled,
    "listing": _listing,
    "code": _code,
    "addresses": _addresses,
}
"""For evaluation only: no training or calibration may use these."""
