"""The steps that project.yml runs: `python -m spacy_sentorder.cli.workflow --help`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer

from ..components.base import check_choice
from ..ml.architectures import export_checkpoint
from ..papers import converters, leak
from ..papers import tables as paper_tables
from ..training.adapt import hold_out
from ..training.samples import read_corpus
from . import weights
from .commands import models
from .models import report

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.add_typer(weights.app)


@app.command()
def verify(data: Path, corpora: list[str], project: Path = Path("project.yml")) -> None:
    """Check these corpora's files in DATA against the project's checksums."""
    assets = srsly.read_yaml(project)["assets"]
    checksums = {asset["dest"].removeprefix("${vars.data}/"): asset["checksum"] for asset in assets}
    for corpus in corpora:
        files = [file for file in checksums if file.startswith(f"{corpus}/")]
        if not files:
            raise ValueError(f"{project} lists no asset of '{corpus}'.")
        for file in files:
            converters.verify(data / file, checksums[file])


@app.command()
def convert_nips(source: Path, output: Path) -> None:
    """Convert the train, val and test files of SOURCE to JSONL."""
    for original, split in (("train", "train"), ("val", "dev"), ("test", "test")):
        convert("nips", [source / f"{original}.lower"], output / f"{split}.jsonl")


@app.command()
def convert(kind: str, sources: list[Path], output: Path) -> None:
    """Convert SOURCES to one JSONL. KIND is nips, sind, roc, accidents, earthquakes or cnndm."""
    read = converters.CONVERTERS[check_choice("KIND", kind, converters.CONVERTERS)]
    if not (records := [record for source in sources for record in read(source)]):
        raise ValueError(f"Found no {kind} text in {', '.join(map(str, sources))}.")
    _write(output, records)


@app.command()
def redecode(logits: Path, output: Path | None = None) -> None:
    """Score the logits of a B-TSort run with and without the leak in the published code."""
    report({str(logits): leak.redecode(logits)}, False, output)


@app.command()
def tables(metrics: Path, output: Path) -> None:
    """Set the figures in the folder METRICS beside the published ones, as Markdown."""
    output.write_text(paper_tables.tables(metrics), encoding="utf-8")


@app.command()
def split(corpus: Path, output: Path) -> None:
    """Cut a corpus that has no dev split into train and dev files in the folder OUTPUT."""
    parts = hold_out(list(read_corpus(corpus, spacy.blank("en"))))
    for name, part in zip(("train", "dev"), parts, strict=True):
        _write(output / f"{name}.jsonl", ({"sentences": sample.sentences} for sample in part))


@app.command()
def evaluate(
    model: str, corpora: list[Path], output: Path | None = None, limit: int = 0, gpu_id: int = -1
) -> None:
    """Score a saved pipeline or a checkpoint on shuffled text."""
    models.evaluate(corpora, model=model, output=output, limit=limit, gpu_id=gpu_id)


@app.command()
def export(pipeline: Path, output: Path, component: str = "sentence_orderer") -> None:
    """Write a component's trained weights as a checkpoint folder, for `model.name`."""
    nlp = spacy.load(pipeline)
    export_checkpoint(getattr(nlp.get_pipe(component), "model", None), output, nlp.lang)


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    records = list(records)  # so that an error leaves no file
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(path, records)


if __name__ == "__main__":
    try:
        app()
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
