"""What looks like prose in any format, but must not be ordered like it: references, copyright
notices, and sentences that open with something of their whole line's, such as a time."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

from .lines import EMOJI, LINE_END
from .tree import Leaf
from .words import OPENING
from .wraps import is_title

_WORD = r"[A-ZÀ-ÖØ-ÞČŁŠŽ][^\W\d_]*[^\W\d_A-Z](?:['’-][^\W\d_]+)?"
_SURNAME = rf"(?:(?:[Vv][ao]n|[Dd][aeiu]|der|La|Le)\ |O['’]){{0,2}}{_WORD}"
_INITIALS = r"[A-ZÀ-ÖØ-Þ]\.(?:[ -]?[A-ZÀ-ÖØ-Þ]\.){0,3}"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_AUTHORS = re.compile(
    rf"""(?: {_SURNAME},\ (?: {_INITIALS},? | {_WORD}(?:\ {_WORD})?(?:\ [A-Z])?[.,] )
           | {_SURNAME}\ [A-Z]{{1,3}}[.,]
           | {_INITIALS}\ {_SURNAME}(?:[.,]|(?=\ and\ |\ et\ al))
         )\ (?:[A-Z\d&("“‘]|and\ [A-Z]|et\ al\.,?\ [^a-z])
    | {_WORD}(?:,?\ (?:{_WORD}|[A-Z]\.|and|of|for|et\ al)){{0,40}}
      (?: \.\ {_YEAR}\.\ \S | \.\ \({_YEAR}[^()]{{0,15}}\)\. )""",
    re.VERBOSE,
)
_DATED = re.compile(
    rf"""\((?:{_YEAR}(?:,\ [\w .]{{3,15}})?|n\.d\.)\)(?:[.:,]|\ [A-Z"“‘]|\Z)
    | (?<!\ \d)(?<!\ \d\d)[.,]\ (?:[A-Z][a-z]{{2}}\.\ )?{_YEAR}
      (?:[.;]|,\ pp?\.|\ [A-Z][a-z]{{2}}\b)""",
    re.VERBOSE,
)
_NOTICE = re.compile(r"(?:Copyright:? ?(?:\([Cc]\)|©|(?=\d))|©|\([Cc]\)(?= ?\d{4}))")
_MOST_PARTS = 10
"""The sentences that one entry may have been cut into."""

_TIME = r"(?:\d{1,4}[/.-]\d\d?[/.-]\d{1,4},?\ )?\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?"
_SURE_PREFIX = re.compile(
    rf"""[\[(]{_TIME}[\])] | {_TIME}\ (?:-\ )?[^:\n]{{1,30}}:\s | <[\w@+-]{{1,20}}>\s
    | §\s?\d | (?:Section|Article|Clause)\ \d[\d.]*\.\s | \d\d?(?:\.\d\d?)+\.?\s[A-Z][a-z]
    | [A-Z]{{3,}}(?:\ [A-Z]+){{0,2}}(?:,\ [A-Z][\w.]+(?:\ \d+)?){{0,2}}(?:\ \([\w ]+\))?
      \ ?(?:--?\ |[–—]\ ?)[A-Z"“]                                          # a dateline""",
    re.VERBOSE,
)
_PREFIX = re.compile(rf"{EMOJI}|[QA]\.\s|(?:{_WORD}(?:\.? {_WORD}){{1,2}}|[a-z][\w.-]{{1,20}}):\s")
_TITLE = re.compile(r"(?:[^\W\d]+[ ,;'’&/-]+){0,5}[^\W\d]+(\.?)")


def settle_apparatus(text: str, leaves: Sequence[Leaf]) -> list[Leaf]:
    """For leaves whose gaps are settled."""
    settled = list(leaves)
    opens = [
        not (index and leaf.goes_on)
        or bool(LINE_END.search(text, leaves[index - 1].end, leaf.start))
        for index, leaf in enumerate(leaves)
    ]
    firsts = [index for index, leaf in enumerate(leaves) if opens[index] and leaf.text]
    for index in _prefixed(text, leaves, firsts, [*opens[1:], True]):
        settled[index] = leaves[index]._replace(held=True)
    for first in firsts:
        if entry := _entry(leaves, first, opens):
            for index in entry:
                settled[index] = leaves[index]._replace(text="", gap="barrier")
            if entry.stop < len(leaves):
                settled[entry.stop] = settled[entry.stop]._replace(gap="barrier")
    return settled


def has_prefix(line: str) -> bool:
    return bool(_SURE_PREFIX.match(line) or _PREFIX.match(line))


def _entry(leaves: Sequence[Leaf], first: int, opens: Sequence[bool]) -> range:
    """The reference or notice that starts here, up to the end of its line; or nothing."""
    rest = takewhile(lambda i: leaves[i].goes_on, range(first + 1, len(leaves)))
    own = [first, *islice(rest, _MOST_PARTS)]
    words, dated = "", bool(_NOTICE.match(leaves[first].text))
    for index in own:
        words = " ".join([*words.split(), *leaves[index].text.split()])
        if not dated and index == own[:3][-1] and not _has_authors(words):
            break
        dated = dated or (_has_authors(words) and bool(_DATED.search(words)))
        if dated and (index + 1 == len(leaves) or opens[index + 1]):
            return range(first, index + 1)
    return range(0)


def _has_authors(words: str) -> bool:
    return bool(_AUTHORS.match(words)) and words.partition(",")[0].lower() not in OPENING


def _prefixed(
    text: str, leaves: Sequence[Leaf], firsts: list[int], last: Sequence[bool]
) -> list[int]:
    """Of the sentences that open a line, those that must go on doing so. A speaker or a symbol
    could be chance, unless another line has one too."""
    sure = [index for index in firsts if _SURE_PREFIX.match(text, leaves[index].start)]
    doubtful = [i for i in firsts if not leaves[i].item and _PREFIX.match(leaves[i].text)]
    titles = [index for index in firsts if leaves[index].item]
    titles += [index + 1 for index in sure if not last[index]]
    sure += [index for index in titles if _is_clause_title(leaves[index : index + 2], last[index])]
    # Where each line is one sentence, it can take its prefix along.
    usual = len(doubtful) > 1 and not all(last[index] for index in doubtful)
    return sure + doubtful * usual


def _is_clause_title(pair: Sequence[Leaf], ends_line: bool) -> bool:
    """As "Payment." is in "2. Payment. The Client shall pay.", or on a line of its own."""
    title, *after = pair
    if not (after and after[0].goes_on and len(after[0].text.split()) > 3):
        return False
    form = _TITLE.fullmatch(title.text)
    return form is not None and bool(form[1]) != ends_line and is_title(title.text.split())
