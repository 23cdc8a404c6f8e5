"""The `sentence_orderer` component."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..algorithms.decoders import DECODERS
from ..algorithms.losses import order_loss
from ..algorithms.rules import Rule, Schedule, plan
from ..algorithms.scores import MAX_ORDERED, Ints, Scores, sigmoid
from ..doc.known import read_rules
from ..doc.records import ORDER, Record
from ..doc.sentences import Sentence, find_paragraphs
from .base import DEFAULT_MODEL, Prediction, ScoredSet, SentenceSetPipe, check_choice


@Language.factory(
    "sentence_orderer",
    assigns=[
        "doc._.ordered_sents",
        "doc._.sent_order",
        "doc._.ordered_text",
        "doc._.precedence",
        "doc._.constraints",
        "span._.order_rank",
    ],
    default_config={
        "model": DEFAULT_MODEL,
        "decoder": "best",
        "scope": "doc",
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
    nlp: Language, name: str, model: Model, decoder: str, scope: str, scorer: Callable | None
) -> "SentenceOrderer":
    return SentenceOrderer(nlp, name, model, scorer, decoder=decoder, scope=scope)


class SentenceOrderer(SentenceSetPipe):
    """Predicts the order of a Doc's sentences, blind to the order in which they are given."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        scorer: Callable[..., Any] | None,
        *,
        decoder: str,
        scope: str,
    ) -> None:
        super().__init__(nlp, name, model, scorer)
        self.decoder = check_choice("decoder", decoder, DECODERS)
        self.scope = check_choice("scope", scope, ("doc", "paragraph"))

    def find_sets(self, doc: Doc, sentences: list[Sentence]) -> list[range]:
        by_paragraph = self.scope == "paragraph"
        sets = (
            find_paragraphs(doc, sentences) if by_paragraph else super().find_sets(doc, sentences)
        )
        if (largest := max(map(len, sets), default=0)) > MAX_ORDERED:
            remedy = "Add paragraph breaks" if by_paragraph else 'Use scope="paragraph"'
            raise ValueError(
                f"Can't order {largest:,} sentences as one set; the limit is {MAX_ORDERED:,}. "
                f"{remedy}, or split the text."
            )
        return sets

    def text_loss(self, scores: Scores, ranks: Ints) -> tuple[float, Scores]:
        return order_loss(scores, ranks)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        for doc, (sentences, sets) in zip(docs, scores, strict=True):
            rules = read_rules(doc, sentences)
            records = [record for scored in sets for record in self._decode(scored, rules)]
            ORDER.write([sentence.span for sentence in sentences], records)

    def _decode(self, scored: ScoredSet, rules: list[Rule]) -> list[Record]:
        """Order the members among their own places. A sentence without text stays where it is."""
        offset = scored.extent.start
        members = np.array(scored.members, dtype=int) - offset
        ranks = np.arange(len(scored.extent))
        order = DECODERS[self.decoder](scored.scores, _schedule(scored, rules))
        ranks[members[order]] = np.sort(members)
        precedence = (ranks[:, None] < ranks[None, :]).astype(float)
        precedence[np.ix_(members, members)] = sigmoid(scored.scores.precedence.astype(float))
        return [
            {"rank": offset + rank, "offset": offset, "precedence": row}
            for rank, row in zip(ranks.tolist(), precedence.tolist(), strict=True)
        ]


def _schedule(scored: ScoredSet, rules: list[Rule]) -> Schedule | None:
    """The rules about this set's sentences, renumbered as the decoder numbers them."""
    numbers = {index: number for number, index in enumerate(scored.members)}
    places = {index: place for place, index in enumerate(sorted(scored.members))}
    renumbered = []
    for name, sentence, place, before in rules:
        if sentence not in scored.extent:
            continue
        if sentence in numbers and place in places:
            renumbered.append(Rule(name, numbers[sentence], place=places[place]))
        elif sentence in numbers and before in numbers:
            renumbered.append(Rule(name, numbers[sentence], before=numbers[before]))
        elif sentence != place and (before is None or before <= sentence):
            raise ValueError(
                f"No order can satisfy {name}: a sentence can't leave its paragraph under "
                'scope="paragraph", and a bare list marker never moves.'
            )
    return plan(len(numbers), renumbered) if renumbered else None
