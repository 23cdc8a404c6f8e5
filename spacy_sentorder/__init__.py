"""Put sentences in order with spaCy.

spaCy imports this package through its entry points, which registers everything in it.
"""

from .api import load, order
from .components.orderer import SentenceOrderer
from .components.positions import PositionDistribution
from .doc.extensions import register_extensions
from .doc.sentences import make_doc
from .training import corpus, resume, scorers  # noqa: F401

__all__ = ["PositionDistribution", "SentenceOrderer", "load", "make_doc", "order"]

# So that a process which only loads a DocBin can read the results.
register_extensions(force=False)
