"""A document's structure holds even where something else has found its sentences."""

import pytest
import spacy
from helpers import oracle_pipeline
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_sentorder import chunks, make_doc

PAGE = """# Title 9

Step 8 went well. Step 7 went well.

```
x = 6. Y = 5.
```

Do these 9:

- Step 4 went well.
- Step 3 went well.
"""
ORDERED = PAGE.translate(str.maketrans("8743", "7834"))


@pytest.fixture(scope="module")
def after_sentencizer():
    nlp = oracle_pipeline()
    nlp.add_pipe("sentencizer", first=True)
    return nlp


def test_a_doc_that_lost_its_user_data_is_ordered_as_before(oracle):
    doc = oracle(PAGE)
    [stored] = DocBin(docs=[doc]).get_docs(oracle.vocab)
    assert [oracle(own)._.ordered_text for own in (PAGE, doc[:].as_doc(), stored)] == [ORDERED] * 3


@pytest.mark.parametrize(
    "text",
    [
        "Things 9\n\n1. Step {} went well.\n2. Step {} went well.\n",
        "Do 9:\n\n- Step 8 went well.\n- Step {} went well.\n- Step {} went well.\n",
        "Step 9 did.\n\n- Step {} went well.\n- Step {} went well.\n\nStep 0 did.",
        "- Step 8 did. Step 9 did.\n- Step {} did. Step {} did.\n",
        "# Head\n\nSee [step 9. Step 8](a.md) now. Step {} went well. Step {} went well.\n",
        "Note: Step {} went well. Step {} went well.\n",
        "> Step {} went well.\n> Step {} went well.\n",
        'Step 9 said, "Step 8 did. Step 7 did." Step {} did. Step {} did.',
        "Step 9 did. See Roe v Doe at 8. Step {} did. Step {} did.",
        "**Step 9 did. Step 8 did.** Step {} did. Step {} did.",
        '<a href="x">Step 9 did. Step 8 did.</a> Step 9 did. Step {} did. Step {} did.',
    ],
)
def test_a_sentencizer_leaves_the_structure_whole(after_sentencizer, text):
    assert after_sentencizer(text.format(2, 1))._.ordered_text == text.format(1, 2)


@given(st.data())
def test_no_boundaries_can_move_a_heading_a_fence_or_a_marker(oracle, data):
    doc = oracle.make_doc(PAGE)
    starts = data.draw(st.sets(st.integers(1, len(doc) - 1), min_size=1))
    for token in doc:
        token.is_sent_start = token.i in starts or not token.i
    lines = oracle(doc)._.ordered_text.splitlines()
    assert len(lines) == len(PAGE.splitlines())
    for line, old in zip(lines, PAGE.splitlines(), strict=True):
        assert line.startswith("- ") == old.startswith("- ")
        assert "Step" in old or line == old


def test_line_breaks_inside_listed_sentences_mean_nothing(oracle):
    sentences = ["# Step 3\nwent well.", "Step 2\n\nwent well.", "Step 1 did."]
    assert oracle(make_doc(spacy.blank("en"), sentences))._.sent_order == [2, 1, 0]


def test_a_heading_that_was_run_into_a_sentence_still_opens_its_section():
    nlp = oracle_pipeline(unit="section")
    nlp.add_pipe("sentencizer", first=True)
    late = "## Late\n\nIt rained. Step 8 did. Step 9 did."
    early = "## Early days\nIt was dry. Step 1 did. Step 2 did."
    doc = nlp(f"{late}\n\n{early}\n")
    assert [own._.headings for own in doc._.section_spans] == [["Late"], ["Early days"]]
    assert doc._.ordered_text == f"{early}\n\n{late}\n"
    assert not any("#" in own.text for own in doc._.summary_sents)


@given(st.data())
def test_no_boundaries_part_a_quotation_or_join_two_words(oracle, data):
    quotation = '"Step 8 did. Step 2 did."'
    doc = oracle.make_doc(f"Step 9 did. Step 7 said, {quotation} Step 1 did.")
    starts = data.draw(st.sets(st.integers(1, len(doc) - 1), min_size=1))
    for token in doc:
        token.is_sent_start = token.i in starts or not token.i
    ordered = oracle(doc)._.ordered_text
    assert quotation in ordered and sorted(ordered.split()) == sorted(doc.text.split())


def test_chunks_start_at_the_headings_inside_given_sentences(after_sentencizer):
    sections = "## One\n\nStep 1 did.\n\n", "## Why? And how?\n\nStep 2 did.\n\n- Tom\n- Rex\n\n"
    sections += "## Three\n\nStep 3 did.\n\n", "## Four\n\nStep 4 did."
    found = chunks(after_sentencizer("".join(sections)), max_words=50)
    assert [own.text_with_ws for own in found] == [*sections]


@pytest.mark.parametrize(
    "text",
    [
        "\\section{A}\nStep 9 did. Step 8 did.\n\n\\section{B}\nStep 2 did. Step 1 did.\n"
        "\\begin{itemize}\n\\item Cod\n\\end{itemize}\n\n\\end{document}\n",
        "## A\n\nIt is. Step 9 did.\n\n# Part two\n\n### C\n\nIt is. Step 1 did.\n",
    ],
)
def test_no_section_passes_what_a_given_sentence_has_swallowed(text):
    nlp = oracle_pipeline(unit="section")
    nlp.add_pipe("sentencizer", first=True)
    assert nlp(text)._.ordered_text == text
