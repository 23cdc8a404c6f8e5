"""A language that the model can't read gets no made-up answer."""

import json

import pytest
import spacy
from helpers import ORACLE

from spacy_sentorder import alternatives, order

GERMAN = "Am Tag 2 wollten wir Brot kaufen. Am Tag 1 gingen wir deshalb zum Bäcker."
RUSSIAN = "В день 2 мы пошли в магазин. В день 1 он был закрыт."
ENGLISH = "On day 2 we walked to the shop for some bread. On day 1 it was closed for the whole day."


@pytest.mark.parametrize(("text", "lang"), [(GERMAN, "de"), (RUSSIAN, "ru")])
@pytest.mark.parametrize("decoder", ["best", "topological", "merge"])
def test_a_pipeline_leaves_it_as_it_is(make_nlp, text, lang, decoder):
    doc = make_nlp(decoder=decoder)(text)
    assert (doc._.ordered_text, doc._.ppd_order, doc._.unread_language) == (text, [0, 1], lang)
    assert (doc._.order_confidence, doc._.order_coherence, doc._.order_moves) == (0, None, [])
    assert doc._.summary_sents == [] and doc._.precedence[0, 1] == 0.5
    assert alternatives(doc, 2) == [([0, 1], 0)]


def test_a_foreign_paragraph_stays_while_the_rest_is_ordered(oracle):
    doc = oracle(f"{GERMAN}\n\n{ENGLISH}")
    assert (doc._.sent_order, doc._.unread_language) == ([0, 1, 3, 2], None)
    assert oracle(f"- {ENGLISH}\n- {RUSSIAN}\n- Go 0.")._.sent_order == [1, 0, 2, 3, 4]


def test_a_longer_translation_does_not_stop_the_original_being_read(oracle):
    doc = oracle(f"{ENGLISH}\n\n{GERMAN} Dort war es leider sehr voll.")
    assert (doc._.sent_order, doc._.unread_language) == ([1, 0, 2, 3, 4], None)
    form = f"{ENGLISH}\n\n{{}}\n\n{GERMAN}\n\n{GERMAN}\n\n{GERMAN}"
    assert oracle(form.format(""))._.unread_language == "de"
    assert oracle(form.format("<!-- sentorder-off -->"))._.sent_order[:2] == [1, 0]


def test_a_sentence_in_another_script_keeps_its_place_and_is_not_judged(oracle):
    doc = oracle(ENGLISH.replace(". ", ". В день 9 мы пошли в магазин. "))
    assert doc._.sent_order == [2, 1, 0] and list(doc.sents)[1]._.order_flow is None


def test_check_says_what_it_did_not_read(cli, write):
    files = write("a.md", f"{GERMAN}\n\n{ENGLISH}"), write("b.md", "# Title\n\n```\nx\n```\n")
    assert cli("check", *files, "--kinds", "repeated").error == (
        "Checked 2 files: no findings. Found no prose in 1 file. "
        "Passed over text in another language in 1 file.\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Pierre met 2 Amélies. François called 1.",
        "Add 2 mozzarella. Add 1 pesto.",
        "Go 2. Go 1.",
        "Błaszczykowski scored 2 and Szczęsny saved. Piszczek limped off with 1.",
    ],
)
def test_odd_english_is_still_read(oracle, text):
    assert oracle(text)._.sent_order == [1, 0]


@pytest.mark.parametrize("lang", ["de", "xx"])
def test_a_pipeline_of_that_language_or_of_any_reads_it(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("sentence_orderer", config={"model": ORACLE})
    assert nlp(GERMAN)._.sent_order == [1, 0]


@pytest.mark.parametrize("command", ["order", "check", "score", "summarize", "sections", "view"])
def test_a_command_refuses_it(cli, tiny, command):
    for arguments in ([], ["--lang", "ru", "--model", tiny]):
        code, out, error = cli(command, *arguments, stdin=RUSSIAN)
        assert (code, out, error.count("\n")) == (2, "", 1)
        assert "--lang" in error and "'ru'" in error


def test_a_record_gets_a_null_score_and_the_reason(cli):
    lines = "\n".join(json.dumps({"text": text}) for text in (GERMAN, ENGLISH))
    code, out, _ = cli("score", stdin=lines)
    german, english = map(json.loads, out.splitlines())
    assert code == 0 and english.keys() == {"text", "coherence"} and english["coherence"] > 0
    assert german["coherence"] is None and "'de'" in german["coherence_reason"]


def test_a_foreign_corpus_is_not_evaluated_or_trained_on(cli, write, tmp_path):
    corpus = write("a.txt", "\n\n".join(f"{GERMAN} Wir waren {n} Leute." for n in range(12)))
    assert "--lang de" in cli("evaluate", corpus).error
    assert "--lang de" in cli("train", corpus, tmp_path / "out").error
    assert cli("evaluate", corpus, "--lang", "de").code == 0


def test_order_says_that_it_moved_nothing(oracle):
    sentences = ["Das Geschäft war leider schon geschlossen.", "Wir gingen deshalb nach Hause."]
    with pytest.warns(UserWarning, match="Nothing was moved.*'de'"):
        assert order(sentences, nlp=oracle) == sentences
