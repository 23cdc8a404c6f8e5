import random
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel

from spacy_sentorder.algorithms.decoders import objective
from spacy_sentorder.algorithms.scores import Scores

ROOT = Path(__file__).parent.parent
COMPONENTS = ("sentence_orderer", "position_distribution")
OPENERS = ["First", "Second", "Third", "Fourth", "Fifth"]
WORDS = ["cats", "dogs", "birds", "ran", "slept", "sang", "here", "there", "again", "well"]


def save_encoder(folder, model_type):
    vocab = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", ".", *WORDS, *map(str.lower, OPENERS)]
    tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(vocab)}, "[UNK]"))
    tokenizer.add_special_tokens(vocab[:4])
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    config = AutoConfig.for_model(
        model_type,
        vocab_size=len(vocab),
        hidden_size=32,
        intermediate_size=48,
        num_attention_heads=2,
        num_hidden_layers=2,
        max_position_embeddings=64,
        initializer_range=0.05,
        **({"embedding_size": 16} if model_type == "albert" else {}),
    )
    torch.manual_seed(0)
    model = AutoModel.from_config(config).eval()
    model.get_input_embeddings().weight.data *= 10  # so that words outweigh their positions
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return model


def counted_texts(count, seed=0):
    """Texts whose order can be learnt in seconds: "First ... Second ..."."""
    rng = random.Random(seed)
    return [
        [f"{opener} {' '.join(rng.sample(WORDS, 2))}." for opener in OPENERS[: rng.randint(3, 5)]]
        for _ in range(count)
    ]


def random_scores(n, rng):
    before = rng.normal(size=(n, n))
    return Scores(before - before.T, rng.normal(size=(n + 1, n + 1)), rng.normal(size=(n, 10)))


def earnings(scores):
    """The function that the `best` decoder maximises, spelt out."""
    pairs, links = objective(scores)
    n = len(pairs)
    return lambda order: (
        sum(pairs[p] for p in combinations(order, 2))
        + sum(links[p] for p in pairwise([n, *order, n]))
    )


def network_of(nlp, component="sentence_orderer"):
    return nlp.get_pipe(component).model.shims[0].engine.network


def same_scores(first, second):
    return all(np.allclose(a, b, atol=1e-5) for a, b in zip(first, second, strict=True))
