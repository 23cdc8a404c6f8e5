"""What a Doc stores, and the extensions that read it."""

from contextlib import suppress

# Importing spaCy imports `extensions`, which must not find a module here half made.
# `truth` also serves `training.bare`, on machines that have no spaCy.
with suppress(ModuleNotFoundError):
    import spacy  # noqa: F401
