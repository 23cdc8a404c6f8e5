"""The steps that project.yml runs: `python -m spacy_sentorder.cli.workflow --help`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import spacy
import srsly
import typer
from wasabi import table

from ..api import load
from ..ml.architectures import export_checkpoint
from ..training import converters, evaluation
from ..training.mix import blend

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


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
        _write(output / f"{split}.jsonl", converters.read_nips(source / f"{original}.lower"))


@app.command()
def mix(data: Path, output: Path, texts: int = 54000, dev_texts: int = 400, seed: int = 0) -> None:
    """Blend the corpora in DATA that the shipped weights are trained on."""
    _write(output / "train.jsonl", blend(data, "train", texts, seed))
    _write(output / "dev.jsonl", blend(data, "dev", dev_texts, seed=0))


@app.command()
def evaluate(
    model: str, corpora: list[Path], output: Path | None = None, limit: int = 0, gpu_id: int = -1
) -> None:
    """Score a saved pipeline or a checkpoint on shuffled text."""
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy.load(model) if Path(model, "config.cfg").is_file() else load(model)
    results = {str(corpus): evaluation.evaluate(nlp, corpus, limit) for corpus in corpora}
    rows = [
        (
            corpus,
            component,
            scores["texts"],
            *(f"{100 * scores[metric]:.1f}" for metric in ("pmr", "acc", "rouge_s", "lcs")),
            "{:.3f} ({:.3f} to {:.3f})".format(scores["tau"], *scores["tau_interval"]),
        )
        for corpus, components in results.items()
        for component, scores in components.items()
    ]
    header = "Corpus", "Component", "Texts", "PMR", "Acc", "Rouge-S", "LCS", "Tau (95% interval)"
    print(table(rows, header=header, divider=True, max_col=200))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(output, results)


@app.command()
def export(pipeline: Path, output: Path, component: str = "sentence_orderer") -> None:
    """Write a component's trained weights as a checkpoint folder, for `model.name`."""
    nlp = spacy.load(pipeline)
    export_checkpoint(getattr(nlp.get_pipe(component), "model", None), output, nlp.lang)


def _write(path: Path, texts: Iterable[list[str]]) -> None:
    records = [{"sentences": sentences} for sentences in texts]
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(path, records)


if __name__ == "__main__":
    try:
        app()
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
