"""What the benchmarks share."""

from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

_SQUARE = "precedence", "constraints"


def seconds(run: Callable[..., Any], *arguments: Any) -> float:
    start = perf_counter()
    run(*arguments)
    return perf_counter() - start


def show(what: str, figures: str) -> None:
    print(f"{what:<52}{figures}", flush=True)


def read_everything(nlp: Language, texts: Iterable[str | Doc], *, square: bool = True) -> None:
    """Process the texts, and read each Doc attribute; without `square`, not those of size n²."""
    outputs = [
        attribute.removeprefix("doc._.")
        for name in nlp.pipe_names
        for attribute in nlp.get_pipe_meta(name).assigns
        if attribute.startswith("doc._.") and (square or not attribute.endswith(_SQUARE))
    ]
    for doc in nlp.pipe(texts):
        for output in outputs:
            doc._.get(output)
