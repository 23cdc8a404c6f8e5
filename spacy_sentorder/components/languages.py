"""Keep from a model the prose that is in another language."""

import re
from collections.abc import Iterable, Set
from itertools import chain

from ..annotations.cache import text_of
from ..annotations.sentences import Sentence, leaves_of
from ..segment.languages import is_in, other_language
from ..segment.switches import switched_off
from ..segment.tree import paragraphs, runs

_LEAST_SHARE = 0.4
"""Of a text, which a model must be able to read. A translation beside it may be the longer."""
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-z\u00aa-\u024f]")


def without_foreign(
    sentences: list[Sentence], lang: str, stop_words: Set[str]
) -> tuple[list[Sentence], str | None]:
    """The sentences with foreign ones fixed, and the language if too little is left."""
    text, kept = _Text(sentences, lang, stop_words), sentences.copy()
    extents, unread = text.foreign()
    for index in text.quoted():
        kept[index] = Sentence(kept[index].span, kept[index].leaf._replace(text=""), "")
    for extent in extents:
        for index in extent:
            own = kept[index]
            kept[index] = Sentence(own.span, own.leaf._replace(text="", gap="barrier"), "")
        if extent.stop < len(kept):
            own = kept[extent.stop]
            kept[extent.stop] = own._replace(leaf=own.leaf._replace(gap="barrier"))
    return kept, unread


class _Text:
    def __init__(self, sentences: list[Sentence], lang: str, stop_words: Set[str]) -> None:
        self._sentences, self._lang, self._stop_words = sentences, lang, stop_words
        self._leaves, self._whole = leaves_of(sentences), range(len(sentences))

    def foreign(self) -> tuple[list[range], str | None]:
        """The runs of sentences to pass over; with their language, if that is all of them."""
        starts = [index for index, leaf in enumerate(self._leaves) if not leaf.goes_on]
        parts = runs(0, starts, len(self._whole))
        found = {part: language for part in parts if (language := self._language(part))}
        if not found:
            unread = self._language(self._whole) if len(parts) > 1 else None
            return [self._whole] if unread else [], unread
        if not self._leaves_enough({*chain(*found)}):
            return [self._whole], self._language(self._whole) or found[max(found, key=len)]
        # One item of a list may be too short to tell.
        lists = {*paragraphs(self._leaves)}.difference(parts)
        return [*found, *filter(self._language, lists)], None

    def quoted(self) -> list[int]:
        """The foreign sentences in another script, where they are the lesser part."""
        own = [index for index in self._whole if _in_other_script(self._leaves[index].text)]
        few = 2 * self._size(own) < self._size(self._whole)
        return [index for index in own if few and self._language([index])]

    def _leaves_enough(self, foreign: Set[int]) -> bool:
        if 2 * self._size(foreign) <= self._size(self._whole):
            return True
        rest = [index for index in self._whole if index not in foreign]
        muted = switched_off(text_of(self._sentences[0].span.doc), self._leaves)["misplaced"]
        counted = self._size(index for index in self._whole if index not in muted)
        return self._size(rest) >= _LEAST_SHARE * counted and is_in(self._texts(rest), self._lang)

    def _language(self, extent: Iterable[int]) -> str | None:
        texts = self._texts(extent)
        return other_language(texts, self._lang, self._stop_words) if texts else None

    def _texts(self, extent: Iterable[int]) -> list[str]:
        return [text for index in extent if (text := self._leaves[index].text)]

    def _size(self, extent: Iterable[int]) -> int:
        return sum(map(len, self._texts(extent)))


def _in_other_script(text: str) -> bool:
    """Than the Latin one. Only then is a single sentence enough to tell its language."""
    return not text.isascii() and 2 * len(_OTHER_SCRIPT.findall(text)) > len(text)
