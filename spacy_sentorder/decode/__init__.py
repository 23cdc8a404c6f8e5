"""Scores to orders. Nothing here knows spaCy or torch."""
