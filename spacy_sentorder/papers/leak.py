"""Decode a published B-TSort run's logits with and without the leak in its code."""

import csv
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

from ..decode.calibration import FORMAT_3
from ..decode.conversions import from_precedence
from ..decode.decoders import decode_topological
from ..decode.merge import Question, merge_sort
from ..decode.posterior import Posterior
from ..decode.scores import Floats, Ints
from ..evaluation.common import Results, Row
from ..evaluation.order import summarise
from ..io.lines import read_lines
from ..training.metrics import order_metrics

_SHUFFLES = 20


def redecode(path: Path) -> Results:
    """`path` has a row for each pair: text id, sentences, label, true indices, and two logits."""
    pairs = defaultdict(list)
    for text, _, _, _, i, j, no, yes, _ in csv.reader(read_lines(path), "excel-tab", quoting=3):
        pairs[text].append((int(i), int(j), float(yes) - float(no)))
    matrices = []
    for rows in pairs.values():
        first, second, logits = map(np.array, zip(*rows, strict=True))
        matrix = np.zeros((max(*first, *second) + 1,) * 2)
        matrix[first, second] = logits
        matrices.append(matrix - matrix.T)
    rng = np.random.default_rng(0)
    coins = [np.triu(rng.normal(size=matrix.shape), 1) for matrix in matrices]
    results = {}
    for name, own in (("B-TSort", matrices), ("coin flips", [coin - coin.T for coin in coins])):
        leaked = [_metrics(matrix, [np.arange(len(matrix))]) for matrix in own]
        blind = [_metrics(m, [rng.permutation(len(m)) for _ in range(_SHUFFLES)]) for m in own]
        results[f"{name}, numbered in true order"] = summarise(leaked)
        results[f"{name}, shuffled"] = summarise(blind)
    return results | {"B-TSort, shuffled, by merge sort": _by_merging(matrices, rng)}


def _by_merging(matrices: list[Floats], rng: np.random.Generator) -> Row:
    ranks = [rng.permutation(len(matrix)) for matrix in matrices]
    asked: list[Question] = []

    def ask(questions: list[Question]) -> list[float]:
        asked.extend(questions)
        return [matrices[k][ranks[k][i], ranks[k][j]] for k, i, j in questions]

    orders = merge_sort([len(own) for own in ranks], ask)
    rows = [order_metrics(own[order].tolist()) for own, order in zip(ranks, orders, strict=True)]
    pairs = sum(len(own) * (len(own) - 1) / 2 for own in ranks)
    return summarise(rows) | {"pairs_asked": len(asked) / pairs}


def _metrics(precedence: Floats, numberings: list[Ints]) -> dict[str, float]:
    rows = []
    for ranks in numberings:
        posterior = Posterior.of(
            from_precedence(precedence[np.ix_(ranks, ranks)], quantiles=1), FORMAT_3.scales
        )
        rows.append(order_metrics(ranks[decode_topological(posterior)].tolist()))
    return {name: fmean(row[name] for row in rows) for name in rows[0]}
