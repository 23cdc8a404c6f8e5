"""Scores to verdicts: coherence, moves, sections and summaries."""
