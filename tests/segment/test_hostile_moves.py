"""Whatever a model suggests, a fix keeps every sentence, block and paragraph."""

import textwrap
import zlib
from collections import Counter

import numpy as np
import pytest
from helpers import oracle_pipeline, random_scores
from hypothesis import given, settings
from hypothesis import strategies as st
from test_hostile_orders import FORMS, WORDS, documents

from spacy_sentorder.annotations.boundaries import split_doc
from spacy_sentorder.annotations.findings import replay_moves, stored_findings, with_moves
from spacy_sentorder.annotations.sentences import find_leaves
from spacy_sentorder.components import findings
from spacy_sentorder.decode.calibration import FORMAT_3, UNFITTED
from spacy_sentorder.ml.architectures import set_calibration
from spacy_sentorder.segment.lines import blocks as runs_of_lines
from spacy_sentorder.segment.tree import build_tree

RISKY = [
    "It is~- or~+ or~1) or~# or~> or~=== to us.",
    "Run `a  b c` in [the big shed](a.md) now.",
    "Go *on and on*.",
]


@pytest.fixture(scope="module", params=["repair", "transfer"])
def hostile(request):
    """It scores at random, and is sure of each repair, and perhaps of each transfer."""

    def forward(model, sets, is_train):
        seeds = [zlib.crc32("".join(sentence.text for sentence in own).encode()) for own in sets]
        rngs = map(np.random.default_rng, seeds)
        return list(map(random_scores, map(len, sets), rngs)), None

    nlp = oracle_pipeline(reorder=False, review=["moves"])
    nlp.remove_pipe("position_distribution")
    model = nlp.get_pipe("sentence_orderer").model
    model._func = forward
    sure = {
        kind: (*getattr(UNFITTED, kind)[:-1], 99 if kind in ("repair", request.param) else -99)
        for kind in ("repair", "transfer", "stray", "lone")
    }
    weights = UNFITTED._replace(doubts=(-999,) * len(UNFITTED.doubts), **sure)
    set_calibration(model, FORMAT_3._replace(findings=weights))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(findings, "find_repeats", lambda *_: [])
        yield nlp


def fix(nlp, text, kind):
    def contents(source, leaves):
        own = [source[leaf.start : leaf.end] for leaf in leaves]
        return [
            " ".join(part.replace("\n>", "\n").split()).rstrip(".") if leaf.text else part
            for part, leaf in zip(own, leaves, strict=True)
        ]

    def blocks(leaves):
        return Counter(node.kind for node in build_tree(leaves).walk())

    doc = nlp(split_doc(nlp.tokenizer(text), kind))
    output = with_moves(doc, stored_findings(doc), wrap=True)
    before, after = find_leaves(doc), find_leaves(split_doc(nlp.tokenizer(output), kind))
    assert contents(output, after) == [contents(text, before)[i] for i in replay_moves(doc)[1]]
    # Plain lines that happen to end with their sentences may read as a paragraph each.
    assert kind == "text" or blocks(after) == blocks(before)
    assert len(runs_of_lines(output)) == len(runs_of_lines(text))
    return output


@pytest.mark.parametrize("kind", FORMS)
@settings(max_examples=15)
@given(data=st.data())
def test_documents(hostile, kind, data):
    fix(hostile, data.draw(documents(kind)), kind)


@pytest.mark.parametrize("kind", ["markdown", "text"])
@settings(max_examples=15)
@given(
    paragraphs=st.lists(
        st.lists(st.sampled_from([*WORDS, *RISKY]), min_size=2, max_size=7), min_size=2, max_size=3
    ),
    width=st.integers(40, 80),
)
def test_wrapped_paragraphs(hostile, kind, paragraphs, width):
    text = "\n\n".join(textwrap.fill(" ".join(own), width) for own in paragraphs)
    fix(hostile, text.replace("~", " "), kind)


def test_the_model_does_move_things(hostile):
    text = "\n\n".join(textwrap.fill(" ".join(WORDS), 40) for _ in range(2))
    output = fix(hostile, text, "markdown")
    assert output != text and max(map(len, output.splitlines())) <= 40
