"""Recognise a citation or a tag that is written as a sentence, but belongs to the one before."""

import re
from collections.abc import Iterator

from .lines import has_stop
from .words import IN_CITATIONS

_SURE = re.compile(
    r"""[*_]? (?: Cf\.\s | (?:See\s(?:also\s)?)? (?:[Ii]d|[Ii]bid|(?:[Oo]p|[Ll]oc)\.\scit)\. )
    | [IVXL]+\.\s*\Z                                                  # the end of one""",
    re.VERBOSE,
)
_SIGNAL = re.compile(r"(?:\bSee|(?:\ABut|;)\ssee)(?:\s(?:also|generally))?")
_NUMBER = re.compile(r"\d|\.\s[IVXL]+\.")
_MARK = re.compile(r"[§¶]|[A-Za-z]\.[,\s]*\w|\b(?:at|v)\s|\d:\d|\ASee\s")
_STEP_LABELS = "(Optional)", "(Recommended)", "(Required)"
_BRACKET = re.compile(r"\((?:[^()]|\([^()]*+\))*+\)")
_LOWER_WORD = re.compile(r"(?<![\w'’.-])[^\W\d_A-ZÀ-Þ]{2,}+(?!\w)")


def leans_back(sentence: str) -> bool:
    return _opens_with_tag(sentence) or _is_citation(sentence)


def _opens_with_tag(sentence: str) -> bool:
    """Such as "(Smith 45)" or "(Emphasis added.)", but no whole sentence in brackets."""
    if not (tag := _BRACKET.match(sentence)) or tag[0] in _STEP_LABELS:
        return False
    closed = has_stop(tag[0]) or sentence[tag.end() :].strip() == "."
    return not closed or tag[0][1].islower() or len([*_plain_words(tag[0])]) < 2


def _is_citation(sentence: str) -> bool:
    """It has names and numbers but no verb, as "Roe v. Doe, 4 U.S. 12 (1800)." and "Tr. 45." do."""
    if _SURE.match(sentence):
        return True
    if not _NUMBER.search(sentence):
        return False
    bare = _SIGNAL.sub("See", _BRACKET.sub("", sentence))
    return not any(_plain_words(bare)) and bool(_MARK.search(bare))


def _plain_words(text: str) -> Iterator[str]:
    return (word[0] for word in _LOWER_WORD.finditer(text) if word[0] not in IN_CITATIONS)
