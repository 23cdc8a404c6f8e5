"""Cut running text into sentences.

A wrong cut lets half a sentence move, and a missed one only makes two move together, so doubt
means no cut. Each cut rests on the words beside it, and so holds wherever a sentence is put.
sentencex knows each language's abbreviations.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

import sentencex

from . import words
from .citations import leans_back
from .foreign_words import SHORTENED, words_in
from .lines import CLOSING, DASHES, INVISIBLE, STOP, STOPS, Range, has_stop

OPENERS = "\"'“‘«„‚‹([¿¡"
OPAQUE = "ᚠ"
"""A letter without case, which stands in for code or a formula."""

_UNSPACED = "zh", "ja", "xx"
_DOTTED_ORDINALS = "cs", "da", "de", "et", "fi", "hr", "hu", "nb", "pl", "sk", "sl", "sr", "tr"
_ELIDING = "fr", "it"
_PARTICLES = "El", "La", "Le", "Lo"
_SPACED = re.compile(r"\b(?:z\.\sB|d\.\sh|v\.\sa|p\.\se[jx]|[A-Z]\w+\sv)\Z")
_GREEK_QUESTION = str.maketrans(";", "?")
_END = re.compile(rf"([{STOPS}][{STOPS}]*+)({CLOSING})(\s*)", re.VERBOSE)
_NOTE_NUMBER = re.compile(r"\d{1,3}(?:[,–-]\d{1,3})*\s+(?=[^\W\d])")
_LAST_WORD = re.compile(r"[\w./'’-]*\Z")
_NEXT = re.compile(
    r"""(<\w+>|\x1b\[[\d;]*m)*+ (?:[^\w\s]|_){0,6}? \s? (?:[^\w\s]|_){0,4}  # what opens
    (\w+\.?) (?:\S*\s+(\w+))?                                             # two words""",
    re.VERBOSE,
)
_DOTTED = re.compile(
    r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[A-Z]\.[A-Z][a-z]{1,3}|[A-Z][bcdfghj-np-tvwxz]+"
)
_ROMAN = re.compile(r"[IVXL]+")
_UNIT = re.compile(r"[\d½¼¾] ?(?:[b-df-hj-np-tv-xz]{2,4}|in|tab|cap)\Z")
_SHORTENED = re.compile(r"\S\s+[A-Z][a-z]{1,5}\Z")
_RUN = re.compile(r"\b([A-Z][a-z]{1,5})\.\s+\w+\Z")
_BARE_NUMBER = re.compile(rf"(?:\A|(?:(\s?)([\w.]+)\.|[:{STOPS}])\s+)\d{{1,2}}\Z")
_LONGEST_CITATION = 1000
_CHESS_MOVE = re.compile(r"[KQRBN][a-h]?x?[a-h][1-8]\b|O-O")
_DEGREES = "°C", "°F"
_SURE_START = re.compile(rf"[{re.escape(OPENERS.replace('[', ''))}{INVISIBLE}]*([^\W\d_]\w*)")
_PAIRS = {
    "(": ")",
    "[": "]",
    "{": "}",
    "“": "”",
    "„": '“”"',
    "‚": "‘",
    "‹": "›",
    "›": "‹",
    "«": "»",
    "»": "«",
    "「": "」",
    "（": "）",
}
_CLOSES = {
    mark: [opener for opener, own in _PAIRS.items() if mark in own]
    for mark in "".join(_PAIRS.values())
}
_PAIRED = re.compile(  # it opens with one class of characters, which is searched for quickly
    r"""[()\[\]{}“”„‚«»‹›「」（）"'‘’*=^`] (?:
        (?<=[()])(?<!\s[:;].) | (?<=[\[\]{}“”„‚«»‹›「」（）"])   # but no smiley
      | (?<=['‘])(?<!\w.) | (?<=['‘’])(?!\w) | (?<=\*)\*? | (?<==)= | (?<=\^)\^ | (?<=`)`*
    )""",
    re.VERBOSE,
)


def find_cuts(text: str, lang: str) -> list[int]:
    """Where the second and later sentences start. A quotation or a bracket stays whole."""
    if lang == "el":
        text = text.translate(_GREEK_QUESTION)
    inside = Spans(paired(text)[0])
    cuts: list[int] = []
    first = len(text) - len(text.lstrip())
    for end in _END.finditer(text):
        cut, spaced = end.end(), bool(end[3])
        if lang == "en" and (note := _NOTE_NUMBER.match(text, cut)) and _is_note(text, end, note):
            cut, spaced = note.end(), True
        if cut == len(text) or cut in inside:
            continue
        if end[1][-1] in "。！？｡" and (spaced or lang in _UNSPACED):
            if lang in _UNSPACED or not text[cut].islower():
                cuts.append(cut)
        elif spaced:
            opened = cuts[-1] if cuts else first
            before = text[max(opened, end.start() - 30) : end.start()]
            if _ends(before, end[1], end[2], text[cut : cut + 60], lang, text[opened].islower()):
                cuts.append(cut)
    return _without_citations(text, cuts)


def ends_surely(sentence: str, lang: str) -> bool:
    """Whether it would be cut from any sentence that starts surely."""
    tail = sentence[-120:]
    end = STOP.search(tail)
    if not end:
        return False
    before, after = tail[: end.start()], ("Xxxx", "I")
    return end[1][-1] in "。！？｡" or all(_ends(before, end[1], end[2], w, lang) for w in after)


def starts_surely(sentence: str) -> bool:
    word = _SURE_START.match(sentence)
    return word is not None and not word[1].islower() and sentence[word.end() :][:1] != "."


def paired(text: str) -> tuple[list[Range], bool]:
    """The quotations and brackets, and whether one is left open or a quotation closed unopened."""
    found: list[Range] = []
    stray = False
    waiting: dict[str, list[int]] = {}
    for match in _PAIRED.finditer(text):
        mark, at = match[0], match.start()
        before, after = text[at - 1 : at] or " ", text[match.end() : match.end() + 1] or " "
        opens = not after.isspace() and (before.isspace() or before in "([{—–")
        opener = next(filter(waiting.get, _CLOSES.get(mark, ())), "")
        if opener and not (mark == '"' and (opens or waiting.get(mark))):
            found.append((waiting[opener].pop(), at + 1))
        elif mark in "'‘’":  # mostly apostrophes, so only 'A quotation like this,' counts
            if opens and after.isupper():
                waiting["'"] = [at]
            elif before in ",;" + STOPS and (opened := waiting.pop("'", None)):
                found.append((opened[0], at + 1))
        elif mark[0] in '"*=^`':  # the same mark opens and closes
            if opens or (mark == '"' and before.isspace() and not waiting.get(mark)):
                waiting[mark] = [at]
            elif not before.isspace() or mark == '"':
                stray |= mark == '"' and before in STOPS and not waiting.get(mark)
                found += [(start, match.end()) for start in waiting.pop(mark, ())]
        elif mark in _PAIRS and (opens or mark not in "»›"):  # as in German, not "Home » Shop"
            waiting.setdefault(mark, []).append(at)
        elif mark in "”»":
            stray |= has_stop(text[max(0, at - 3) : at].rstrip()) or after == "."
    return found, stray or any(opened for mark, opened in waiting.items() if mark[0] not in "'*`")


class Spans:
    """Ranges that may overlap. `in` says whether a cut at an offset would divide one."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        for start, end in sorted(ranges):
            if self.ends and start < self.ends[-1]:
                self.ends[-1] = max(self.ends[-1], end)
            else:
                self.starts.append(start)
                self.ends.append(end)

    def __contains__(self, offset: int) -> bool:
        return self.overlap(offset, offset)

    def overlap(self, start: int, end: int) -> bool:
        index = bisect_left(self.starts, end) - 1
        return index >= 0 and self.ends[index] > start


def _without_citations(text: str, cuts: list[int]) -> list[int]:
    """From the last one back, since a citation may itself have been cut, as "Pub. L. No. 4" is."""
    kept = [len(text)]
    for cut in reversed(cuts):
        if not leans_back(text[cut : min(kept[-1], cut + _LONGEST_CITATION)]):
            kept.append(cut)
    return kept[:0:-1]


def _is_note(text: str, end: re.Match[str], note: re.Match[str]) -> bool:
    """Whether a number after a stop is a footnote's, as in "It fell.4 Rome" or "fell. 4 The"."""
    if len(end[1]) > 1:
        return False
    before = text[max(0, end.start() - 3) : end.start()]
    word = re.split(r"\W", text[note.end() : note.end() + 20])[0]
    if end[3]:
        return word.istitle() and word.lower() in words.OPENING
    return word.istitle() and (bool(end[2]) or (before.isalpha() and before.islower()))


def _ends(
    before: str, stop: str, closing: str, after: str, lang: str, uncased: bool = False
) -> bool:
    """Whether this stop ends a sentence. `uncased` says that the sentence has no capital."""
    following = _NEXT.match(after)
    if following is None or (after[0] in ",;:)]}!?" or (after[0] == "." and after[1] in ". ")):
        return False
    # A dash may end or resume someone's speech, or name who is quoted.
    if after[0] in DASHES or (after.startswith(("- ", "~")) and closing[:1] in ('"', "”")):
        return False
    next_word = following[2].rstrip(".") if len(following[2]) > 2 else following[2]
    word = _LAST_WORD.findall(before)[0].strip("'’.-")
    known = words_in(lang)
    lower, opening = next_word.islower(), next_word.lower() in known.opening
    clear = opening and not lower and not (next_word.isupper() and len(next_word) > 1)
    if (
        next_word in ("First", "Second", "He") and following[3]
    ):  # "U.S. Second Army", "K. He et al."
        clear = following[3].islower() and following[3] != "et"
    starts = not lower or (
        not closing and (uncased or (stop == "." and next_word in words.SUBJECTS))
    )
    if word.isdigit() and _CHESS_MOVE.match(after):
        return False
    if "." in stop[1:] or stop == "…" or before.rstrip().endswith(" ."):
        return next_word[0].isupper() and next_word != "I"
    if stop != ".":
        if closing.strip()[:1] in tuple("\"'”’»") and following[3] in words.SPEECH:
            return False
        if closing[:1] == ")" or (stop == "!" and word.istitle() and word != before.strip()):
            return clear  # as in "(at last!) Rome" and "on Yahoo! Mail"
        return starts
    word = re.split("['’]", word)[-1] if lang in _ELIDING else word
    name = word.lower()
    if name in known.never_last and (word.islower() or word.istitle()):
        return False
    if _SPACED.search(before) or (word[-1:].isupper() and _is_particle(word, next_word, lang)):
        return False
    if word.isdigit() and len(word) < 4 and lang in _DOTTED_ORDINALS:
        return clear and len(word) == 3
    if (word.isdigit() and _is_bare_number(before, lang)) or before.lstrip() in ("Q", "A", "INT"):
        return False
    if before.endswith(_DEGREES):
        return starts
    numbered = next_word[0].isdigit() or after[0] == "["
    if name == "etc":
        return not (lower or numbered)
    if name in known.before_labels and word.istitle():
        return clear and len(next_word) > 1
    if name in known.abbreviations or _is_abbreviation(word, lang) or _UNIT.search(before):
        return clear
    if _SHORTENED.search(before) and _in_a_run(before, following[2]):
        return clear
    if numbered:
        short = word.istitle() and word.isalpha() and len(word) < 6
        return not (short or name in known.before_labels)
    return starts


def _is_bare_number(before: str, lang: str) -> bool:
    """Whether it numbers what follows. That of "in Fig. 4" or "J.A. 5" doesn't."""
    if not (number := _BARE_NUMBER.search(before)):
        return False
    inner, word = number[1], number[2] or ""
    if word.lower() in words_in(lang).before_labels | words.SHORT_MONTHS | {"p", "pp"}:
        return not inner  # "Fig. 4." opens its caption
    cited = not inner or before[: number.start()].rstrip()[-1:].isdigit()  # "540 U.S. 1"
    return not (cited and _DOTTED.fullmatch(word))


def _is_particle(word: str, next_word: str, lang: str) -> bool:
    """Whether an article after an initial opens a surname, as in "M. Le Gall"."""
    return lang != "en" and next_word in _PARTICLES and not word[-2:-1].isalnum()


def _in_a_run(before: str, next_word: str) -> bool:
    """Shortened words come in runs, as in "Phys. Rev. Lett.", but "Dr. Roth." is none."""
    previous = _RUN.search(before)
    if previous and previous[1].lower() not in words.NEVER_LAST | {"st", "gen", "rev"}:
        return True
    return next_word[-1] == "." and bool(_SHORTENED.search(f"x {next_word[:-1]}"))


@lru_cache(maxsize=2**15)
def _is_abbreviation(word: str, lang: str) -> bool:
    if len(word) == 1:
        return word.isupper() or word.islower()
    if lang == "en" and (word in words.WHOLE or word in words.SHORT_NAMES):
        return word in words.SHORT_NAMES
    if _DOTTED.fullmatch(word) or (lang in SHORTENED and SHORTENED[lang].search(word)):
        return True
    if lang == "pt" and _ROMAN.fullmatch(word):  # sentencex lists these, but they end sentences
        return False
    plain = word.replace(".", "").isalpha()
    return plain and len(sentencex.segment(lang, f"Xx xx {word}. Xx xx")) == 1
