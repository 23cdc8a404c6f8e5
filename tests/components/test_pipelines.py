"""The components among spaCy's other parts, and among other plugins."""

import gc
import io
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import srsly
import torch
from helpers import COMPONENTS, ROOT, counted_texts, network_of
from spacy.cli import app
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.cli.evaluate import evaluate
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from typer.testing import CliRunner

from spacy_sentorder import make_doc

TEXT = "Third cats ran. First dogs slept well. Fourth birds sang. Second cats slept here."
TEXTS = [" ".join(text) for text in counted_texts(40)]


def results(doc):
    return (
        doc._.sent_order,
        doc._.ordered_text,
        doc._.ppd_order,
        [sent.text for sent in doc._.summary_sents],
        [sent._.order_rank for sent in doc._.ordered_sents],
        pytest.approx(doc._.order_coherence, abs=1e-4),
    )


def test_results_survive_retokenising_and_as_doc(nlp):
    doc = nlp(TEXT)
    expected = results(doc)
    assert results(doc[:].as_doc(copy_user_data=True)) == expected
    assert results(doc.copy()) == expected
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[4], ["do", "gs"], [(doc[4], 1), (doc[4], 1)])
    assert results(doc) == expected


@pytest.mark.parametrize("copies", [1, 1300])
def test_no_sentence_keeps_its_results_after_a_new_split(make_nlp, copies):
    doc = make_nlp(scope="paragraph", review=[])("\n\n".join([TEXT] * copies))
    assert sorted(sent._.order_rank for sent in doc.sents) == list(range(4 * copies))
    doc[1].is_sent_start = True
    with pytest.raises(ValueError, match="stale"):
        _ = list(doc.sents)[-1]._.order_rank


def test_part_of_a_doc_is_stale(nlp):
    part = nlp(TEXT)[:9].as_doc(copy_user_data=True)
    for read in (lambda: part._.sent_order, lambda: next(part.sents)._.ppd):
        with pytest.raises(ValueError, match="stale"):
            read()


def test_a_process_that_only_loads_a_docbin_reads_its_results(nlp, tmp_path):
    doc = nlp(TEXT)
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "docs.spacy")
    script = (
        "import spacy_sentorder; from spacy.tokens import DocBin; from spacy.vocab import Vocab;"
        "[doc] = DocBin().from_disk('docs.spacy').get_docs(Vocab());"
        "print(doc._.ordered_text, doc._.ppd_order)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == f"{doc._.ordered_text} {doc._.ppd_order}\n"


def test_threads_share_a_pipeline(make_nlp):
    nlp = make_nlp()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(nlp, TEXTS))
    assert [results(doc) for doc in together] == [results(doc) for doc in nlp.pipe(TEXTS)]


def test_sourced_disabled_and_in_two_pipelines(nlp, make_nlp):
    other = spacy.blank("en")
    for name in COMPONENTS:
        other.add_pipe(name, source=nlp)
    assert results(other(TEXT)) == results(make_nlp()(TEXT)) == results(nlp(TEXT))
    assert network_of(other) is network_of(nlp)
    with other.select_pipes(disable="sentence_orderer"):
        doc = other(TEXT)
    assert doc._.ppd_order
    with pytest.raises(ValueError, match="'sentence_orderer' has not run"):
        _ = doc._.sent_order


def test_a_second_copy_refuses_to_overwrite_the_first(make_nlp, tiny):
    nlp = make_nlp(["sentence_orderer"])
    nlp.add_pipe("sentence_orderer", "second", config={"model": {"name": tiny}, "refine": 1})
    with pytest.raises(ValueError, match="'second' would overwrite .* 'sentence_orderer'"):
        nlp(TEXT)
    first = nlp(TEXT, disable=["second"])
    assert nlp(first.copy(), disable=["sentence_orderer"])._.sent_order


def test_without_reordering_only_the_reviews_are_set(make_nlp, nlp):
    doc = make_nlp(reorder=False)(TEXT)
    assert doc._.order_coherence == pytest.approx(nlp(TEXT)._.order_coherence)
    assert doc._.revised_text == nlp(TEXT)._.revised_text
    with pytest.raises(ValueError, match="default `reorder`"):
        _ = doc._.sent_order


def test_after_a_real_parser(nlp):
    """It is trained here to see each sentence end one clause late, unlike our own splitter."""
    parsed = spacy.blank("en")
    parsed.add_pipe("parser", config={"min_action_freq": 1})
    words = [token.text for token in parsed.make_doc(TEXT)]
    half = words.index(".", words.index(".") + 1) + 1
    heads = [0 if index < half else half for index in range(len(words))]
    deps = ["ROOT" if head == index else "dep" for index, head in enumerate(heads)]
    example = Example.from_dict(parsed.make_doc(TEXT), {"heads": heads, "deps": deps})
    spacy.util.fix_random_seed(0)
    optimizer = parsed.initialize(lambda: [example])
    for _ in range(60):
        parsed.update([example], sgd=optimizer)
    for name in COMPONENTS:
        parsed.add_pipe(name, source=nlp)
    doc = parsed(TEXT)
    assert doc.has_annotation("DEP") and [sent.start for sent in doc.sents] == [0, half]
    assert results(doc) == results(nlp(make_doc(nlp, [sent.text for sent in doc.sents])))


@pytest.mark.parametrize("name", COMPONENTS)
def test_predict_changes_no_doc(nlp, name):
    for doc in (nlp.make_doc(f"# Cats\n\n{TEXT}"), make_doc(nlp, ["Cats ran.", "Dogs slept."])):
        before = doc.to_bytes()
        scores = nlp.get_pipe(name).predict([doc])
        assert doc.to_bytes() == before
        nlp.get_pipe(name).set_annotations([doc], scores)
        assert doc.to_bytes() != before and len(list(doc.sents)) > 1


def test_a_callers_autocast_changes_nothing(make_nlp):
    nlp = make_nlp()
    expected = results(nlp(TEXT))
    with torch.autocast("cpu", torch.bfloat16):
        assert results(nlp(TEXT)) == expected
        losses = nlp.update([Example(nlp.make_doc(TEXT), nlp.make_doc(TEXT))])
    assert all(loss > 0 for loss in losses.values())


@pytest.mark.parametrize("first", ["import spacy_sentorder", "import spacy"])
def test_a_script_of_any_name_gets_the_exports(first, tmp_path):
    (script := tmp_path / "sentorder.py").write_text(
        f"{first}\nimport sys, spacy_sentorder\nfrom spacy.tokens import Doc\n"
        "assert Doc.has_extension('sent_order') and 'spacy_sentorder.nn' not in sys.modules\n"
        "from spacy_sentorder import *\nprint(order.__name__)"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "order\n"


@pytest.mark.parametrize(("lang", "tokens"), [("de", 5), ("zh", 17)])
def test_the_multilingual_config_takes_the_languages_tokenizer(lang, tokens):
    config = spacy.util.load_config(ROOT / "configs/multilingual.cfg", {"nlp.lang": lang})
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    assert len(nlp.make_doc("Wir gingen z.B. heim.")) >= tokens
    assert (lang == "de") == ("z.B." in [token.text for token in nlp.make_doc("Wir z.B. heim.")])


@pytest.fixture
def stored(nlp, tmp_path):
    """A DocBin of texts in their true order, which is what spaCy's own commands read."""
    docs = [make_doc(nlp, text) for text in counted_texts(150)]
    DocBin(docs=docs).to_disk(tmp_path / "texts.spacy")
    return tmp_path / "texts.spacy"


def test_spacy_evaluate_cant_report_a_leaked_score(make_nlp, stored, tmp_path):
    make_nlp(scope="paragraph", decoder="topological").to_disk(tmp_path / "model")
    for gold_preproc in (False, True):
        evaluate(str(tmp_path / "model"), stored, tmp_path / "out.json", gold_preproc=gold_preproc)
        tau = srsly.read_json(tmp_path / "out.json")["order_tau"]
        assert tau is None if gold_preproc else abs(tau) < 0.6


@pytest.mark.parametrize("config", sorted(path.name for path in ROOT.glob("configs/*.cfg")))
def test_spacy_debug_config(config, stored, capsys):
    paths = {"paths.train": str(stored), "paths.dev": str(stored)}
    debug_config(ROOT / "configs" / config, overrides=paths)
    assert "Config is valid" in capsys.readouterr().out


@pytest.mark.parametrize("name", COMPONENTS)
def test_spacy_debug_model(stored, tiny, name):
    paths = ["--paths.train", str(stored), "--paths.dev", str(stored), "--model.name", tiny]
    run = CliRunner().invoke(
        app, ["debug", "model", str(ROOT / "configs/finetune.cfg"), name, *paths]
    )
    assert run.exit_code == 0 and "model looks good" in run.output


def test_spacy_debug_data(stored, tiny, capsys):
    overrides = {"paths.train": str(stored), "paths.dev": str(stored), "model.name": tiny}
    debug_data(ROOT / "configs/finetune.cfg", config_overrides=overrides, silent=False)
    assert "150 training docs" in capsys.readouterr().out


def test_training_after_a_sourced_frozen_component(stored, tiny, tmp_path):
    source = spacy.blank("en")
    source.add_pipe("position_distribution", config={"model": {"name": tiny}})
    source.to_disk(tmp_path / "source")
    overrides = {"paths.train": str(stored), "paths.dev": str(stored), "model.name": tiny}
    config = spacy.util.load_config(ROOT / "configs/finetune.cfg", overrides)
    config["components"]["position_distribution"] = {"source": str(tmp_path / "source")}
    config["training"] |= {"frozen_components": ["position_distribution"], "max_steps": 3}
    nlp = init_nlp(config)
    train(nlp, stdout=io.StringIO())
    assert nlp(TEXT)._.ppd == pytest.approx(source(TEXT)._.ppd)


def test_processing_keeps_no_doc_alive(nlp):

    doc = nlp(TEXT)
    results(doc)
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None
