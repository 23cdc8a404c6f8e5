"""Keep from a model the prose that is in another language."""

from collections.abc import Set

from ..annotations.sentences import Sentence, leaves_of
from ..segment.languages import other_language
from ..segment.tree import runs


def without_foreign(
    sentences: list[Sentence], lang: str, stop_words: Set[str]
) -> tuple[list[Sentence], str | None]:
    """The sentences with foreign paragraphs fixed, and the language if that is most of the text."""

    def language(extent: range) -> str | None:
        texts = [sentences[index].text for index in extent if sentences[index].text]
        return other_language(texts, lang, stop_words) if texts else None

    def size(extents: list[range]) -> int:
        return sum(len(sentences[index].text) for extent in extents for index in extent)

    whole, leaves = range(len(sentences)), enumerate(leaves_of(sentences))
    parts = runs(0, [i for i, leaf in leaves if not leaf.goes_on], len(whole))
    foreign = {part: found for part in parts if (found := language(part))}
    unread = language(whole) if len(parts) > 1 and not foreign else None
    if 2 * size(list(foreign)) > size([whole]):
        unread = language(whole) or foreign[max(foreign, key=len)]
    kept = sentences.copy()
    for extent in [whole] if unread else foreign:
        for index in extent:
            own = kept[index]
            kept[index] = Sentence(own.span, own.leaf._replace(text="", gap="barrier"), "")
        if extent.stop < len(kept):
            own = kept[extent.stop]
            kept[extent.stop] = own._replace(leaf=own.leaf._replace(gap="barrier"))
    return kept, unread
