"""The network, its inputs and its checkpoints: torch, with no spaCy."""
