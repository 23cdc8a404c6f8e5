import gzip
import io
import json

import numpy as np
import pytest
import spacy
import srsly
import torch
from helpers import COMPONENTS, ROOT, counted_texts, network_of
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_sentorder import load, make_doc, order, summarize
from spacy_sentorder.annotations.examples import true_ranks
from spacy_sentorder.cli.workflow import export
from spacy_sentorder.evaluation.order import evaluate_order
from spacy_sentorder.ml.architectures import set_calibration
from spacy_sentorder.nn.encoder import Encoder
from spacy_sentorder.nn.tokenizer import PieceTokenizer
from spacy_sentorder.nn.trainer import Trainer
from spacy_sentorder.segment.normalization import Passage
from spacy_sentorder.training import calibration
from spacy_sentorder.training.adapt import adapt
from spacy_sentorder.training.corpus import Corpus, create_corpus
from spacy_sentorder.training.damage import Text, damaged
from spacy_sentorder.training.epochs import shuffled
from spacy_sentorder.training.samples import read_corpus, read_plain_texts, read_texts

TEXTS = counted_texts(200)


@pytest.fixture
def corpus(tmp_path):
    srsly.write_jsonl(tmp_path / "texts.jsonl", [{"sentences": text} for text in TEXTS])
    return tmp_path / "texts.jsonl"


@pytest.fixture
def run(corpus, encoder, tiny, tmp_path):
    """Train as `spacy train` does, with one of the project's configs on the tiny encoder."""

    def run_config(name, overrides=None):
        start = {
            "finetune": {"model.name": tiny},
            "pretrain": {
                "model.encoder": str(encoder),
                "model.revision": None,
                "model.frozen_layers": 0,
            },
        }
        settings = {
            "paths.train": str(corpus),
            "paths.dev": str(corpus),
            "corpora.dev.limit": 40,
            "training.max_steps": 120,
            "training.eval_frequency": 150,
            "training.batcher.words": 200,
            "training.optimizer.learn_rate.rate": 0.002,
        }
        config = spacy.util.load_config(
            ROOT / f"configs/{name}.cfg", overrides=settings | start[name] | (overrides or {})
        )
        (tmp_path / "out").mkdir(exist_ok=True)
        return spacy.load(train(init_nlp(config), tmp_path / "out", stdout=io.StringIO())[1])

    return run_config


def weights(nlp, component="sentence_orderer"):
    return torch.cat(
        [p.flatten() for p in network_of(nlp, component).trained_parameters().values()]
    )


def assert_both_learnt_on_one_network(nlp, tmp_path):
    assert min(nlp.meta["performance"][score] for score in ("order_tau", "ppd_tau")) > 0.9
    assert network_of(nlp, COMPONENTS[0]) is network_of(nlp, COMPONENTS[1])
    assert nlp.resume_training().learn_rate > 0
    export(tmp_path / "out/model-last", tmp_path / "exported")
    assert order(TEXTS[0][::-1], nlp=load(tmp_path / "exported")) == TEXTS[0]


def test_both_components_learn_from_scratch(run, tmp_path):
    assert_both_learnt_on_one_network(run("pretrain"), tmp_path)


@pytest.mark.parametrize(
    ("component", "score"), [(COMPONENTS[0], "order_tau"), (COMPONENTS[1], "ppd_tau")]
)
def test_each_component_learns_alone(run, component, score):
    alone = {"nlp.pipeline": [component], "corpora.train.damage": 0.0, "training.max_steps": 150}
    nlp = run("finetune", alone)
    assert nlp.pipe_names == [component]
    assert nlp.meta["performance"][score] > 0.9


def test_training_changes_no_frozen_component_and_no_other_pipeline(run, nlp):
    before = weights(nlp).clone()
    trained = run(
        "finetune", {"training.frozen_components": [COMPONENTS[1]], "training.max_steps": 3}
    )
    assert not torch.equal(weights(trained), before)
    assert torch.equal(weights(trained, COMPONENTS[1]), before)
    assert torch.equal(weights(nlp), before)


def test_both_components_train_on_one_pass(make_nlp, corpus, monkeypatch):
    nlp = make_nlp()
    calls = []
    forward = Encoder.forward
    monkeypatch.setattr(Encoder, "forward", lambda *a: calls.append(a) or forward(*a))
    losses = nlp.update(list(Corpus(corpus, limit=4)(nlp)), sgd=False)
    assert len(calls) == 1
    assert all(losses[name] > 0 for name in COMPONENTS)


def test_update_learns_from_unshuffled_examples(make_nlp):
    nlp = make_nlp()
    optimizer = nlp.initialize()
    optimizer.learn_rate = 0.001
    examples = [Example(nlp.make_doc(" ".join(text)), make_doc(nlp, text)) for text in TEXTS]
    for batch in spacy.util.minibatch(examples * 5, 8):
        nlp.update(batch, sgd=optimizer)
    assert nlp.evaluate(examples[:40])["order_tau"] > 0.9


def test_a_run_onward_learns_and_a_resumed_one_takes_the_same_steps(run, tmp_path, monkeypatch):
    steps, stop_at = [], None
    step = Trainer.step

    def record(self, rate, **settings):
        if self._sets:
            steps.append((rate, self._sets))
            if len(steps) == stop_at:
                step(self, rate, **settings)
                raise KeyboardInterrupt
        step(self, rate, **settings)

    monkeypatch.setattr(Trainer, "step", record)
    assert_both_learnt_on_one_network(run("finetune"), tmp_path)
    whole, steps, stop_at = steps, [], 45
    with pytest.raises(KeyboardInterrupt):
        run("finetune")
    last = {"paths.resume": str(tmp_path / "out/model-last")}
    resumed = run("finetune", last)
    assert steps == whole
    assert resumed.meta["performance"]["order_tau"] > 0.9
    with pytest.raises(ValueError, match="is finished"):
        run("finetune", last)


def test_a_resumed_run_is_on_disk_before_it_reads_its_corpus(run, tmp_path, monkeypatch):
    before, last = run("finetune", {"training.max_steps": 3}), tmp_path / "out/model-last"
    found, read = [], Corpus.__call__

    def look(self, nlp):
        found.append(spacy.load(last))
        yield from read(self, nlp)

    monkeypatch.setattr(Corpus, "__call__", look)
    after = run("finetune", {"training.max_steps": 6, "paths.resume": str(last)})
    assert all(torch.equal(weights(own), weights(before)) for own in found[:2]) and len(found) > 1
    assert after.config["training"]["logger"] == before.config["training"]["logger"]


def test_the_end_of_a_run_is_evaluated(run, tmp_path):
    run("finetune", {"training.max_steps": 40})
    assert spacy.load(tmp_path / "out/model-best").meta["sentorder_steps"] > 40
    with pytest.raises(ValueError, match="is a saved pipeline"):
        load(tmp_path / "out/model-best")


@pytest.mark.parametrize("setting", [{"training.max_steps": 0}, {"training.max_epochs": 3}])
def test_a_run_by_epochs_is_refused(run, setting):
    with pytest.raises(ValueError, match="Set the run's length"):
        run("finetune", setting)


def test_each_epoch_has_new_shuffles_and_evaluation_has_the_same(corpus, nlp):
    def epoch(reader):
        examples = list(reader(nlp))
        for example in examples:
            sents = list(example.predicted.sents)
            assert [sents[i].text for i in true_ranks(example).argsort()] in TEXTS
            assert example.predicted.user_data == make_doc(nlp, [s.text for s in sents]).user_data
        return {example.text for example in examples}

    training, dev = Corpus(corpus, train=True), Corpus(corpus)
    assert len(epoch(training) & epoch(training)) < 30
    assert epoch(dev) == epoch(dev)


def test_long_training_texts_are_cut_into_runs(tmp_path, nlp):
    srsly.write_jsonl(tmp_path / "t.jsonl", [{"sentences": [f"S{i}" for i in range(50)]}])
    sizes = [len(true_ranks(e)) for e in Corpus(tmp_path, train=True, max_sentences=8)(nlp)]
    assert max(sizes) == 8
    assert sum(sizes) >= 48


def test_damage_keeps_the_truth_about_each_sentence(tmp_path, nlp):
    records = [{"sentences": [f"{t} {i}" for i in range(6)], "sections": [0, 4]} for t in range(5)]
    srsly.write_jsonl(tmp_path / "t.jsonl", records)
    texts, rng, sizes = list(read_texts(tmp_path, nlp)), np.random.default_rng(0), set()
    for _ in range(100):
        sentences, truth = damaged(texts, 2, rng)
        origins, places = np.array([sentence.split() for sentence in sentences], dtype=int).T
        assert np.array_equal(
            origins[:, None] == origins, truth["source"][:, None] == truth["source"]
        )
        assert np.array_equal(places, truth["place"])
        assert np.array_equal(np.isin(places, [0, 4]), truth["opens"])
        sizes.add(len(sentences))
    assert min(sizes) < 6 < 8 < max(sizes)


def test_a_whole_encoder_can_be_trained(run, tmp_path):
    nlp = run("pretrain", {"model.rank": 0, "training.max_steps": 100})
    assert nlp.meta["performance"]["order_tau"] > 0.9
    export(tmp_path / "out/model-last", tmp_path / "exported")
    assert order(TEXTS[0][::-1], nlp=load(tmp_path / "exported")) == TEXTS[0]


def test_summaries_in_the_corpus_teach_salience(run, corpus, make_nlp):
    def third_is_chosen(pipeline):
        """By salience alone, since the lead would outweigh it in texts so short."""
        pipe = pipeline.get_pipe("position_distribution")
        weights = pipe.calibration.summaries._replace(lead=0, opening=0, salience=2, word_cost=0)
        set_calibration(pipe.model, pipe.calibration._replace(summaries=weights))
        docs = [pipeline(make_doc(pipeline, text)) for text in TEXTS[:30]]
        return np.mean([summarize(d, sentences=1)[0].text.startswith("Third") for d in docs])

    srsly.write_jsonl(corpus, [{"sentences": text, "summary": [text[2]]} for text in TEXTS])
    assert third_is_chosen(run("finetune")) > 0.55 > 0.4 > third_is_chosen(make_nlp())


def test_every_format_gives_the_same_texts(tmp_path, nlp):
    texts = TEXTS[:3]
    prose = [" ".join(text) for text in texts]
    lists = "\n".join(json.dumps({"sentences": text}) for text in texts)
    files = {
        "lists.jsonl": lists.encode(),
        "lists.jsonl.gz": gzip.compress(lists.encode()),
        "windows.JSONL": (lists + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"),
        "text.jsonl": "\n".join(json.dumps({"text": text}) for text in prose).encode(),
        "paragraphs.txt": "\n\n".join(prose).encode(),
        "paragraph-a-line.txt": "\r\n".join(prose).encode("utf-8-sig"),
        "sentence-a-line.txt": "\n\n".join("\n".join(text) for text in texts).encode(),
        "notes.md": "\n\n## Next\n\n".join(prose).encode(),
        "split.spacy": DocBin(docs=[make_doc(nlp, text) for text in texts]).to_bytes(),
        "raw.spacy": DocBin(docs=map(nlp.make_doc, prose)).to_bytes(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        assert [text for text, _ in read_corpus(tmp_path / name, nlp) if text] == texts, name
    assert [text for text, _ in read_corpus(tmp_path, nlp) if text] == texts * len(files)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "Hi."}\n{oops', "a.jsonl, line 2: not JSON"),
        ("a.jsonl", b'\n{"body": "Hi."}', 'line 2: expected "sentences"'),
        ("a.jsonl", b'{"sentences": ["Hi.", 3]}', "line 1: Sentence 1 is of type int"),
        ("a.jsonl", b'{"text": "Only one."}', "no text of two or more"),
        ("a.txt", "Café. Oui.".encode("utf-16"), "a.txt is not UTF-8"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "Hi."}')[:-9], "not a whole gzip file"),
        ("a.xyz", b"text", "ending in .txt"),
    ],
)
def test_bad_corpora_are_named(tmp_path, nlp, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        list(Corpus(tmp_path / name)(nlp))


@pytest.mark.parametrize("unit, kind", [("paragraph", Passage), ("sentence", str)])
def test_paragraphs_are_trained_on_as_they_are_later_read(unit, kind, make_nlp, write, monkeypatch):
    record = {"sentences": ["We left. It rained.", "We came back. It was dry."], "unit": unit}
    nlp, path, seen = make_nlp(), write("units.jsonl", json.dumps(record)), set()
    pieces = PieceTokenizer.pieces
    monkeypatch.setattr(PieceTokenizer, "pieces", lambda t, s: seen.add(type(s)) or pieces(t, s))
    nlp.update([*create_corpus(path, train=True, lowercase=1.0)(nlp)])
    assert seen == {kind}
    [packed] = (Text.from_plain(*text.to_plain()) for text in read_plain_texts(path, nlp))
    assert {*map(type, shuffled(packed, np.random.default_rng(0)).sentences)} == {kind}


@pytest.mark.parametrize("unit, kind", [("paragraph", Passage), ("sentence", str)])
def test_every_trainer_and_scorer_reads_a_record_by_its_unit(unit, kind, tiny, write, monkeypatch):
    record = {"sentences": ["We left. It rained.", "We came back. It was dry."], "unit": unit}
    nlp, seen = load(tiny), set()
    pieces = PieceTokenizer.pieces
    monkeypatch.setattr(PieceTokenizer, "pieces", lambda t, s: seen.add(type(s)) or pieces(t, s))
    samples = [*read_corpus(path := write("units.jsonl", json.dumps(record)), nlp)]
    for use in (
        lambda: nlp.evaluate([*create_corpus(path)(nlp)]),
        lambda: evaluate_order(nlp, samples),
        lambda: order(record["sentences"], unit=unit, nlp=nlp),
        lambda: [*adapt(tiny, samples, "en", 1, -1)],
        lambda: calibration.calibrate(nlp, samples, fits="others"),
    ):
        seen.clear()
        use()
        assert seen | {str} == {kind, str} and seen
