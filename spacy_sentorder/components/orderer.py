"""The `sentence_orderer` component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, takewhile
from math import isnan
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..algorithms.coherence import flow
from ..algorithms.decoders import DECODERS
from ..algorithms.derived import from_precedence
from ..algorithms.losses import order_loss
from ..algorithms.merging import sparse_precedence
from ..algorithms.moves import suggest_moves
from ..algorithms.posterior import Posterior, link_log_probs, pair_log_probs
from ..algorithms.rules import Rule, plan
from ..algorithms.scores import MAX_ORDERED, Scores, score_from
from ..algorithms.truth import Truth
from ..doc.known import pinned, read_rules, share_rules
from ..doc.records import ORDER, Record
from ..doc.sentences import Sentence, leaves_of
from ..doc.sets import OrderedSet, placements
from ..ml.architectures import network_of
from ..ml.engine import Sets, texts
from ..ml.shim import check_language
from ..nn.papers.pairs import BTSort
from ..segment.siblings import SCOPES, Siblings, sentence_runs, sibling_sets
from ..segment.tree import paragraphs
from ..segment.writer import arrange, placed
from .base import DEFAULT_MODEL, Prediction, SentenceSetPipe, Wanted, check_choice
from .sets import MARGIN, ScoredSet, find_passages, stitched

REVIEWS = "coherence", "moves"


@Language.factory(
    "sentence_orderer",
    assigns=[
        "doc._.ordered_sents",
        "doc._.sent_order",
        "doc._.ordered_text",
        "doc._.precedence",
        "doc._.constraints",
        "doc._.order_confidence",
        "doc._.order_coherence",
        "doc._.order_moves",
        "doc._.revised_text",
        "span._.order_rank",
        "span._.order_flow",
    ],
    default_config={
        "model": DEFAULT_MODEL,
        "decoder": "best",
        "scope": "nested",
        "refine": 0,
        "reorder": True,
        "review": list(REVIEWS),
        "scorer": {"@scorers": "spacy_sentorder.order_scorer.v1"},
    },
    default_score_weights={
        "order_tau": 1.0,
        "order_pmr": 0.0,
        "order_acc": 0.0,
        "order_rouge_s": None,
        "order_lcs": None,
    },
)
def make_sentence_orderer(
    nlp: Language,
    name: str,
    model: Model,
    decoder: str,
    scope: str,
    refine: int,
    reorder: bool,
    review: list[str],
    scorer: Callable | None,
) -> "SentenceOrderer":
    return SentenceOrderer(
        nlp,
        name,
        model,
        scorer,
        decoder=decoder,
        scope=scope,
        refine=refine,
        reorder=reorder,
        review=review,
    )


class SentenceOrderer(SentenceSetPipe):
    """Predicts the order of a Doc's sentences, blind to the given one, and then judges that."""

    factory = "sentence_orderer"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        scorer: Callable[..., Any] | None,
        *,
        decoder: str,
        scope: str,
        refine: int = 0,
        reorder: bool = True,
        review: Sequence[str] = REVIEWS,
    ) -> None:
        super().__init__(nlp, name, model, scorer)
        self.decoder = check_choice("decoder", decoder, DECODERS)
        self.scope = check_choice("scope", scope, SCOPES)
        if refine < 0:
            raise ValueError(f"refine must be 0 or more, not {refine}.")
        self.refine = refine
        self.reorder = reorder
        self.review = [check_choice("review", job, REVIEWS) for job in review]

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """Sentences are read first. A larger unit is then read with its own in their new order."""
        docs = list(docs)
        found = [self.readable(doc) for doc in docs]
        siblings = [
            self._siblings(doc, own.sentences) for doc, own in zip(docs, found, strict=True)
        ]
        small = [[units for units in sets if max(map(len, units)) == 1] for sets in siblings]
        large = [[units for units in sets if max(map(len, units)) > 1] for sets in siblings]
        first = self.read_sets(
            [
                (own.sentences, {"order": _heads(sets), **self._reviews(own.sentences)})
                for own, sets in zip(found, small, strict=True)
            ]
        )
        for scored, sets in zip(first, small, strict=True):
            _name_units(scored["order"], sets)
        second = self.read_sets(
            [
                (_as_units(own.sentences, sets, scored["order"]), {"order": _heads(sets)})
                for own, sets, scored in zip(found, large, first, strict=True)
            ]
        )
        for scored, more, sets in zip(first, second, large, strict=True):
            scored["order"] += _name_units(more["order"], sets)
        return [own._replace(sets=sets) for own, sets in zip(found, first, strict=True)]

    def _siblings(self, doc: Doc, sentences: list[Sentence]) -> list[Siblings]:
        if not self.reorder:
            return []
        leaves = leaves_of(sentences)
        sets = sibling_sets(leaves, self.scope, pinned(read_rules(doc, leaves)))
        if (largest := max(map(len, sets), default=0)) > MAX_ORDERED:
            remedy = (
                "Add paragraph breaks" if self.scope == "paragraph" else 'Use scope="paragraph"'
            )
            raise ValueError(
                f"Can't order {largest:,} sentences as one set; the limit is {MAX_ORDERED:,}. "
                f"{remedy}, or split the text."
            )
        return sets

    def _reviews(self, sentences: list[Sentence]) -> Wanted:
        wanted = {}
        if "coherence" in self.review:
            wanted["coherence"] = find_passages(sentences, range(len(sentences)), MARGIN)
        if "moves" in self.review:
            runs = sentence_runs(leaves_of(sentences))
            wanted["moves"] = [p for run in runs for p in find_passages(sentences, run, 0)]
        return wanted

    def read(self, sets: Sets) -> list[Scores]:
        """A set of one sentence has one order, so no model is asked."""
        return score_from(2, self._read, sets, quantiles=1)

    def _read(self, sets: Sets) -> list[Scores]:
        """With `refine`, read each set again in its predicted order, and average the readings."""
        if self.decoder == "merge" and isinstance(pairs := network_of(self.model), BTSort):
            check_language(pairs, sets[0][0].span.doc.lang_)
            own = texts(sets)
            matrices = sparse_precedence(
                [len(members) for members in sets],
                lambda asked: pairs.compare([(own[k][i], own[k][j]) for k, i, j in asked]),
            )
            return [from_precedence(matrix, quantiles=1) for matrix in matrices]
        means = super().read(sets)
        for done in range(1, self.refine + 1):
            orders = [Posterior.of(scores).best() for scores in means]
            again = super().read([[s[i] for i in o] for s, o in zip(sets, orders, strict=True)])
            for index, (order, scores) in enumerate(zip(orders, again, strict=True)):
                parts = zip(means[index], scores.take(order.argsort()), strict=True)
                means[index] = Scores(*((done * old + new) / (done + 1) for old, new in parts))
        return means

    def text_loss(self, scores: Scores, truth: Truth) -> tuple[float, Scores]:
        return order_loss(scores, truth)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        for doc, (sentences, sets, unread) in zip(docs, scores, strict=True):
            leaves = leaves_of(sentences)
            rules = [] if unread else read_rules(doc, leaves)
            records: list[Record] = [{} for _ in sentences]
            whole: Record = {"unread": unread}
            if self.reorder:
                ordered, confidence = self._decode(sets["order"], rules)
                for rank, index in enumerate(arrange(len(leaves), placements(ordered))):
                    records[index]["rank"] = rank
                whole["sets"] = [own.to_record() for own in ordered]
                whole["confidence"] = 0.0 if unread else confidence
            if "coherence" in sets:
                flows = stitched(sets["coherence"], flow, len(sentences))
                for record, value in zip(records, flows.tolist(), strict=True):
                    record["flow"] = None if isnan(value) else value
            if "moves" in sets:
                moves = _find_moves(sets["moves"], paragraphs(leaves), pinned(rules))
                for index, record in enumerate(records):
                    record["move"] = moves.get(index)
            for record in records[:1]:
                record |= whole
            ORDER.write(doc, [sentence.span for sentence in sentences], records, self.name)

    def _decode(self, sets: list[ScoredSet], rules: list[Rule]) -> tuple[list[OrderedSet], float]:
        """Each set in order, and the probability that all are right."""
        ordered, confidence = [], 1.0
        for scored, own in zip(sets, share_rules(rules, [s.units for s in sets]), strict=True):
            scores, n = scored.scores, len(scored.units)
            posterior = Posterior.of(scores, plan(n, own)) if own else scored.posterior
            order = DECODERS[self.decoder](posterior)
            confidence *= posterior.probability(np.array(order))
            pairs, links = np.exp(pair_log_probs(scores)), link_log_probs(scores)
            ordered.append(OrderedSet(scored.units, order, pairs.tolist(), links.tolist(), own))
        return ordered, confidence


def _heads(sets: list[Siblings]) -> list[list[int]]:
    """A unit goes by its first sentence."""
    return [[unit.start for unit in units] for units in sets]


def _name_units(scored: list[ScoredSet], sets: list[Siblings]) -> list[ScoredSet]:
    for own, units in zip(scored, sets, strict=True):
        by_head = {unit.start: unit for unit in units}
        own.units = [by_head[head] for head in own.members]
    return scored


def _as_units(
    sentences: list[Sentence], sets: list[Siblings], inner: list[ScoredSet]
) -> list[Sentence]:
    """The sentences, with each unit's first reading as all of that unit's first paragraph."""
    if not sets:
        return sentences
    moved: dict[range, range] = {}
    for own in inner:
        moved |= placed(own.units, own.posterior.best().tolist())
    order, read = arrange(len(sentences), moved), sentences.copy()
    for head, *rest in chain(*sets):
        more = takewhile(
            lambda i: sentences[i].leaf.gap == "sentence" and not sentences[i].leaf.item, rest
        )
        read[head] = read[head].reading(" ".join(sentences[order[i]].normal for i in (head, *more)))
    return read


def _find_moves(
    passages: list[ScoredSet], paragraphs: list[range], pinned: set[int]
) -> dict[int, list[float]]:
    """The `move` record of each sentence that should move."""
    owners = np.searchsorted([p.stop for p in paragraphs], [max(p.members) + 1 for p in passages])
    moves: dict[int, list[float]] = {}
    for passage, parts in zip(passages, np.bincount(owners)[owners], strict=True):
        slots = sorted(passage.members)
        pins = [place for place, slot in enumerate(slots) if slot in pinned]
        for step in suggest_moves(passage.posterior.take(np.argsort(passage.members)), pins, parts):
            places = slots[step.source], slots[step.target]
            moves[slots[step.sentence]] = [len(moves), *places, step.confidence]
    return moves
