"""Recognise a citation that is written as a sentence, and backs the sentence before it."""

import re

_SIGNAL = r"(?:[Ss]ee(?:\s(?:also|generally)|,?\se\.g\.,?)?|But\s(?:see|cf\.)|Accord,?|E\.g\.,)"
_NAMES = (
    r"[A-Z][\w.'’&-]*+(?:,?\s(?:[A-Z][\w.'’&-]*+|v\.|of|the|and|&|et\sal\.|ex\srel\.|re)){0,12}"
)
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_AGAIN = r"(?:[Ii]d|[Ii]bid|(?:[Oo]p|[Ll]oc)\.\scit)\."
_PAGES = r"(?:,\s(?:pp?\.\s?)?\d[\d–-]*|:\s?\d[\d–-]*){0,3}"
_LAW = r"""(?: \d{1,4}\s[A-Z][A-Za-z]{0,5}\.(?:\s?(?:[A-Z][A-Za-z]{0,5}\.|\d(?:d|th))){0,4}
             \s(?:at\s|§§?\s?)?                       # 12 F. Supp. 2d 45, 42 U.S.C. § 1983
           | (?:[A-Z][a-z]{0,5}\.\s){2,4}(?:Code\s)?(?:§§?\s?|(?<=\bP\.\s)|(?<=Evid\.\s)) )
           \d[\w–-]*+(?:\.\d++)?(?:\(\w+\))*+"""
_CITATION = re.compile(
    rf"""\(?[*_]? (?:
        Cf\.\s | (?:{_SIGNAL}\s)? (?: {_AGAIN} | {_NAMES},?\ssupra\b )
      | {_SIGNAL}\s (?: (?:{_NAMES},\s)?{_LAW} | {_NAMES}\s\({_YEAR}\)[.;] )
      | (?:{_NAMES},\s)? {_LAW}{_PAGES} (?:\s\([^()]{{1,200}}\))* (?:\.(?!\w)|;|\))
    ) | \( (?: (?:{_SIGNAL}\s)?{_NAMES},?\s{_YEAR}{_PAGES}[.;)] | [A-Z][a-z]{{0,4}}\.\sat\s\d )""",
    re.VERBOSE,
)


def opens_with_citation(text: str, start: int = 0) -> bool:
    """As "Id. at 460." and "(Frisch 1967)" do, but not "Roe v. Doe, 4 U.S. 12 (1800), held"."""
    return bool(_CITATION.match(text, start))
