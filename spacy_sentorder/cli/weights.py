"""The workflow steps that make the shipped weights."""

from pathlib import Path

import srsly
import typer

from ..training.mix import blend

app = typer.Typer()


@app.command()
def mix(
    data: Path,
    output: Path,
    texts: int = 20000,
    dev_texts: int = 400,
    seed: int = 0,
    abstracts: float = 1.0,
) -> None:
    """Blend the corpora in DATA that the shipped weights are trained on."""
    output.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output / "train.jsonl", list(blend(data, "train", texts, seed, abstracts)))
    srsly.write_jsonl(output / "dev.jsonl", list(blend(data, "dev", dev_texts, 0, abstracts)))
