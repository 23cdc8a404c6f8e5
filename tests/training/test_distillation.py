from pathlib import Path

import numpy as np
import pytest
import srsly
import torch
from helpers import counted_texts, random_scores
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentorder.annotations.truth import describe
from spacy_sentorder.cli import weights
from spacy_sentorder.decode.scores import Scores, sigmoid
from spacy_sentorder.ml.losses import whole_loss
from spacy_sentorder.nn import checkpoint
from spacy_sentorder.training import bare, distillation, lessons
from spacy_sentorder.training.damage import Text
from spacy_sentorder.training.lessons import Lesson

TEXTS = [Text(own, describe(len(own))) for own in counted_texts(230)]


def network_in(folder):
    return checkpoint.loads(checkpoint.locate(str(folder)).read_bytes())


@pytest.fixture
def corpus(tmp_path):
    srsly.write_jsonl(tmp_path / "texts.jsonl", [text.to_record() for text in TEXTS])
    return tmp_path / "texts.jsonl"


def test_a_lesson_is_what_the_teacher_says_of_a_shuffled_text(tiny, corpus, tmp_path):
    weights.teach(tiny, corpus, tmp_path / "out", limit=210)
    found = lessons.read_lessons(tmp_path / "out")
    assert len(found) == 210
    assert np.mean([(np.diff(own.text.truth["place"]) > 0).all() for own in found]) < 0.2
    expected = network_in(tiny).predict([own.text.sentences for own in found])
    for lesson, scores in zip(found, expected, strict=True):
        assert lesson.vectors.shape == (len(lesson.text.sentences), 32)
        assert all(np.allclose(*own, atol=0.01) for own in zip(lesson.scores, scores, strict=True))


def test_teaching_goes_on_where_it_stopped_and_never_mixes_corpora(tiny, corpus, tmp_path):
    weights.teach(tiny, corpus, tmp_path / "out")
    first, last = sorted((tmp_path / "out").iterdir())
    written, whole = first.stat().st_mtime_ns, last.read_bytes()
    last.unlink()
    weights.teach(tiny, corpus, tmp_path / "out")
    assert (first.stat().st_mtime_ns, last.read_bytes()) == (written, whole)
    with pytest.raises(ValueError, match="about other texts"):
        weights.teach(tiny, corpus, tmp_path / "out", limit=5)
    last.write_bytes(whole[:100])
    with pytest.raises(ValueError, match="cut short"):
        lessons.read_lessons(tmp_path / "out")
    with pytest.raises(ValueError, match="no lessons"):
        lessons.read_lessons(tmp_path / "none")


@given(st.integers(2, 8), st.integers(0, 99))
def test_a_softened_gradient_leads_to_a_blend_of_teacher_and_truth(n, seed):
    rng, truth = np.random.default_rng(seed), describe(n)
    student, teacher = random_scores(n, rng), random_scores(n, rng)
    lesson = Lesson(Text([""] * n, truth), teacher, np.zeros((n, 1)))
    found = distillation.softened(whole_loss(student, truth)[1], lesson, 1.0)
    target = distillation.TRUST * sigmoid(teacher.precedence) + 1 - distillation.TRUST
    pairs = n * (n - 1) / 2
    assert np.allclose(found.precedence, np.triu(sigmoid(student.precedence) - target, 1) / pairs)


def test_the_probe_explains_only_what_the_students_vectors_hold():
    torch.manual_seed(0)
    x = torch.randn(3, 2000, 4)
    y = torch.cat([5 * x[..., :1] + 3, torch.randn(3, 2000, 1)], dim=-1)
    probe = distillation.Probe(4, [Lesson(None, None, own.numpy()) for own in y])
    losses = [float(probe.loss(*own)) for own in zip(x, y, strict=True)]
    assert losses == pytest.approx([1, 0.5, 0.5], abs=0.05)


def test_a_student_follows_its_teacher_even_against_the_truth(tiny, monkeypatch):
    def backwards(text):
        n = len(text.sentences)
        before = 6.0 * np.sign(np.arange(n)[:, None] - np.arange(n))
        others = (n + 1, n + 1), (n, 10), (n + 1, n + 1), (n, n), (n, 2)
        return Lesson(text, Scores(before, *map(np.zeros, others)), np.eye(5, dtype="f2")[:n])

    monkeypatch.setattr(distillation, "_TAUGHT", 0.95)
    monkeypatch.setattr(distillation, "_WORDS", 200)
    student, taught = network_in(tiny), [*map(backwards, TEXTS)]
    losses = np.array([*distillation.distil(student, taught, TEXTS, 0.01, 120)])
    assert np.nanmean(losses[-10:, 1]) < 0.3
    scores = student.predict([text.sentences for text in TEXTS])
    assert np.mean([own.precedence[0, -1] < 0 for own in scores]) > 0.9


def test_a_student_is_never_written_over_its_start(tiny, corpus, tmp_path):
    with pytest.raises(ValueError, match="overwrite the input"):
        weights.distil(tiny, tmp_path, corpus, Path(tiny))


def test_a_stopped_run_goes_on_and_its_result_orders_text(tiny, corpus, tmp_path, monkeypatch):
    def stop_after_step_50(student, *arguments, real=distillation.distil):
        begun.append(arguments[-1])
        for step, losses in enumerate(real(student, *arguments), arguments[-1]):
            if step == 50 and len(begun) == 1:
                raise KeyboardInterrupt
            yield losses

    begun, output = [], tmp_path / "student"
    monkeypatch.setattr(distillation, "distil", stop_after_step_50)
    monkeypatch.setattr(distillation, "_WORDS", 200)
    monkeypatch.setattr(weights, "_SAVE_STEPS", 20)
    weights.teach(tiny, corpus, tmp_path / "lessons")
    with pytest.raises(KeyboardInterrupt):
        weights.distil(tiny, tmp_path / "lessons", corpus, output, steps=130, rate=0.01)
    weights.distil(tiny, tmp_path / "lessons", corpus, output, steps=130, rate=0.01)
    assert begun == [0, 40] and [path.name for path in output.iterdir()] == [checkpoint.FILENAME]
    assert bare.tau(network_in(output), TEXTS) > 0.9 > 0.5 > bare.tau(network_in(tiny), TEXTS)
