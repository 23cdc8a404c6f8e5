import numpy as np
import pytest
import torch

from spacy_sentorder.judge.cohesion import cohesion
from spacy_sentorder.judge.sections import SHORT, section_starts
from spacy_sentorder.nn.sections import LONGEST, Reading, SectionHead, start_logits
from spacy_sentorder.training.sections import joined, train_head


def topics(sizes, seed=0):
    """Each has eight made-up words of its own."""
    rng, parts = np.random.default_rng(seed), []
    for size in sizes:
        words = ["".join(rng.choice([*"abcdefghiklmnoprstu"], 6)) for _ in range(8)]
        parts.append([" ".join(rng.choice(words, 5)).capitalize() + "." for _ in range(size)])
    return parts


def test_cohesion_is_least_where_the_words_change():
    sentences, _ = joined(topics([12, 20]))
    assert (cohesion(sentences, ())[4:-4, 2:].argmin(axis=0) + 4 == 12).all()


@pytest.mark.parametrize("english", [True, False])
@pytest.mark.parametrize("count", [4, LONGEST // 4])
def test_the_shipped_head_finds_changes_of_vocabulary_at_any_length(english, count):
    sentences, starts = joined(topics([9] * count))
    logits = start_logits(sentences, (), english)
    assert np.isfinite(logits).all() and len(logits) == len(sentences)
    peaks = logits[5:-4].reshape(-1, 9).argmax(axis=1)
    assert (peaks == 4).mean() > 0.9


@pytest.mark.parametrize("sentence", ["", "…", "the", "Same words again.", "字" * 5000])
def test_any_sentences_get_finite_odds(sentence):
    assert np.isfinite(start_logits([sentence] * SHORT, {"the"}, True)).all()
    assert start_logits([sentence] * (SHORT - 1), {"the"}, True) is None


def test_a_text_gets_the_same_odds_beside_a_longer_one():
    head = SectionHead().eval()
    short, long = (Reading.of(joined(topics(own))[0], (), True) for own in ([9, 8], [30, 40]))
    torch.testing.assert_close(head([short, long])[:17], head([short]))


def test_a_quick_run_takes_only_its_steps(monkeypatch):
    read, forward = [], SectionHead.forward
    monkeypatch.setattr(SectionHead, "forward", lambda *own: read.append(1) or forward(*own))
    train_head([{"sentences": own} for own in topics([6] * 40)], (), epochs=9, steps=2)
    assert len(read) == 2


def test_a_head_learns_from_joined_texts():
    head = train_head([{"sentences": own} for own in topics([4, 5, 6, 7] * 60)], (), epochs=25)
    sentences, starts = joined(topics([5, 7, 4, 6], seed=1))
    logits = head([Reading.of(sentences, (), True)]).detach().numpy()
    assert section_starts(logits, []) == starts[1:]
    with pytest.raises(ValueError, match="needs texts of 16"):
        train_head([{"sentences": ["One.", "Two."], "sections": [0]}], (), epochs=1)
