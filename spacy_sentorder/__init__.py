"""Put sentences in order with spaCy."""

import sys
from pathlib import Path

__all__ = [  # noqa: F405
    "Move",
    "PositionDistribution",
    "SentenceOrderer",
    "alternatives",
    "insertion_point",
    "latex_doc",
    "load",
    "make_doc",
    "markdown_doc",
    "order",
    "render",
    "summarize",
]

# The command line imports spaCy and torch only once it has work to do, so that --help is quick.
_PROGRAM = Path(sys.argv[0]).stem if sys.argv else ""
if not (_PROGRAM == "sentorder" or (_PROGRAM == "-m" and __name__ in sys.orig_argv)):
    from .plugin import *  # noqa: F403
