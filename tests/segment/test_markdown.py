"""Titles and Markdown. The model here sorts sentences by their numbers."""

import pytest
from helpers import assert_same_characters
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from spacy.tokens import Doc, DocBin

from spacy_sentorder import make_doc, markdown_doc, order
from spacy_sentorder.annotations.findings import stored_findings
from spacy_sentorder.annotations.sentences import find_sentences
from spacy_sentorder.segment.formats import read

DRAFT = """\
---
title: Go 9. Go 8.
---

# Go 7. Go 6.

Go 2 with `a. B` now. **Go 1.** Go [3. See](http://x.org/a.B "T. T") too.[^1]

*Go 4. Go 0.*

```python
go(9). Go(8).
```

| Go 9. | b |
|---|---|
| Go 8. | c |

Go 6. Go 5. Do these 0:

1. Go 12
2. Go 11
3. Go 14. Go 13.
   - [ ] Go 16.
   - [ ] Go 15.

> Go 18 and
> on. Go 17.

    Go 9. Go 8.

![Go 9. Go 8.](a.png)

<div>Go 9. Go 8.</div>

[^1]: Go 9. Go 8.
"""
CHANGES = {
    "Go 2 with `a. B` now. **Go 1.**": "**Go 1.** Go 2 with `a. B` now.",
    "Go 6. Go 5.": "Go 5. Go 6.",
    "Go 12\n2. Go 11\n3. Go 14. Go 13.": "Go 11\n2. Go 12\n3. Go 13. Go 14.",
    "Go 16.\n   - [ ] Go 15.": "Go 15.\n   - [ ] Go 16.",
    "Go 18 and\n> on. Go 17.": "Go 17. Go 18 and\n> on.",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_only_markdown_prose_moves(oracle, newline, mark):
    expected = DRAFT
    for before, after in CHANGES.items():
        expected = expected.replace(before, after)
    text, expected = (mark + each.replace("\n", newline) for each in (DRAFT, expected))
    for doc in (oracle(text), oracle(markdown_doc(oracle, text))):
        assert doc._.ordered_text == expected
        # A check leaves the last sentence above a list or code, which it may introduce.
        kept = expected.replace("Go 13. Go 14.", "Go 14. Go 13.").replace("Go 17. Go 18", "Go 18")
        assert doc._.revised_text == kept.replace("> on.", "> on. Go 17.")


def test_the_model_reads_words_without_markup(oracle):
    read = [s.text for s in find_sentences(markdown_doc(oracle, DRAFT)) if s.text]
    assert read[:4] == ["Go 2 with a. B now.", "Go 1.", "Go 3. See too.", "Go 4. Go 0."]
    assert not any("9" in text or "7. " in text for text in read)


@pytest.mark.parametrize(
    "title",
    [
        "A Day Out\n",
        "A Day Out in the Hills\n\n",
        "Notes\r\n",
        "\ufeffTRIP\n\n",
        "# Trip\n",
        "Sort these:\n",
        "Trip\n====\n\n",
    ],
)
@pytest.mark.parametrize("separator", [" ", "\n", "\n\n"])
def test_a_title_stays_on_top_and_changes_no_score(nlp, title, separator):
    body = separator.join(["Third cats ran.", "First dogs slept.", "Second birds sang."])
    plain, titled = nlp(body), nlp(title + body)
    assert titled._.ordered_text == title + plain._.ordered_text
    assert titled._.ppd_order[0] == 0
    assert titled._.ppd_coherence == plain._.ppd_coherence
    assert titled._.order_coherence == pytest.approx(plain._.order_coherence)


@pytest.mark.parametrize(
    "text",
    [
        "Then we went on to stop 3\nWe went to stop 1.\nWe went to stop 2.",
        "Stop 3\nStop 1\nStop 2",
        "Stop 3\n\nStop 1\n\nStop 2",
        "- Stop 3\n- Stop 1.\n- Stop 2.",
    ],
)
def test_a_first_line_that_is_no_title_moves(oracle, text):
    assert oracle(text)._.sent_order == [1, 2, 0]


def test_a_long_title_is_known_by_its_blank_line(oracle):
    title = "What we did on day 9 of the trip\n\n"
    assert oracle(title + "Go 2.\nGo 1.")._.ordered_text == title + "Go 1.\nGo 2."


def test_no_sentence_crosses_a_heading(oracle):
    doc = oracle("Go 4. Go 3.\n\nThe next part\n\nGo 2. Go 1.")
    assert doc._.ordered_text == "Go 3. Go 4.\n\nThe next part\n\nGo 1. Go 2."


@pytest.mark.parametrize(
    "form",
    [
        "{}\n![A cat 0](a.png)\n",
        "{}\n$$\nx = 3\n\ny = 0\n$$\n",
        "{}\n[^a]: Note 9.\nMore 0.",
        "{}\n{{% include 0 %}}\n",
        "---\n\ntitle: 3. Foo\n\nc: 0\n\n---\n{}",
        "My Title 5\n\n{}",
        "**Part 9**\n\n{}\n\n**Part 8**\n\nGo 0.",
        "Why 9 Lives?\n\n{}",
        "1984\nBy Jo 5\n\n{}",
        "Dear Sam 9,\n{}\nBest wishes\nJo",
        "1. Part 9\n\n{}\n\n2. Part 8\n\nGo 0.",
        "{} Do step 0 like so:\n\n- Go 0.",
        "{}\n\n## Tasks\n\n- [x] Go 9.\n- [ ] Go 8.",
    ],
)
def test_what_surrounds_prose_stays(oracle, form):
    text, expected = form.format("Go 2. Go 1."), form.format("Go 1. Go 2.")
    assert oracle(markdown_doc(oracle, text))._.ordered_text == expected
    if "[" not in form and "$" not in form and "%" not in form:
        assert oracle(text)._.ordered_text == expected


@pytest.mark.parametrize(
    ("first", "second", "separator"),
    [
        ("Go 1.", "Go 2. ![A cat](a.png)", " "),
        ("Go 1.", "Go 2 with $a. B_1$ in it.", " "),
        ("<b>Go 1.</b>", "<b>Go 2.</b>", " "),
        ("Go 1.", "Go 2.", "\\\n"),
        ("Go 1.", "Go 2 is at https://a.b/c.", " "),
        ("Go 1.", "*" + "Go 2 on and on. " * 200 + "Go 0.*", " "),
    ],
)
def test_inline_markup_moves_with_its_sentence(oracle, first, second, separator):
    doc = oracle(markdown_doc(oracle, second + separator + first))
    assert doc._.ordered_text == first + separator + second


@pytest.mark.parametrize(
    "form", ["a. {}\n\nb. {}\n\nc. {}", "A. {}\nB. {}\nC. {}", "o\t{}\no\t{}\no\t{}"]
)
def test_lettered_lists_keep_their_letters(oracle, form):
    items = ["Élodie did step 1.", "2 people came.", "Go 3."]
    for doc in (markdown_doc(oracle, form.format(*items[::-1])), form.format(*items[::-1])):
        assert oracle(doc)._.ordered_text == form.format(*items)


def test_indented_plain_text_is_not_code(oracle):
    assert oracle("Trip\n====\n\n    Go 2. Go 1.")._.ordered_text == "Trip\n====\n\n    Go 1. Go 2."


def test_given_sentences_have_no_title(oracle):
    lines = ["Stop 3\n\n", "# Stop 1.\n", "Stop 2.\n"]
    assert order(lines, nlp=oracle) == [lines[1], lines[2], lines[0]]
    assert all(sentence.text for sentence in find_sentences(make_doc(oracle, lines)))


def test_the_layout_survives_storing_and_merging(oracle):
    doc = oracle(DRAFT)
    [stored] = DocBin(docs=[doc], store_user_data=True).get_docs(oracle.vocab)
    assert stored._.ordered_text == doc._.ordered_text
    assert oracle(Doc.from_docs([doc, doc]))._.ordered_text == 2 * doc._.ordered_text


fragments = st.sampled_from(
    [
        "Go 1. ",
        "Go 2.",
        "Go 3 ",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "# ",
        "- ",
        "1. ",
        "> ",
        "```",
        "`",
        "*",
    ]
    + [
        "**",
        "[",
        "](a)",
        "|",
        "---",
        "    ",
        "\t",
        "\\",
        "<b>",
        "\ufeff",
        "\x00",
        "\x0c",
        "。",
        ":",
        "•",
    ]
)


@settings(max_examples=400)
@example("Go 1. Go 2.    Go 1. \nGo 1. ")
@example("Go 1. Go 2.\nGo 1. \n\nGo 1. ")
@given(st.lists(fragments, max_size=30).map("".join))
def test_no_character_is_lost_and_only_a_stop_is_added(oracle, text):
    doc, raw = oracle(markdown_doc(oracle, text)), oracle(text)
    assert sorted(doc._.ordered_text) == sorted(text)
    assert_same_characters(raw._.ordered_text, text)
    for own in (doc, raw):
        texts = own._.revised_text, text
        # A sentence that joins another paragraph takes that paragraph's spacing.
        if any(finding.side and not finding.placements for finding in stored_findings(own)):
            texts = ["".join(each.split()) for each in texts]
        assert_same_characters(*texts)
        assert own is raw or len(texts[0]) == len(texts[1])


@given(
    st.lists(
        st.sampled_from(
            [
                "Go %d.",
                "*Go %d.*",
                "`Go %d. Go.` Yes.",
                "[Go %d.](a)",
                "**Go %d. Go on.**",
                "Go %d\non.",
            ]
        ),
        max_size=6,
    ),
    st.sampled_from([" ", "\n", "\n\n", "\n- ", "\n> ", "\n\n## H\n"]),
)
def test_ordering_keeps_the_markup(oracle, forms, separator):
    def tags(source):
        return sorted(part.partition(">")[0] for part in MarkdownIt().render(source).split("<"))

    text = separator.join(form % (9 - i) for i, form in enumerate(forms))
    assert tags(oracle(markdown_doc(oracle, text))._.ordered_text) == tags(text)


@pytest.mark.parametrize(
    "form",
    [
        "```\n[^1]: A note.\n```\n\n{}\n\n```\nrm 9\nmake 8\n```",
        "```sql\nAS $$\n1;\n$$ x;\n```\n\n{}\n\n```\nrm 9\nmake 8\n```",
        "Term 9\n: {}",
        "**Note:** {}",
        "**Note**: {}",
        "<b>Step 9:</b> {}",
        "Warning: {}",
        "**The price is 9.** {}",
        "{}\n% Go 9. Go 8.\nGo 0.",
        "(go-9)=\n{}\n\n+++\n\nGo 0.",
        '!!! note "Go 9. Go 8."\n\n    {}',
        "> [!NOTE]\n> {}",
        "::: tip Go 9. Go 8.\n{}\n:::",
        ":::{{code-block}}\nGo 9. Go 8.\n:::\n\n{}",
        "+++\na = 'Go 9. Go 8.'\n\nb = 'Go 7. Go 6.'\n+++\n\n{}",
        "import A from './9'\nexport const b = 'Go 9. Go 8.'\n\n{}\n\n{{/* Go 9. Go 8. */}}",
        "{{% highlight c %}}\nGo 9. Go 8.\n\nGo 7. Go 6.\n{{% endhighlight %}}\n\n{}",
        "{{{{< highlight c >}}}}\n\nGo 9. Go 8.\n\n{{{{< /highlight >}}}}\n\n{}",
        "\\begin{{align}}\nGo 9. Go 8.\n\\end{{align}}\n\n{}",
        "{}\n{{: .note}}",
        "{} <!-- Go 9. Go 8. -->",
        "{} Go 0 has no stop",
        "{} Run step 0 so:\n\nGo 0.",
        "{}\n\nGo 9. Do it so:\n\nGo 8. Go 9.\n\nGo 0. Go 3.",
        "{} Go 0 to step\n1.",
        "*Proof 9.* {}",
        "Figure 9. {}",
        "Table: {}",
        "**Q:** {}\n**A:** Go 0.",
        "Title: Go 9\nDate: 8\nSummary: Go 7.\n\n{}",
        "Status:: 9\n{}",
        "%%\nGo 9. Go 8.\n\nGo 7.\n%%\n{}",
        "{} %%Go 9. *Go* 8.%%",
        "Go 9 <b>on. Go 8.\n\n{}",
    ],
)
def test_extensions_and_labels_keep_their_form(oracle, form):
    doc = oracle(markdown_doc(oracle, form.format("Go 2. Go 1.")))
    assert doc._.ordered_text == form.format("Go 1. Go 2.")


def test_paired_html_moves_whole_in_raw_text_too(oracle):
    linked = '<a href="x.html">Go 2. Go 0.</a>'
    assert oracle(f"{linked} Go 1.")._.ordered_text == f"Go 1. {linked}"
    page = "<h1>Trip 9</h1>\n<p>Go 2. Go 1.</p>\n"
    assert oracle(page)._.ordered_text == page


@pytest.mark.parametrize(
    ("line", "heads"), [("The chart will look like this", False), ("**Basic usage**", True)]
)
def test_beside_real_headings_only_a_line_like_a_title_is_one(line, heads):
    leaves = read(f"# Charts\n\nGo 1. Go 2.\n\n{line}\n\nGo 3. Go 4.\n", "en", "markdown")
    assert bool(leaves[3].heading) == heads and not leaves[3].text
