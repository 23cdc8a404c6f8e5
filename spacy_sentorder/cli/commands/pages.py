"""The commands that write pages: the picture and the study."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..options import (
    Encoding,
    Files,
    Gpu,
    Json,
    Kind,
    Lang,
    ModelOrSetting,
    Scope,
    ScopeOption,
    Strict,
    TextField,
    Threshold,
    output_file,
    start_run,
)


def view(
    files: Files = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The HTML file. Default: standard output.")
    ] = None,
    scope: ScopeOption = Scope.nested,
    threshold: Threshold = None,
    as_json: Json = False,
    model: ModelOrSetting = None,
    lang: Lang = None,
    gpu_id: Gpu = -1,
    encoding: Encoding = "utf-8",
    kind: Kind = None,
    text_field: TextField = None,
    strict: Strict = False,
) -> None:
    """Draw each text's findings, order and positions on one self-contained HTML page.

    Defaults come from [tool.sentorder] in pyproject.toml, as for check.
    """
    from ..settings import find_settings
    from ..texts import check_page_name, write_pictures

    check_page_name(output := output_file(output))
    own = find_settings(files or []).changed(Path(), threshold=threshold, model=model, lang=lang)
    orderer = {"scope": scope.value} | own.of_orderer
    settings = {"sentence_orderer": orderer, "position_distribution": {}}
    with start_run(files, own.model, own.lang, gpu_id, encoding, kind, text_field, strict) as run:
        processed = run.process(settings, run.find(output), keep=True)
        write_pictures(processed, as_json, output, own.kinds)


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
    from ...evaluation.study import make_study
    from ..run import progress, write

    run = start_run([corpus], first, lang, gpu_id, encoding, None, text_field)
    run.find()
    run.use_gpu()
    with progress():
        page = make_study(corpus, study, (first, second), texts, lang, run.reading)
    write(f"Send {page} to each judge, and keep the rest of {study} to yourself.\n")


def tally(
    study: Annotated[Path, Argument(help="The study's folder.")],
    answers: Annotated[list[Path], Argument(help="The files that the judges saved.")],
    as_json: Json = False,
) -> None:
    """Print how often judges preferred each side, with 95% intervals."""
    from ...evaluation.study import tally_study
    from ..models import report

    report({str(study): tally_study(study, answers)}, as_json, None)
