"""The label that opens a paragraph, such as "Note:". It belongs to all of it, and so stays."""

import re

from .words import LABELS

_LABEL = re.compile(
    r"""[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f ]{0,4}[*_]{0,3}
    (?: (?P<word>[A-Za-z.;]{2,12})(?:\ \d{1,3})? | [QA]\d? | (?:Fig(?:ure|\.)|Table)\ [\d.]{1,6} )
    [*_]{0,3}(?::|\ [-–—](?=\s))[*_]{0,3}\s+(?=\S)
    | \*\*[^*\n]{1,60}(?::\*\*|\*\*:)\s+(?=\S)
    | (?:Dear|Hi|Hello)\ [^\n,.]{1,40},[ \t\r]*\n\s*(?=\S)""",
    re.VERBOSE,
)


def label_length(sentence: str) -> int:
    """With the white space after it; 0 if the sentence has no label."""
    match = _LABEL.match(sentence)
    if match is None:
        return 0
    word = match["word"]
    return match.end() if not word or (word[0].isupper() and word.lower() in LABELS) else 0
