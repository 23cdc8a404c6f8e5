"""The form in which a model sees a sentence, and the order in which it sees a set of them."""

import re
import unicodedata
from hashlib import blake2b

from .lines import INVISIBLE

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys(f"\ufeff\u00ad{INVISIBLE}", "")
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f]")
_TREEBANK_QUOTE = re.compile(r"``\s?|\s?''")
_TOKENISER_SPACE = re.compile(r"(?<=[(\[$]) | (?=[.,;:!?%)\]]|(?:n't|'s|'re|'ve|'ll|'d|'m)\b)")


class Passage(str):
    """A paragraph or section that is read as one sentence, but at greater length."""


def normalize(sentence: str) -> str:
    """Remove what tells how a sentence was typed or cut out, as opposed to what it says.

    An unpaired quotation mark or a missing final stop would give away its place in the text.
    """
    text = sentence
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _SURROGATE.sub("\ufffd", text)).translate(_TYPOGRAPHY)
    text = _TREEBANK_QUOTE.sub('"', _CONTROL.sub("", text))
    if text.count('"') % 2:
        text = text.replace('"', "")
    text = _TOKENISER_SPACE.sub("", " ".join(text.split()))
    return text + "." if text[-1:].isalnum() or text.endswith("/") else text


def canonical_key(normal: str) -> bytes:
    """Sorts normalised sentences by their text alone.

    Everything that could depend on input order (ties, rounding, search) starts from this order.
    It sorts by a hash because the alphabet is no coin flip: texts open with "A" more than "We".
    """
    return blake2b(normal.encode(), digest_size=8).digest()
