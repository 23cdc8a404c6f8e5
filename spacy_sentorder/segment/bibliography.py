"""Recognise an entry of a bibliography, and a copyright notice."""

import re

_NAME = r"[A-ZÀ-ÖØ-ÞČŁŠŽ][^\W\d_]*+(?:['’-][^\W\d_]++)?"
_PARTICLE = r"(?:v[ao]n|d[aeiu]|der|l[ae])"
_SURNAME = rf"(?:{_PARTICLE}\ ){{0,2}}{_NAME}(?:\ {_NAME})?"
_INITIALS = r"[A-ZÀ-ÖØ-Þ]\.(?:[ -]?[A-ZÀ-ÖØ-Þ]\.){0,3}"
_PART = rf"(?:{_INITIALS}|[JS]r\.|{_NAME}|{_PARTICLE}\b|(?:and|of|for)\b|&|et\ al\b)"
_NAMES = rf"(?>{_PART}(?:,?\ {_PART}){{0,60}})"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_BRACKETED = rf"\((?:{_YEAR}(?:,\ [\w .]{{3,15}})?|n\.d\.)\)"
_NO_DATE = "".join(
    rf"(?<!{end})" for end in (r"\ \d", r"\ \d\d", "uary|arch|pril|June|July|gust|mber|ober", "May")
)

_WHOLE = re.compile(
    rf"""{_NAMES} (?: (?:\.|(?<=[.A-Z]))\ {_BRACKETED}[.:,]?\ [A-Z"“‘] | \.?(?<=\.)\ {_YEAR}\.\ \S )
    | Copyright:?\ ?(?:\([Cc]\)|©|{_YEAR}\b) | © | \([Cc]\)\ ?{_YEAR}""",
    re.VERBOSE,
)
_AUTHORS = re.compile(
    rf"""(?={_PART}(?:\ {_PART}){{0,2}}(?:,\ {_PART}|\ and\ ) | {_INITIALS})
      {_NAMES} (?:\.|,(?=\ ["“‘]))\ \S
    | {_SURNAME} (?: ,\ {_INITIALS}[:,]? | \ [A-Z]{{1,3}}[.,] )\ [A-Z&"“‘]""",
    re.VERBOSE,
)
_SOURCE = re.compile(
    rf"""{_NO_DATE}[.,]\ (?:[A-Z][a-z]{{2}}\.\ )?{_YEAR}(?:[.;]|\ [A-Z][a-z]{{2}}\b)
    | \d\ {_BRACKETED} | {_YEAR}(?:;\d|,\ pp?\.)""",
    re.VERBOSE,
)


def may_open_entry(words: str) -> bool:
    return bool(_WHOLE.match(words) or _AUTHORS.match(words))


def is_entry(words: str) -> bool:
    """Whether they open with nothing but names, and give a year as only an entry does."""
    return bool(_WHOLE.match(words) or (_AUTHORS.match(words) and _SOURCE.search(words)))


def has_year(words: str) -> bool:
    return bool(re.search(rf"\b{_YEAR}\b", words))
