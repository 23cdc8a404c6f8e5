"""What a Doc stores, and the extensions that read it."""

# Importing spaCy imports `extensions`, which must not find a module here half made.
import spacy  # noqa: F401
