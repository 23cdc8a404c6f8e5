"""Decoders, losses, metrics and text rules: NumPy only, with no spaCy and no torch."""
