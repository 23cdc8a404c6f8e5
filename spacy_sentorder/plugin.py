"""The public names. Importing this registers everything with spaCy."""

from .annotations.boundaries import latex_doc, markdown_doc
from .annotations.chunks import chunks
from .annotations.labels import ordered_labels
from .annotations.orders import Move, alternatives
from .annotations.sentences import make_doc
from .api import calibrate, insertion_point, load, order, summarize
from .components import splitter
from .components.orderer import SentenceOrderer
from .components.positions import PositionDistribution
from .ml import listener, optimizers
from .papers import architectures
from .training import corpus, languages, resume, scorers
from .visualize.picture import render
