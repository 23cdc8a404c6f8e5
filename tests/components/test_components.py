import pickle
import subprocess
import sys

import numpy as np
import pytest
import spacy
from helpers import COMPONENTS, WORDS, counted_texts, network_of, oracle_pipeline
from spacy.tokens import Doc, DocBin

from spacy_sentorder import alternatives, make_doc, order
from spacy_sentorder.annotations.boundaries import split_doc
from spacy_sentorder.annotations.extensions import register_extensions
from spacy_sentorder.decode.scores import MAX_ORDERED
from spacy_sentorder.nn.encoder import Encoder

TEXT = "Third cats ran. First dogs slept here. Fourth birds sang. Second cats slept well."


def results(doc):
    summary = [sent.text for sent in doc._.summary_sents]
    judged = doc._.order_coherence, doc._.revised_text, len(doc._.section_spans)
    return doc._.ordered_text, alternatives(doc, 3), doc._.ppd.tolist(), summary, judged


def test_the_orderers_attributes_agree(nlp):
    doc = nlp(TEXT)
    sents, sent_order, precedence = list(doc.sents), doc._.sent_order, doc._.precedence
    assert sorted(sent_order) == [0, 1, 2, 3]
    assert doc._.ordered_sents == [sents[i] for i in sent_order]
    assert doc._.ordered_text == " ".join(sents[i].text for i in sent_order)
    assert [sent._.order_rank for sent in doc._.ordered_sents] == [0, 1, 2, 3]
    assert precedence + precedence.T == pytest.approx(np.ones((4, 4)))
    assert len({frozenset(pair) for *pair, _ in doc._.constraints}) == len(doc._.constraints) == 6
    assert all(0.5 <= p == precedence[before, after] for before, after, p in doc._.constraints)


def test_the_position_attributes_agree(nlp):
    doc = nlp(TEXT)
    sents, ppd = list(doc.sents), doc._.ppd
    assert ppd.shape == (4, 10)
    assert ppd.sum(axis=1) == pytest.approx(1)
    assert np.array_equal([sent._.ppd for sent in sents], ppd)
    expected = [sent._.expected_quantile for sent in sents]
    assert expected == pytest.approx(ppd @ np.arange(1, 11))
    assert doc._.ppd_order == np.argsort(expected).tolist()
    assert doc._.summary_sents == sorted(sorted(sents, key=lambda s: s._.summary_score)[1:])
    assert nlp(make_doc(nlp, [sents[i].text for i in doc._.ppd_order]))._.ppd_coherence == 1


@pytest.mark.parametrize("scope", ["doc", "paragraph"])
@pytest.mark.parametrize(
    ("text", "n"), [("", 0), (" \n\n\t", 0), ("Hi", 1), (" One sentence.\n", 1), ("-", 1)]
)
def test_trivial_texts(make_nlp, scope, text, n):
    doc = make_nlp(scope=scope)(text)
    assert doc._.sent_order == doc._.ppd_order == list(range(n))
    assert doc._.ordered_text == text
    assert doc._.precedence.shape == (n, n)
    assert len(doc._.ppd) == n
    assert (doc._.constraints, doc._.ppd_coherence) == ([], None)
    assert (doc._.order_coherence, doc._.order_moves, doc._.ppd_breaks) == (None, [], [])
    assert doc._.order_confidence == 1
    assert alternatives(doc, 2) == [(list(range(n)), 1)]
    assert [span.text for span in doc._.section_spans] == [text] * n


@pytest.mark.parametrize(
    "sentences",
    [
        ["Cats ran.", "Dogs slept.", "Cats ran.", "Cats ran."],
        ["Cats ran.", "dogs " * 5000 + "slept.", "x" * 5000],
        [sentence for text in counted_texts(40) for sentence in text],
        ["[SEP] [CLS]", "\x00", "\u200b", "1.", "", "  padded \n", "日本語。"],
        [],
    ],
    ids=["duplicates", "long sentence", "long text", "odd", "none"],
)
@pytest.mark.filterwarnings("ignore:Nothing was moved")
def test_nothing_is_lost(nlp, sentences):
    assert sorted(order(sentences, nlp=nlp)) == sorted(sentences)


def test_numpy_strings_are_strings(nlp):
    [text] = counted_texts(1)
    assert order(np.array(text), nlp=nlp) == order(text, nlp=nlp)


def test_a_users_extension_stands_until_a_component_is_added(make_nlp):
    Doc.set_extension("constraints", default="mine", force=True)
    register_extensions(force=False)
    assert spacy.blank("en")("Hi")._.constraints == "mine"
    assert make_nlp()("Hi")._.constraints == []


def test_paragraph_scope_orders_each_paragraph_alone(make_nlp, nlp):
    parts = [" ".join(text) for text in counted_texts(4)]
    doc = make_nlp(scope="paragraph")("\n\n".join(parts))
    assert doc._.ordered_text == "\n\n".join(nlp(part)._.ordered_text for part in parts)
    first = len(counted_texts(1)[0])
    assert (doc._.precedence[:first, first:] == 1).all()


def test_a_bare_marker_from_another_splitter_stays_in_place(make_nlp):
    nlp = make_nlp()
    nlp.add_pipe("sentencizer", first=True)
    doc = nlp("1. Third cats ran.\n2. First dogs slept.\n3. Second birds sang.")
    assert len(doc._.sent_order) == len(list(doc.sents)) > 3
    lines = doc._.ordered_text.split("\n")
    assert [line[:3] for line in lines] == ["1. ", "2. ", "3. "]
    assert [line[3:] for line in lines] == order([line[3:] for line in lines], nlp=make_nlp())


def test_the_encoder_is_loaded_once_and_runs_once(make_nlp, monkeypatch):
    nlp = make_nlp()
    assert network_of(nlp, COMPONENTS[0]) is network_of(nlp, COMPONENTS[1])
    windows = []
    forward = Encoder.forward
    monkeypatch.setattr(Encoder, "forward", lambda *a: windows.extend(a[2]) or forward(*a))
    nlp(TEXT)
    assert len(windows) == 1
    list(nlp.pipe([" ".join(text) for text in counted_texts(7, seed=1)], batch_size=3))
    assert len(windows) == 8


def test_a_text_scores_alike_alone_and_in_a_batch(nlp):
    texts = [" ".join(text) for text in counted_texts(20)] + ["", " ".join([TEXT] * 9)]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert doc._.precedence == pytest.approx(nlp(text)._.precedence, abs=0.01)


def test_each_component_works_alone_and_names_the_other(make_nlp):
    doc = make_nlp(COMPONENTS[:1])(TEXT)
    assert len(doc._.sent_order) == 4
    with pytest.raises(ValueError, match=r'add_pipe\("position_distribution"\)'):
        _ = doc._.ppd
    doc = make_nlp(COMPONENTS[1:])(TEXT)
    assert len(doc._.ppd) == 4
    with pytest.raises(ValueError, match=r'add_pipe\("sentence_orderer"\)'):
        _ = doc._.ordered_sents


def test_results_survive_serialisation(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    as_json = doc.to_json(underscore=["sentorder_order", "sentorder_position"])
    for copy in (
        next(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)),
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        Doc(nlp.vocab).from_json(as_json),
        pickle.loads(pickle.dumps(doc)),
    ):
        assert results(copy) == results(doc)


def test_merged_and_resplit_docs_say_that_they_are_stale(nlp):
    merged = Doc.from_docs([nlp(TEXT), nlp(TEXT)])
    resplit = nlp(TEXT)
    resplit[1].is_sent_start = True
    for read in (
        lambda: merged._.sent_order,
        lambda: list(merged.sents)[-1]._.order_rank,
        lambda: resplit._.ppd,
    ):
        with pytest.raises(ValueError, match="stale"):
            read()
    assert len(nlp(merged)._.sent_order) == 8


def test_a_saved_pipeline_needs_neither_checkpoint_nor_encoder(nlp, tmp_path, monkeypatch):
    nlp.to_disk(tmp_path)
    monkeypatch.delattr("spacy_sentorder.nn.checkpoint.locate")
    monkeypatch.delattr("spacy_sentorder.nn.hub.fetch")
    for loaded in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert results(loaded(TEXT)) == results(nlp(TEXT))
        assert network_of(loaded, COMPONENTS[0]) is network_of(loaded, COMPONENTS[1])


def test_entry_points_and_two_processes(tiny, tmp_path):
    """Like spawn, forkserver pickles the pipeline."""
    script = tmp_path / "run.py"
    script.write_text(f"""
import multiprocessing, sys, spacy
if __name__ == "__main__":
    nlp = spacy.blank("en")
    nlp.add_pipe("sentence_orderer", config={{"model": {{"name": {tiny!r}}}}})
    texts = [{TEXT!r} * n for n in (1, 2, 30, 4)]
    alone = [nlp(text)._.sent_order for text in texts]
    for method in ("fork", "forkserver"):
        multiprocessing.set_start_method(method, force=True)
        assert [d._.sent_order for d in nlp.pipe(texts, n_process=2, batch_size=1)] == alone
""")
    subprocess.run([sys.executable, script], check=True, timeout=120)


def test_too_large_a_set_is_refused_but_gets_positions(make_nlp, nlp):
    text = "\n".join(WORDS[i % 10] for i in range(MAX_ORDERED + 1))
    with pytest.raises(ValueError, match='scope="paragraph"'):
        nlp(text)
    assert len(make_nlp(COMPONENTS[1:])(text)._.ppd) == MAX_ORDERED + 1


def test_another_language_is_refused(make_nlp):
    with pytest.raises(ValueError, match="Other languages"):
        make_nlp(lang="de")("Es regnete. Wir gingen.")


@pytest.mark.parametrize(
    ("component", "config"),
    [
        ("sentence_orderer", {"decoder": "fastest"}),
        ("sentence_orderer", {"scope": "page"}),
        ("sentence_orderer", {"refine": -1}),
        ("sentence_orderer", {"review": ["style"]}),
        ("position_distribution", {"section_method": "tiles"}),
        ("position_distribution", {"summary_size": 0}),
        ("position_distribution", {"summary_method": "lead"}),
    ],
)
def test_bad_settings_are_named(component, config):
    with pytest.raises(ValueError, match=f"{next(iter(config))} must be"):
        spacy.blank("en").add_pipe(component, config=config)


def test_bad_sentence_lists_are_named(nlp):
    with pytest.raises(TypeError, match="one string"):
        order(TEXT, nlp=nlp)
    with pytest.raises(TypeError, match="Sentence 1 is of type NoneType"):
        order(["Hi.", None], nlp=nlp)
    with pytest.raises(ValueError, match="Sentence 1 is blank"):
        make_doc(nlp, ["Hi.", " "])


def test_a_doc_past_the_limit_goes_to_the_error_handler_alone():
    nlp, failed = oracle_pipeline(), []
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    texts = ["Go 2. Go 1.", "Go 4. Go 3.", "Go.\n" * 3001, "Go 6. Go 5.", "Go 7. Go 8."]
    assert [doc._.sent_order for doc in nlp.pipe(texts)] == [[1, 0], [1, 0], [1, 0], [0, 1]]
    assert [doc.text for doc in failed] == [texts[2]]


def test_nested_units_in_every_attribute(oracle):
    doc = oracle("Go 4. Go 3.\n\nGo 2. Go 1. Go 5.")
    assert doc._.sent_order == alternatives(doc, 3)[0][0] == [3, 2, 4, 1, 0]
    assert [sent._.order_rank for sent in doc.sents] == [4, 3, 1, 0, 2]
    assert (doc._.precedence > 0.5).sum(axis=0).tolist() == [4, 3, 1, 0, 2]
    assert doc._.order_confidence == pytest.approx(alternatives(doc, 1)[0][1])
    orders = [order for order, _ in alternatives(doc, 100)]
    assert len({*map(tuple, orders)}) == 2 * 2 * 6
    assert all({0, 1} in ({*order[:2]}, {*order[3:]}) for order in orders)


def test_a_pin_keeps_its_index_among_nested_units(oracle):
    doc = split_doc(oracle.make_doc("Go 9. Go 8. Go 7.\n\nGo 6. Go 5.\n\nGo 4. Go 3.\n\nGo 1."))
    list(doc.sents)[3]._.pinned = True
    assert oracle(doc)._.sent_order == [2, 1, 0, 3, 4, 7, 6, 5]


def test_processing_docs_before_they_are_merged_changes_nothing(oracle):
    for make in (oracle.make_doc, lambda text: make_doc(oracle, [text[:5], text[6:]])):
        parts = [oracle(make(text)) for text in ("Go 4. Go 2.", "Go 3. Go 1.")]
        assert oracle(Doc.from_docs(parts))._.sent_order == [3, 1, 2, 0]


def test_a_paragraph_is_given_to_a_model_as_one_span():
    nlp, spans = oracle_pipeline(review=[]), []
    model = nlp.get_pipe("sentence_orderer").model
    forward = model._func

    def note(model, sets, is_train):
        spans.extend(sentence.span.text for sentence in sets[0])
        return forward(model, sets, is_train)

    model._func = note
    nlp("Go 4. Go 3.\n\nGo 2. Go 1.")
    assert {"Go 4. Go 3.", "Go 2. Go 1."} <= set(map(str.strip, spans))
