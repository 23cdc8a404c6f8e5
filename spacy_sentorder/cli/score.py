"""`sentorder score`."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path

from ..io.documents import Document
from ..io.faults import Fault
from ..io.formats import CORPORA, format_of, suffix_of
from ..io.outputs import ResumableFile, describe_run
from ..io.streams import SCORING, Outcome, clash, score_fields, scored_line
from .run import Run, json_line, say, write

_TABLES = ".csv", ".tsv", ".parquet", ".xlsx", ".xls", ".ods"
_PACKED = ".gz", ".bz2", ".xz", ".zip", ".zst"
_CAUSE = re.compile(r"^(?!ray\.)[\w.]+: (.+)", re.MULTILINE)


def score_here(run: Run, output: Path | None, as_json: bool, field: str) -> None:
    if output and output.suffix.lower() in _TABLES + _PACKED:
        raise ValueError(f"--output gets JSON lines, not {output.suffix}. Name a .jsonl file.")
    files = run.find(output)
    # Among records, a text file's score is JSON too.
    as_json |= any(suffix_of(file) in CORPORA and format_of(file) != "docbin" for file in files)
    nlp = run.open(SCORING)
    documents = _unscored(run.read(files, nlp), field)
    if output is None:
        for outcome in run.outcomes(documents, nlp):
            write(run.accept(_line(outcome, as_json, field)) or "")
        return
    settings = run.model, run.lang, run.reading, as_json, field
    with ResumableFile(output, describe_run(files, settings)) as file:
        if file.inputs:
            say(f"Going on after {file.inputs:,} texts, of which {file.faults:,} were bad.")
        run.faults += file.faults
        for outcome in run.outcomes(islice(documents, file.inputs, None), nlp):
            file.add(run.accept(_line(outcome, as_json, field)))


def _unscored(documents: Iterable[Document | Fault], field: str) -> Iterator[Document | Fault]:
    """If the first record has the field then all may, and one error is enough."""
    for index, own in enumerate(documents):
        if not index and isinstance(own, Document) and (fault := clash(own, [field])):
            raise ValueError(fault.message)
        yield own


def _line(outcome: Outcome, as_json: bool, field: str) -> str | Fault:
    if isinstance(outcome, Fault):
        return outcome
    document, doc = outcome
    fields = score_fields(doc, field)
    if document.record is not None:
        return scored_line(document, fields)
    if not document.number and (reason := fields.get(f"{field}_reason")):
        return document.fault(reason)
    if as_json:
        return json_line(document, **fields)
    return f"{'-' if fields[field] is None else format(fields[field], '.3f')}\t{document.name}\n"


def score_on_ray(
    run: Run, output: Path | None, field: str, address: str | None, workers: int | None
) -> None:
    try:
        from ..io.cluster import connect, plan_job, ray, run_job
    except ImportError as error:
        raise OSError(error) from None
    if not run.files:
        raise ValueError("--ray reads files, not standard input.")
    passed: Counter[str] = Counter()
    job = plan_job(
        run.files, output, run.model, run.lang, field, run.reading, run.gpu_id >= 0, passed
    )
    run.report(passed)
    if job.parquet and output is None:
        raise ValueError("--ray writes Parquet as Parquet. Name a folder for it with --output.")
    connect(address)  # which sets up Ray's logging anew
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    ray.data.DataContext.get_current().enable_progress_bars = output is not None
    results = sys.stdout
    try:
        with redirect_stdout(sys.stderr):  # Ray prints its own news among the results
            for outcome in run_job(job, address, workers):
                write(run.accept(outcome) or "", results)
    except ray.exceptions.RayError as error:
        # The worker's exception comes back only as a traceback, among Ray's own.
        raise ValueError([error, *_CAUSE.findall(str(error))][-1]) from None
