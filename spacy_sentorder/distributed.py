"""Score a corpus on Ray Data. This needs the `ray` extra."""

import logging
import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.util import minibatch

from .doc.files import (
    FORMATS,
    Document,
    check_unused,
    find_files,
    format_of,
    read_lines,
    record_content,
    record_document,
)
from .nn.checkpoint import SHIPPED
from .pipelines import open_pipeline
from .streams import SCORING, process_documents, scored_line

try:
    import pyarrow as pa
    import ray
    from pyarrow.parquet import ParquetFile
    from ray.data.datasource import BlockBasedFileDatasink
except ImportError as error:
    raise ImportError('Scoring on Ray needs the extra: pip install ".[ray]"') from error

_BLOCK_BYTES = 2**18
"""A block is the unit of work that a worker takes, and that is redone if the worker dies."""
_BATCH_TEXTS = 128
_FORMATS = FORMATS | {".parquet": "parquet"}
_PLACE = "__sentorder_place__"


def score_corpus(
    sources: Iterable[str | Path] | str | Path,
    output: str | Path | None = None,
    *,
    model: str = "base",
    field: str = "coherence",
    address: str | None = None,
    workers: int | None = None,
    gpu: bool = False,
    encoding: str = "utf-8",
) -> "ray.data.Dataset | None":
    """Add each text's coherence to JSONL or Parquet files, and write the same format to `output`.

    Without `output`, return the lazy Dataset: Parquet's rows, or for JSONL a `line` column.
    """
    given = [sources] if isinstance(sources, str | Path) else sources
    files, parquet = find_corpus(given)
    folder = None if output is None else Path(output).resolve()
    if folder:
        check_unused(folder)
    if model not in SHIPPED and Path(model).exists():
        model = os.path.abspath(model)
    _connect(address)
    if not (room := int(ray.cluster_resources().get("GPU" if gpu else "CPU", 0))):
        raise ValueError(f"The Ray cluster has no {'GPU' if gpu else 'CPU'}.")

    # Reading and writing reserve no CPU, so that the workers can have them all. Ray's own readers
    # would wait for one for ever.
    rows = ray.data.from_items([{"file": file} for file in files]).map_batches(
        partial(_read, parquet=parquet, encoding=encoding), batch_size=1, num_cpus=0
    )
    rows.context.target_max_block_size = _BLOCK_BYTES
    rows.context.execution_options.preserve_order = True
    scored = rows.map_batches(
        _ParquetScorer if parquet else _LineScorer,
        fn_constructor_args=(model, field, gpu),
        batch_size=_BATCH_TEXTS,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=min(workers or room, room)),
        num_cpus=1,
        num_gpus=int(gpu),
    )
    if folder is None:
        return scored
    if parquet:
        scored.write_parquet(str(folder), ray_remote_args={"num_cpus": 0})
    else:
        scored.write_datasink(
            _Lines(str(folder), file_format="jsonl"), ray_remote_args={"num_cpus": 0}
        )
    return None


def _connect(address: str | None) -> None:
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


def find_corpus(sources: Iterable[str | Path]) -> tuple[list[str], bool]:
    """The files, and whether they are Parquet."""
    files: list[Path] = []
    for source in (Path(os.path.abspath(source)) for source in sources):
        found = {file: file.relative_to(source).parts for file in find_files(source, _FORMATS)}
        if any(format_of(file, _FORMATS) == "parquet" for file in found):
            # By its writers' convention, these are logs and unfinished parts.
            found = {f: parts for f, parts in found.items() if not any(p[0] == "_" for p in parts)}
            if any("=" in part for parts in found.values() for part in parts[:-1]):
                raise ValueError(
                    f"{source} keeps columns in its folders' names, which would be lost. "
                    "Score each partition alone."
                )
        files += found
    kinds = {format_of(file, _FORMATS) for file in files}
    if kinds not in ({"parquet"}, {"jsonl"}):
        raise ValueError("Scoring on Ray takes files that are all JSONL or all Parquet.")
    return list(map(str, files)), kinds == {"parquet"}


def _read(batch: Any, parquet: bool, encoding: str) -> Iterator["pa.Table"]:
    """Each row carries its file and number, so that a bad one can be named."""
    file = str(batch["file"][0])
    if parquet:
        try:
            tables = (pa.table(rows) for rows in ParquetFile(file).iter_batches(_BATCH_TEXTS))
        except pa.ArrowInvalid:
            raise ValueError(f"{file} is not a whole Parquet file.") from None
    else:
        batches = minibatch(read_lines(Path(file), encoding), _BATCH_TEXTS)
        tables = (pa.table({"line": lines}) for lines in batches)
    done = 0
    for table in tables:
        places = [{"file": file, "number": done + row + 1} for row in range(len(table))]
        done += len(table)
        yield table.append_column(_PLACE, pa.array(places))


def _rows(batch: "pa.Table", *columns: str) -> Iterator[tuple[Path, int, dict[str, Any]]]:
    for row in batch.select([_PLACE, *(c for c in columns if c in batch.column_names)]).to_pylist():
        yield Path(row[_PLACE]["file"]), row[_PLACE]["number"], row


class _Scorer:
    """Ray makes one for each worker, so the model loads once in each."""

    def __init__(self, model: str, field: str, gpu: bool) -> None:
        if gpu:
            spacy.require_gpu()
        self.nlp, self.field = open_pipeline(model, SCORING), field

    def scores(self, documents: list[Document]) -> list[float | None]:
        return [doc._.order_coherence for _, doc in process_documents(documents, self.nlp)]


class _LineScorer(_Scorer):
    def __call__(self, batch: "pa.Table") -> "pa.Table":
        parsed = (
            record_document(file, number, row["line"]) for file, number, row in _rows(batch, "line")
        )
        documents = list(filter(None, parsed))
        lines = [
            scored_line(document, self.field, score)
            for document, score in zip(documents, self.scores(documents), strict=True)
        ]
        return pa.table({"line": pa.array(lines, pa.string())})


class _ParquetScorer(_Scorer):
    def __call__(self, batch: "pa.Table") -> "pa.Table":
        if self.field in batch.column_names:
            raise ValueError(f'The corpus already has "{self.field}". Choose another --field.')
        documents = [
            Document(file, record_content(row, f"{file}, row {number}"), number=number)
            for file, number, row in _rows(batch, "sentences", "text")
        ]
        scores = pa.array(self.scores(documents), pa.float64())
        return batch.drop_columns(_PLACE).append_column(self.field, scores)


class _Lines(BlockBasedFileDatasink):
    def write_block_to_file(self, block: Any, file: Any) -> None:
        file.write("".join(block.to_arrow()["line"].to_pylist()).encode())
