"""The two papers' networks, architectures, converters and tables."""
