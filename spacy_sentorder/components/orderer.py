"""The `sentence_orderer` component."""

from collections.abc import Callable, Iterable, Sequence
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
from ..algorithms.rules import Rule
from ..algorithms.scores import MAX_ORDERED, Scores, score_from
from ..algorithms.truth import Truth
from ..doc.known import read_rules, schedule_of
from ..doc.records import ORDER, Record
from ..doc.sentences import Sentence, find_paragraphs, find_regions
from ..ml.architectures import network_of
from ..ml.engine import Sets, texts
from ..nn.papers.pairs import BTSort
from .base import DEFAULT_MODEL, Prediction, SentenceSetPipe, check_choice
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
        "scope": "doc",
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
        self.scope = check_choice("scope", scope, ("doc", "paragraph"))
        if refine < 0:
            raise ValueError(f"refine must be 0 or more, not {refine}.")
        self.refine = refine
        self.reorder = reorder
        self.review = [check_choice("review", job, REVIEWS) for job in review]

    def find_sets(self, doc: Doc, sentences: list[Sentence]) -> dict[str, list[range]]:
        paragraphs = find_paragraphs(doc, sentences)
        sets = paragraphs if self.scope == "paragraph" else find_regions(sentences)
        if self.reorder and (largest := max(map(len, sets), default=0)) > MAX_ORDERED:
            remedy = "Add paragraph breaks" if sets is paragraphs else 'Use scope="paragraph"'
            raise ValueError(
                f"Can't order {largest:,} sentences as one set; the limit is {MAX_ORDERED:,}. "
                f"{remedy}, or split the text."
            )
        found = {"order": sets} if self.reorder else {}
        if "coherence" in self.review:
            found["coherence"] = find_passages(sentences, range(len(sentences)), MARGIN)
        if "moves" in self.review:
            found["moves"] = [p for whole in paragraphs for p in find_passages(sentences, whole, 0)]
        return found

    def read(self, sets: Sets) -> list[Scores]:
        """A set of one sentence has one order, so no model is asked."""
        return score_from(2, self._read, sets, quantiles=1)

    def _read(self, sets: Sets) -> list[Scores]:
        """With `refine`, read each set again in its predicted order, and average the readings."""
        if self.decoder == "merge" and isinstance(pairs := network_of(self.model), BTSort):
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
        for doc, (sentences, sets) in zip(docs, scores, strict=True):
            rules = read_rules(doc, sentences)
            records: list[Record] = [{} for _ in sentences]
            if "order" in sets:
                records = [record for own in sets["order"] for record in self._decode(own, rules)]
            if "coherence" in sets:
                flows = stitched(sets["coherence"], flow, len(sentences))
                for record, value in zip(records, flows.tolist(), strict=True):
                    record["flow"] = None if isnan(value) else value
            if "moves" in sets:
                moves = _find_moves(sets["moves"], find_paragraphs(doc, sentences), rules)
                for index, record in enumerate(records):
                    record["move"] = moves.get(index)
            ORDER.write(doc, [sentence.span for sentence in sentences], records, self.name)

    def _decode(self, scored: ScoredSet, rules: list[Rule]) -> list[Record]:
        """Order the members among their own places. A sentence without text stays where it is."""
        offset = scored.extent.start
        members = np.array(scored.members, dtype=int) - offset
        schedule = schedule_of(rules, scored.extent, scored.members)
        posterior = Posterior.of(scored.scores, schedule) if schedule else scored.posterior
        order = np.array(DECODERS[self.decoder](posterior), dtype=int)
        ranks = np.arange(len(scored.extent))
        ranks[members[order]] = np.sort(members)
        precedence = (ranks[:, None] < ranks[None, :]).astype(float)
        precedence[np.ix_(members, members)] = np.exp(pair_log_probs(scored.scores))
        shared = {"offset": offset, "confidence": posterior.probability(order), "links": None}
        records = [
            shared | {"rank": offset + rank, "precedence": row}
            for rank, row in zip(ranks.tolist(), precedence.tolist(), strict=True)
        ]
        *links, opening = link_log_probs(scored.scores).tolist()
        for member, row, first in zip(members, links, opening, strict=False):
            records[member].update(links=row, opening=first)
        return records


def _find_moves(
    passages: list[ScoredSet], paragraphs: list[range], rules: list[Rule]
) -> dict[int, list[float]]:
    """The `move` record of each sentence that should move."""
    pinned = {rule.sentence for rule in rules if rule.sentence == rule.place}
    owners = np.searchsorted([p.stop for p in paragraphs], [p.extent.stop for p in passages])
    moves: dict[int, list[float]] = {}
    for passage, parts in zip(passages, np.bincount(owners)[owners], strict=True):
        slots = sorted(passage.members)
        pins = [place for place, slot in enumerate(slots) if slot in pinned]
        for step in suggest_moves(passage.posterior.take(np.argsort(passage.members)), pins, parts):
            places = slots[step.source], slots[step.target]
            moves[slots[step.sentence]] = [len(moves), *places, step.confidence]
    return moves
