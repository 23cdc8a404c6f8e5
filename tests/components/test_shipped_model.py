"""The real `base` model. Its encoder is downloaded on first use."""

import runpy
import textwrap

import pytest
import torch
from helpers import ROOT

from spacy_sentorder import load, order
from spacy_sentorder.training.metrics import order_metrics

TEXTS = [
    [
        "Nora decided to bake a cake for her brother.",
        "She mixed the batter and put it in the oven.",
        "An hour later she took it out.",
        "Her brother said that it was the best he had ever eaten.",
    ],
    [
        "Harwick Castle is a ruined fortress in northern England.",
        "It was built in 1140 by a local baron.",
        "His grandson added a second tower in 1210.",
        "The castle was finally abandoned after a fire in 1650.",
    ],
    [
        "Machine translation has improved greatly in recent years.",
        "However, it still fails on rare words.",
        "In this paper, we propose a method to address this problem.",
        "Experiments show that our method outperforms strong baselines.",
    ],
]


@pytest.fixture(scope="module")
def base():
    return load()


def test_the_readmes_example(capsys):
    example = ROOT / "examples/order_text.py"
    assert example.read_text() in (ROOT / "README.md").read_text(encoding="utf-8")
    runpy.run_path(str(example))
    assert capsys.readouterr().out == "We walked to the shop.\nIt was closed.\nSo we went home.\n"


@pytest.mark.parametrize("text", TEXTS, ids=["story", "encyclopedia", "abstract"])
def test_real_sentences(base, text):
    ranks = [text.index(sentence) for sentence in order(text[::-1])]
    assert (ranks[0], ranks[-1]) == (0, 3)
    assert order_metrics(ranks)["tau"] > 0.6
    doc = base(" ".join(text))
    assert doc._.ppd_coherence > 0.6
    assert doc._.ppd[:, 0].argmax() == 0


def test_a_cpu_without_bf16_agrees(base, monkeypatch):
    text = " ".join(TEXTS[0])
    native = base(text)._.precedence
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict, raising=False)
    assert base(text)._.precedence == pytest.approx(native, abs=0.08)


def test_layout_changes_no_score(base):
    text = TEXTS[1][::-1]
    clean = base(" ".join(text))._.precedence
    for typed in (
        "\ufeff" + "\r\n".join(textwrap.wrap(" ".join(text), 40)),
        "\n".join(f"{number}. {sentence}" for number, sentence in enumerate(text, 1)),
        "\n".join(f"• {sentence[:-1]}" for sentence in text),
    ):
        assert base(typed)._.precedence == pytest.approx(clean)


def test_a_text_scores_alike_alone_and_in_a_batch(base):
    texts = [" ".join(text) for text in TEXTS]
    for text, doc in zip(texts, base.pipe(texts), strict=True):
        assert doc._.precedence == pytest.approx(base(text)._.precedence, abs=1e-3)


def test_the_fast_model_orders_an_abstract():
    assert order(TEXTS[2][::-1], nlp=load("fast")) == TEXTS[2]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("de", "Sie wurde im 12. Jahrhundert gebaut. Die Burg Eck ist eine Ruine in Bayern."),
        ("es", "Fue construido en el siglo XII. El castillo de Mora es una fortaleza de Teruel."),
        ("fr", "Il fut construit au XIIe siècle. Le château de Roc est une ruine en Bretagne."),
        ("it", "Fu costruito nel XII secolo. Il castello di Mora è una fortezza in Toscana."),
        ("pt", "Foi construído no século XII. O castelo de Mora é uma fortaleza no Alentejo."),
    ],
)
def test_base_reads_the_languages_that_it_lists(lang, text):
    assert load(lang=lang)(text)._.sent_order == [1, 0]


@pytest.mark.parametrize("name", ["base", "fast"])
def test_junk_is_less_coherent_than_prose(name):
    nlp = load(name)
    prose = "Nora decided to bake a cake. She put it in the oven. An hour later she took it out."
    junk = [
        "Cheap shoes best shoes buy shoes online. Discount shoes sale cheap. Shoes deals best buy.",
        "Home | About Us | Contact\nProducts | Pricing | Careers\nPrivacy Policy | Terms | Login",
        "I like it and I like it and I like it. I like it and I like it. And I like it and I like.",
        "Oven the cake a later. Decided hour she in out Nora. It took an put bake to she.",
        "Nroa dedcide to bkae a ckea. She put it in the onve. An hruo lrtae she tkoo it out.",
        "cake 12 40.5 7\noven 13 22.1 9\nhour 14 18.0 3\nbake 15 61.7 4",
    ]
    scores = [doc._.order_coherence for doc in nlp.pipe([prose, *junk])]
    assert scores[0] > 0.4 > max(scores[1:])
