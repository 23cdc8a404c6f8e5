"""Chunks for retrieval, and the headings and labels of sections."""

import json

import pytest
import spacy
from helpers import ORACLE, numbered
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_sentorder import chunks, latex_doc, markdown_doc

CODE = "```python\n" + "total = add(a.b, c[0])\n" * 4 + "```"
TABLE = "| a | b |\n| --- | --- |\n" + "| one | two |\n" * 2 + "| six | ten |"
BLOCKS = [
    *(CODE, TABLE, "# Title", "## Part", "- Step 1 ran.\n  - Step 2 ran.", "They are these:"),
    *(" ".join(numbered(1, 2, 101, 102)), "and so on " * 9, '"A well-known (if odd) end" — no.'),
]


def texts(spans):
    return [span.text.strip() for span in spans]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=7),
    st.integers(1, 45),
    st.sampled_from(["", "\ufeff", "\n\n"]),
)
def test_chunks_cover_the_text_within_the_limit(oracle, blocks, limit, start):
    text = start + "\n\n".join(blocks) + "\n"
    found = chunks(oracle(markdown_doc(oracle, text)), max_words=limit)
    assert "".join(chunk.text_with_ws for chunk in found) == text
    for chunk in found:
        assert 0 < len(chunk.text.split()) <= limit
        assert text[chunk.start_char : chunk.end_char] == chunk.text
    for block in (CODE, TABLE):
        if len(block.split()) <= limit:
            assert sum(chunk.text.count(block) for chunk in found) == blocks.count(block)


@pytest.mark.parametrize(
    "first, is_title",
    [
        *((own, False) for own in ("INTRODUCTION", "1. The Hive", "Chapter One", "Part I: Bees")),
        *((own, True) for own in ("BEES", "One Day in May", "I Know", "1.5 Million Bees")),
    ],
)
def test_a_plain_text_may_open_with_a_section_and_no_title(oracle, first, is_title):
    a, b = (" ".join(numbered(n, n + 1)) for n in (0, 100))
    *_, last = chunks(oracle(f"{first}\n\n{a}\n\nMETHODS\n\n{b}"), max_words=14)
    assert last._.headings == [first] * is_title + ["METHODS"]


@pytest.mark.parametrize(
    "first, later, is_title",
    [
        ("Chapter 2", "Chapter 1", False),
        ("2. The Hive", "1. Bees", False),
        ("CONCLUSION", "COST", False),
        ("Chapter 2", "2.1 Bees", True),
        ("Chapter 2", "The Hive", True),
    ],
)
def test_a_first_heading_like_the_later_ones_is_no_title(oracle, first, later, is_title):
    a, b = (" ".join(numbered(n, n + 1)) for n in (0, 100))
    *_, last = chunks(oracle(f"{first}\n\n{a}\n\n{later}\n\n{b}"), max_words=16)
    assert last._.headings == [first] * is_title + [later]


@pytest.mark.parametrize(
    "text",
    [
        "---\nsubtitle: No\ntitle: Tides: a guide\n---\nIt rose.\n\n## Neap\n\nIt fell.",
        "---\r\ntitle: 'Tides: a guide'\r\n---\r\nIt rose.\r\n\r\n# Neap\r\n\r\nIt fell.",
        "---\rtitle: Tides: a guide\r---\rIt rose.\r\r# Neap\r\rIt fell.",
        '+++\ntitle = "Tides: a guide"\n+++\n\n# Tides: a guide\n\nIt rose.\n\n## Neap\n\nIt fell.',
        "\\documentclass{article}\n% \\title{No}\n\\title[T]{Tides: a \\emph{guide}\\thanks{Us.}}\n"
        "\\begin{document}\nIt rose.\n\\section{Neap}\nIt fell.\n\\end{document}",
    ],
)
def test_a_title_outside_the_body_heads_every_chunk(oracle, text):
    found, title = chunks(oracle(text), max_words=50), "Tides: a guide"
    assert [own._.headings for own in found] == [[title], [title, "Neap"]]
    assert [own._.section_label for own in found] == [title, "Neap"]


def test_a_title_in_a_code_block_is_no_title(oracle):
    doc = oracle(markdown_doc(oracle, "```\n\\title{Tides}\n```\n\nIt rose. It fell."))
    assert doc[-2:]._.headings == []


def test_headings_cut_first_and_then_changes_of_topic(oracle):
    a, b, c = (" ".join(numbered(*range(n, n + k))) for n, k in ((0, 2), (100, 4), (200, 7)))
    doc = oracle(f"---\nx: y\n---\n# Guide\n\n## `Set_up` {{#s}}\n\n{a}\n\n## Use\n\n{b} {c}")
    found = chunks(doc, max_words=36)
    assert texts(found)[1:] == [f"## Use\n\n{b}", c] and found[0].text.strip().endswith(a)
    assert [own._.headings for own in found] == [["Guide", "Set_up"], *[["Guide", "Use"]] * 2]
    assert [own._.section_label for own in found[:2]] == ["Set_up", "Use"]
    assert texts(chunks(Doc(doc.vocab).from_bytes(doc.to_bytes()), max_words=36)) == texts(found)


@pytest.mark.parametrize(
    ("heading", "words"),
    [
        ("On *the* _tides_ and **wind**", "On the tides and wind"),
        ("Set max_word_count to 2 * 3 * 4", "Set max_word_count to 2 * 3 * 4"),
        ("Pass `*a*` or *args", "Pass *a* or *args"),
        ("***Both*** and *`code`* ##", "Both and code"),
        (r"Q&amp;A on max\_words {#faq}", "Q&A on max_words"),
        ("[Tides](https://a.org/Tide_(sea)) <small>new</small>", "Tides new"),
        ("Health { data-toc-label='H' }", "Health"),
        ("Id {/* #id */}", "Id"),
        ("Write `{#id}`", "Write {#id}"),
        ("The __init__ method of ``a`b``", "The __init__ method of a`b"),
    ],
)
def test_a_heading_loses_its_emphasis_and_nothing_else(oracle, heading, words):
    doc = oracle(markdown_doc(oracle, f"# {heading}\n\nIt rose."))
    assert doc[-2:]._.headings == [words]


@pytest.mark.parametrize(
    ("line", "words"), [("**High tides**", "High tides"), ("High\ntides\n=====", "High tides")]
)
def test_a_heading_without_hashes(oracle, line, words):
    doc = oracle(markdown_doc(oracle, f"{line}\n\nIt rose. It fell."))
    assert doc[-2:]._.headings == [words]


def test_latex_headings(oracle):
    text = "\\section{On \\emph{tides} \\& wind}\nIt rose.\n\\subsection*[N]{Neap}\nIt fell."
    found = chunks(oracle(latex_doc(oracle, text)), max_words=50)
    assert [own._.headings for own in found] == [["On tides & wind"], ["On tides & wind", "Neap"]]


def test_a_latex_heading_loses_its_notes(oracle):
    text = r"\section{Caf\'e~and \LaTeX{} in \texttt{a\_b}\footnote{Thanks.} \cite{k}} It rose."
    assert oracle(latex_doc(oracle, text))[-2:]._.headings == ["Café and LaTeX in a_b"]


@pytest.mark.parametrize("limit", range(10, 30, 3))
def test_a_table_is_cut_only_between_its_rows(oracle, limit):
    rows = ["| A | B |", "| --- | --- |", *["| one two | three four |"] * 12]
    for text in texts(chunks(oracle(markdown_doc(oracle, "\n".join(rows))), max_words=limit)):
        assert {*text.splitlines()} <= {*rows}


def test_a_lead_in_stays_with_what_it_introduces(oracle):
    doc = oracle(f"{' '.join(numbered(1, 2, 3))}\n\nRun this:\n\n{CODE}")
    assert texts(chunks(doc, max_words=22))[1] == f"Run this:\n\n{CODE}"


def test_what_is_too_long_alone_is_cut_at_its_lines_or_pauses(oracle):
    for text in texts(chunks(oracle(markdown_doc(oracle, CODE)), max_words=10)):
        assert {*text.splitlines()} <= {*CODE.splitlines()}
    found = chunks(oracle("we went up the hill and on, " * 6), max_words=20)
    assert len(found) == 3 and all(text.endswith(",") for text in texts(found))


def test_a_bad_limit_is_refused_and_a_blank_text_has_no_chunks(oracle):
    with pytest.raises(ValueError, match="max_words must be"):
        chunks(oracle("Hi."), max_words=0)
    with pytest.raises(TypeError, match="max_words must be"):
        chunks(oracle("Hi."), max_words=None)
    assert chunks(oracle(""), max_words=5) == chunks(oracle(" \n"), max_words=5) == []


def test_sections_alone_are_the_same_sections(oracle):
    nlp = spacy.blank("en")
    nlp.add_pipe("position_distribution", config={"model": ORACLE, "sections_only": True})
    for text in (" ".join(numbered(*range(20), *range(100, 120))), "One."):
        assert texts(nlp(text)._.section_spans) == texts(oracle(text)._.section_spans)
        with pytest.raises(ValueError, match="doesn't hold.*sections_only"):
            nlp(text)._.get("summary_sents")


def test_a_label_is_made_of_a_sections_own_words(oracle):
    bees = "The queen bee left on day {}. " * 3
    tax = "The income tax rose on day {}. " * 4
    doc = oracle(bees.format(0, 1, 2) + tax.format(100, 101, 102, 103))
    first, second = (section._.section_label for section in doc._.section_spans)
    assert first.startswith("queen bee") and second.startswith("income tax")
    assert len(first.split()) <= 5


def test_a_label_prefers_what_looks_like_a_noun(oracle):
    assert oracle("We wander to the harbour.")[:]._.section_label == "harbour, wander"
    assert oracle("We visited and then met Ada.")[:]._.section_label.startswith("Ada")


def test_the_command_cuts_a_text_with_no_stops(cli):
    text = "and then we all went on up the long hill " * 30
    run = cli("sections", "--max-words", 40, "--json", stdin=text)
    found = json.loads(run.out)["sections"]
    assert run.code == 0 and "".join(own["text"] for own in found) == text
    assert [own["text"] for own in found] == [text[own["start"] : own["end"]] for own in found]
    assert len(found) == 8 and max(len(own["text"].split()) for own in found) <= 40
