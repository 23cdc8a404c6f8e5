"""Score held-out texts for a fit."""

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.util import minibatch

from ...annotations.sentences import Sentence, find_sentences, make_doc
from ...components.base import SentenceSetPipe
from ...decode.scores import Scores
from ..damage import Text
from ..samples import Sample


class Reader:
    def __init__(self, nlp: Language, pipe: SentenceSetPipe) -> None:
        self.nlp, self.pipe = nlp, pipe

    def scores(self, texts: Sequence[Text | Sample]) -> list[Scores]:
        return [scores for _, scores in self.read(texts)]

    def read(self, texts: Sequence[Text | Sample]) -> Iterator[tuple[list[Sentence], Scores]]:
        """Each text is read blind, and its scores are then laid out as it was given."""
        for batch in minibatch(texts, 64):
            read = self.sentences([text.sentences for text in batch])
            read = [
                [sentence.as_passage() for sentence in own] if text.of_paragraphs else own
                for own, text in zip(read, batch, strict=True)
            ]
            scored = self.pipe.read_sets([(own, {"all": [range(len(own))]}) for own in read])
            yield from zip(read, (own["all"][0].as_given() for own in scored), strict=True)

    def sentences(self, texts: list[list[str]]) -> list[list[Sentence]]:
        docs = self.pipe.run_upstream(make_doc(self.nlp, text) for text in texts)
        return list(map(find_sentences, docs))
