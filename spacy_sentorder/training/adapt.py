"""Adapt a trained model to a user's own texts, as `spacy train configs/finetune.cfg` does."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import srsly
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches
from spacy.util import load_config_from_str, registry, resolve_dot_names

from .samples import Sample

LEAST_TEXTS = 10
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.15, 300
_EPOCHS, _MOST_STEPS = 2, 800
_KEPT = "summary", "sections", "unit"


def hold_out(texts: Sequence[Sample]) -> tuple[list[Sample], list[Sample]]:
    """Texts to train on and texts to test on, with none in both."""
    distinct = list({tuple(t.sentences): t for t in texts if len(t.sentences) > 1}.values())
    if len(distinct) < LEAST_TEXTS:
        raise ValueError(
            f"Training needs {LEAST_TEXTS} different texts of two or more sentences, and hundreds "
            f"to do much good; there are {len(distinct)}. A paragraph or a JSONL record is a text."
        )
    shuffled = [distinct[i] for i in np.random.default_rng(0).permutation(len(distinct))]
    held = min(_MOST_HELD_OUT, ceil(_HELD_OUT_SHARE * len(distinct)))
    return shuffled[held:], shuffled[:held]


def adapt(
    model: str, texts: Sequence[Sample], lang: str, steps: int | None, gpu_id: int
) -> Iterator[tuple[Language, int]]:
    """Train both components onward from a checkpoint: by default twice over the texts.

    Yields the pipeline before each step and after the last, with the number of steps left.
    """
    source = files("spacy_sentorder.configs").joinpath("finetune.cfg").read_text(encoding="utf-8")
    if steps is None:
        words = sum(len(sentence.split()) for text in texts for sentence in text.sentences)
        step_words = load_config_from_str(source)["training"]["batcher"]["words"]
        steps = min(_MOST_STEPS, ceil(_EPOCHS * words / step_words))
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "texts.jsonl")
        srsly.write_jsonl(
            corpus,
            ({k: own.record.get(k) for k in _KEPT} | {"sentences": own.sentences} for own in texts),
        )
        overrides = {
            "model.name": model,
            "nlp.lang": lang,
            "paths.train": str(corpus),
            "paths.dev": str(corpus),
            "training.max_steps": steps,
        }
        nlp = init_nlp(load_config_from_str(source, overrides), use_gpu=gpu_id)
        config = nlp.config.interpolate()
        training = registry.resolve(config["training"], schema=ConfigSchemaTraining)
        [examples] = resolve_dot_names(config, [training["train_corpus"]])
        batches = create_train_batches(nlp, examples, training["batcher"], max_epochs=-1)
        for left, (_, batch) in zip(range(steps, 0, -1), batches, strict=False):
            yield nlp, left
            nlp.update(batch, sgd=training["optimizer"])
            training["optimizer"].step_schedules()
    yield nlp, 0
