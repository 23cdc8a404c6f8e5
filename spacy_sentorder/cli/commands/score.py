"""The command that scores corpora."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..options import (
    Encoding,
    Files,
    Gpu,
    Json,
    Kind,
    Lang,
    Model,
    Strict,
    TextField,
    output_file,
    start_run,
)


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
    from ..score import score_here, score_on_ray

    output = output_file(output)
    with start_run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        if ray:
            score_on_ray(run, output, field, address, workers)
        elif address or workers:
            raise ValueError("--address and --workers need --ray.")
        else:
            score_here(run, output, as_json, field)
