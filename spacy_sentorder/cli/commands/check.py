"""The command that checks drafts."""

from typing import Annotated

import typer
from typer import Option

from ..options import Encoding, Files, Gpu, Json, Kind, Lang, Model, Strict, TextField, start_run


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
    from ...io.formats import FORMATS
    from ...io.streams import CHECKING
    from ...segment.formats import SUFFIXES
    from ..check import check_texts

    with start_run(files, model, lang, gpu_id, encoding, kind, text_field, strict) as run:
        processed = run.process(CHECKING, run.find(formats=SUFFIXES if fix else FORMATS))
        found = check_texts(processed, as_json, diff, fix, encoding)
    raise typer.Exit(int(found))
