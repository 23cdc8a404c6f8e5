"""Put sentences in order with spaCy.

Each name is imported when it is first used, so that `sentorder --help` needs no spaCy or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .startup import import_with_spacy

if TYPE_CHECKING:
    from .plugin import *  # noqa: F403

__all__ = [  # noqa: F405
    "Move",
    "PositionDistribution",
    "SentenceOrderer",
    "alternatives",
    "calibrate",
    "chunks",
    "insertion_point",
    "latex_doc",
    "load",
    "make_doc",
    "markdown_doc",
    "order",
    "ordered_labels",
    "render",
    "summarize",
]

# So that a process which only loads a DocBin can read the results.
import_with_spacy(f"{__name__}.annotations.extensions")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".plugin", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
