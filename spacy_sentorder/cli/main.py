"""The `sentorder` command. Each subcommand imports its work when run, so that --help is quick."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from .options import (
    Encoding,
    Files,
    Gpu,
    Json,
    Kind,
    Lang,
    Limit,
    Model,
    Paragraphs,
    Peers,
    Refine,
    Scope,
    ScopeOption,
    Strict,
    Task,
    TextField,
)

if TYPE_CHECKING:
    from .run import Run

app = typer.Typer(
    help="Put sentences in order, check drafts, and find summaries and sections.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
judge = typer.Typer(help="Run a blind study in which people compare two orders of each text.")

_ORDERER, _POSITIONS = "sentence_orderer", "position_distribution"


def _run(
    files: list[Path] | None,
    model: str,
    lang: str | None,
    gpu_id: int,
    encoding: str,
    kind: str | None,
    text_field: str | None,
    strict: bool = False,
) -> "Run":
    from .. import plugin  # noqa: F401 (it registers the formats and decoders)
    from ..io.records import Reading
    from .run import Run

    return Run(files, model, lang, gpu_id, Reading(encoding, kind, text_field), strict)


@app.command()
def order(
    files: Files = None,
    scope: ScopeOption = Scope.nested,
    refine: Refine = None,
    as_json: Json = False,
    model: Model = "base",
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    kind: Kind = None,
    text_field: TextField = None,
    strict: Strict = False,
) -> None:
    """Print the text with its sentences in their predicted order."""
    from .texts import print_orders

    own: dict[str, object] = {"scope": scope.value, "review": []}
    if refine is not None:
        own["refine"] = refine
    with _run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        print_orders(run.process({_ORDERER: own}), as_json)


@app.command()
def check(
    files: Files = None,
    diff: Annotated[bool, Option("--diff", help="Show the change as a unified diff.")] = False,
    fix: Annotated[bool, Option("--fix", help="Make the moves in the file itself.")] = False,
    as_json: Json = False,
    model: Model = "base",
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    kind: Kind = None,
    text_field: TextField = None,
    strict: Strict = False,
) -> None:
    """Find sentences that are out of place in their paragraph, and exit 1 if any are."""
    from ..io.formats import FORMATS
    from ..io.streams import CHECKING
    from ..segment.formats import SUFFIXES
    from .check import check_texts

    with _run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        processed = run.process(CHECKING, run.find(formats=SUFFIXES if fix else FORMATS))
        found = check_texts(processed, as_json, diff, fix, encoding)
    raise typer.Exit(int(found))


@app.command()
def score(
    files: Files = None,
    field: Annotated[str, Option(help="The field to add to each record.")] = "coherence",
    ray: Annotated[bool, Option("--ray", help="Share JSONL or Parquet among Ray workers.")] = False,
    address: Annotated[str | None, Option(help="A running Ray cluster, or auto.")] = None,
    workers: Annotated[int | None, Option(min=1, help="Default: one for each CPU or GPU.")] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A file, or with --ray a folder. An interrupted run resumes when run again.",
        ),
    ] = None,
    as_json: Json = False,
    model: Model = "base",
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    kind: Kind = None,
    text_field: TextField = None,
    strict: Strict = False,
) -> None:
    """Score each text's coherence from 0 to 1. Records keep their other fields."""
    from .score import score_here, score_on_ray

    with _run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        if ray:
            score_on_ray(run, output, field, address, workers)
        elif address or workers:
            raise ValueError("--address and --workers need --ray.")
        else:
            score_here(run, output, as_json, field)


@app.command()
def summarize(
    files: Files = None,
    sentences: Annotated[int | None, Option(min=1, help="At most this many. Default: 3.")] = None,
    words: Annotated[int | None, Option(min=1, help="At most this many words.")] = None,
    as_json: Json = False,
    model: Model = "base",
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    kind: Kind = None,
    text_field: TextField = None,
    strict: Strict = False,
) -> None:
    """Print the sentences that best sum up each text."""
    from .texts import print_summaries

    settings = {_POSITIONS: {"section_method": "ppd"}}
    with _run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        print_summaries(run.process(settings), as_json, sentences, words)


@app.command()
def sections(
    files: Files = None,
    as_json: Json = False,
    model: Model = "base",
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    kind: Kind = None,
    text_field: TextField = None,
    strict: Strict = False,
) -> None:
    """Print each text cut into sections."""
    from .texts import print_sections

    with _run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        print_sections(run.process({_POSITIONS: {}}), as_json)


@app.command()
def view(
    files: Files = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The HTML file. Default: standard output.")
    ] = None,
    scope: ScopeOption = Scope.nested,
    as_json: Json = False,
    model: Model = "base",
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    kind: Kind = None,
    text_field: TextField = None,
    strict: Strict = False,
) -> None:
    """Draw each text's positions, order and moves on one self-contained HTML page."""
    from .texts import write_pictures

    settings = {_ORDERER: {"scope": scope.value}, _POSITIONS: {}}
    with _run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        write_pictures(run.process(settings, run.find(output), keep=True), as_json, output)


@app.command()
def train(
    texts: Annotated[Path, Argument(help="A file or folder of your own texts, in true order.")],
    output: Annotated[Path, Argument(help="A new folder for the model.")],
    steps: Annotated[
        int | None, Option(min=1, help="Default: two passes over the texts, up to 800 steps.")
    ] = None,
    as_json: Json = False,
    model: Model = "base",
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    text_field: TextField = None,
) -> None:
    """Adapt a model to your own texts, and print Kendall's tau before and after."""
    from .models import train_model

    run = _run([texts], model, lang, gpu_id, encoding, None, text_field)
    train_model(run, texts, output, steps, as_json)


@app.command()
def calibrate(
    model: Annotated[Path, Argument(help="A saved pipeline or a checkpoint's folder, to change.")],
    texts: Annotated[list[Path], Argument(help="Texts in true order that it was not trained on.")],
    limit: Annotated[int, Option(min=1, help="Use this many texts, chosen at random.")] = 1000,
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    text_field: TextField = None,
) -> None:
    """Fit a trained model's confidence, coherence, moves, sections and summaries."""
    from .models import calibrate_model

    calibrate_model(
        _run(texts, str(model.resolve()), lang, gpu_id, encoding, None, text_field), limit
    )


@app.command()
def evaluate(
    corpora: Annotated[list[Path], Argument(help="Files or folders of texts in true order.")],
    task: Annotated[Task, Option(help="What to score.")] = Task.order,
    limit: Limit = 0,
    paragraphs: Paragraphs = False,
    peers: Peers = False,
    decoder: Annotated[
        str | None, Option(help="best, topological or merge. Default: the pipeline's.")
    ] = None,
    refine: Refine = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Save the JSON here.")] = None,
    as_json: Json = False,
    model: Model = "base",
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    text_field: TextField = None,
) -> None:
    """Score a model on corpora, which it shuffles, and print the table."""
    from ..evaluation import tasks
    from .models import report
    from .run import progress

    run = _run(corpora, model, lang, gpu_id, encoding, None, text_field)
    run.find(output)
    run.use_gpu()
    with progress():
        results = tasks.evaluate(
            model,
            corpora,
            task,
            limit=limit,
            paragraphs=paragraphs,
            with_peers=peers,
            orderer={"refine": refine, "decoder": decoder},
            lang=lang,
            reading=run.reading,
        )
    report(results, as_json, output)


@judge.command()
def make(
    corpus: Annotated[Path, Argument(help="A file or folder of texts in true order.")],
    study: Annotated[Path, Argument(help="A new folder for the page and its secret key.")],
    first: Annotated[str, Option("--a", help="A model, or 'true' for the true order.")] = "base",
    second: Annotated[str, Option("--b", help="The same.")] = "true",
    texts: Annotated[int, Option(min=1, help="How many texts, chosen at random.")] = 30,
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    text_field: TextField = None,
) -> None:
    """Write STUDY/study.html, which judges fill in, and STUDY/key.json, which they must not see."""
    from ..evaluation.study import make_study
    from .run import progress, write

    run = _run([corpus], first, lang, gpu_id, encoding, None, text_field)
    run.find()
    run.use_gpu()
    with progress():
        page = make_study(corpus, study, (first, second), texts, lang, run.reading)
    write(f"Send {page} to each judge, and keep the rest of {study} to yourself.\n")


@judge.command()
def tally(
    study: Annotated[Path, Argument(help="The study's folder.")],
    answers: Annotated[list[Path], Argument(help="The files that the judges saved.")],
    as_json: Json = False,
) -> None:
    """Print how often judges preferred each side, with 95% intervals."""
    from ..evaluation.study import tally_study
    from .models import report

    report({str(study): tally_study(study, answers)}, as_json, None)


app.add_typer(judge, name="judge")


def main() -> None:
    """Exits 2 on an error, so that `check` can keep 1 for its findings."""
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="sentorder", standalone_mode=False))
    except Exception as error:
        expected = isinstance(error, OSError | ValueError)
        message = getattr(error, "format_message", error.__str__ if expected else error.__repr__)()
        print("Error:", *message.split(), file=sys.stderr)
        sys.exit(2)
