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

    def texts(extent: Iterable[int]) -> list[str]:
        return [sentences[index].text for index in extent if sentences[index].text]

    def language(extent: range) -> str | None:
        return other_language(own, lang, stop_words) if (own := texts(extent)) else None

    def size(extent: Iterable[int]) -> int:
        return sum(map(len, texts(extent)))

    whole, leaves = range(len(sentences)), leaves_of(sentences)
    parts = runs(0, [i for i, leaf in enumerate(leaves) if not leaf.goes_on], len(whole))
    foreign = {part: found for part in parts if (found := language(part))}
    unread = language(whole) if len(parts) > 1 and not foreign else None
    if 2 * size(chain(*foreign)) > size(whole):
        rest = [index for part in parts if part not in foreign for index in part]
        muted = switched_off(text_of(sentences[0].span.doc), leaves)["misplaced"]
        counted = size(index for index in whole if index not in muted)
        if size(rest) < _LEAST_SHARE * counted or not is_in(texts(rest), lang):
            unread = language(whole) or foreign[max(foreign, key=len)]
    if foreign and not unread:  # one item of a list may be too short to tell
        foreign |= {own: found for own in paragraphs(leaves) if (found := language(own))}

    kept = sentences.copy()
    quoted = [index for index in whole if _in_other_script(sentences[index].text)]
    for index in quoted if 2 * size(quoted) < size(whole) else ():
        if language(range(index, index + 1)):
            kept[index] = Sentence(kept[index].span, leaves[index]._replace(text=""), "")
    for extent in [whole] if unread else foreign:
        for index in extent:
            own = kept[index]
            kept[index] = Sentence(own.span, own.leaf._replace(text="", gap="barrier"), "")
        if extent.stop < len(kept):
            own = kept[extent.stop]
            kept[extent.stop] = own._replace(leaf=own.leaf._replace(gap="barrier"))
    return kept, unread


def _in_other_script(text: str) -> bool:
    """Than the Latin one. Only then is a single sentence enough to tell its language."""
    return not text.isascii() and 2 * len(_OTHER_SCRIPT.findall(text)) > len(text)
