"""Notice prose that is not in the language which a model reads."""

import re
from collections.abc import Iterable, Set
from functools import cache, lru_cache
from typing import Any

_SAMPLE = 1000
_WORD = re.compile(r"[^\W\d_]{2,}")
_ODDS = 55
"""How much likelier another language must be."""
_VARIETIES = {"wuu": "zh", "yue": "zh", "no": "nb", "zxx": None}


def other_language(sentences: Iterable[str], lang: str, stop_words: Set[str]) -> str | None:
    """The code of the language that they are clearly in, unless that is `lang`."""
    sample = _sample(sentences)
    words = set(_WORD.findall(sample.lower()))
    # Most English shows itself at a glance, and never loads the identifier. Other languages
    # share too many stop words with their neighbours.
    if lang == "en" and len(words & stop_words) >= max(4, min(len(words) / 4, 5 + len(words) / 10)):
        return None
    # Foreign names alone don't make a text foreign, so the words in lower case must agree.
    common = " ".join(word for word in sample.split() if not word[0].isupper())
    if len(common) > 12 and not _identify(common, lang, odds=2):
        return None
    return _identify(sample, lang, _ODDS)


def is_in(sentences: Iterable[str], lang: str) -> bool:
    """Whether they are clearly in this language."""
    (best, chance), (_, second), *_ = _ranked(_sample(sentences))
    return _VARIETIES.get(best, best) == lang and chance > _ODDS * second


def wrong_language(found: str | None, known: str | None) -> str:
    return (
        f"The text seems to be in '{found}', and is being read as '{known}'. "
        f'Give --lang {found}, or in Python load(lang="{found}"), with a model that reads it.'
    )


def _sample(sentences: Iterable[str]) -> str:
    return " ".join(sorted(sentences, key=lambda text: (-len(text), text))[:20])[:_SAMPLE]


def _ranked(sample: str) -> list[tuple[str, float]]:
    return _identifier().rank(sample.encode(errors="ignore"))


@lru_cache(maxsize=1024)
def _identify(sample: str, lang: str, odds: float) -> str | None:
    ranked = _ranked(sample)
    best, chance = ranked[0]
    own = [own for code, own in ranked if _VARIETIES.get(code, code) == lang]
    return _VARIETIES.get(best, best) if own and chance > odds * own[0] else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
