"""The bridge from torch to Thinc, and the registered architectures."""
