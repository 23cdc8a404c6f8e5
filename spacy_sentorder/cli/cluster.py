"""`sentorder score --ray`."""

import logging
import re
from pathlib import Path
from typing import Any

from .running import write

_CAUSE = re.compile(r"^(?!ray\.)[\w.]+: (.+)", re.MULTILINE)


def score_on_ray(files: list[Path] | None, output: Path | None, **options: Any) -> None:
    try:
        from ..distributed import find_corpus, ray, score_corpus
    except ImportError as error:
        raise OSError(error) from None
    if not files:
        raise ValueError("--ray reads files, not standard input.")
    found, parquet = find_corpus(files)
    if parquet and output is None:
        raise ValueError("Parquet can't be printed. Name a folder for it with --output.")
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    ray.data.DataContext.get_current().enable_progress_bars = output is not None
    try:
        if (scored := score_corpus(found, output, **options)) is not None:
            for batch in scored.iter_batches(batch_size=None):
                write("".join(batch["line"]))
    except ray.exceptions.RayError as error:
        # The worker's exception comes back only as a traceback, among Ray's own.
        raise ValueError([error, *_CAUSE.findall(str(error))][-1]) from None
