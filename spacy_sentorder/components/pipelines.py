"""Open a pipeline with just the components that a job needs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..ml.architectures import network_of
from ..ml.shim import check_language

ORDERER, POSITIONS = "sentence_orderer", "position_distribution"
Settings = Mapping[str, Mapping[str, Any]]
"""The components wanted, each with the settings to change."""


def blank_pipeline(name: str, settings: Settings, lang: str = "en") -> Language:
    """A pipeline on a shipped model, a checkpoint folder or a hub id."""
    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        raise ValueError(f"spaCy can't make a pipeline for --lang {lang}: {error}") from None
    for factory, own in settings.items():
        nlp.add_pipe(factory, config={"model": {"name": name}, **own})
    return nlp


def is_pipeline(model: str) -> bool:
    """Whether it names a saved or installed one."""
    if Path(model).exists():
        return Path(model, "config.cfg").is_file()
    return model.isidentifier() and model in spacy.util.get_installed_models()


def open_pipeline(model: str, settings: Settings, lang: str | None = None) -> Language:
    """`model` may also be a saved or installed pipeline, which may have only some of them."""
    if not is_pipeline(model):
        return blank_pipeline(model, settings, lang or "en")
    nlp = spacy.load(model)
    if lang not in (None, nlp.lang):
        raise ValueError(f"The pipeline {model} is for '{nlp.lang}', and not for --lang {lang}.")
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


def load_models(nlp: Language) -> None:
    """Load the networks now, so that a fault of the model isn't blamed on a text."""
    for _, component in nlp.pipeline:
        if network := network_of(getattr(component, "model", None)):
            check_language(network, nlp.lang or "")


def factories(nlp: Language) -> set[str]:
    return {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
