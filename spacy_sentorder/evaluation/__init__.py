"""Score a pipeline, and its peers, on a corpus: one module for each task."""
