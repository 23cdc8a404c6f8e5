"""Put sentences in order with spaCy.

The names below load on first use, so that the command line starts without spaCy and torch.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .plugin import *  # noqa: F403

__all__ = [  # noqa: F405
    "Move",
    "PositionDistribution",
    "SentenceOrderer",
    "alternatives",
    "insertion_point",
    "load",
    "make_doc",
    "markdown_doc",
    "order",
    "render",
    "summarize",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".plugin", __name__), name)


if "spacy" in sys.modules:  # as when spaCy follows an entry point
    import_module(".plugin", __name__)
