"""The workflow steps that make the shipped weights."""

import json
from pathlib import Path

import numpy as np
import spacy
import srsly
import typer
from safetensors.torch import save
from spacy.lang.en.stop_words import STOP_WORDS

from ..io.lines import read_lines
from ..io.outputs import check_output, replace_file
from ..nn import checkpoint
from ..nn.devices import numbered_device
from ..nn.network import OnePass
from ..nn.sections import SHIPPED
from ..training import distillation, lessons
from ..training.damage import Text
from ..training.epochs import Sampler
from ..training.mix import blend, read_blend
from ..training.samples import read_plain_texts
from ..training.sections import train_head

_SAVE_STEPS = 100
app = typer.Typer()


@app.command()
def mix(
    parts: Path, data: Path, output: Path, texts: int = 20000, dev_texts: int = 400, seed: int = 0
) -> None:
    """Blend corpora in DATA into train and dev files, as the YAML file PARTS describes."""
    for split, size, own_seed in (("train", texts, seed), ("dev", dev_texts, 0)):
        records = list(blend(read_blend(parts), data, split, size, own_seed))
        output.mkdir(parents=True, exist_ok=True)
        srsly.write_jsonl(output / f"{split}.jsonl", records)


@app.command()
def sections(texts: Path, output: Path, epochs: int = 5, quick: int = 0) -> None:
    """Train the section head on English TEXTS, for QUICK steps or else EPOCHS, into OUTPUT."""
    head = train_head([*map(json.loads, read_lines(texts))], STOP_WORDS, epochs, quick or None)
    output.mkdir(parents=True, exist_ok=True)
    replace_file(output / SHIPPED.name, save(head.half().state_dict()))


@app.command()
def teach(
    model: str, texts: Path, output: Path, limit: int = 0, quick: int = 0, gpu_id: int = -1
) -> None:
    """Write MODEL's lessons on QUICK of the TEXTS, or else LIMIT, to the folder OUTPUT."""
    teacher = _one_pass(model, gpu_id)
    chosen = [*Sampler(limit=quick or limit).draw(_read(texts, teacher), np.random.default_rng(0))]
    for done in lessons.teach(teacher, chosen, output):
        print(f"{done:,} of {len(chosen):,} texts", flush=True)


@app.command()
def distil(
    model: str,
    taught: Path,
    texts: Path,
    output: Path,
    steps: int = 1000,
    rate: float = 0.00015,
    quick: int = 0,
    gpu_id: int = -1,
) -> None:
    """Train MODEL on the lessons in TAUGHT and on TEXTS. Run it again to go on after a stop."""
    steps, note = quick or steps, output / "steps.txt"
    if min(steps, rate) <= 0:
        raise ValueError("--steps and --rate must be above 0.")
    check_output(output / checkpoint.FILENAME, [checkpoint.locate(model)])
    done = int(note.read_bytes()) if note.exists() else 0
    student = _one_pass(str(output) if done else model, gpu_id)
    material = lessons.read_lessons(taught), _read(texts, student)
    output.mkdir(parents=True, exist_ok=True)
    run, losses = distillation.distil(student, *material, rate, steps, done), []
    for step, own in enumerate(run, done + 1):
        losses.append(own)
        if step % _SAVE_STEPS == 0 or step == steps:
            replace_file(output / checkpoint.FILENAME, checkpoint.dumps(student, whole=False))
            replace_file(note, str(step).encode())
            loss, unexplained = np.nanmean(losses, axis=0)
            print(f"Step {step:,}: loss {loss:.3f}, vectors {unexplained:.3f}", flush=True)
            losses = []
    note.unlink()


@app.command()
def languages(folder: Path, output: Path, codes: list[str]) -> None:
    """Copy a checkpoint to the folder OUTPUT, listing the languages that it reads."""
    network = checkpoint.loads((folder / checkpoint.FILENAME).read_bytes())
    output.mkdir(parents=True, exist_ok=True)
    replace_file(
        output / checkpoint.FILENAME, checkpoint.dumps(network, whole=False, languages=codes)
    )


def _one_pass(model: str, gpu_id: int) -> OnePass:
    network = checkpoint.loads(checkpoint.locate(model).read_bytes())
    if not isinstance(network, OnePass):
        raise ValueError(f"{model} is not a one-pass model.")
    return network.to(numbered_device(gpu_id))


def _read(path: Path, network: OnePass) -> list[Text]:
    nlp = spacy.blank(next(iter(network.languages), "xx"))
    if not (texts := list(read_plain_texts(path, nlp))):
        raise ValueError(f"{path} holds no text of two or more sentences.")
    return texts
