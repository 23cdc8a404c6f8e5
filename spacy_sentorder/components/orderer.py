"""The `sentence_orderer` component."""

from collections.abc import Callable, Iterable, Sequence
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations.constraints import pinned, read_rules, share_rules
from ..annotations.findings import check_limits
from ..annotations.records import ORDER, Record
from ..annotations.sentences import Sentence, leaves_of
from ..annotations.sets import OrderedSet, placements
from ..annotations.truth import Truth
from ..decode.conversions import from_precedence
from ..decode.decoders import DECODERS
from ..decode.merge import sparse_precedence
from ..decode.posterior import Posterior, link_log_probs, pair_log_probs
from ..decode.rules import Rule, plan
from ..decode.scores import MAX_ORDERED, Scores, score_from
from ..ml.architectures import network_of
from ..ml.engine import Sets, texts
from ..ml.losses import order_loss
from ..ml.shim import check_language
from ..segment.choices import check_choice
from ..segment.siblings import SCOPES, UNITS, Siblings, sibling_sets
from ..segment.writer import arrange
from .base import DEFAULT_MODEL, Prediction, SentenceSetPipe
from .coherence import find_flows
from .findings import to_records
from .review import Review, read_contexts
from .sets import MARGIN, ScoredSet, find_passages
from .units import read_orders

REVIEWS = "coherence", "moves"


class Verdict(NamedTuple):
    prediction: Prediction
    review: Review | None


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
        "doc._.order_findings",
        "doc._.order_moves",
        "doc._.revised_text",
        "span._.order_rank",
        "span._.order_flow",
    ],
    default_config={
        "model": DEFAULT_MODEL,
        "decoder": "best",
        "scope": "nested",
        "unit": "sentence",
        "refine": 0,
        "reorder": True,
        "review": list(REVIEWS),
        "threshold": 0.5,
        "device": None,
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
    model: Model | str,
    decoder: str,
    scope: str,
    unit: str,
    refine: int,
    reorder: bool,
    review: list[str],
    threshold: float,
    device: str | None,
    scorer: Callable | None,
) -> "SentenceOrderer":
    return SentenceOrderer(
        nlp,
        name,
        model,
        scorer,
        decoder=decoder,
        scope=scope,
        unit=unit,
        refine=refine,
        reorder=reorder,
        review=review,
        threshold=threshold,
        device=device,
    )


class SentenceOrderer(SentenceSetPipe):
    """Predicts the order of a Doc's sentences, blind to the given one, and then judges that."""

    factory = "sentence_orderer"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model | str,
        scorer: Callable[..., Any] | None,
        *,
        decoder: str,
        scope: str,
        unit: str = "sentence",
        refine: int = 0,
        reorder: bool = True,
        review: Sequence[str] = REVIEWS,
        threshold: float = 0.5,
        device: str | None = None,
    ) -> None:
        super().__init__(nlp, name, model, scorer, device)
        self.decoder = check_choice("decoder", decoder, DECODERS)
        self.scope = check_choice("scope", scope, SCOPES)
        self.unit = check_choice("unit", unit, UNITS)
        if refine < 0:
            raise ValueError(f"refine must be 0 or more, not {refine}.")
        self.refine = refine
        self.reorder = reorder
        self.review = [check_choice("review", job, REVIEWS) for job in review]
        if not 0 < threshold <= 1:
            raise ValueError(f"threshold must be above 0 and at most 1, not {threshold}.")
        self.threshold = threshold

    def predict(self, docs: Iterable[Doc]) -> list[Verdict]:
        docs = list(docs)
        found = [self.readable(doc) for doc in docs]
        siblings = list(map(self._siblings, docs, (own.sentences for own in found)))
        reviews = list(map(self._review, docs, found))
        jobs = [(own.sentences, self._passages(own.sentences)) for own in found]
        for (_, wanted), review in zip(jobs, reviews, strict=True):
            wanted["moves"] = review.first_sets() if review else []
        scored = read_orders(self, [*jobs], siblings)
        read_contexts(self, [(r, sets) for r, sets in zip(reviews, scored, strict=True) if r])
        predictions = (own._replace(sets=sets) for own, sets in zip(found, scored, strict=True))
        return list(map(Verdict, predictions, reviews))

    def _review(self, doc: Doc, found: Prediction) -> Review | None:
        if "moves" not in self.review:
            return None
        pins = set() if found.unread else pinned(read_rules(doc, leaves_of(found.sentences)))
        return Review(found.sentences, pins, self._stop_words, self.calibration, check_limits(doc))

    def _siblings(self, doc: Doc, sentences: list[Sentence]) -> list[Siblings]:
        if not self.reorder:
            return []
        leaves = leaves_of(sentences)
        sets = sibling_sets(leaves, self.scope, pinned(read_rules(doc, leaves)), self.unit)
        if (largest := max(map(len, sets), default=0)) > MAX_ORDERED:
            remedy = (
                "Add paragraph breaks" if self.scope == "paragraph" else 'Use scope="paragraph"'
            )
            raise ValueError(
                f"Can't order {largest:,} sentences as one set; the limit is {MAX_ORDERED:,}. "
                f"{remedy}, or split the text."
            )
        return sets

    def _passages(self, sentences: list[Sentence]) -> dict[str, list[list[int]]]:
        wanted = {}
        if "coherence" in self.review:
            wanted["coherence"] = find_passages(sentences, range(len(sentences)), MARGIN)
        return wanted

    def read(self, sets: Sets) -> list[Scores]:
        """A set of one sentence has one order, so no model is asked."""
        return score_from(2, self._read, sets, quantiles=1)

    def _read(self, sets: Sets) -> list[Scores]:
        """With `refine`, read each set again in its predicted order, and average the readings."""
        if (
            self.decoder == "merge"
            and (network := network_of(self.model))
            and (compare := network.compare)
        ):
            check_language(network, sets[0][0].span.doc.lang_)
            own = texts(sets)
            matrices = sparse_precedence(
                [len(members) for members in sets],
                lambda asked: compare([(own[k][i], own[k][j]) for k, i, j in asked]),
            )
            return [from_precedence(matrix, quantiles=1) for matrix in matrices]
        means = super().read(sets)
        for done in range(1, self.refine + 1):
            orders = [Posterior.of(scores, self.calibration.scales).best() for scores in means]
            again = super().read([[s[i] for i in o] for s, o in zip(sets, orders, strict=True)])
            for index, (order, scores) in enumerate(zip(orders, again, strict=True)):
                parts = zip(means[index], scores.take(order.argsort()), strict=True)
                means[index] = Scores(*((done * old + new) / (done + 1) for old, new in parts))
        return means

    def text_loss(self, scores: Scores, truth: Truth) -> tuple[float, Scores]:
        return order_loss(scores, truth)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Verdict]) -> None:
        for doc, ((sentences, sets, unread, foreign), review) in zip(docs, scores, strict=True):
            leaves = leaves_of(sentences)
            rules = [] if unread else read_rules(doc, leaves)
            records: list[Record] = [{} for _ in sentences]
            whole: Record = {"unread": unread, "foreign": foreign}
            if self.reorder:
                ordered, confidence = self._decode(sets["order"], rules)
                for rank, index in enumerate(arrange(len(leaves), placements(ordered))):
                    records[index]["rank"] = rank
                whole["sets"] = [own.to_record() for own in ordered]
                whole["confidence"] = 0.0 if unread else confidence
            if "coherence" in sets:
                flows = find_flows(sentences, sets["coherence"], self._stop_words, self.calibration)
                for record, value in zip(records, flows.tolist(), strict=True):
                    record["flow"] = None if isnan(value) else value
            if review:
                for record, own in zip(records, to_records(review, self.threshold), strict=True):
                    record |= own
            for record in records[:1]:
                record |= whole
            ORDER.write(doc, [sentence.span for sentence in sentences], records, self.name)

    def _decode(self, sets: list[ScoredSet], rules: list[Rule]) -> tuple[list[OrderedSet], float]:
        """Each set in order, and the probability that all are right."""
        ordered, confidence = [], 1.0
        for scored, own in zip(sets, share_rules(rules, [s.units for s in sets]), strict=True):
            scores, n, scales = scored.scores, len(scored.units), self.calibration.scales
            posterior = (
                Posterior.of(scores, scales, plan(n, own)) if own else scored.posterior(scales)
            )
            order = DECODERS[check_choice("decoder", self.decoder, DECODERS)](posterior)
            confidence *= posterior.probability(np.array(order))
            pairs, links = np.exp(pair_log_probs(scores)), link_log_probs(scores)
            ordered.append(
                OrderedSet(scored.units, order, pairs.tolist(), links.tolist(), own, scales)
            )
        return ordered, confidence
