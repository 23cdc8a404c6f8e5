"""Readers, batching, scorers, converters and the commands that project.yml runs."""
