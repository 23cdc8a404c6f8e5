"""The commands that answer for each text."""

from enum import StrEnum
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


class Unit(StrEnum):
    sentence = "sentence"
    paragraph = "paragraph"
    section = "section"


def order(
    files: Files = None,
    unit: Annotated[
        Unit, Option(help="What moves. A paragraph or section moves whole, its inside unchanged.")
    ] = Unit.sentence,
    labels: Annotated[
        bool, Option("--labels", help="Print the order in the given labels, such as B, C, A.")
    ] = False,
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
    """Print the text with its sentences, paragraphs or sections in their predicted order."""
    from ..texts import print_orders

    own: dict[str, object] = {"scope": scope.value, "unit": unit.value, "review": []}
    if refine is not None:
        own["refine"] = refine
    with start_run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        print_orders(run.process({"sentence_orderer": own}), as_json, unit.value, labels)


def summarize(
    files: Files = None,
    sentences: Annotated[
        int | None, Option(min=1, help="At most this many. Default: 3, unless --words is given.")
    ] = None,
    words: Annotated[int | None, Option(min=1, help="At most this many words.")] = None,
    together: Annotated[
        bool,
        Option("--together", help="One summary of all the texts, with each sentence's source."),
    ] = False,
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
    from ..texts import print_joint_summary, print_summaries

    settings = {"position_distribution": {"section_method": "ppd"}}
    with start_run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        if together:
            print_joint_summary(run.process(settings, keep=True), as_json, sentences, words)
        else:
            print_summaries(run, run.process(settings), as_json, sentences, words)


def sections(
    files: Files = None,
    max_words: Annotated[
        int | None, Option(min=1, help="Cut chunks of at most this many words, as for retrieval.")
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
    """Print each text cut into sections, each with a label."""
    from ..texts import print_sections, process_for_chunks

    settings = {"position_distribution": {"sections_only": True}}
    with start_run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        processed = process_for_chunks(run, settings) if max_words else run.process(settings)
        print_sections(run, processed, as_json, max_words)
