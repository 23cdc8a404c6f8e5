"""The label that opens a paragraph or a heading, such as "Note:" or "Chapter 2"."""

import re

from .lines import EMOJI
from .words import OPENING

_CONNECTIVES = OPENING - {"a", "note"}
_FLOAT = r"Fig(?:ur[ea]|\.) | Abb(?:ildung|\.) | Tabl(?:eau|[ea]) | Tabell?[ea]"
_NUMBERED = rf"""(?: Step | Schritt | [ÉE]tape | Pass?o | {_FLOAT}
    | Th?[eé]or[eè]m[ea]? | Satz | Lemm?[ae]
    | Example | Beispiel | E[jsx]emp[il][eo] | E[jsx]erc[ií][csz]i?[eo] | Übung | Aufgabe
    )[\ \u00a0]\d[\d.]{{0,5}}"""
_NOTES = "Note | Tipp? | Warning | Abstract | Hinweis | Achtung | Remarque | Attention | Nota"
_SALUTE = r"""(?: Dear | Hi | Hello | Hey | Sehr\ geehrte[rs]? | Liebe[rs]? | Hallo | Guten
      | Ch[eè]re?s? | Bonjour | Salut | Madame | Monsieur | (?:Estim|Prez)ad[oa]s? | Querid[oa]s?
      | Hola | Olá | Gentil\w+ | Egregi[oa] | Car[oai] | Ciao | Buongiorno
    )"""
_NAME = r"(?:\ (?:\w{1,4}\.|[^\s,.]{1,25}))"
GREETING = re.compile(
    rf"""{_SALUTE} {_NAME}{{0,6}} ,
    (?: (?:\ (?i:{_SALUTE}){_NAME}{{0,4}}
          | (?=\ (?:and\ )?(?!(?i:{"|".join(sorted(OPENING))})\b)[A-ZÀ-Þ][^\s']){_NAME}{{1,3}}
        ) , ){{0,4}}""",
    re.VERBOSE,
)
_LABEL = re.compile(
    rf"""(?:{EMOJI}|[\ufe0f ]){{0,4}}[*_]{{0,3}}
    (?: (?: (?P<word>[A-ZÀ-ÖØ-Þ][\w.;]{{0,14}})(?:\ \d{{1,3}})?
          | [A-Z.]{{2,12}}\ [A-Z]{{2,12}} | {_NUMBERED} )
        [*_]{{0,3}}[ \u00a0\u202f]?:
      | (?: {_NOTES} | {_NUMBERED} )[*_]{{0,3}}\ [-–—](?=\s)
      | (?: Proof | Remark | Abstract | P\.S | N\.B | {_NUMBERED} )\.
    )[*_]{{0,3}}\s+(?=\S)
    | \*\*[^*\n]{{1,60}}(?::\*\*|\*\*\s?:)\s+(?=\S)
    | {GREETING.pattern} [ \t\r]*\n\s*(?=\S)""",
    re.VERBOSE,
)
CAPTION = re.compile(
    rf"[*_]*(?:{_FLOAT})\s\d+(?:[.-]\d+)*+[*_]*(?:\s?[:–—]|\s-|\.[*_]*\s)", re.VERBOSE
)
HEADING_NUMBER = re.compile(
    r"""\A (?: (?P<name>chapter|part|section|article|step)\s+ )?
    (?P<number> (?P<digits>\d{1,2}(?:\.\d+)*) | [ivx]+ | [a-z]
      | (?(name) (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) | (?!) ) )
    (?: [.):]\s+ | (?(name) (?:\s[-–—]\s+|[.:]?\Z) | (?!) ) | (?(digits) \s+ | (?!) ) )""",
    re.IGNORECASE | re.VERBOSE,
)
"""As in "2.1 Scope", "B. Costs" or "Chapter Two", and not in "A Plan" or "Part a Whole"."""
HEADERS = re.compile(r"(?:[A-Za-z][\w-]{0,20}:[ \t]+[^\r\n]*(?:[^\s.][ \t]*)(?:\r\n?|\n)){2}")
"""The start of a mail's headers, or of a page's metadata."""


def label_length(text: str) -> int:
    """Of the label that starts it, with the white space after; 0 if it has none."""
    match = _LABEL.match(text)
    # "Then:" or "However:" belongs to its own sentence.
    return match.end() if match and (match["word"] or "").lower() not in _CONNECTIVES else 0
