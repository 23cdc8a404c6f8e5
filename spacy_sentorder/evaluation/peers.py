"""Other libraries that do the same jobs. They need the `peers` extra and en_core_web_md."""

import re
from functools import partial
from typing import Any

import numpy as np
import spacy
from spacy.lang.en.stop_words import STOP_WORDS

from ..annotations.sentences import make_doc
from .coherence import Judge
from .sections import Segmenter
from .summaries import Summariser

_PIPELINE = "en_core_web_md"


def coherence_peers() -> dict[str, Judge]:
    import textdescriptives  # noqa: F401

    nlp = spacy.load(_PIPELINE)
    nlp.disable_pipes(nlp.pipe_names)  # it needs only the vectors
    nlp.add_pipe("textdescriptives/coherence")
    return {
        "TextDescriptives": lambda text: nlp(make_doc(nlp, text))._.coherence[
            "first_order_coherence"
        ]
    }


def summary_peers() -> dict[str, Summariser]:
    import pytextrank  # noqa: F401
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers import lex_rank, luhn, sum_basic, text_rank

    nlp = spacy.load(_PIPELINE)
    nlp.add_pipe("textrank")

    def by_pytextrank(text: list[str], size: int) -> list[str]:
        ranks = nlp(make_doc(nlp, text))._.textrank
        return [span.text for span in ranks.summary(limit_sentences=size, preserve_order=True)]

    peers: dict[str, Summariser] = {"pytextrank": by_pytextrank}
    for name, kind in {
        "TextRank": text_rank.TextRankSummarizer,
        "LexRank": lex_rank.LexRankSummarizer,
        "Luhn": luhn.LuhnSummarizer,
        "SumBasic": sum_basic.SumBasicSummarizer,
    }.items():
        summariser = kind(Stemmer("english"))
        summariser.stop_words = STOP_WORDS
        peers[f"sumy {name}"] = partial(_by_sumy, summariser)
    return peers


def section_peers() -> dict[str, Segmenter]:
    from nltk.tokenize import TextTilingTokenizer

    tiler = TextTilingTokenizer(stopwords=STOP_WORDS)

    def by_tiles(text: list[str]) -> list[int]:
        """TextTiling cuts only at paragraph breaks, so each sentence is made a paragraph."""
        padded = [sentence + "\n\n" for sentence in text]
        try:
            cuts = np.cumsum([len(tile) for tile in tiler.tokenize("".join(padded))])[:-1]
        except ValueError:  # too short for its blocks
            return []
        return (np.searchsorted(np.cumsum([len(s) for s in padded]), cuts) + 1).tolist()

    return {"NLTK TextTiling": by_tiles}


class _Words:
    """Stands in for sumy's tokenizer, which downloads a sentence splitter that isn't needed."""

    to_words = staticmethod(re.compile(r"[^\W\d_]+").findall)


def _by_sumy(summariser: Any, text: list[str], size: int) -> list[str]:
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence

    document = ObjectDocumentModel([Paragraph([Sentence(s, _Words) for s in text])])
    return list(map(str, summariser(document, size)))
