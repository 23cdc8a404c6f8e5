"""Score a corpus on Ray Data. This needs the `ray` extra."""

import json
import logging
import os
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow.parquet import write_table

from ..components.pipelines import open_pipeline
from ..ml.devices import use_gpu
from ..nn.checkpoint import SHIPPED
from .blocks import Block, Cutter
from .faults import Fault
from .files import find_files
from .formats import format_of
from .ledger import Ledger
from .outputs import check_unused, describe_run, replace_file
from .parquet import read_rows
from .records import Reading, read_jsonl
from .streams import SCORING, process_documents, score_fields, scored_line

try:
    import ray
except ImportError as error:
    raise ImportError('Scoring on Ray needs the extra: pip install ".[ray]"') from error

_BLOCK_BYTES = 2**18
_MOST_READERS = 8
_TRIES = 3
_NOTE = "_unfinished"


@dataclass(frozen=True)
class Job:
    files: list[Path]
    parquet: bool
    model: str
    lang: str | None
    field: str
    reading: Reading
    gpu: bool
    folder: Path | None


def score_corpus(
    sources: Iterable[str | Path] | str | Path,
    output: str | Path | None = None,
    *,
    model: str = "base",
    lang: str | None = None,
    field: str = "coherence",
    text_field: str | None = None,
    address: str | None = None,
    workers: int | None = None,
    gpu: bool = False,
    encoding: str = "utf-8",
    on_fault: Callable[[str], object] | None = None,
) -> "ray.data.Dataset | None":
    """Add each text's coherence to JSONL or Parquet files, and write the same format to `output`.

    A bad record raises an error, unless `on_fault` takes its message. Without `output`, return the
    lazy Dataset: Parquet's rows, or for JSONL a `line` column.
    """
    given = [sources] if isinstance(sources, str | Path) else sources
    reading = Reading(encoding, text_field=text_field)
    job = plan_job(
        map(Path, given), Path(output) if output else None, model, lang, field, reading, gpu
    )
    if job.folder is None:
        return _dataset(job, address, workers, reports=False)
    for outcome in run_job(job, address, workers):
        if isinstance(outcome, Fault):
            if on_fault is None:
                raise ValueError(outcome.message)
            on_fault(outcome.message)
    return None


def plan_job(
    sources: Iterable[Path],
    output: Path | None,
    model: str,
    lang: str | None,
    field: str,
    reading: Reading,
    gpu: bool,
    passed_over: Counter[str] | None = None,
) -> Job:
    """With paths that hold on every node."""
    files: list[Path] = []
    for source in (Path(os.path.abspath(source)) for source in sources):
        if output and source.is_dir() and output.resolve().is_relative_to(source.resolve()):
            raise ValueError(
                f"The output would lie among the inputs in {source}. Put it elsewhere."
            )
        files += find_files(source, reading, passed_over)
    kinds = set(map(format_of, files))
    if kinds not in ({"parquet"}, {"jsonl"}):
        raise ValueError("Scoring on Ray takes files that are all JSONL or all Parquet.")
    if model not in SHIPPED and Path(model).exists():
        model = os.path.abspath(model)
    folder = output.resolve() if output else None
    return Job(files, kinds == {"parquet"}, model, lang, field, reading, gpu, folder)


def run_job(job: Job, address: str | None, workers: int | None) -> Iterator[str | Fault]:
    """Faults, and the scored lines unless they go to a folder. An unfinished folder is resumed."""
    note = job.folder and job.folder / _NOTE
    if job.folder and note:
        settings = job.model, job.lang, job.field, job.reading, _BLOCK_BYTES
        run = json.dumps(describe_run(job.files, settings)).encode()
        if not (note.is_file() and note.read_bytes() == run):
            check_unused(job.folder)
    dataset = _dataset(job, address, workers, reports=True)
    if job.folder and note:
        job.folder.mkdir(parents=True, exist_ok=True)
        replace_file(note, run)
        for kept in sorted(job.folder.glob(f"{_NOTE}-*")):
            if kept.with_name(kept.stem.removeprefix(f"{_NOTE}-")).exists():
                yield from map(Fault, json.loads(kept.read_bytes()))
    for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        for report in pa.table(batch)["report"].to_pylist():
            yield from pickle.loads(report)
    for kept in sorted(job.folder.glob(f"{_NOTE}*"), reverse=True) if job.folder else ():
        kept.unlink()


def connect(address: str | None) -> None:
    """Join a running cluster. One that is started here would query cloud metadata addresses."""
    if ray.is_initialized():
        return
    if not address or address == "local":
        raise ValueError(
            "Scoring on Ray needs a running cluster: give --address HOST:PORT, or --address auto "
            "on one of its machines. On one machine, plain `sentorder score` is faster."
        )
    stray = os.environ.pop("RAY_ADDRESS", None)  # Ray would let it overrule "auto"
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    finally:
        if stray is not None:
            os.environ["RAY_ADDRESS"] = stray


def _dataset(
    job: Job, address: str | None, workers: int | None, reports: bool
) -> "ray.data.Dataset":
    connect(address)
    if not (room := int(ray.cluster_resources().get("GPU" if job.gpu else "CPU", 0))):
        raise ValueError(f"The Ray cluster has no {'GPU' if job.gpu else 'CPU'}.")
    size = min(workers or room, room)
    # Reading reserves no CPU, so that the workers can have them all. Ray would then start a reader
    # for every file at once, and its own readers would wait for a CPU for ever.
    blocks = ray.data.from_items([{"index": index} for index in range(len(job.files))]).map_batches(
        Cutter(job.files, job.parquet, job.reading.encoding, job.folder, _BLOCK_BYTES).read,
        batch_size=1,
        num_cpus=0,
        compute=ray.data.TaskPoolStrategy(size=min(size, _MOST_READERS)),
    )
    blocks.context.target_max_block_size = _BLOCK_BYTES
    blocks.context.execution_options.preserve_order = True
    ledger = ray.remote(num_cpus=0)(Ledger).remote()
    return blocks.map_batches(
        _Scorer,
        fn_constructor_args=(job, ledger, reports, _TRIES),
        batch_size=1,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=size),
        num_cpus=1,
        num_gpus=int(job.gpu),
    )


class _Scorer:
    """Ray makes one for each worker, so the model loads once in each."""

    def __init__(self, job: Job, ledger: Any, reports: bool, tries: int) -> None:
        self.job, self.ledger, self.reports, self.tries = job, ledger, reports, tries
        self.nlp: Any = None

    def __call__(self, batch: "pa.Table") -> "pa.Table":
        job, block = self.job, pickle.loads(batch["block"][0].as_py())
        outcomes, table = [block.rows], None
        if not isinstance(block.rows, Fault):
            if ray.get(self.ledger.begin.remote(block.part)) > self.tries:
                raise ValueError(
                    f"{block}: {self.tries} workers died there. Is one short of memory?"
                )
            outcomes, table = self._score(block)
            ray.get(self.ledger.end.remote(block.part))
        faults = [outcome for outcome in outcomes if isinstance(outcome, Fault)]
        if not self.reports:
            if faults:
                raise ValueError(faults[0].message)
            return pa.table({"line": pa.array(outcomes, pa.string())}) if table is None else table
        if job.folder and not isinstance(block.rows, Fault):
            if faults:  # so that a resumed run can name them again
                messages = json.dumps([fault.message for fault in faults]).encode()
                replace_file(job.folder / f"{_NOTE}-{block.part}.faults", messages)
            replace_file(job.folder / block.part, _encoded(outcomes, table))
        return pa.table({"report": [pickle.dumps(faults if job.folder else outcomes)]})

    def _score(self, block: Block) -> tuple[list[Any], "pa.Table | None"]:
        """A Fault for each bad record; and the others as lines, or as a table."""
        job = self.job
        if self.nlp is None:
            use_gpu(0 if job.gpu else -1)  # Ray shows each worker just its own
            self.nlp = open_pipeline(job.model, SCORING, job.lang)
        if not job.parquet:
            documents = read_jsonl(block.file, block.rows, job.reading, block.first)
            return [
                own
                if isinstance(own, Fault)
                else scored_line(own[0], score_fields(own[1], job.field))
                for own in process_documents(documents, self.nlp)
            ], None
        types = {job.field: pa.float64(), f"{job.field}_reason": pa.string()}
        if taken := types.keys() & block.rows.column_names:
            raise ValueError(f'The corpus already has "{min(taken)}". Choose another --field.')
        documents = read_rows(block.file, [block.rows], job.reading, block.first)
        found = [
            own if isinstance(own, Fault) else score_fields(own[1], job.field)
            for own in process_documents(documents, self.nlp)
        ]
        table = block.rows.filter([isinstance(own, dict) for own in found])
        for name, kind in types.items():
            values = [own.get(name) for own in found if isinstance(own, dict)]
            table = table.append_column(name, pa.array(values, kind))
        return [own for own in found if isinstance(own, Fault)], table


def _encoded(outcomes: list[Any], table: "pa.Table | None") -> bytes:
    if table is None:
        return "".join(own for own in outcomes if isinstance(own, str)).encode()
    sink = pa.BufferOutputStream()
    write_table(table, sink)
    return bytes(sink.getvalue())
