"""Group a long set by topic, so that related sentences can be read again on their own.

Everything here follows the canonical order, so the given one can't reach a group.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ..decode.posterior import link_log_probs
from ..decode.scores import Floats, Ints, Scores
from .summaries import content_words

LONG_SET, LARGEST_GROUP = 25, 10
_STEM, _SHARED_WORDS = 5, 15.0


def find_groups(scores: Scores, texts: Sequence[str], stop_words: Collection[str]) -> list[Ints]:
    """Of two or more sentences that belong together, link up or share rare words."""
    links = link_log_probs(scores)[:-1, :-1]
    affinity = scores.together + np.logaddexp(links, links.T)
    affinity += _SHARED_WORDS * _similarity(texts, stop_words)
    # Some sentences go with anything, so each pair counts against what is usual for the two.
    np.fill_diagonal(affinity, 0)
    usual = affinity.sum(axis=1) / (len(texts) - 1)
    affinity -= (usual[:, None] + usual) / 2
    return [np.sort(group) for group in _merge(affinity + affinity.T) if len(group) > 1]


def with_groups(whole: Scores, groups: Iterable[tuple[Ints, Scores]]) -> Scores:
    """Add each group's own reading. That of the whole set still orders one against another."""
    precedence, successor = whole.precedence.copy(), whole.successor.copy()
    for members, scores in groups:
        block = np.ix_(members, members)
        precedence[block] += scores.precedence
        successor[block] += (scores.link[:-1, :-1] - whole.link[block]) / 2
    return whole._replace(precedence=precedence, successor=successor)


def _similarity(texts: Sequence[str], stop_words: Collection[str]) -> Floats:
    """The cosine of each two sentences' words, weighted by rarity."""
    users: dict[str, list[int]] = defaultdict(list)
    for index, text in enumerate(texts):
        for word in sorted(content_words(text, stop_words, _STEM)):
            users[word].append(index)
    products = np.zeros((len(texts), len(texts)))
    for own in users.values():
        products[np.ix_(own, own)] += np.log((len(texts) + 1) / len(own)) ** 2
    norms = np.sqrt(products.diagonal()) + 1e-9
    return products / norms / norms[:, None]


def _merge(affinity: Floats) -> list[list[int]]:
    """Average linkage while it is positive, by chains of nearest neighbours, in O(n²)."""
    np.fill_diagonal(affinity, -np.inf)
    groups = [[index] for index in range(len(affinity))]
    sizes, growing = np.ones(len(groups)), np.ones(len(groups), dtype=bool)
    chain: list[int] = []
    while growing.any():
        chain = chain or [int(growing.argmax())]
        a = chain[-1]
        row = np.where(growing & (sizes + sizes[a] <= LARGEST_GROUP), affinity[a], -np.inf)
        if not row.max() > 0:
            growing[chain.pop()] = False
        elif len(chain) > 1 and row[b := chain[-2]] >= row.max() - 1e-9:
            affinity[a] = affinity[:, a] = np.average(affinity[[a, b]], 0, sizes[[a, b]])
            groups[a], groups[b] = groups[a] + groups[b], []
            sizes[a] += sizes[b]
            growing[b], chain = False, chain[:-2]
        else:
            chain.append(int(row.argmax()))
    return groups
