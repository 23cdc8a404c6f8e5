"""Text to the document tree, and back. Nothing here knows spaCy or a model."""
