"""Fit the few constants that turn a model's scores into confidence, coherence, moves and sections.

    python scripts/fit_constants.py DATA --model base --model fast

It reads dev splits only, and prints values to copy into `spacy_sentorder/algorithms`. The models'
scores are kept in `--cache`, which must be emptied when a model changes.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from scipy.optimize import minimize

from spacy_sentorder.algorithms import coherence, moves, posterior, sections
from spacy_sentorder.algorithms.metrics import pk
from spacy_sentorder.algorithms.passages import cut_passages, stitch
from spacy_sentorder.algorithms.scores import Floats, Scores, log_sigmoid
from spacy_sentorder.algorithms.text import canonical_key, normalize
from spacy_sentorder.algorithms.truth import Truth, describe
from spacy_sentorder.components.sets import MARGIN
from spacy_sentorder.evaluation.common import read_samples
from spacy_sentorder.evaluation.moves import displaced
from spacy_sentorder.nn import checkpoint
from spacy_sentorder.training.texts import Text, damaged

PARAGRAPHS = {
    "wikipedia": 300,
    "books": 200,
    "acl": 120,
    "simplewiki": 100,
    "sotu": 100,
    "wikinews": 80,
}
ARTICLES, JOINED = 40, 8
FALSE_ALARMS = 0.02
"""Over all genres on dev, which leaves each of them, and unseen ones, room below 5%."""


class Reader:
    """Scores texts blind, and returns the scores in the order given."""

    def __init__(self, model: str, cache: Path) -> None:
        self.network = checkpoint.loads(checkpoint.locate(model).read_bytes())
        self.cache = cache / Path(model).name
        self.cache.mkdir(parents=True, exist_ok=True)

    def __call__(self, name: str, texts: Sequence[list[str]]) -> list[Scores]:
        if not (path := self.cache / f"{name}.npz").exists():
            normal = [list(map(normalize, text)) for text in texts]
            orders = [np.argsort(list(map(canonical_key, text))) for text in normal]
            blind = [[text[i] for i in order] for text, order in zip(normal, orders, strict=True)]
            read = zip(self.network.predict(blind), orders, strict=True)
            np.savez(
                path, *(part for scores, order in read for part in scores.take(np.argsort(order)))
            )
        parts, size = list(np.load(path).values()), len(Scores._fields)
        return [Scores(*parts[start : start + size]) for start in range(0, len(parts), size)]


class Article(NamedTuple):
    evidence: Floats
    starts: list[int]


def logistic(evidence: Floats, labels: Floats, weights: Floats | None = None) -> Floats:
    def loss(values: Floats) -> float:
        return -np.average(log_sigmoid((2 * labels - 1) * (evidence @ values)), weights=weights)

    return minimize(loss, np.zeros(evidence.shape[1])).x.round(2)


def fit_caution(texts: list[Scores]) -> None:
    posterior.CAUTION = 1
    all_orders = list(map(posterior.Posterior.of, texts))
    top = np.clip([orders.probability(orders.best()) for orders in all_orders], 1e-6, 1 - 1e-6)
    right = np.array([(np.diff(orders.best()) > 0).all() for orders in all_orders])
    print("CAUTION =", *logistic(np.log(top / (1 - top))[:, None], right))


def fit_flow(texts: list[Scores], damage: list[tuple[Scores, Truth]]) -> None:
    """Sound sentences weigh half; shuffled ones a quarter, and those after other damage too."""
    rng = np.random.default_rng(0)
    sound = [coherence.flow_evidence(scores) for scores in texts]
    shuffled, broken = [], []
    for scores in texts:
        order = rng.permutation(len(scores.position))
        shuffled.append(
            coherence.flow_evidence(scores.take(order))[np.diff(order, prepend=-1) != 1]
        )
    for scores, truth in damage:
        follows = (np.diff(truth["place"], prepend=-1) == 1) & (
            np.diff(truth["source"], prepend=0) == 0
        )
        broken.append(coherence.flow_evidence(scores)[~follows])
    kinds = list(map(np.concatenate, (sound, shuffled, broken)))
    sizes = np.array(list(map(len, kinds)))
    labels, weights = np.repeat([1, 0, 0], sizes), np.repeat([2, 1, 1] / sizes, sizes)
    print("FLOW_WEIGHTS =", logistic(np.concatenate(kinds), labels, weights).tolist())


def fit_margin(genres: dict[tuple[str, str], list[Scores]]) -> None:
    rng = np.random.default_rng(0)

    def odds(scores: Scores) -> float:
        return moves.best_repair(posterior.Posterior.of(scores))[1]

    sound = {name: np.array([odds(scores) for scores in own]) for name, own in genres.items()}
    margin = np.quantile(np.concatenate([*sound.values()]), 1 - FALSE_ALARMS)
    print(f"MARGIN = {margin:.1f}")
    for name, own in genres.items():
        moved = [s.take(np.array(displaced(range(len(s.position)), rng))) for s in own]
        found = np.mean([odds(scores) > margin for scores in moved])
        print(f"  {name}: {np.mean(sound[name] > margin):.3f} false alarms, {found:.3f} flagged")


def fit_sections(articles: list[Article]) -> None:
    labels = [np.isin(np.arange(1, len(a.evidence)), a.starts) for a in articles]
    weights = logistic(np.concatenate([a.evidence[1:] for a in articles]), np.concatenate(labels))
    found = [sections.section_starts(a.evidence @ weights, []) for a in articles]
    errors = [pk(a.starts, own, len(a.evidence)) for a, own in zip(articles, found, strict=True)]
    print(f"BOUNDARY_WEIGHTS = {weights.tolist()}: Pk {np.mean(errors):.3f}")


def read_article(read: Reader, name: str, sentences: list[str], starts: list[int]) -> Article:
    passages = cut_passages(list(map(len, sentences)), MARGIN)
    scores = read(name, [sentences[passage.start : passage.stop] for passage in passages])
    evidence = stitch(passages, list(map(sections.boundary_evidence, scores)), len(sentences))
    return Article(evidence, starts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append", required=True)
    parser.add_argument("--cache", type=Path, default=Path("training/constants"))
    args = parser.parse_args()

    nlp, rng = spacy.blank("en"), np.random.default_rng(0)

    def dev(corpus: str, limit: int, paragraphs: bool = True) -> list:
        return read_samples(args.data / corpus / "dev.jsonl.gz", nlp, limit, paragraphs)

    paragraphs = {name: [s for s, _ in dev(name, size)] for name, size in PARAGRAPHS.items()}
    pool = [Text(text, describe(len(text))) for own in paragraphs.values() for text in own]
    broken = [damaged(pool, index, rng) for index in range(0, len(pool), 5)]
    whole = [(s, record["sections"]) for s, record in dev("wikipedia_articles", ARTICLES, False)]
    for _ in range(JOINED):
        parts = [pool[index].sentences for index in rng.choice(len(pool), 8)]
        whole.append((sum(parts, []), np.cumsum([0, *map(len, parts[:-1])]).tolist()))

    genres, damage, articles = {}, [], []
    for model in args.model:
        read = Reader(model, args.cache)
        genres |= {(model, name): read(name, own) for name, own in paragraphs.items()}
        scores = read("damaged", [text.sentences for text in broken])
        damage += [(own, text.truth) for own, text in zip(scores, broken, strict=True)]
        articles += [read_article(read, f"article-{i}", *text) for i, text in enumerate(whole)]
    texts = [scores for own in genres.values() for scores in own]
    fit_caution(texts)
    fit_flow(texts, damage)
    fit_margin(genres)
    fit_sections(articles)


if __name__ == "__main__":
    main()
