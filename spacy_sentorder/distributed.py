"""Score a corpus on a Ray cluster. This needs the `ray` extra."""

from .io.cluster import score_corpus

__all__ = ["score_corpus"]
