"""The training configs, which are installed as `spacy_sentorder.configs`."""
