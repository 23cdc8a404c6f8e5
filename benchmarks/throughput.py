"""Measure every figure of docs/speed.md. Run it on idle cores, with the `dev` extra.

python benchmarks/throughput.py DATA/nips402/test.jsonl.gz --prose DATA/openstax/test.jsonl.gz
"""

import argparse
import os
import random
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

import baselines
import drafts
import features
import processes
import spacy
import torch
from baselines import CPU, Texts
from spacy.language import Language
from timing import read_everything, seconds, show

from spacy_sentorder import load
from spacy_sentorder.components.pipelines import ORDERER, blank_pipeline
from spacy_sentorder.evaluation.common import read_samples
from spacy_sentorder.nn.devices import compute_dtype
from spacy_sentorder.nn.kernels import uses_int8
from spacy_sentorder.segment.normalization import normalize

_AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}


def abstracts(texts: Texts, models: list[str], rounds: int, btsort_texts: int) -> None:
    """The systems take turns, so that all meet the same load, and each figure is a median."""

    def raw(run: Callable[..., object], nlp: Language) -> Callable[[Texts], object]:
        return lambda some: run(nlp, [" ".join(text) for text in some])

    def order_only(nlp: Language, some: list[str]) -> object:
        return [doc._.ordered_sents for doc in nlp.pipe(some)]

    systems: dict[str, Callable[[Texts], object]] = {
        "B-TSort as published": baselines.btsort(True),
        "B-TSort in our precision, unpadded": baselines.btsort(False),
    }
    for model in models:
        alone = blank_pipeline(model, {ORDERER: {"review": []}})
        systems[f"{model}: everything"] = raw(read_everything, load(model))
        systems[f"{model}: one component"] = raw(
            read_everything, blank_pipeline(model, {ORDERER: {}})
        )
        systems[f"{model}: ordering alone"] = raw(order_only, alone)
    rng = random.Random(0)
    times: dict[str, list[float]] = {name: [] for name in systems}
    for run in systems.values():
        run(texts[-2:])
    for _ in range(rounds):
        for name, run in systems.items():
            some = rng.sample(texts, min(btsort_texts, len(texts))) if "B-TSort" in name else texts
            times[name].append(seconds(run, some) * _pairs(texts) / _pairs(some))
    taken = {name: median(own) for name, own in times.items()}
    published, fair, *_ = taken.values()
    for name, own in taken.items():
        show(
            name,
            f"{len(texts) / own:.2f} texts a second, {published / own:.1f}x, {fair / own:.1f}x",
        )

    six = [text for text in texts if len(text) == 6][:7] or texts[:7]
    peaks = baselines.peaks()
    show("Peak of a matrix product", ", ".join(f"{v / 1e9:.0f} G/s {k}" for k, v in peaks.items()))
    theirs = median(seconds(systems["B-TSort as published"], [text]) for text in six)
    for model in models:
        everything = taken[f"{model}: everything"]
        ours = median(seconds(systems[f"{model}: everything"], [text]) for text in six)
        operations, kind = _operations(load(model), texts)
        show(
            f"{model}: the second component",
            f"{everything / taken[f'{model}: one component'] - 1:+.0%}",
        )
        show(f"{model}: share of the {kind} peak", f"{operations / everything / peaks[kind]:.0%}")
        show(
            f"{model}: six sentences, warm",
            f"{1000 * ours:.0f} ms, 1/{theirs / ours:.0f} of B-TSort",
        )


def _pairs(texts: Texts) -> int:
    return sum(len(text) * (len(text) - 1) // 2 for text in texts)


def _operations(nlp: Language, texts: Texts) -> tuple[int, str]:
    """Those of the encoder's linear layers alone, and the kind of number that they use."""
    network = nlp.get_pipe(ORDERER).model.shims[0].engine.network  # type: ignore[attr-defined]
    shape = network.encoder.shape
    weights = shape.width * (4 * shape.width + 2 * shape.hidden_width)
    sizes = [len(network.tokenizer.pieces(normalize(s))) for text in texts for s in text]
    lower = len(range(shape.layers)[: network.settings.merge_after])
    rows = lower * sum(sizes) + (shape.layers - lower) * sum(size // 2 + 1 for size in sizes)
    return 2 * weights * rows, "int8" if uses_int8(shape.width, CPU) else "float"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="abstracts")
    parser.add_argument("--prose", type=Path, help="articles with paragraphs; default: the corpus")
    parser.add_argument("--model", nargs="+", default=["base", "fast"], help="for the abstracts")
    parser.add_argument("--only", nargs="+", help="the parts to run")
    parser.add_argument("--texts", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--btsort-texts", type=int, default=4, help="timed in each round")
    parser.add_argument("--stream", type=int, default=100_000)
    parser.add_argument("--as-avx2", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.as_avx2:
        patch("torch.cpu.get_capabilities", lambda: {"avx2": True}, create=True).start()

    rng, blank = random.Random(0), spacy.blank("en")
    texts = [rng.sample(text, len(text)) for text, _ in read_samples(args.corpus, blank)]
    prose = [text for text, _ in read_samples(args.prose or args.corpus, blank, paragraphs=True)]
    again = [sys.executable, __file__, str(args.corpus), "--only", "abstracts", "--as-avx2"]
    parts: dict[str, Callable[[], object]] = {
        "abstracts": partial(
            abstracts, texts[: args.texts], args.model, args.rounds, args.btsort_texts
        ),
        "avx2": lambda: subprocess.run(
            [*again, "--texts", "20", "--rounds", "1"], env=os.environ | _AVX2, check=True
        ),
        "precision": partial(features.precision, prose[:1500], args.model),
        "start": partial(processes.start_up, " ".join(texts[0])),
        "interfaces": partial(processes.interfaces, texts),
        "long": partial(processes.long_texts, prose),
        "sixes": partial(features.one_text_against_sixes, prose, args.model),
        "stream": partial(processes.stream, prose, args.stream),
        "features": partial(features.features, texts, prose),
        "drafts": partial(drafts.drafts, prose),
        "peers": partial(features.beside_peers, prose),
        "training": partial(features.training, args.corpus),
    }
    if unknown := set(args.only or ()) - parts.keys():
        parser.error(f"there is no part {', '.join(unknown)}; choose from {', '.join(parts)}")
    for name in args.only or parts:
        print(f"\n{name}: {torch.get_num_threads()} threads, {compute_dtype(CPU)}", flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
