import random
import re
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import spacy
import torch
from thinc.api import Model
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel

from spacy_sentorder.decode.calibration import FORMAT_3
from spacy_sentorder.decode.decoders import DECODERS
from spacy_sentorder.decode.posterior import Posterior
from spacy_sentorder.decode.scores import Scores
from spacy_sentorder.judge.positions import true_quantiles
from spacy_sentorder.segment.formats import read
from spacy_sentorder.segment.siblings import sibling_sets
from spacy_sentorder.segment.writer import placed, write

ROOT = Path(__file__).parent.parent
COMPONENTS = ("sentence_orderer", "position_distribution")
ORACLE = {"@architectures": "test.Oracle.v1", "name": "oracle"}
OPENERS = ["First", "Second", "Third", "Fourth", "Fifth"]
WORDS = ["cats", "dogs", "birds", "ran", "slept", "sang", "here", "there", "again", "well"]
EXTRA_SETTINGS = {
    "albert": {"embedding_size": 16},
    "bart": {"encoder_layers": 2, "encoder_ffn_dim": 48, "decoder_layers": 1, "decoder_ffn_dim": 8},
}
_ENGLISH = {}


def blank(lang="en", users="pipelines", new=spacy.blank):
    """As `spacy.blank`, but the same users share English's tokenizer, which is slow to build."""
    if lang != "en":
        return new(lang)
    if users not in _ENGLISH:
        _ENGLISH[users] = new(lang)
    first = _ENGLISH[users]
    return type(first)(first.vocab, create_tokenizer=lambda nlp: first.tokenizer)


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
        **EXTRA_SETTINGS.get(model_type, {}),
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
    others = (n + 1, n + 1), (n, 10), (n + 1, n + 1), (n, n), (n, 2)
    return Scores(before - before.T, *(rng.normal(size=shape) for shape in others))


def order_score(scores):
    """The function that the `best` decoder maximises, spelt out."""
    posterior = Posterior.of(scores, FORMAT_3.scales)
    pairs, links = posterior.pairs, posterior.links
    n = len(pairs)
    return lambda order: (
        sum(pairs[p] for p in combinations(order, 2))
        + sum(links[p] for p in pairwise([n, *order, n]))
    )


def decode(scores, schedule=None, decoder="best"):
    return DECODERS[decoder](Posterior.of(scores, FORMAT_3.scales, schedule))


def network_of(nlp, component="sentence_orderer"):
    return nlp.get_pipe(component).model.shims[0].engine.network


def same_scores(first, second):
    return all(np.allclose(a, b, atol=1e-5) for a, b in zip(first, second, strict=True))


@spacy.registry.architectures("test.Oracle.v1")
def build_oracle(name: str):
    """Reads the truth off each sentence's first number: 203 is the fourth of section 2.

    This tests what is built on a model's scores, apart from how good any model is.
    """

    def score(sentences):
        numbers = np.array([int(re.search(r"\d+|$", s.text)[0] or 0) for s in sentences], dtype=int)
        n, ranks = len(numbers), numbers.argsort(kind="stable").argsort()
        nodes = np.append(ranks, n)
        follows = 8.0 * ((nodes[:, None] + 1) % (n + 1) == nodes) - 4
        together = 8.0 * (numbers[:, None] // 100 == numbers // 100) - 4
        traits = np.column_stack([4.0 * (numbers % 100 == 0) - 3, np.zeros(n)])
        position = np.log(true_quantiles(max(n, 1), 10)[ranks] + 1e-3)
        before = 4.0 * np.sign(ranks - ranks[:, None])
        return Scores(before, follows, position, follows, together, traits)

    return Model(name, lambda model, sets, is_train: ([score(s) for s in sets], None))


def oracle_pipeline(**orderer):
    nlp = blank()
    nlp.add_pipe("sentence_orderer", config={"model": ORACLE} | orderer)
    nlp.add_pipe("position_distribution", config={"model": ORACLE})
    return nlp


def numbered(*numbers):
    return [f"Step {number} went well." for number in numbers]


def assert_same_characters(output, text):
    """A sentence that has no stop may gain one."""
    assert not Counter(text) - Counter(output)
    assert set(Counter(output) - Counter(text)) <= set(".。")


def news_chunk(long="la ."):
    """One CNN/DailyMail record, whose last sentence is `long`."""

    def field(tag, data):
        size = [len(data) & 0x7F | 0x80, len(data) >> 7] if len(data) > 127 else [len(data)]
        return bytes([tag, *size]) + data

    def feature(name, text):
        return field(10, field(10, name) + field(18, field(10, field(10, text.encode()))))

    story = feature(b"article", f'he said , " go . " " why ? " {long}')
    message = field(10, story + feature(b"abstract", "<s> a . </s> <s> b . </s>"))
    return len(message).to_bytes(8, "little") + message


def reversed_text(text, lang, kind):
    leaves, moves = read(text, lang, kind), {}
    for units in sibling_sets(leaves, "nested"):
        moves |= placed(units, range(len(units))[::-1])
    return write(text, leaves, moves)
