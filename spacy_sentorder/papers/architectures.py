"""The papers' systems as registered architectures."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any, cast

import torch
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, xp2torch

from ..ml.architectures import SetModel, wrap
from ..ml.engine import Engine
from ..ml.shim import NetworkShim
from ..segment.normalization import normalize
from .base import PaperNetwork
from .pairs import BTSort, LTSort
from .pointer import AttentionOrder
from .positions import PositionModel
from .sources import HubEncoder, Lexicon, split_words

Origin = int | tuple[str, str | None]
"""The size of a lexicon, or an encoder and its revision."""
_UNTRAINED_WIDTH = 300


@registry.architectures("spacy_sentorder.BTSort.v1")
def build_btsort(
    encoder: str,
    revision: str | None = None,
    longest: int = 105,
    dropout: float = 0.1,
    pair_share: float = 1.0,
) -> SetModel:
    """A pair classifier on any hub encoder. Training reads a random `pair_share` of the pairs."""
    options = {"longest": longest, "dropout": dropout, "pair_share": pair_share}
    return _paper_model(BTSort, options, (encoder, revision))


@registry.architectures("spacy_sentorder.LTSort.v1")
def build_ltsort(
    vocabulary: int = 10000, width: int = 512, longest: int = 105, dropout: float = 0.2
) -> SetModel:
    options = {"width": width, "longest": longest, "dropout": dropout}
    return _paper_model(LTSort, options, vocabulary)


@registry.architectures("spacy_sentorder.AON.v1")
def build_aon(
    encoder: str | None = None,
    revision: str | None = None,
    vocabulary: int = 10000,
    width: int = 512,
    layers: int = 2,
    heads: int = 8,
    longest: int = 105,
    dropout: float = 0.1,
    beam: int = 64,
) -> SetModel:
    """With an `encoder` this is B-AON, which takes its width and vocabulary from that."""
    sizes = {"width": width, "layers": layers, "heads": heads, "longest": longest, "beam": beam}
    source = (encoder, revision) if encoder else vocabulary
    return _paper_model(AttentionOrder, {**sizes, "dropout": dropout}, source)


@registry.architectures("spacy_sentorder.PPD.v1")
def build_ppd(
    quantiles: int,
    widths: list[int],
    dropouts: list[float],
    vocabulary: int = 1000,
    longest: int = 25,
) -> SetModel:
    options = {"quantiles": quantiles, "widths": widths, "dropouts": dropouts, "longest": longest}
    return _paper_model(PositionModel, options, vocabulary)


def _paper_model(network: type[PaperNetwork], options: dict[str, Any], source: Origin) -> SetModel:
    return wrap(network.kind, NetworkShim(None), init=partial(_init, network, options, source))


def _init(
    network: type[PaperNetwork],
    options: dict[str, Any],
    source: Origin,
    model: Model,
    X: Any = None,
    Y: Any = None,
) -> None:
    """X holds the pipeline's vocabulary and the training sentences."""
    if isinstance(source, int):
        knowledge: Any = _lexicon(X[0], X[1], source, pretrained=network is PositionModel)
    else:
        knowledge = HubEncoder(*source)
    shim = cast(NetworkShim, model.shims[0])
    shim.hold(Engine(network(knowledge, **options).to(shim.device), trains=True))


def _lexicon(vocab: Vocab, sentences: Iterable[str], size: int, pretrained: bool) -> Lexicon:
    """The commonest words, with the pipeline's vectors. One that has none starts at random."""
    counts = Counter(word for sentence in sentences for word in split_words(normalize(sentence)))
    words = sorted(counts, key=lambda word: (-counts[word], word))[:size]
    known = [(row, word) for row, word in enumerate(words, 1) if vocab.has_vector(word)]
    if not words:
        raise ValueError("This model takes its words from the training texts, but got none.")
    if pretrained and not known:
        raise ValueError(
            "The PPD model needs word vectors. Pass --paths.vectors, with a pipeline such as "
            "en_core_web_md or one made by `spacy init vectors`."
        )
    vectors = torch.randn(len(words) + 1, vocab.vectors_length or _UNTRAINED_WIDTH)
    if known:
        given = torch.stack([xp2torch(vocab.get_vector(word)).cpu() for _, word in known])
        rows = [row for row, _ in known]
        # A pruned table, such as en_core_web_md's, gives many words one vector. Noise parts them.
        _, group, sizes = given.unique(dim=0, return_inverse=True, return_counts=True)
        shared = (sizes[group, None] > 1) * pretrained
        mixed = given / given.square().mean().sqrt() + vectors[rows] * shared
        vectors[rows] = mixed / (1 + shared).sqrt()
    vectors[0] = 0
    return Lexicon(words, vectors)
