"""Paragraphs and sections as the units that move, and what `order` shows of its answer."""

import json
import re
import sys
from functools import cache

import pytest
from helpers import numbered, oracle_pipeline
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sentorder import alternatives, insertion_point, latex_doc, markdown_doc, order
from spacy_sentorder.annotations.labels import ordered_labels
from spacy_sentorder.evaluation.units import evaluate_units
from spacy_sentorder.segment.formats import read
from spacy_sentorder.segment.normalization import Passage
from spacy_sentorder.segment.outline import section_text
from spacy_sentorder.training.samples import Sample

UNITS = "sentence", "paragraph", "section"
JUMBLE = "Put in order:\nA. Step 3 went well.\nB. Step 1 went well.\nC. Step 2 went well.\n"


@cache
def pipeline(unit):
    return oracle_pipeline(unit=unit)


def paragraph(n):
    """Its own sentences are out of order."""
    return " ".join(numbered(10 * n + 2, 10 * n + 1))


def section(n, tail=""):
    return f"## Topic {'abcdef'[n]}\n\n{paragraph(n)}{tail}"


def part(unit, n):
    return section(n) if unit == "section" else paragraph(n)


def as_latex(text):
    return re.sub(r"## (.*)", r"\\section{\1}", text)


def by_sections(text, make=markdown_doc):
    nlp = pipeline("section")
    return nlp(make(nlp, text))._.ordered_text


@settings(max_examples=15)
@given(st.permutations(range(4)), st.sampled_from(UNITS[1:]), st.sampled_from(["\n", "\r\n"]))
def test_a_unit_moves_whole_with_its_inside_unchanged(given_order, unit, newline):
    def text(numbers):
        inner = "\n\n### Late\n\nStep 9 ran.\n\n### Early\n\n```\n<a>\n```" * (unit == "section")
        parts = ["# Title", *(part(unit, n) + inner for n in numbers)]
        return ("\n\n".join(parts) + "\n").replace("\n", newline)

    doc = pipeline(unit)(text(given_order))
    assert doc._.ordered_text == text(range(4))
    assert "".join(s.text for s in doc._.ordered_sents).count("Step") == doc.text.count("Step")
    (best, chance), (second, _) = alternatives(doc, 2)
    assert (best, chance) == (doc._.sent_order, pytest.approx(doc._.order_confidence))
    assert second != best and sorted(second) == sorted(best)


@pytest.mark.parametrize("unit", UNITS[1:])
def test_a_unit_that_holds_a_pin_stays(unit):
    nlp = pipeline(unit)
    doc = markdown_doc(nlp, "\n\n".join(part(unit, n) for n in (4, 3, 2, 1, 0)))
    next(sent for sent in doc.sents if "31" in sent.text)._.pinned = True
    assert nlp(doc)._.ordered_text == "\n\n".join(part(unit, n) for n in (4, 3, 0, 1, 2))


@pytest.mark.parametrize("moved", UNITS)
@pytest.mark.parametrize("unit", UNITS[1:])
def test_strings_are_ordered_under_rules_and_inserted(unit, moved):
    a, b, c, d = (part(unit, n) for n in range(4))
    options = {"nlp": pipeline(moved), "unit": None if unit == moved else unit}
    assert order([c, a, "", b], **options) == [a, b, "", c]
    assert order([c, a, b], last=1, before=[(0, 2)], **options) == [c, b, a]
    assert insertion_point([a, b, d], c, **options) == 2


def test_a_model_reads_only_larger_units_at_greater_length(monkeypatch):
    pipe, kinds = (nlp := oracle_pipeline(review=[])).get_pipe("sentence_orderer"), []

    def read(sets, real=pipe.read):
        kinds.extend(isinstance(own[0].normal, Passage) for own in sets)
        return real(sets)

    monkeypatch.setattr(pipe, "read", read)
    for unit in UNITS:
        order([paragraph(2), paragraph(1)], unit=unit, nlp=nlp)
        assert {*kinds} == {unit != "sentence"}
        kinds.clear()


def test_a_list_is_one_paragraph_unless_its_items_are_paragraphs():
    assert pipeline("paragraph")(JUMBLE)._.ordered_text == JUMBLE
    text = "- {}\n- {}\n"
    doc = pipeline("paragraph")(text.format(paragraph(2), paragraph(1)))
    assert doc._.ordered_text == text.format(paragraph(1), paragraph(2))


def test_an_outline_of_bare_headings_is_ordered():
    assert by_sections("# Day 2\n# Day 3\n# Day 1\n") == "# Day 1\n# Day 2\n# Day 3\n"


@pytest.mark.parametrize(
    "heading", ["## 2. Tides", "## 2.1 Tides {#t}", "Part II: Tides\n---", "\\section*{2 Tides}"]
)
def test_a_model_never_sees_a_headings_number(heading):
    text = f"{heading}\n\nThey turn."
    assert section_text(text, read(text, "en")) == "Tides. They turn."


@pytest.mark.parametrize(
    "tail", ["\n\n```\nnever closed", "\n\n</details>", "\n\n<!-- open", "\n\n::: tip\nStep 5 ran."]
)
def test_a_section_that_leaves_markup_open_stays(tail):
    last = section(0, tail)
    assert by_sections(f"{section(2)}\n\n{section(1)}\n\n{last}") == (
        f"{section(1)}\n\n{section(2)}\n\n{last}"
    )


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("{% if beta %}", "{% endif %}"),
        ("{% if beta %}\n\nStep 29 ran.\n\n{% else %}", "{%- endif %}"),
        ("<!-- prettier-ignore-start -->", "<!-- prettier-ignore-end -->"),
        ("<!-- vale off -->", "<!-- vale on -->"),
        ("<!-- vale Style.We = NO -->", "<!-- vale Style.We = YES -->"),
        ("<!-- BEGIN_TF_DOCS -->", "<!-- END_TF_DOCS -->"),
        ("<!-- #region x -->", "<!-- #endregion x -->"),
        ("<!-- toc -->", "<!-- tocstop -->"),
        ("{{% steps %}}", "{{% /steps %}}"),
        ('{{< hint kind="x" >}}', "{{< /hint >}}"),
        ("Step 38 ran. {% if x %}", "Step 28 ran. {% endif %}"),
        ("\\ifarxiv", "\\fi"),
        ("\\begingroup", "\\endgroup"),
        ("% sentorder-off", "% sentorder-on"),
    ],
)
def test_sections_never_turn_a_pair_of_markers_round(opening, closing):
    inside = f"{section(3)}\n\n{opening}\n\n{section(2)}\n\n{closing}"
    given, wanted = (f"{inside}\n\n{section(a)}\n\n{section(b)}" for a, b in ((1, 0), (0, 1)))
    if opening[0] in "%\\":
        assert by_sections(as_latex(given), latex_doc) == as_latex(wanted)
    else:
        assert by_sections(given) == wanted


@pytest.mark.parametrize(
    "block",
    [
        "{{< figure src='a' >}}\n\n{% include x %}\n\n<!-- more on this later -->",
        "{{< hint >}}\n\nStep 28 ran.\n\n{{< /hint >}}",
        "<!-- vale off -->\n\n<!-- vale on -->",
        "```\n{% endif %} \\fi\n```",
    ],
)
def test_a_section_that_closes_what_it_opens_moves(block):
    late = section(2, f"\n\n{block}")
    assert by_sections(f"{late}\n\n{section(1)}") == f"{section(1)}\n\n{late}"


@pytest.mark.parametrize(
    "end",
    [
        "{\\small\n\\bibliographystyle{ieee}\n\\bibliography{x}\n}",
        "\\phantomsection\n\\addcontentsline{toc}{section}{Works}\n\\bibliography{x}",
        "\\endinput",
        "\\mainmatter",
    ],
)
def test_what_belongs_to_a_latex_file_stays_at_its_ends(end):
    def text(a, b):
        return as_latex(f"% !TEX root = a.tex\n{section(a)}\n\n{section(b)}\n\n{end}\n")

    assert by_sections(text(1, 0), latex_doc) == text(0, 1)


@pytest.mark.parametrize(
    "first",
    [
        "\\paragraph{Setup.} @",
        "% on the setup\n@",
        "@\n{: .warning}",
        "{: .note}\n@",
        "<!-- a -->\n@",
    ],
)
def test_a_paragraph_stays_with_its_run_in_heading_attributes_or_comment(first):
    def text(a, b):
        return "\n\n".join([first.replace("@", paragraph(3)), paragraph(a), paragraph(b)])

    nlp, make = pipeline("paragraph"), latex_doc if first[0] in "%\\" else markdown_doc
    assert nlp(make(nlp, text(2, 1)))._.ordered_text == text(1, 2)


def test_items_that_form_one_sentence_stay():
    text = "- run 3 is fine,\n- run 2 is fine, and\n- run 1 is fine.\n"
    assert pipeline("sentence")(text)._.ordered_text == text


@pytest.mark.parametrize(
    "above",
    [
        '<a class="a" id="{}"></a>\n\n',
        '<a name="{}"/>\n\n',
        '<a name="{}"></a>\n',
        "({})=\n",
        "<!-- {} goes on here -->\n",
        "{{/* {} */}}\n",
    ],
)
def test_an_anchor_moves_with_the_heading_below_it(above):
    def text(*numbers):
        return "# Title\n\n" + "\n\n".join(above.format("xyz"[n]) + section(n) for n in numbers)

    assert by_sections(text(2, 0, 1)) == text(0, 1, 2)


def test_a_banner_moves_with_the_latex_heading_below_it():
    def text(*numbers):
        own = (f"%%%%\n% {'xy'[n]}\n\\section{{Part}}\n{paragraph(n)}" for n in numbers)
        return "\n\n".join(own)

    assert by_sections(text(1, 0), latex_doc) == text(0, 1)


@pytest.mark.parametrize("heading", ["Chapter 2", "Chapter Two.", "Part IV", "Section B"])
def test_a_heading_that_is_only_a_number_is_hidden_and_labels_its_section(heading):
    late = f"## {heading}\n\nStep 9 went well."
    assert section_text(late, read(late, "en")) == "Step 9 went well."
    doc = pipeline("section")(f"{late}\n\n## Chapter 1\n\nStep 1 went well.")
    assert ordered_labels(doc, "section") == [["1", heading.split()[1].rstrip(".")]]


@pytest.mark.parametrize("label", ["Paragraph {}:", "Passage {}.", "Sentence {}:"])
def test_a_spelt_out_label_is_a_list_marker(label):
    parts = [f"{label.format(own)} {paragraph(n)}" for own, n in zip("ABC", (3, 1, 2), strict=True)]
    doc = pipeline("paragraph")("\n\n".join(parts))
    assert ordered_labels(doc, "paragraph") == [["B", "C", "A"]]


@pytest.mark.parametrize("titles", [["References"], ["5. Works Cited", "Appendix A: Data"]])
def test_closing_sections_stay_at_the_back(titles):
    back = "".join(f"\n\n## {title}\n\n{paragraph(0)}" for title in titles)
    form = "{}\n\n{}" + back
    assert by_sections(form.format(section(2), section(1))) == form.format(section(1), section(2))
    assert by_sections(f"{section(2)}{back}\n\n{section(1)}").endswith(section(2))


def test_sections_are_labelled_as_their_headings_are():
    doc = pipeline("section")(f"## A. Late\n\n{paragraph(2)}\n\n## B. Early\n\n{paragraph(1)}")
    assert ordered_labels(doc, "section") == [["B", "A"]]
    with pytest.raises(ValueError, match="unit must be"):
        ordered_labels(doc, "chapter")


@pytest.mark.parametrize(
    "text",
    [
        f"Late\n----\n{paragraph(2)}\n{section(1)}",
        f"{section(2)}\n## Early\n{paragraph(1)}\n\n<div>x</div>",
        f"#{section(2)}\n\n{section(1)}",
        f"{section(2)}\n\n> ## Early\n> {paragraph(1)}",
    ],
)
def test_no_section_moves_to_where_it_would_read_differently(text):
    assert by_sections(text) == text


def test_back_matter_stays_at_the_back():
    form = "{}\n\n{}\n\n[a]: https://example.org\n"
    assert by_sections(form.format(section(2), section(1))) == form.format(section(1), section(2))
    form = "\\begin{document}\n%s\n%s\n\\appendix\n%s\n%s\n\\bibliography{x}\n\\end{document}\n"
    a, b, c, d = (f"\\section{{Part}}\n{paragraph(n)} % note" for n in range(4))
    assert by_sections(form % (d, c, b, a), latex_doc) == form % (c, d, a, b)


def test_the_sections_of_an_unread_text_stay():
    german = "Am %d. Mai wollten wir Brot kaufen, und deshalb gingen wir alle zu dem Bäcker."
    text = f"# Tag 2\n\n{german % 2}\n\n# Tag 1\n\n{german % 1}"
    assert by_sections(text) == text


def test_the_answer_in_the_given_labels(cli):
    assert cli("order", "--labels", stdin=JUMBLE).out == "B, C, A\n"
    assert cli("order", "--labels", stdin=f"{JUMBLE}\n{JUMBLE}").out == "B, C, A\n" * 2
    assert cli("order", "--labels", stdin=" ".join(numbered(7, 5, 6))).out == "2, 3, 1\n"
    record = json.dumps({"sentences": JUMBLE.splitlines()[1:]})
    assert json.loads(cli("order", "--labels", "--json", stdin=record).out)["labels"] == [[*"BCA"]]
    for unit in UNITS[1:]:
        text = "\n\n".join(part(unit, n) for n in (3, 1, 2))
        assert cli("order", "--labels", "--unit", unit, stdin=text).out == "2, 3, 1\n"


def test_only_a_person_is_shown_the_confidence(cli, monkeypatch, tiny):
    piped = cli("order", stdin=JUMBLE)
    assert not piped.error
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    sure, unsure = cli("order", stdin=JUMBLE), cli("order", "--model", tiny, stdin=JUMBLE)
    assert sure.out == piped.out
    assert "confidence" in sure.error and "check it" not in sure.error
    assert "check it" in unsure.error


def test_a_text_without_such_units_is_named(cli):
    run = cli("order", "--unit", "section", stdin=JUMBLE)
    assert (run.code, run.out) == (0, JUMBLE) and "no two sections" in run.error


def test_the_units_task_scores_opening_runs_apart():
    """The oracle gets a text's first eight paragraphs right, and reverses the rest."""
    sentences = numbered(*range(1, 9), *range(40, 20, -1))
    sample = Sample(sentences, {"paragraphs": [*range(len(sentences))]})
    found = evaluate_units(pipeline("paragraph"), [sample] * 4)
    assert (found["openings"]["texts"], found["openings"]["tau"]) == (4, 1)
    assert found["paragraphs"]["texts"] == 12 and found["paragraphs"]["tau"] < 0
    with pytest.raises(ValueError, match="paragraphs"):
        evaluate_units(pipeline("paragraph"), [Sample(sentences, {})])
