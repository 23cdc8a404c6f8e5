"""Training texts, and the ways in which they are cut and damaged."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..annotations.truth import FIELDS, UNKNOWN, Truth

_JOINED_SENTENCES = 7
_NEARBY = 50


class Text(NamedTuple):
    sentences: list[str]
    truth: Truth

    @property
    def of_paragraphs(self) -> bool:
        return bool(self.truth["passage"].all())

    def take(self, indices: Iterable[int]) -> "Text":
        chosen = list(indices)
        return Text([self.sentences[index] for index in chosen], self.truth[chosen])

    def to_plain(self) -> tuple[list[str], list[Any]]:
        """For JSON, with all that is known about it."""
        return self.sentences, self.truth.tolist()

    @classmethod
    def from_plain(cls, sentences: list[str], rows: list[Any]) -> "Text":
        return cls(sentences, np.array([*map(tuple, rows)], FIELDS))

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"sentences": self.sentences}
        if self.truth["opens"][0] != UNKNOWN:
            record["sections"] = np.flatnonzero(self.truth["opens"]).tolist()
        if self.of_paragraphs:
            record["unit"] = "paragraph"
        return record


def cut_runs(text: Text, longest: int, rng: np.random.Generator) -> list[Text]:
    """Cut a text of over `longest` sentences into runs, at places that change from call to call."""
    n = len(text.sentences)
    if not longest or n <= longest:
        return [text]
    starts = range(-int(rng.integers(longest)), n, longest)
    runs = (range(max(start, 0), min(start + longest, n)) for start in starts)
    return [text.take(run) for run in runs if len(run) > 1]


def damaged(texts: Sequence[Text], index: int, rng: np.random.Generator, kind: str = "") -> Text:
    """One of these texts with sentences dropped or repeated, or with foreign ones added.

    Moves and swaps need no copies of their own, since every text is shuffled anyway.
    """
    text = texts[index]
    n = len(text.sentences)
    kind = kind or rng.choice(["drop", "repeat", "foreign", "join"], p=[0.4, 0.12, 0.18, 0.3])
    if kind == "drop":
        return text.take(sorted(rng.permutation(n)[: max(2, int(n * rng.uniform(0.4, 0.9)))]))
    if kind == "repeat":
        return text.take([*range(n), int(rng.integers(n))])
    parts = [text if kind == "foreign" else _excerpt(text, _JOINED_SENTENCES, rng)]
    for other in rng.permutation(neighbours(texts, index))[: rng.integers(1, 3)].tolist():
        parts.append(_excerpt(texts[other], 1 if kind == "foreign" else _JOINED_SENTENCES, rng))
    truth = np.concatenate([part.truth for part in parts])
    truth["source"] = np.repeat(np.arange(len(parts)), [len(part.truth) for part in parts])
    return Text([sentence for part in parts for sentence in part.sentences], truth)


def neighbours(texts: Sequence[Text], index: int) -> list[int]:
    """Those near a text in its corpus tend to be of its genre, and so hard to tell from it."""
    near = range(max(0, index - _NEARBY), min(index + _NEARBY + 1, len(texts)))
    return [other for other in near if other != index] or [index]


def _excerpt(text: Text, longest: int, rng: np.random.Generator) -> Text:
    size = min(longest, len(text.sentences))
    start = int(rng.integers(len(text.sentences) - size + 1))
    return text.take(range(start, start + size))
