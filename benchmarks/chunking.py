"""Retrieval from our chunks, LangChain's and chonkie's, at equal mean size.

pip install langchain-text-splitters chonkie transformers
python benchmarks/chunking.py DATA/chunking/test.jsonl.gz

A record has a `text` and `questions`, each with a `question` and `references`, which have a
`start_index` and an `end_index`. All texts share one index.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import torch
from spacy.util import minibatch

from spacy_sentorder import chunks
from spacy_sentorder.components.pipelines import POSITIONS, load_models, open_pipeline
from spacy_sentorder.io.lines import read_lines
from spacy_sentorder.nn.base import compute_dtype
from spacy_sentorder.training.metrics import bootstrap_interval

Chunk = tuple[int, int, int]
"""A text's number, and a range of its characters."""

RETRIEVER, WINDOW = "sentence-transformers/all-MiniLM-L6-v2", 256


class Embedder:
    """Mean-pooled unit vectors, as sentence-transformers gives them. Each text is read once."""

    def __init__(self) -> None:
        from transformers import AutoModel, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(RETRIEVER)
        self.model = AutoModel.from_pretrained(RETRIEVER, dtype=compute_dtype(torch.device("cpu")))
        self.known: dict[str, np.ndarray] = {}

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        for batch in minibatch(sorted({*texts} - self.known.keys(), key=lambda t: (len(t), t)), 16):
            pieces = self.tokenizer(
                batch,
                padding=True,
                pad_to_multiple_of=16,
                truncation=True,
                max_length=WINDOW,
                return_tensors="pt",
            )
            states = self.model(**pieces).last_hidden_state.float()
            sums = (states * pieces["attention_mask"][..., None]).sum(dim=1)
            self.known.update(zip(batch, torch.nn.functional.normalize(sums).numpy(), strict=True))
        return np.array([self.known[text] for text in texts])


def by_langchain(texts: list[str], size: float) -> list[Chunk]:
    """Without overlap. The size is in characters."""
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(chunk_size=round(size), chunk_overlap=0)
    return located(texts, [splitter.split_text(text) for text in texts])


def by_chonkie(texts: list[str], embedder: Embedder, fineness: float) -> list[Chunk]:
    """On the retriever's own embeddings, with chunks that fit its window. `fineness` is the
    threshold, and beyond 1 it shortens the longest chunk."""
    from chonkie import BaseEmbeddings, SemanticChunker

    class Embeddings(BaseEmbeddings):
        dimension = embedder.model.config.hidden_size

        def embed(self, text: str) -> np.ndarray:
            return embedder([text])[0]

        def embed_batch(self, texts: list[str]) -> list[np.ndarray]:
            return list(embedder(texts))

        def get_tokenizer(self) -> Any:
            return embedder.tokenizer

    longest = round(WINDOW / max(1, fineness))
    chunker = SemanticChunker(Embeddings(), threshold=min(fineness, 0.99), chunk_size=longest)
    return located(texts, [[chunk.text for chunk in chunker.chunk(text)] for text in texts])


def located(texts: list[str], parts: list[list[str]]) -> list[Chunk]:
    found = []
    for number, (text, own) in enumerate(zip(texts, parts, strict=True)):
        end = 0
        for part in own:
            start = text.index(part, end)
            found.append((number, start, end := start + len(part)))
    return found


def matched(cut: Callable[[float], list[Chunk]], few: float, many: float, n: int) -> list[Chunk]:
    """Bisect between settings that give few and many chunks, for the number nearest to n."""
    tried = []
    for _ in range(9):
        tried.append(cut(middle := (few + many) / 2))
        few, many = (middle, many) if len(tried[-1]) < n else (few, middle)
    return min(tried, key=lambda found: abs(len(found) - n))


def retrieve(records: list[Any], found: list[Chunk], embed: Embedder, k: int) -> np.ndarray:
    """For each question, the recall and the intersection over union of its answer's characters."""
    asked = [(n, question) for n, record in enumerate(records) for question in record["questions"]]
    vectors = embed([records[n]["text"][start:end] for n, start, end in found])
    nearest = (-embed([own["question"] for _, own in asked]) @ vectors.T).argsort(axis=1)[:, :k]
    rows = []
    for (number, question), indices in zip(asked, nearest, strict=True):
        ranges = (range(own["start_index"], own["end_index"]) for own in question["references"])
        answer, got = {char for own in ranges for char in own}, [found[i] for i in indices]
        hits = sum(len(answer.intersection(range(a, b))) for n, a, b in got if n == number)
        union = sum(end - start for _, start, end in got) + len(answer) - hits
        rows.append((hits / len(answer), hits / union))
    return 100 * np.array(rows)


def timed(run: Callable[..., list[Chunk]], *arguments: Any) -> tuple[list[Chunk], float]:
    start = process_time()
    return run(*arguments), process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="base")
    parser.add_argument("--max-words", type=int, default=150)
    parser.add_argument("--retrieved", type=int, default=5)
    parser.add_argument("--longest", type=int, help="Leave out texts of more characters.")
    options = parser.parse_args()
    records = list(map(json.loads, read_lines(options.corpus)))
    records = [own for own in records if len(own["text"]) <= (options.longest or np.inf)]
    texts, embed = [record["text"] for record in records], Embedder()
    nlp = open_pipeline(options.model, {POSITIONS: {"sections_only": True}})
    load_models(nlp)
    for peer in ("langchain_text_splitters", "chonkie"):
        import_module(peer)  # before any clock starts

    def by_ours() -> list[Chunk]:
        spans = (chunks(nlp(text), max_words=options.max_words) for text in texts)
        return [(n, span.start_char, span.end_char) for n, own in enumerate(spans) for span in own]

    systems = {"chunks": timed(by_ours)}
    n = len(systems["chunks"][0])
    size = sum(map(len, texts)) / n
    for name, cut, few, many in (
        ("LangChain, recursive", partial(by_langchain, texts), 3 * size, size),
        ("chonkie, semantic", partial(by_chonkie, texts, embed), 0.0, 2.0),
    ):
        _, seconds = timed(cut, (few + many) / 2)
        systems[name] = matched(cut, few, many, n), seconds

    words, ours = sum(len(text.split()) for text in texts), None
    print(f"{words:,} words. Brackets hold the 95% interval of our lead, over questions.")
    for name, (found, seconds) in systems.items():
        rows = retrieve(records, found, embed, options.retrieved)
        ours = rows if ours is None else ours
        leads = ("({:+.2f} to {:+.2f})".format(*bootstrap_interval(d)) for d in (ours - rows).T)
        recall, overlap = (f"{m:.2f} {lead}" for m, lead in zip(rows.mean(0), leads, strict=True))
        print(
            f"{name:<21}{len(found)} chunks of {np.mean([b - a for _, a, b in found]):.0f} "
            f"characters; recall {recall}; IoU {overlap}; {words / seconds:,.0f} words a CPU second"
        )


if __name__ == "__main__":
    main()
