"""Finding the sentences of a Doc, rebuilding its text, and the extensions: spaCy, with no torch."""
