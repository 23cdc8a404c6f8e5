"""Recognise a citation or a tag that is written as a sentence, but belongs to the one before."""

import re
from collections.abc import Iterator

from .lines import has_stop
from .words import IN_CITATIONS

_SURE = re.compile(
    r"""[*_]? (?: Cf\.\s | (?:See\s(?:also\s)?)? (?:[Ii]d|[Ii]bid|(?:[Oo]p|[Ll]oc)\.\scit)\. )
    | \( (?: See\s | Applause | Laughter | (?:Emphasis|Italics|Citations?|Footnotes?)\s )
    | [IVXL]+\.\s*\Z                              # the end of "Const. amend. I." """,
    re.VERBOSE,
)
_SIGNAL = re.compile(r"(?:\bSee|(?:\ABut|;)\ssee)(?:\s(?:also|generally))?")
_NUMBER = re.compile(r"\d|\.\s[IVXL]+\.")
_MARK = re.compile(
    r"""[§¶] | [A-Za-z]\.(?:,?\s\w|[A-Z]\.|\d[a-z]) | ,\sat\s | \sv\s | \ASee\s
    | \A[A-Z][a-z]+\s\d+:\d                       # chapter and verse""",
    re.VERBOSE,
)
_BRACKET = re.compile(r"\((?:[^()]|\([^()]*+\))*+\)")
_WORD = re.compile(
    r"(?<![\w'’.-])(?:[^\W\d_A-ZÀ-Þ]{2,}+(?!\w)|[A-Z]++\s[A-Z]++\s)|[\u2e80-\U0002ffff]"
)
"""One in lower case, two in capitals, or a character of Chinese or Japanese."""


def leans_back(sentence: str) -> bool:
    return bool(_SURE.match(sentence)) or _opens_with_tag(sentence) or _is_citation(sentence)


def _opens_with_tag(sentence: str) -> bool:
    """Such as "(Smith 45)", but no label such as "(1)" or "(Optional)", and no sentence."""
    if not (tag := _BRACKET.match(sentence)):
        return False
    rest, numbered = sentence[tag.end() :].strip(), bool(_NUMBER.search(tag[0]))
    if has_stop(tag[0]) or rest == ".":
        return numbered and len([*_plain_words(tag[0])]) < 2
    return not rest or rest[0].islower() or (numbered and not tag[0][1:-1].isdigit())


def _is_citation(sentence: str) -> bool:
    """It has names and numbers but no verb, as "Roe v. Doe, 4 U.S. 12 (1800)." and "Tr. 45." do."""
    if not _NUMBER.search(sentence):
        return False
    bare = _SIGNAL.sub("See", _BRACKET.sub("", sentence))
    return not any(_plain_words(bare)) and bool(_MARK.search(bare))


def _plain_words(text: str) -> Iterator[str]:
    return (word[0] for word in _WORD.finditer(text) if word[0] not in IN_CITATIONS)
