"""Score a corpus on Ray Data. This needs the `ray` extra."""

import json
import logging
import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.util import minibatch

from .doc.files import Document, format_of, read_lines, record_document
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
    files, parquet = _find([Path(source).resolve() for source in given])
    folder = None if output is None else Path(output).resolve()
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{output} already exists. Name a new or empty folder.")
    model = (
        os.path.abspath(model) if model not in ("base", "fast") and Path(model).exists() else model
    )
    if not ray.is_initialized():
        ray.init(address, include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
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


def _find(sources: list[Path]) -> tuple[list[str], bool]:
    """The files, and whether they are Parquet."""
    files = []
    for source in sources:
        if not source.exists():
            raise FileNotFoundError(f"{source} does not exist.")
        for file in sorted(source.rglob("*")) if source.is_dir() else [source]:
            parts = file.relative_to(source).parts
            known = file.suffix == ".parquet" or format_of(file) or not parts
            if known and file.is_file() and not any(part[0] in "._" for part in parts):
                if file.suffix == ".parquet" and any("=" in part for part in parts[:-1]):
                    raise ValueError(
                        f"{source} keeps columns in its folders' names, which would be lost. "
                        "Score each partition alone."
                    )
                files.append(file)
    kinds = {"parquet" if file.suffix == ".parquet" else format_of(file) for file in files}
    if kinds not in ({"parquet"}, {"jsonl"}):
        raise ValueError("Scoring on Ray takes files that are all JSONL or all Parquet.")
    return list(map(str, files)), kinds == {"parquet"}


def _read(batch: Any, parquet: bool, encoding: str) -> Iterator["pa.Table"]:
    file = str(batch["file"][0])
    if parquet:
        done = 0
        for rows in ParquetFile(file).iter_batches(_BATCH_TEXTS):
            _documents(table := pa.Table.from_batches([rows]), file, done)  # to name a bad row
            done += len(rows)
            yield table
    else:
        for lines in minibatch(enumerate(read_lines(Path(file), encoding), 1), _BATCH_TEXTS):
            yield pa.Table.from_pylist([{"file": file, "number": n, "line": s} for n, s in lines])


def _documents(rows: "pa.Table", file: str, skipped: int) -> list[Document]:
    columns = [name for name in ("sentences", "text") if name in rows.column_names]
    lines = enumerate(map(json.dumps, rows.select(columns).to_pylist()), skipped + 1)
    return list(filter(None, (record_document(Path(file), *line) for line in lines)))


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
            record_document(Path(r["file"]), r["number"], r["line"]) for r in batch.to_pylist()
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
        scores = self.scores(_documents(batch, "Parquet", 0))
        return batch.append_column(self.field, pa.array(scores, pa.float64()))


class _Lines(BlockBasedFileDatasink):
    def write_block_to_file(self, block: Any, file: Any) -> None:
        file.write("".join(block.to_arrow()["line"].to_pylist()).encode())
