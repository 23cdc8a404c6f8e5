"""The public names. Importing this registers everything with spaCy."""

from .api import insertion_point, load, order
from .components import splitter
from .components.orderer import SentenceOrderer
from .components.positions import PositionDistribution
from .doc.boundaries import latex_doc, markdown_doc
from .doc.extensions import register_extensions
from .doc.orders import Move, alternatives
from .doc.sentences import make_doc
from .doc.summary import summarize
from .ml import listener, optimizers, papers
from .training import corpus, resume, scorers
from .visualize.picture import render

# So that a process which only loads a DocBin can read the results.
register_extensions(force=False)
