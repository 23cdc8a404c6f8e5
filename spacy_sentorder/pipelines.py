"""Open a pipeline with just the components that a job needs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

ORDERER, POSITIONS = "sentence_orderer", "position_distribution"
Settings = Mapping[str, Mapping[str, Any]]
"""The components wanted, each with the settings to change."""


def blank_pipeline(name: str, settings: Settings) -> Language:
    """An English pipeline on a shipped model, a checkpoint folder or a hub id."""
    nlp = spacy.blank("en")
    for factory, own in settings.items():
        nlp.add_pipe(factory, config={"model": {"name": name}, **own})
    return nlp


def open_pipeline(model: str, settings: Settings) -> Language:
    """`model` may also be a saved or installed pipeline, which may have only some of them."""
    if not Path(model, "config.cfg").is_file() and (
        Path(model).exists()
        or not model.isidentifier()
        or model not in spacy.util.get_installed_models()
    ):
        return blank_pipeline(model, settings)
    nlp = spacy.load(model)
    for name in nlp.pipe_names:
        factory = nlp.get_pipe_meta(name).factory
        if factory in settings:
            for setting, value in settings[factory].items():
                setattr(nlp.get_pipe(name), setting, value)
        elif factory in (ORDERER, POSITIONS):
            nlp.disable_pipe(name)
    if not factories(nlp) & settings.keys():
        raise ValueError(f"The pipeline {model} has no {' or '.join(settings)}.")
    return nlp


def factories(nlp: Language) -> set[str]:
    return {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
