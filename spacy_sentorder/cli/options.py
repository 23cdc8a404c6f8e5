"""The arguments and options that several commands share. Nothing heavy is imported here."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from .run import Run


class Task(StrEnum):
    order = "order"
    coherence = "coherence"
    moves = "moves"
    findings = "findings"
    junk = "junk"
    units = "units"
    summaries = "summaries"
    sections = "sections"


class Scope(StrEnum):
    nested = "nested"
    doc = "doc"
    paragraph = "paragraph"


Files = Annotated[
    list[Path] | None,
    Argument(help="Text, Markdown, LaTeX or corpus files, or folders. Default: standard input."),
]
Model = Annotated[
    str, Option("--model", "-m", help="base, fast, a checkpoint's folder or hub id, or a pipeline.")
]
Gpu = Annotated[int, Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object for each text.")]
Encoding = Annotated[str, Option(help="The input's text encoding.")]
Lang = Annotated[
    str | None,
    Option(help="The text's language, which the model must read. Default: en, or a pipeline's."),
]
TextField = Annotated[
    str | None, Option(help="The field or column that holds a record's text. Default: text.")
]
Strict = Annotated[bool, Option("--strict", help="Stop at the first bad record or file.")]
Kind = Annotated[
    str | None,
    Option("--format", help="Such as markdown, latex or csv. Default: by the file's name."),
]
ScopeOption = Annotated[
    Scope,
    Option(
        help="nested orders each paragraph's sentences, then the paragraphs; paragraph does only "
        "the first; doc lets sentences change paragraph."
    ),
]
Refine = Annotated[
    int | None,
    Option(min=0, help="Read each text this many more times: slower, and seldom more accurate."),
]
Limit = Annotated[int, Option(min=0, help="Use this many texts of a corpus, chosen at random.")]
Paragraphs = Annotated[
    bool, Option("--paragraphs", help="Score each record's paragraphs, not the whole record.")
]
Peers = Annotated[bool, Option("--peers", help="Score other libraries on the task too.")]

Threshold = Annotated[
    float | None, Option(help="The least confidence that is reported. Default: 0.5.")
]
ModelOrSetting = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        help="base (the default), fast, a checkpoint's folder or hub id, or a pipeline.",
    ),
]


def output_file(output: Path | None) -> Path | None:
    """None for standard output, which a dash names too."""
    return None if output == Path("-") else output


def start_run(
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
