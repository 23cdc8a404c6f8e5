"""Each model is calibrated on held-out text, and keeps its own numbers."""

import json
import shutil

import numpy as np
import pytest
import spacy
import srsly
from helpers import COMPONENTS, counted_texts, numbered, oracle_pipeline, random_scores
from scipy.optimize import minimize
from spacy.tokens import DocBin

from spacy_sentorder import alternatives, calibrate, load, make_doc
from spacy_sentorder.decode.calibration import FORMAT_3, UNFITTED, Calibration
from spacy_sentorder.decode.posterior import Posterior
from spacy_sentorder.decode.scores import Scores
from spacy_sentorder.judge import fitting
from spacy_sentorder.training import calibration
from spacy_sentorder.training.samples import Sample

TEXT = "Third cats ran. First dogs slept. Second birds sang."


def numbers_of(nlp):
    [own] = {nlp.get_pipe(name).calibration for name in COMPONENTS}
    return own


def test_logistic_regression_agrees_with_scipy():
    rng = np.random.default_rng(0)
    evidence, start = rng.normal(size=(300, 3)), np.array([5.0, 0, -5])
    labels = evidence @ [1, -2, 0] + rng.logistic(size=300) > 0

    def loss(values):
        fit = np.logaddexp(0, (1 - 2 * labels) * (evidence @ values)).sum()
        return fit + fitting._PRIOR * np.square(values - start).sum() / 2

    assert fitting.logistic(evidence, labels, start) == pytest.approx(
        minimize(loss, start).x, abs=0.01
    )


def test_confidence_and_false_alarms_follow_the_models_real_accuracy():
    """The oracle is as sure of these texts as of any, but a fifth of them prove it wrong."""
    nlp = oracle_pipeline()
    texts = [numbered(1, 2, 3, 4) if index % 5 else numbered(2, 3, 4, 1) for index in range(150)]
    before = nlp(make_doc(nlp, texts[0]))
    calibrate(nlp, texts)
    after = nlp(make_doc(nlp, texts[0]))
    assert before._.order_confidence > 0.9 and before._.order_moves
    assert after._.order_confidence == pytest.approx(0.8, abs=0.03) and not after._.order_moves
    assert after._.sent_order == before._.sent_order
    assert numbers_of(oracle_pipeline().from_bytes(nlp.to_bytes())) == numbers_of(nlp) != FORMAT_3


def test_sections_and_summaries_follow_the_texts_that_have_them():
    nlp = oracle_pipeline()
    text = [f"Step {100 * (i // 5) + i % 5} saw w{i}a w{i}b w{i}c." for i in range(10)]
    text[6:9] = [
        f"{own[:-1]} {' '.join(f'x{i}y{j}' for j in range(9))}." for i, own in enumerate(text[6:9])
    ]
    samples = [Sample(text, {"sections": [0], "summary": text[6:9]})] * 40

    def results():
        doc = nlp(make_doc(nlp, text))
        return len(doc._.section_spans), sum(span.text in text[6:9] for span in doc._.summary_sents)

    before = results()
    calibration.calibrate(nlp, samples, fits="others")
    assert before[0] > results()[0] and before[1] < results()[1]


def test_a_stored_doc_and_another_pipeline_keep_their_values(make_nlp):
    nlp, other = make_nlp(), make_nlp()
    doc = nlp(TEXT)
    expected = doc._.order_confidence, doc._.order_coherence, alternatives(doc, 6)
    calibrate(nlp, counted_texts(60))
    [stored] = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    for same in (stored, other(TEXT)):
        assert (same._.order_confidence, same._.order_coherence, alternatives(same, 6)) == expected
    new = nlp(TEXT)
    assert new._.order_coherence != expected[1]
    assert alternatives(new, 1)[0][1] == pytest.approx(new._.order_confidence) != expected[0]


@pytest.mark.parametrize("saved", [False, True])
def test_the_command_stores_the_numbers(cli, tiny, tmp_path, saved):
    shutil.copytree(tiny, folder := tmp_path / "model")
    if saved:
        load(tiny).to_disk(folder)
    srsly.write_jsonl(texts := tmp_path / "t.jsonl", ({"sentences": t} for t in counted_texts(30)))
    fitted = Calibration.from_dict(
        json.loads(cli("calibrate", folder, texts, *["--lang", "xx"] * (not saved)).out)
    )
    assert numbers_of(load(folder)) == fitted != FORMAT_3
    assert not saved or numbers_of(spacy.load(folder)) == fitted
    assert not saved or (folder / COMPONENTS[0] / "model").stat().st_size < 20_000
    with pytest.raises(ValueError, match="reads 'en'"):
        load(folder, "de")


@pytest.mark.parametrize("option", ["--only-findings", "--no-findings"])
def test_the_command_fits_findings_or_the_rest_alone(cli, tiny, tmp_path, monkeypatch, option):
    monkeypatch.setattr(calibration, "fit_findings", lambda *_: UNFITTED._replace(doubts=(1, 2, 3)))
    shutil.copytree(tiny, folder := tmp_path / "model")
    srsly.write_jsonl(texts := tmp_path / "t.jsonl", ({"sentences": t} for t in counted_texts(12)))
    before = numbers_of(load(folder))
    cli("calibrate", folder, texts, option)
    after = numbers_of(load(folder))
    changed = after.findings != before.findings, after._replace(findings=before.findings) != before
    assert changed == (option == "--only-findings", option == "--no-findings")


def test_a_weight_counts_as_that_many_rows():
    rng = np.random.default_rng(0)
    evidence = np.c_[rng.normal(size=(4000, 2)), np.ones(4000)]
    labels = evidence @ [1, -2, 0] + rng.logistic(size=4000) > 0
    even = fitting.logistic_at_scale(evidence, labels, [0, 0, 0])
    rare = fitting.logistic_at_scale(evidence, labels, [0, 0, 0], np.where(labels, 0.5, 1))
    assert np.subtract(rare, even) == pytest.approx([0, 0, np.log(0.5)], abs=0.1)


@pytest.mark.parametrize(("texts", "shrinks"), [(400, True), (4, False)])
def test_scores_that_are_too_sure_are_scaled_down_and_keep_their_orders(texts, shrinks):
    rng, start = np.random.default_rng(0), FORMAT_3.scales
    guesses = [Scores(*(6 * part for part in random_scores(4, rng))) for _ in range(texts)]
    fitted = fitting.fit_scales(guesses, start)
    assert (fitted.links < start.links) == shrinks
    for scores in guesses:
        assert (Posterior.of(scores, fitted).best() == Posterior.of(scores, start).best()).all()
