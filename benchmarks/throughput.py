"""Time `nlp.pipe`, from raw text to every result, beside B-TSort as published.

    python benchmarks/throughput.py corpus/nips/test.jsonl

B-TSort's speed doesn't depend on its weights, so its classifier is left untrained. It is given
split sentences and isn't charged for its sort. The two systems take turns, so that both meet the
same load on the machine.
"""

import argparse
import random
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from statistics import median
from time import perf_counter

import torch
from spacy.language import Language
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

import spacy_sentorder
from spacy_sentorder.nn.network import compute_dtype
from spacy_sentorder.training.reading import read_corpus

Texts = list[list[str]]


def btsort() -> Callable[[Texts], None]:
    """bert-base-uncased in fp32, on each pair once, padded to 105 pieces, in batches of 16."""
    logging.set_verbosity_error()
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    model = AutoModelForSequenceClassification.from_pretrained(
        "google-bert/bert-base-uncased", dtype=torch.float32
    ).eval()

    @torch.inference_mode()
    def run(texts: Texts) -> None:
        pairs = [pair for text in texts for pair in combinations(text, 2)]
        for start in range(0, len(pairs), 16):
            batch = pairs[start : start + 16]
            model(
                **tokenizer(
                    batch,
                    padding="max_length",
                    truncation=True,
                    max_length=105,
                    return_tensors="pt",
                )
            )

    return run


def pipeline(nlp: Language) -> Callable[[Texts], None]:
    outputs = [
        attribute.removeprefix("doc._.")
        for name in nlp.pipe_names
        for attribute in nlp.get_pipe_meta(name).assigns
        if attribute.startswith("doc._.")
    ]

    def run(texts: Texts) -> None:
        for doc in nlp.pipe(" ".join(text) for text in texts):
            for output in outputs:
                doc._.get(output)

    return run


def seconds(run: Callable[[Texts], None], texts: Texts) -> float:
    start = perf_counter()
    run(texts)
    return perf_counter() - start


def pair_count(texts: Texts) -> int:
    return sum(len(text) * (len(text) - 1) // 2 for text in texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="base")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--btsort-texts", type=int, default=8, help="timed in each round")
    args = parser.parse_args()

    nlp = spacy_sentorder.load(args.model)
    rng = random.Random(0)
    texts = [rng.sample(text, len(text)) for text, _ in read_corpus(args.corpus, nlp)]
    ours, theirs = pipeline(nlp), btsort()
    ours(texts[:16])
    theirs(texts[:1])

    our_times, their_times = [], []
    for _ in range(args.rounds):
        our_times.append(seconds(ours, texts))
        # Every padded pair costs the same, so a sample's time scales exactly to the corpus.
        sample = rng.sample(texts, min(args.btsort_texts, len(texts)))
        their_times.append(seconds(theirs, sample) * pair_count(texts) / pair_count(sample))
    our_rate, their_rate = (len(texts) / median(times) for times in (our_times, their_times))

    six = [text for text in texts if len(text) == 6][:9] or texts[:9]
    our_wait, their_wait = (median(seconds(run, [text]) for text in six) for run in (ours, theirs))

    dtype = compute_dtype(torch.device("cpu"))
    print(f"{len(texts)} texts, {torch.get_num_threads()} threads, {dtype}")
    print(f"{'':<24}{args.model:>10}{'B-TSort':>10}{'Ratio':>8}")
    for label, first, second, ratio in (
        ("Texts a second", our_rate, their_rate, our_rate / their_rate),
        ("Seconds for one text", our_wait, their_wait, their_wait / our_wait),
    ):
        print(f"{label:<24}{first:>10.3f}{second:>10.3f}{ratio:>8.1f}")


if __name__ == "__main__":
    main()
