import textwrap

import pytest
import spacy
from helpers import assert_same_characters
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentorder import make_doc
from spacy_sentorder.annotations.sentences import find_leaves, find_sentences
from spacy_sentorder.segment import tree
from spacy_sentorder.segment.formats import read
from spacy_sentorder.segment.normalization import normalize
from spacy_sentorder.segment.revisions import revise
from spacy_sentorder.segment.writer import placed, write

blank = spacy.blank("en")
PROSE = [
    "Dr. Smith flew from New York to Washington on Jan. 5 to see Mr. Jones.",
    '"Why did you come so far?" asked J. K. Brown, who had waited since May 12.',
    "The fare was $3.50 - a trifle, e.g. for Anna or for Paul Green.",
    "(It was late.)",
    "“Nobody minded,” she said.",
]
SHOP = ["It was closed.", "We walked to the shop.", "So we went home."]


def split(text):
    doc = blank(text) if isinstance(text, str) else text
    return [" ".join(sentence.text.split()) for sentence in find_sentences(doc)]


def find_paragraphs(doc, sentences):
    return tree.paragraphs(find_leaves(doc))


def rebuild_text(doc, order):
    return write(
        doc.text, find_leaves(doc), placed([range(i, i + 1) for i in sorted(order)], order)
    )


def paragraphs(text):
    doc = blank(text)
    return [len(paragraph) for paragraph in find_paragraphs(doc, find_sentences(doc))]


@pytest.mark.parametrize("separator", [" ", "  ", "\n", "\r\n", "\r", "\n\n", " \n\t", "\u00a0"])
def test_abbreviations_and_quotes(separator):
    assert split(separator.join(PROSE)) == PROSE
    assert split("\ufeff" + separator.join(PROSE) + separator) == PROSE


@pytest.mark.parametrize("width", range(24, 125, 3))
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wraps(width, newline):
    text = newline.join(textwrap.wrap(" ".join(PROSE), width))
    assert split(text) == PROSE
    assert paragraphs(text) == [len(PROSE)]


@pytest.mark.parametrize(
    "lines",
    [
        ["It was closed", "We walked to the shop", "So we went home"],
        ["it was closed", "we walked to the shop", "so we went home"],
        ["It was closed.", "We walked all the way to the shop", "So we went home."],
        ["He lives in the U.S.", "Smith does not.", "She got an A.", "Mum was glad."],
        ["His wife wanted a shake", "He grabbed his keys and ran out", "He drove home", "Yum!"],
        ["We had a day out", "We walked all the way to the shop in the rain."],
    ],
)
def test_one_sentence_a_line(lines):
    assert split("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is on page 4.", "Did\nJones see it?"],
        ["It is in Eq.\n4.", "We saw it in the book that he wrote."],
        ["Is it in Eq. 4?", "We saw\nJones do it."],
        ["The mill is old.[1]", '"Go.\nNow," she said.'],
    ],
)
def test_one_short_wrap_in_running_prose(sentences):
    assert len(find_sentences(blank(" ".join(sentences)))) == 2


@pytest.mark.parametrize("lines", ["1. Why\nWe built it.", "I said no.\n30 people left."])
def test_a_line_that_only_looks_unfinished(lines):
    assert len(find_sentences(blank(lines))) == 2


def test_a_wrap_before_a_name_among_whole_lines():
    lines = [
        "It was closed.",
        "The repairs to the roof were paid for by the National Heritage Fund.",
        "We left.",
    ]
    assert split("\n".join(textwrap.fill(line, 60) for line in lines)) == lines


MARKERS = [
    *([bullet] * 3 for bullet in ["- ", "* ", "+ ", "• ", "•", "– ", "  - ", "- [ ] "]),
    *([form % label for label in "123"] for form in ["%s. ", "%s) ", "(%s) ", "[%s] ", "%s.\t"]),
    *([form % label for label in "abc"] for form in ["%s. ", "%s) ", "(%s) "]),
    ["A. ", "B. ", "C. "],
    ["i. ", "ii. ", "iii. "],
    ["I. ", "II. ", "III. "],
    ["3. ", "1. ", "2. "],
    ["1.", "2.", "3."],
    *([form % label for label in "123"] for form in ["%s: ", "%s ", "%s.) ", "%s - ", "1.%s "]),
    *([form % label for label in "123"] for form in ["**%s.** ", "Step %s: ", "%s)"]),
    ["-"] * 3,
]


@pytest.mark.parametrize("markers", MARKERS, ids="".join)
@pytest.mark.parametrize("stop", [".", ""])
def test_markers_are_hidden_and_stay_in_place(markers, stop):
    items = [sentence[:-1] + stop for sentence in SHOP]

    def listed(sentences):
        return [marker + sentence for marker, sentence in zip(markers, sentences, strict=True)]

    for doc in (blank("\n".join(listed(items))), make_doc(blank, listed(items))):
        assert split(doc) == items
    rebuilt = rebuild_text(blank("\n".join(listed(items))), [1, 0, 2])
    assert rebuilt == "\n".join(listed([items[1], items[0], items[2]]))


@pytest.mark.parametrize(
    "text",
    [
        "1. It was closed. 2. We walked to the shop. 3. So we went home.",
        "(a) It was closed. (b) We walked to the shop. (c) So we went home.",
        "3. It was closed. 1. We walked to the shop. 2. So we went home.",
        "i. It was closed. ii. We walked to the shop. iii. So we went home.",
        "- It was closed. We walked\n  to the shop.\n- So we went home.",
        "1. It was closed.\n\n2. We walked to the shop.\n\n3. So we went home.\n",
    ],
)
def test_list_layouts(text):
    assert split(text) == SHOP


@pytest.mark.parametrize("indent", ["", "   "])
@pytest.mark.parametrize("width", [30, 45, 60])
def test_wrapped_list_items(indent, width):
    items = [f"{number}. {sentence}" for number, sentence in enumerate(PROSE, 1)]
    assert (
        split("\n".join(textwrap.fill(i, width, subsequent_indent=indent) for i in items)) == PROSE
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["J. Smith left early.", "A. Lincoln spoke."],
        ["A. A. Milne wrote it.", "B. B. King sang it."],
        ["D. melanogaster was infected.", "E. coli was grown.", "A. thaliana was not."],
        ["1 cup is enough.", "2 eggs are too.", "3 People came."],
        ["12.", "That was not enough."],
        ["3.5 million came.", "-5 is cold.", "1984 is a novel."],
    ],
)
def test_what_only_looks_like_a_marker_is_kept(lines):
    assert split("\n".join(lines)) == split(make_doc(blank, lines)) == lines


@pytest.mark.parametrize(
    "sentences",
    [
        ["B. Franklin then replied.", "A. Lincoln spoke first."],
        ['The screen is 13" wide.', "We liked it.", 'The other is 15" wide.'],
        ['He said "I am 15" twice.', "We laughed.", 'Then he said "no".'],
        ["Music in the '90s was loud.", "We liked it.", "The students' band played."],
        ["It broke :( at once.", "We mended it.", "It works :) again."],
    ],
)
def test_lookalikes_in_prose(sentences):
    assert split(" ".join(sentences)) == sentences


def test_a_list_after_a_colon():
    assert split("Sort these: 1. It was closed. 2. We left.") == [
        "Sort these:",
        SHOP[0],
        "We left.",
    ]


def test_a_divider_is_not_read():
    assert split("It was closed.\n\n* * *\n\nWe left.") == [SHOP[0], "", "We left."]


def test_a_stranded_opening_quote_goes_with_its_sentence():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    doc = nlp('It was closed. "Go home," she said. (We did.)')
    assert rebuild_text(doc, [2, 1, 0]) == '(We did.) "Go home," she said. It was closed.'


def test_given_boundaries_are_respected():
    sentences = ["One. Two.", "and then", "Dr."]
    assert split(make_doc(blank, sentences)) == sentences
    assert split(make_doc(blank, sentences[:1])) == sentences[:1]


def test_markers_are_hidden_after_another_splitter():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    for marker in ("- ", "1. ", "(a) "):
        doc = nlp("\n".join(marker + sentence for sentence in SHOP))
        assert [text for text in split(doc) if text] == SHOP


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("We left. It rained.\n\nWe ran.\n \nWe hid. We slept.", [2, 1, 2]),
        ("We left. It rained.\r\nWe ran. We hid. We slept.", [2, 3]),
        ("We left.\nIt rained.\nWe ran. We hid.", [4]),
        ("- We left. It rained.\n- We ran. We hid.", [2, 2]),
        ("", []),
    ],
)
def test_paragraphs(text, sizes):
    assert paragraphs(text) == sizes


@pytest.mark.parametrize(
    "typed",
    [
        "He said “it’s (nearly) over”, twice.",
        "He said `` it 's ( nearly ) over '' , twice .",
        'He said "it\'s\n  (nearly) over", twice',
    ],
)
def test_typography_is_hidden_from_the_model(typed):
    assert normalize(typed) == 'He said "it\'s (nearly) over", twice.'


def test_a_stray_quote_is_hidden_from_the_model():
    assert normalize('"We left.') == normalize("We left.”") == "We left."


fragments = st.sampled_from(
    ["We left", "it", "Dr.", ". ", "?", '"', "“", "(", ")", "\n", "\r\n", "\n\n", " ", "\t", "- "]
    + ["1. ", "2. ", "a.", "b.", "\ufeff", "\x00", "\x0c", "\u2028", "。", "é", "😀"]
)


@given(st.lists(fragments, max_size=40).map("".join) | st.text(), st.randoms())
def test_no_character_is_lost_and_only_a_stop_is_added(text, rng):
    doc = blank(text)
    sentences = find_sentences(doc)
    order = list(range(len(sentences)))
    assert rebuild_text(doc, order) == text
    assert [i for paragraph in find_paragraphs(doc, sentences) for i in paragraph] == order
    rng.shuffle(order)
    assert_same_characters(rebuild_text(doc, order), text)


@pytest.mark.parametrize("form", ["**{}**", "_{}_", "<b>{}</b>", "\x1b[32m{}\x1b[0m"])
def test_markup_that_closes_after_a_stop_stays_with_its_sentence(form):
    sentences = [form.format("It was closed."), "We went home.", form.format("It rained!")]
    assert [sentence.text for sentence in find_sentences(blank(" ".join(sentences)))] == sentences


def test_colours_and_control_characters_are_hidden_from_the_model():
    assert normalize("\x1b[1;32mWe left.\x1b[0m\x00") == "We left."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "- Go 3.\n    - Go 9.\n    - Go 8.\n- Go 1.",
            "- Go 1.\n- Go 3.\n    - Go 8.\n    - Go 9.",
        ),
        ("1. Go 3\na) Go 0\nb) Go 5\n2. Go 1", "1. Go 1\n2. Go 3\na) Go 0\nb) Go 5"),
        ("• Go 3.\n\t◦ Go 0.\n\n• Go 1.", "• Go 1.\n\n• Go 3.\n\t◦ Go 0."),
        ("1. Go 4. Go 3.\n2. Go 1.", "1. Go 1.\n2. Go 3. Go 4."),
        ("> Go 2 and\n> on. Go 1 and\n> on.", "> Go 1 and\n> on. Go 2 and\n> on."),
        (
            "Jo 9 wrote:\n> Go 4. Go 3.\n>> Go 2. Go 1.\n\nGo 6. Go 0.\n-- \nJo 9. Al 8.",
            "Jo 9 wrote:\n> Go 3. Go 4.\n>> Go 1. Go 2.\n\nGo 0. Go 6.\n-- \nJo 9. Al 8.",
        ),
        ("Go 2 to the har-\n\nbour now. Go 1.", "Go 1. Go 2 to the har-\n\nbour now."),
        ("Go 2 to the\n\nharbour now. Go 1.", "Go 1. Go 2 to the\n\nharbour now."),
        ("Go 3. Go 1. Go 2", "Go 1. Go 2. Go 3."),
        ("Go 2. Go 1. Go 3", "Go 1. Go 2. Go 3"),
        ("Go 3. Go 2. Go 1,", "Go 2. Go 3. Go 1,"),
        ("AL: Go 4. Go 3.\nBob: Go 2. Go 1.", "AL: Go 3. Go 4.\nBob: Go 1. Go 2."),
        ("From: 9\nTo: 8\nRe: 7?\n\nGo 2. Go 1.", "From: 9\nTo: 8\nRe: 7?\n\nGo 1. Go 2."),
        ("Step 9. Go 2. Go 1.", "Step 9. Go 1. Go 2."),
        ("Note: Go 2. Go 1.", "Note: Go 1. Go 2."),
        ("Methods: Go 2. Results: Go 1.", "Results: Go 1. Methods: Go 2."),
        ("Go 2. Go 1.\n\n    rm 9\n    make 8", "Go 1. Go 2.\n\n    rm 9\n    make 8"),
        ("Go 4. Go 3.\n\nGo 2. Go 1. Go 5.", "Go 1. Go 2. Go 5.\n\nGo 3. Go 4."),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_structure_survives_ordering(oracle, text, expected, newline):
    doc = oracle(text.replace("\n", newline))
    assert doc._.ordered_text == expected.replace("\n", newline)


def test_the_model_reads_whole_words_and_no_quote_marks():
    assert split("> We saw the har-\n> bour today. It\n> rained.") == [
        "We saw the harbour today.",
        "It rained.",
    ]


def test_the_last_sentence_gains_its_stop_after_another_splitter_too(oracle):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    assert oracle(nlp("Go 3. Go 1. Go 2"))._.ordered_text == "Go 1. Go 2. Go 3."


DUG = "The garden was dug over in the spring by the two of us and our\nneighbour."
PLANTED = "We planted the seedlings in three neat rows along the southern\nwall."
WATERED = "Then we watered them all and went home for the rest of the day."


def with_last_two_swapped(text):
    leaves = read(text, "en", "text")
    units = [range(i, i + 1) for i in (len(leaves) - 2, len(leaves) - 1)]
    return revise(text, leaves, placed(units, [1, 0]), wrap=True)


@pytest.mark.parametrize("address", ["https://example.org/plan", "www.example.org/plan/"])
@pytest.mark.parametrize("lead", ["The plan of all the beds is here:", "The plan is named below."])
def test_an_address_on_its_own_line_ends_there(address, lead):
    text = f"{DUG} {lead}\n{address}\n{PLANTED} {WATERED}\n"
    *_, link, planted, _ = read(text, "en", "text")
    assert planted.text == PLANTED
    assert (link.held or not link.text) and not link.stop
    assert f"\n{address}\nThen we watered" in with_last_two_swapped(text)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_paragraph_is_wrapped_around_a_line_that_ends_in_two_spaces(newline):
    text = f"{DUG} It took us the whole of a very wet week.  \n{PLANTED} {WATERED}\n"
    lines = with_last_two_swapped(text.replace("\n", newline)).split(newline)
    assert lines[1].endswith("week.  ") and lines[2].startswith("Then we watered")
    assert max(map(len, lines)) <= max(map(len, text.splitlines()))
