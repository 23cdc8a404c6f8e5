"""The command that checks drafts."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ..options import (
    Encoding,
    Files,
    Gpu,
    Json,
    Kind,
    Lang,
    ModelOrSetting,
    Strict,
    TextField,
    Threshold,
    start_run,
)


class OutputFormat(StrEnum):
    text = "text"
    github = "github"
    json = "json"


def check(
    files: Files = None,
    diff: Annotated[bool, Option("--diff", help="Show the moves as a unified diff.")] = False,
    fix: Annotated[bool, Option("--fix", help="Make the moves in the file itself.")] = False,
    threshold: Threshold = None,
    kinds: Annotated[
        list[str] | None,
        Option(help="Some of misplaced, off-topic and repeated, with commas. Default: all."),
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(help="A name or pattern of files or folders to leave out.")
    ] = None,
    since: Annotated[
        str | None, Option(help="Check only the paragraphs changed since this git revision.")
    ] = None,
    output_format: Annotated[
        OutputFormat, Option(help="github gives the annotations of GitHub Actions.")
    ] = OutputFormat.text,
    cache: Annotated[bool, Option(help="Remember the findings of unchanged files.")] = True,
    cache_dir: Annotated[
        Path | None,
        Option(envvar="SENTORDER_CACHE_DIR", help="Default: ~/.cache/sentorder/check."),
    ] = None,
    as_json: Json = False,
    model: ModelOrSetting = None,
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    kind: Kind = None,
    text_field: TextField = None,
    strict: Strict = False,
) -> None:
    """Find misplaced, off-topic and repeated sentences, and exit 1 if there are any.

    Defaults come from [tool.sentorder] in pyproject.toml.
    """
    from ..settings import find_settings

    named = kinds and [name.strip() for names in kinds for name in names.split(",")]
    settings = find_settings(files or []).changed(
        Path(), threshold=threshold, kinds=named, exclude=exclude, model=model, lang=lang
    )

    from ..cache import Cache
    from ..changes import Revision
    from ..check import Output, check_texts
    from ..verdicts import Checker

    with start_run(
        files, settings.model, settings.lang, gpu_id, encoding, kind, text_field, strict
    ) as run:
        revision = None if since is None else Revision(since, encoding)
        checker = Checker(run, settings, revision, Cache(cache_dir) if cache else None)
        found = check_texts(checker, Output("json" if as_json else output_format, diff, fix))
    raise typer.Exit(int(found))
