"""Run one task on several corpora, and lay out the figures."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wasabi import table

from ..components.pipelines import ORDERER, POSITIONS, Settings, open_pipeline
from ..io.records import Reading
from ..io.streams import CHECKING, SCORING
from ..training.pages import read_whole
from ..training.samples import read_corpus
from . import peers
from .coherence import evaluate_coherence
from .common import Results, Row, check_readable, read_samples
from .findings import evaluate_findings
from .junk import evaluate_junk
from .moves import evaluate_moves
from .order import evaluate_order
from .sections import evaluate_sections
from .summaries import evaluate_summaries
from .units import evaluate_units


class Task(NamedTuple):
    settings: Settings
    """They turn off the work that the task doesn't score."""
    run: Callable[..., Results]
    peers: Callable[[], dict[str, Any]] | None = None


_NO_SECTIONS = {POSITIONS: {"section_method": "ppd"}}
TASKS = {
    "order": Task({ORDERER: {"review": []}, **_NO_SECTIONS}, evaluate_order),
    "coherence": Task(
        {**SCORING, **_NO_SECTIONS},
        evaluate_coherence,
        peers.coherence_peers,
    ),
    "moves": Task(CHECKING, evaluate_moves),
    "findings": Task(CHECKING, evaluate_findings),
    "junk": Task(SCORING, evaluate_junk),
    "units": Task({ORDERER: {"unit": "paragraph", "review": []}}, evaluate_units),
    "summaries": Task(_NO_SECTIONS, evaluate_summaries, peers.summary_peers),
    "sections": Task({POSITIONS: {}}, evaluate_sections, peers.section_peers),
}


def evaluate(
    model: str,
    corpora: Sequence[Path],
    task: str,
    *,
    limit: int,
    paragraphs: bool,
    with_peers: bool,
    orderer: dict[str, Any],
    lang: str | None,
    reading: Reading,
) -> dict[str, Results]:
    """`orderer` holds settings for that component. None leaves one as it is."""
    settings, run, find_peers = TASKS[task]
    if ORDERER in settings:
        changed = {name: value for name, value in orderer.items() if value is not None}
        settings = {**settings, ORDERER: {**settings[ORDERER], **changed}}
    nlp = open_pipeline(model, settings, lang)
    try:
        extra = [find_peers() if with_peers else {}] if find_peers else []
    except ImportError as error:
        raise OSError(f"--peers needs {error.name}: see docs/evaluation.md.") from None
    reader = read_whole if task == "findings" else read_corpus
    samples = {p: read_samples(p, nlp, limit, paragraphs, reading, reader) for p in corpora}
    for path, own in samples.items():
        check_readable(nlp, own, path)
    return {str(path): run(nlp, own, *extra) for path, own in samples.items()}


def format_results(results: dict[str, Results]) -> str:
    """A table for each corpus, with 95% intervals in brackets."""
    tables = []
    for corpus, systems in results.items():
        keys = dict.fromkeys(key for row in systems.values() for key in row)
        columns = [key for key in keys if not key.endswith("_interval")]
        rows = [(name, *(_cell(row, key) for key in columns)) for name, row in systems.items()]
        tables.append(corpus + table(rows, header=("", *columns), divider=True, max_col=200))
    return "\n".join(tables)


def _cell(row: Row, key: str) -> str:
    value = row.get(key, "")
    if not isinstance(value, float):
        return str(value)
    interval = row.get(f"{key}_interval")
    return f"{value:.3f}" + (" ({:.3f} to {:.3f})".format(*interval) if interval else "")
