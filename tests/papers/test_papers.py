"""The papers' systems, each trained from its config at a tiny size."""

import io
import pickle
import random
from itertools import combinations
from math import log2

import numpy as np
import pytest
import spacy
import srsly
from helpers import COMPONENTS, OPENERS, ROOT, WORDS, counted_texts, network_of, save_encoder
from hypothesis import given
from hypothesis import strategies as st
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from transformers import PreTrainedTokenizerFast

from spacy_sentorder import load, make_doc, order
from spacy_sentorder.decode.calibration import FORMAT_3
from spacy_sentorder.decode.conversions import from_orders, from_positions, from_precedence
from spacy_sentorder.decode.merge import merge_sort, sparse_precedence
from spacy_sentorder.decode.posterior import Posterior
from spacy_sentorder.decode.scores import log_softmax
from spacy_sentorder.evaluation.order import evaluate_order
from spacy_sentorder.judge.positions import expected_quantiles
from spacy_sentorder.ml.architectures import export_checkpoint
from spacy_sentorder.papers.tables import tables
from spacy_sentorder.training.samples import Sample

RATE = "training.optimizer.learn_rate.rate"
TEST = [Sample(text, {}) for text in counted_texts(30, seed=1)]


@pytest.fixture(scope="module")
def config_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    srsly.write_jsonl(folder / "texts.jsonl", [{"sentences": t} for t in counted_texts(100)])
    vectors, rng = spacy.blank("en"), np.random.default_rng(0)
    for word in (*WORDS, *OPENERS):
        vectors.vocab.set_vector(word.lower(), rng.normal(size=16))
    vectors.to_disk(folder / "vectors")
    for kind in ("albert", "bert"):
        save_encoder(folder / kind, kind)
        PreTrainedTokenizerFast(
            tokenizer_file=str(folder / kind / "tokenizer.json"),
            pad_token="[PAD]",
            model_max_length=64,
            model_input_names=["input_ids", "token_type_ids", "attention_mask"],
        ).save_pretrained(folder / kind)
    words = {"paths.vectors": str(folder / "vectors")}
    small = {
        "btsort": {"model.encoder": str(folder / "albert"), RATE: 0.005, "training.max_steps": 250},
        "ltsort": words | {"model.width": 16},
        "aon": words | {"model.width": 32, "model.heads": 2, RATE: 3.0},
        "baon": {"model.encoder": str(folder / "bert"), "model.heads": 2, RATE: 0.003},
        "ppd": words | {"model.widths": [16, 8], "model.longest": 5, RATE: 0.02},
        "listener": {"components.transformer.model.name": str(folder / "bert"), RATE: 0.001},
    }
    shared = {
        "paths.train": str(folder / "texts.jsonl"),
        "paths.dev": str(folder / "texts.jsonl"),
        "corpora.dev.limit": 2,
        "training.max_steps": 100,
        "training.batcher.words": 80,
    }

    def config_of(name, overrides=()):
        path = ROOT / f"configs/{name}.cfg"
        return spacy.util.load_config(path, shared | small[name] | dict(overrides))

    return config_of


@pytest.fixture(scope="module")
def trained(config_of):
    pipelines = {}

    def trained(name):
        if name not in pipelines:
            pipelines[name] = init_nlp(config_of(name))
            train(pipelines[name], stdout=io.StringIO())
        return pipelines[name]

    return trained


def taus(nlp):
    return [row["tau"] for name, row in evaluate_order(nlp, TEST).items() if name in COMPONENTS]


@pytest.mark.parametrize("name", ["btsort", "ltsort", "aon", "baon", "ppd", "listener"])
def test_a_system_learns_is_blind_and_survives_saving(trained, name, tmp_path):
    nlp = trained(name)
    assert min(taus(nlp)) > 0.8
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert taus(loaded) == taus(nlp)
    result = "ppd_order" if name == "ppd" else "sent_order"
    text = [f"{a} {b}." for a, b in combinations(WORDS[:4], 2)]
    answers = {
        tuple(shuffled[i] for i in loaded(make_doc(loaded, shuffled))._.get(result))
        for shuffled in (random.Random(seed).sample(text, 6) for seed in range(3))
    }
    assert len(answers) == 1
    assert [doc._.get(result) for doc in loaded.pipe(["", "Cats ran."])] == [[], [0]]


@pytest.mark.parametrize("name", ["btsort", "ltsort", "aon", "ppd"])
def test_an_exported_system_serves_both_components(trained, name, tmp_path):
    export_checkpoint(trained(name).pipeline[-1][1].model, tmp_path, "en")
    nlp = pickle.loads(pickle.dumps(load(tmp_path)))
    assert min(taus(nlp)) > 0.8 and len(taus(nlp)) == 2
    german = spacy.blank("de")
    german.add_pipe("sentence_orderer", config={"model": {"name": str(tmp_path)}})
    with pytest.raises(ValueError, match="reads 'en' text"):
        german("Es regnete. Wir gingen.")


def test_merge_asks_a_pair_classifier_for_few_pairs(trained, monkeypatch):
    nlp, asked = trained("btsort"), []
    network = network_of(nlp)
    compare = network.compare
    monkeypatch.setattr(network, "compare", lambda pairs: asked.append(pairs) or compare(pairs))
    monkeypatch.setattr(nlp.get_pipe("sentence_orderer"), "decoder", "merge")
    monkeypatch.setattr(nlp.get_pipe("sentence_orderer"), "review", [])
    assert taus(nlp)[0] > 0.8
    assert len(asked) <= 8  # all texts share each round
    asked.clear()
    text = sum(counted_texts(16), [])
    assert sorted(order(text, nlp=nlp)) == sorted(text)
    assert sum(map(len, asked)) < len(text) * log2(len(text))
    monkeypatch.setattr(network, "languages", ("de",))
    with pytest.raises(ValueError, match="reads 'de' text"):
        order(text, nlp=nlp)


@given(st.lists(st.integers(0, 20), max_size=5), st.integers(0, 99))
def test_merge_sort(sizes, seed):
    rng = np.random.default_rng(seed)
    values = [rng.random(size) for size in sizes]
    found = merge_sort(sizes, lambda asked: [values[k][j] - values[k][i] for k, i, j in asked])
    assert found == [own.argsort().tolist() for own in values]
    noise = [rng.normal(size=(size, size)) for size in sizes]

    def ask(matrices):
        return lambda asked: [matrices[k][i, j] for k, i, j in asked]

    filled = sparse_precedence(sizes, ask(noise))
    assert merge_sort(sizes, ask(filled)) == merge_sort(sizes, ask(noise))
    assert all(np.array_equal(matrix, -matrix.T) for matrix in filled)


@given(st.integers(2, 12), st.integers(0, 99))
def test_derived_scores_keep_the_models_own_order(n, seed):
    rng = np.random.default_rng(seed)
    orders = np.array([rng.permutation(n) for _ in range(3)])
    assert Posterior.of(
        from_orders(orders, np.array([0.4, 0.3, 0.3]), 10), FORMAT_3.scales
    ).best().tolist() == [*orders[0]]
    ranks = orders[0].argsort()
    scores = from_precedence(3.0 * np.sign(ranks - ranks[:, None]), 10)
    ppd = np.exp(log_softmax(scores.position, axis=1))
    assert expected_quantiles(ppd).argsort().tolist() == [*orders[0]]
    assert Posterior.of(from_positions(scores.position), FORMAT_3.scales).best().tolist() == [
        *orders[0]
    ]


@pytest.mark.parametrize("getter", ["doc_spans", "strided_spans"])
def test_a_listener_refuses_spans_that_leak(config_of, getter):
    config = config_of("listener")
    spans = {"window": 8, "stride": 6} if getter == "strided_spans" else {}
    spans["@span_getters"] = f"spacy-transformers.{getter}.v1"
    config["components"]["transformer"]["model"]["get_spans"] = spans
    with pytest.raises(ValueError, match="would leak their given order"):
        init_nlp(config)


def test_what_a_system_lacks_is_named(config_of):
    with pytest.raises(ValueError, match="needs word vectors"):
        init_nlp(config_of("ppd", {"paths.vectors": None}))
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_sentorder.LTSort.v1", "width": 8}
    nlp.add_pipe("position_distribution", config={"model": model})
    with pytest.raises(ValueError, match="untrained"):
        nlp("Cats ran. Dogs slept.")
    examples = [Example(make_doc(nlp, t), make_doc(nlp, t)) for t in counted_texts(2)]
    nlp.initialize(lambda: examples)
    with pytest.raises(ValueError, match="learns only in 'sentence_orderer'"):
        nlp.update(examples)


def test_the_tables_set_measured_rows_beside_published_ones(trained, tmp_path):
    srsly.write_json(tmp_path / "aon.json", {"corpus": evaluate_order(trained("aon"), TEST)})
    page = tables(tmp_path)
    assert "| AON | published | 16.25 | 50.50 | 0.67 |" in page
    assert "| AON | measured on 30 |" in page and "| B-AON | measured" not in page


def test_the_train_command_refuses_a_listener_before_it_starts(trained, cli, tmp_path):
    trained("listener").to_disk(tmp_path / "listener")
    srsly.write_jsonl(tmp_path / "texts.jsonl", [{"sentences": t} for t, _ in TEST])
    run = cli("train", tmp_path / "texts.jsonl", tmp_path / "out", "--model", tmp_path / "listener")
    assert run.code and "Train it with spacy train" in run.error
    assert "Training on" not in run.error and not (tmp_path / "out").exists()


def test_a_listener_sees_no_layout_and_takes_any_examples(trained, config_of):
    nlp, text = trained("listener"), ["Cats ran.", "Dogs slept well.", "Birds sang."]
    numbered = "\n\n".join(f"{number}. {s}" for number, s in enumerate(text, 1))
    assert nlp(numbered)._.precedence == pytest.approx(nlp(" ".join(text))._.precedence, abs=1e-4)
    examples = [Example(make_doc(nlp, t), make_doc(nlp, t)) for t, _ in TEST]
    assert nlp.evaluate(examples)["order_tau"] > 0.8

    getter = {
        "components.transformer.model.get_spans.@span_getters": "spacy-transformers.sent_spans.v1"
    }
    plain = init_nlp(config_of("listener", getter))
    lone = Example(make_doc(plain, text[:1]), make_doc(plain, text[:1]))
    assert plain.update([lone, Example(make_doc(plain, text), make_doc(plain, text))])[
        "transformer"
    ]
    with pytest.raises(ValueError, match="reads list markers"):
        plain(numbered)
