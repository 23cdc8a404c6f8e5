"""The commands that train and evaluate."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..options import (
    Encoding,
    Gpu,
    Json,
    Lang,
    Limit,
    Model,
    Paragraphs,
    Peers,
    Refine,
    Task,
    TextField,
    start_run,
)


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
    from ..models import train_model

    run = start_run([texts], model, lang, gpu_id, encoding, None, text_field)
    train_model(run, texts, output, steps, as_json)


def calibrate(
    model: Annotated[Path, Argument(help="A saved pipeline or a checkpoint's folder, to change.")],
    texts: Annotated[list[Path], Argument(help="Texts in true order that it was not trained on.")],
    limit: Annotated[int, Option(min=1, help="Use this many texts, chosen at random.")] = 1000,
    only_findings: Annotated[
        bool | None,
        Option(
            "--only-findings/--no-findings",
            help="Fit only what check reports, on whole documents; or all but that.",
            show_default=False,
        ),
    ] = None,
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    text_field: TextField = None,
) -> None:
    """Fit a trained model's confidence, coherence, findings, sections and summaries."""
    from ...training.calibration import Fits
    from ..models import calibrate_model

    run = start_run(texts, str(model.resolve()), lang, gpu_id, encoding, None, text_field)
    part: Fits = "findings" if only_findings else "others"
    calibrate_model(run, limit, "all" if only_findings is None else part)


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
    from ...evaluation import tasks
    from ..models import report
    from ..run import progress

    run = start_run(corpora, model, lang, gpu_id, encoding, None, text_field)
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
