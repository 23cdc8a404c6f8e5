"""Pack a training run for a machine that has no spaCy and no network. `training.bare` runs it."""

import bz2
import json
import shutil
import sys
from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
import typer
from spacy.cli._util import parse_config_overrides
from spacy.schemas import ConfigSchemaTraining
from spacy.util import load_config, load_model_from_config, registry, resolve_dot_names
from thinc.api import fix_random_seed

from ..components.pipelines import ORDERER
from ..io.outputs import check_unused
from ..ml.architectures import network_of
from ..ml.optimizers import step_settings
from ..nn import checkpoint
from ..nn.network import OnePass
from ..training import bare
from ..training.corpus import Batcher, Corpus
from ..training.epochs import Sampler
from ..training.samples import read_plain_texts

_PACKAGE = Path(__file__).parents[1]
_RATES = 1000
_STEPS_PER_DEVIATION = 16
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def pack(
    context: typer.Context,
    config: Path,
    output: Path,
    small: Annotated[
        bool, typer.Option(help="Round the starting weights to half the size")
    ] = False,
) -> None:
    """Write the run that `spacy train CONFIG` would do, with its overrides, to a new folder."""
    check_unused(output)
    overrides = parse_config_overrides(list(context.args))
    nlp = load_model_from_config(load_config(config, overrides), auto_fill=True)
    settings = nlp.config.interpolate()
    training: Any = settings["training"]
    steps = training["max_steps"]
    fix_random_seed(training["seed"] or 0)  # for the new heads
    network = network_of(getattr(dict(nlp.pipeline).get(ORDERER), "model", None))
    if not isinstance(network, OnePass) or settings["paths"].get("resume") or steps < 1:
        raise ValueError("Only a new run of a one-pass model, with max_steps, can be packed.")
    training["optimizer"]["learn_rate"]["steps"] = _RATES
    training = registry.resolve(training, schema=ConfigSchemaTraining)
    train, dev = resolve_dot_names(settings, [training["train_corpus"], training["dev_corpus"]])
    optimizer, batcher = training["optimizer"], training["batcher"]
    if not (isinstance(train, Corpus) and isinstance(dev, Corpus) and isinstance(batcher, Batcher)):
        raise ValueError("Only a run with this package's reader and batcher can be packed.")
    texts, held_out = (list(read_plain_texts(own.path, nlp)) for own in (train, dev))
    if not (texts and held_out):
        raise ValueError("Both corpora need a text of two or more sentences.")

    rates = []
    for _ in range(_RATES):
        rates.append(optimizer.learn_rate)
        optimizer.step_schedules()
    plan = bare.Plan(
        sampler=asdict(_sampler(train)),
        words=batcher.words,
        pool=batcher.pool,
        steps=steps,
        rates=rates,
        optimizer=step_settings(optimizer),
        languages=list(network.languages if nlp.lang in network.languages else [nlp.lang or "xx"]),
    )
    unwanted = shutil.ignore_patterns("weights", "configs", "__pycache__")
    shutil.copytree(_PACKAGE, output / _PACKAGE.name, ignore=unwanted)
    (output / bare.PLAN).write_text(json.dumps(asdict(plan)), encoding="utf-8")
    copy = checkpoint.loads(checkpoint.dumps(network, whole=True))  # others may share it
    if small:
        _round(copy)
    (output / bare.START).write_bytes(bz2.compress(checkpoint.dumps(copy.half(), whole=True)))
    bare.write_texts(output / bare.TRAIN, texts)
    rng = np.random.default_rng(dev.seed)
    bare.write_texts(output / bare.DEV, _sampler(dev).draw(held_out, rng))
    size = sum(path.stat().st_size for path in output.rglob("*"))
    print(f"Packed {len(texts):,} texts and the model in {output}: {size / 2**20:.1f} MiB.")
    print(f"In that folder, run: python -m {bare.__name__} . OUTPUT")


@torch.no_grad()
def _round(network: torch.nn.Module) -> None:
    """Leave each matrix so few distinct values that it compresses well."""
    for weight in network.parameters():
        if weight.ndim > 1 and (spread := weight.float().std()) > 0:
            step = (spread / _STEPS_PER_DEVIATION).log2().round().exp2()
            weight.copy_((weight / step).round() * step)


def _sampler(corpus: Corpus) -> Sampler:
    return Sampler(**{field.name: getattr(corpus, field.name) for field in fields(Sampler)})


if __name__ == "__main__":
    try:
        app()
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
