"""The workflow steps that make the shipped weights."""

from pathlib import Path

import srsly
import typer

from ..io.outputs import replace_file
from ..nn import checkpoint
from ..training.mix import blend, read_blend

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
def languages(folder: Path, output: Path, codes: list[str]) -> None:
    """Copy a checkpoint to the folder OUTPUT, listing the languages that it reads."""
    network = checkpoint.loads((folder / checkpoint.FILENAME).read_bytes())
    output.mkdir(parents=True, exist_ok=True)
    replace_file(
        output / checkpoint.FILENAME, checkpoint.dumps(network, whole=False, languages=codes)
    )
