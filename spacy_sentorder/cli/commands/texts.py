"""The commands that answer for each text."""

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
    Refine,
    Scope,
    ScopeOption,
    Strict,
    TextField,
    start_run,
)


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
    from ..texts import print_orders

    own: dict[str, object] = {"scope": scope.value, "review": []}
    if refine is not None:
        own["refine"] = refine
    with start_run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        print_orders(run.process({"sentence_orderer": own}), as_json)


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
    from ..texts import print_summaries

    settings = {"position_distribution": {"section_method": "ppd"}}
    with start_run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        print_summaries(run.process(settings), as_json, sentences, words)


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
    from ..texts import print_sections

    with start_run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        print_sections(run.process({"position_distribution": {}}), as_json)
