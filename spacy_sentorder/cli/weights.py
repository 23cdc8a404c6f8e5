"""The workflow steps that make the shipped weights."""

import json
from pathlib import Path

import srsly
import typer
from safetensors.torch import save
from spacy.lang.en.stop_words import STOP_WORDS

from ..io.lines import read_lines
from ..io.outputs import replace_file
from ..nn import checkpoint
from ..nn.sections import SHIPPED
from ..training.mix import blend, read_blend
from ..training.sections import train_head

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
def sections(texts: Path, output: Path, epochs: int = 5) -> None:
    """Train the section head on a blend of English TEXTS, and write it to the folder OUTPUT."""
    head = train_head([*map(json.loads, read_lines(texts))], STOP_WORDS, epochs)
    output.mkdir(parents=True, exist_ok=True)
    replace_file(output / SHIPPED.name, save(head.half().state_dict()))


@app.command()
def languages(folder: Path, output: Path, codes: list[str]) -> None:
    """Copy a checkpoint to the folder OUTPUT, listing the languages that it reads."""
    network = checkpoint.loads((folder / checkpoint.FILENAME).read_bytes())
    output.mkdir(parents=True, exist_ok=True)
    replace_file(
        output / checkpoint.FILENAME, checkpoint.dumps(network, whole=False, languages=codes)
    )
