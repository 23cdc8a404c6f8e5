"""The steps that the projects run: `python -m spacy_sentorder.cli.workflow --help`."""

import gzip
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer
from spacy.cli._util import parse_config_overrides
from spacy.training import initialize, loop
from thinc.api import Config

from ..io.outputs import check_output, replace_file
from ..ml.architectures import export_checkpoint
from ..ml.devices import use_gpu
from ..nn.batching import batch_by_size
from ..papers import converters, corpora, leak
from ..papers import tables as paper_tables
from ..papers.converters import Record
from ..segment.choices import check_choice
from ..training import harvest
from ..training.adapt import hold_out
from ..training.samples import read_corpus
from . import weights
from .commands import models
from .models import report

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.add_typer(weights.app)


@app.command()
def verify(data: Path, names: list[str], project: Path = Path("project.yml")) -> None:
    """Check these corpora's files in DATA against the project's checksums."""
    assets = srsly.read_yaml(project)["assets"]
    checksums = {a["dest"].removeprefix("${vars.data}/"): a.get("checksum") for a in assets}
    for name in names:
        files = [file for file in checksums if file.startswith(f"{name}/")]
        if not files:
            raise ValueError(f"{project} lists no asset of '{name}'.")
        for file in files:
            corpora.verify(data / file, checksums[file])


@app.command()
def prepare(data: Path, names: list[str]) -> None:
    """Convert the papers' downloaded corpora in DATA, each NAME or NAME/SPLIT that it lacks."""
    for name in names:
        for path, records in corpora.missing_splits(data, name):
            _write(path, records)


@app.command()
def convert_nips(source: Path, output: Path) -> None:
    """Convert the train, val and test files of SOURCE to JSONL."""
    for original, split in (("train", "train"), ("val", "dev"), ("test", "test")):
        convert("nips", [source / f"{original}.lower"], output / f"{split}.jsonl")


@app.command()
def convert(kind: str, sources: list[Path], output: Path, lang: str = "en") -> None:
    """Convert SOURCES to one JSONL. docs/data.md lists the KINDs."""
    prose = {name: partial(own, lang=lang) for name, own in harvest.READERS.items()}
    readers: dict[str, Callable[[Path], Iterable[Record]]] = {**converters.CONVERTERS, **prose}
    read = readers[check_choice("KIND", kind, readers)]
    if not (records := [record for source in sources for record in read(source)]):
        raise ValueError(f"Found no {kind} text in {', '.join(map(str, sources))}.")
    check_output(output, [source for source in sources if source.is_file()])
    _write(output, records)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def train(
    context: typer.Context,
    config: Path,
    output: Path,
    epochs: int = 0,
    steps: int = 0,
    resume: str = "null",
    gpu_id: int = -1,
) -> None:
    """`spacy train`, for as many STEPS as given, or else EPOCHS, or else what CONFIG says."""
    overrides = parse_config_overrides(["--paths.resume", resume, *context.args])
    if steps:
        overrides |= {"training.max_steps": steps, "corpora.dev.limit": steps}
    elif epochs:
        settings = spacy.util.load_config(config, overrides)
        nlp = spacy.blank(settings["nlp"]["lang"])
        texts = read_corpus(Path(settings["paths"]["train"]), nlp)
        sizes = [sum(len(nlp.make_doc(s)) for s in text.sentences) for text in texts]
        epoch = sum(1 for _ in batch_by_size(sizes, settings["training"]["batcher"]["words"]))
        overrides |= {"training.max_steps": epochs * epoch, "training.eval_frequency": epoch}
    _train(spacy.util.load_config(config, overrides), output, gpu_id)


def _train(config: Config, output: Path, gpu_id: int) -> None:
    """As `spacy train`, which would demand CuPy for a GPU."""
    use_gpu(gpu_id)
    output.mkdir(parents=True, exist_ok=True)
    loop.train(initialize.init_nlp(config, use_gpu=gpu_id), output, use_gpu=gpu_id)


@app.command()
def calibrate(
    model: Path,
    dev: list[Path],
    limit: int = 1000,
    quick: int = 0,
    gpu_id: int = -1,
    only_findings: Annotated[
        bool | None, typer.Option("--only-findings/--no-findings", show_default=False)
    ] = None,
) -> None:
    """`sentorder calibrate`, on as many texts as QUICK gives, or else LIMIT."""
    models.calibrate(model, dev, quick or limit, only_findings, gpu_id=gpu_id)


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
    for name in ("train", "dev"):
        check_output(output / f"{name}.jsonl.gz", [corpus])
    parts = hold_out(list(read_corpus(corpus, spacy.blank("en"))))
    for name, part in zip(("train", "dev"), parts, strict=True):
        records = (record | {"sentences": sentences} for sentences, record in part)
        _write(output / f"{name}.jsonl.gz", records)


@app.command()
def evaluate(
    model: str, texts: list[Path], output: Path | None = None, limit: int = 0, gpu_id: int = -1
) -> None:
    """Score a saved pipeline or a checkpoint on shuffled text."""
    models.evaluate(texts, model=model, output=output, limit=limit, gpu_id=gpu_id)


@app.command()
def export(pipeline: Path, output: Path, component: str = "sentence_orderer") -> None:
    """Write a component's trained weights as a checkpoint folder, for `model.name`."""
    nlp = spacy.load(pipeline)
    export_checkpoint(getattr(nlp.get_pipe(component), "model", None), output, nlp.lang)


def _write(path: Path, records: Iterable[Record]) -> None:
    data = "".join(f"{srsly.json_dumps(record)}\n" for record in records).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


if __name__ == "__main__":
    try:
        app()
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
