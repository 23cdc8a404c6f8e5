"""The `sentorder_splitter` component, for pipelines that need sentences before ours run."""

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.boundaries import split_doc


@Language.component("sentorder_splitter", assigns=["token.is_sent_start", "doc.sents"])
def split_sentences(doc: Doc) -> Doc:
    return split_doc(doc)
