"""What looks like prose in any format, but must not be ordered like it: references, copyright
notices, and sentences that open with something of their whole line's, such as a time."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise, takewhile

from .bibliography import has_year, is_entry, may_open_entry
from .labels import label_length
from .lines import EMOJI, LINE_END
from .tree import Leaf
from .words import COMMANDS, TOPICS
from .wraps import is_title

_MOST_PARTS = 10
"""The sentences that one entry may have been cut into."""

_TIME = r"(?:\d{1,4}[/.-]\d\d?[/.-]\d{1,4},?\ )?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AaPp][Mm])?"
_SURE_PREFIX = re.compile(
    rf"""[\[(]{_TIME}[\])] | {_TIME}\ (?:-\ )?[^:\n]{{1,30}}:\s | <[\w@+-]{{1,20}}>\s
    | [§¶]\s?\d | \[\d{{4}}\]\s | (?:Section|Article|Clause)\ \d[\d.]*\.\s
    | \d\d?(?:\.\d\d?)+\.?\s[A-Z][a-z]
    | (?: [A-Z.]{{3,}}(?:\ [A-Z]+){{0,2}}(?:,\ [A-Z][\w.]+(?:\ \d+)?){{0,2}}(?:,\ \d{{4}})?
          (?:\ \([\w ]+\)|\ /\w+/|--\([\w ]+\))?
        | \([A-Z]\w+\) )\ ?(?:--\ ?|-\ |[–—]\ ?)[A-Z"“](?![^–—.]{{0,60}}[–—])      # a dateline""",
    re.VERBOSE,
)
_NAME = r"[A-ZÀ-ÖØ-Þ][\w.'’-]{0,20}"
_PREFIX = re.compile(
    rf"""{EMOJI} | [QA]\.\s | (?:{_TIME}|\[{_NAME}\])\ [A-Z]
    | (?: {_NAME}(?:\ {_NAME}){{0,2}}(?:\ \([^()]{{1,30}}\))? | [a-z][\w.-]{{1,20}} ):\s""",
    re.VERBOSE,
)
_NUMBERED = re.compile(
    r"(?:Proof of )?(?:Article|Case|Claim|Corollary|Lemma|Proposition|Sec\.|Section|Theorem)"
    r" \d[\d.]*(?: \([^()]{1,40}\))?",
    re.IGNORECASE,
)
_NOUN = re.compile(r"..(?:[st]ion|ment|[ae]nce|ure|it(?:y|ie))s?\Z")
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
    for index in (own for first in firsts for own in _run_in_headings(leaves, first, opens)):
        settled[index] = leaves[index]._replace(held=True)
    entries = [*filter(None, (_entry(leaves, first, opens) for first in firsts))]
    between = (range(a.stop, b.start) for a, b in pairwise(entries))
    for entry in [*entries, *(own for own in between if _may_be_entry(leaves, own))]:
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
    parts = [" ".join(leaves[index].text.split()) for index in own]
    for count, index in enumerate(own if may_open_entry(" ".join(parts)) else (), 1):
        if (index + 1 == len(leaves) or opens[index + 1]) and is_entry(" ".join(parts[:count])):
            return range(first, index + 1)
    return range(0)


def _may_be_entry(leaves: Sequence[Leaf], extent: range) -> bool:
    """For what lies between two entries."""
    own = leaves[extent.start : extent.stop]
    single = len(own) <= _MOST_PARTS and all(leaf.goes_on for leaf in own[1:])
    return single and any(has_year(leaf.text) for leaf in own)


def _prefixed(
    text: str, leaves: Sequence[Leaf], firsts: list[int], last: Sequence[bool]
) -> list[int]:
    """Of the sentences that open a line, those that must go on doing so. A speaker or a symbol
    could be chance, unless another line has one too."""
    sure = [index for index in firsts if _SURE_PREFIX.match(text, leaves[index].start)]
    lines = {i: text[leaves[i].opens : leaves[i].opens + 100] for i in firsts if not leaves[i].item}
    doubtful = [index for index, line in lines.items() if _PREFIX.match(line)]
    titles = [index for index in firsts if leaves[index].item]
    titles += [index + 1 for index in sure if not last[index]]
    titles = [index for index in titles if _is_clause_title(leaves[index : index + 2], last[index])]
    # Where each line is one sentence, it can take its prefix along.
    if all(last):
        return titles
    usual = len({*doubtful, *sure}) > 1 and not all(last[index] for index in doubtful)
    return titles + sure + [i for i in doubtful if usual and not label_length(lines[i])]


def _run_in_headings(leaves: Sequence[Leaf], first: int, opens: Sequence[bool]) -> list[int]:
    """Such as "Governing Law." or "Lemma 3 (Zorn).", at the start of a line that goes on in
    ordinary case. An abstract that opens so has more of them."""
    if not _is_heading(leaves[first].text):
        return []
    line = takewhile(lambda i: not opens[i], range(first + 1, len(leaves)))
    ordinary = (i for i in line if leaves[i].text and not is_title(leaves[i].text.split()))
    return [index - 1 for index in ordinary if _is_heading(leaves[index - 1].text)]


def _is_heading(sentence: str) -> bool:
    number = _NUMBERED.match(sentence)
    rest = sentence[number.end() :].lstrip(". ") if number else sentence
    if not (rest.endswith(".") and _TITLE.fullmatch(rest) and is_title(words := rest.split())):
        return bool(number) and not rest
    topic = words[-1][:-1].lower()
    named = topic in TOPICS or _NOUN.search(topic) or (len(words) == 1 and rest.isupper())
    return bool(number or (named and words[0] not in COMMANDS))


def _is_clause_title(pair: Sequence[Leaf], ends_line: bool) -> bool:
    """As "Payment." is in "2. Payment. The Client shall pay.", or on a line of its own."""
    title, *after = pair
    if not (after and after[0].goes_on and len(after[0].text.split()) > 3):
        return False
    form = _TITLE.fullmatch(title.text)
    return form is not None and bool(form[1]) != ends_line and is_title(title.text.split())
