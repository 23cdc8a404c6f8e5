"""Text from licences, books, papers and chats, whose parts only look like movable sentences."""

import textwrap

import pytest
from helpers import reversed_text

from spacy_sentorder.segment.formats import read
from spacy_sentorder.segment.revisions import revise
from spacy_sentorder.segment.tree import paragraphs

PROSE = ["text", "markdown"]
ONE, TWO = "We dug over the whole bed in the morning.", "We planted the seedlings in neat rows."
THREE, FOUR = "It rained for hours and hours on end.", "We stayed in the house."


@pytest.mark.parametrize("kind", PROSE)
@pytest.mark.parametrize(
    "entry",
    [
        "Smith, J. (2001). The life of bees. Nature, 12(3), 45–67.",
        "Doe, A. B., & van Roe, B. (2005a). Honey and wax. Oxford: Oxford University Press.",
        "Brown, Tom. Bees at Work. Penguin, 2010.",
        "Müller AB, Roe C. Wax in winter. Lancet. 2004;12(3):45-67.",
        "Ann Lee, Bo Chen, and Cy Young. 2020. Sorting bees. In Proceedings of the Hive.",
        "[1] J. Smith and A. Doe. The life of bees. Hive Press, 2001.",
        "World Bee Council. (2019). Annual report. Geneva.",
        'Brown, Tom, and Ann Lee. "Models of Bees." Wax, vol. 3, no. 2, 2020, pp. 4-9.',
        "Tom Brown and Ann Lee. Models of bees. Journal of Wax, 12(3):45–67, 2020.",
        "Brown T, Lee K. Models of bees. Lancet 2020;395:497-506.",
        "Smith J (2019) The order of bees. Springer, Berlin.",
        "García Márquez, G. (1967). The hive. Buenos Aires.",
        "Smith Jr., T. (2001). Bees. Hive Press.",
        "U.S. Department of Labor. (2019). Beekeepers. Washington.",
        "Copyright (c) 1990-2007 The Hive. All rights reserved.",
        "© 2010 Ann Lee. Some rights reserved.",
    ],
)
def test_a_reference_or_a_notice_is_fixed(entry, kind):
    form = "{} {}\n\n" + entry + "\n\n{} {}\n"
    text = form.format(ONE, TWO, THREE, FOUR)
    assert reversed_text(text, "en", kind) == form.format(TWO, ONE, FOUR, THREE)
    assert [leaf.text for leaf in read(text, "en", kind) if leaf.text] == [ONE, TWO, THREE, FOUR]


@pytest.mark.parametrize("kind", PROSE)
@pytest.mark.parametrize(
    "sentence",
    [
        "Smith and Jones (2001) found that bees dance.",
        "Washington, D.C. Mayor Lee resigned on May 5, 2010.",
        "Paris, Texas, was founded long before 1900.",
        "However, John, Ann and Bo left in 2010.",
        "Smith, Jones, and Lee studied rats, as did Brown (2019).",
        "Britain, France, and Russia went to war in August, 1914.",
        "Tom Smith and A. Doe met in Paris, 2001.",
        "Copyright 101 is a course.",
        "NASA—America's space agency—launched the probe.",
        "Copyright law changed in 1976.",
        "NASA - the agency - said nothing.",
    ],
)
def test_prose_that_resembles_them_moves(sentence, kind):
    assert reversed_text(f"{sentence} {FOUR}", "en", kind) == f"{FOUR} {sentence}"


@pytest.mark.parametrize("kind", PROSE)
@pytest.mark.parametrize(
    "prefixes",
    [
        ("[10:02] bob: ", "[10:03] ann: "),
        ("12/03/2024, 10:02 - Bob: ", "12/03/2024, 10:05 - Ann Lee: "),
        ("<alice> ", "<bob> "),
        ("LONDON (Reuters) - ", "NEW YORK, May 5 — "),
        ("§ 4 ", "§ 5 "),
        ("Section 3. Termination. ", "Section 4. Late Payment. "),
        ("Q. ", "A. "),
        ("Jo Bell: ", "Sam Roe: "),
        ("Jo McKay (CEO): ", "Maria: "),
        ("00:01 ", "[00:01:02.500] "),
        ("(CNN) -- ", "ST. LOUIS (AP) — "),
        ("✅ ", "❌ "),
        ("✅ **Pros:** ", "❌ **Cons:** "),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_what_opens_a_line_keeps_its_words(prefixes, gap, kind):
    text = f"{prefixes[0]}{ONE} {TWO}{gap}{prefixes[1]}{THREE} {FOUR}"
    lines = reversed_text(text, "en", kind).split(gap)
    for line, prefix, own in zip(lines, prefixes, [(ONE, TWO), (THREE, FOUR)], strict=True):
        assert line.removeprefix(prefix) in (" ".join(own), " ".join(own[::-1]))


def test_a_sentence_on_a_line_of_its_own_takes_its_dateline_along():
    lines = [ONE, f"LONDON (Reuters) - {TWO}", THREE, FOUR]
    assert reversed_text("\n".join(lines), "en", "text") == "\n".join(lines[::-1])


@pytest.mark.parametrize("title", ["2. Limitation of Liability. ", "2. Methods\n"])
def test_a_clauses_title_stays_first(title):
    assert reversed_text(f"{title}{ONE} {TWO}", "en", "text") == f"{title}{TWO} {ONE}"


@pytest.mark.parametrize(
    "indents",
    [("\t", ""), ("    ", ""), ("", "    "), ("", "")],
    ids=["tab", "spaces", "hanging", "none"],
)
def test_wrapped_paragraphs_need_no_blank_line(indents):
    first, second = (
        textwrap.fill(own, 60, initial_indent=indents[0], subsequent_indent=indents[1])
        for own in (f"{ONE} {TWO}", f"{THREE} {FOUR} {ONE}")
    )
    leaves = read(text := f"{first}\n{second}\n", "en")
    assert paragraphs(leaves) == [range(2), range(2, 5)]
    fixed = revise(text, leaves, {range(1): range(1, 2), range(1, 2): range(1)}, wrap=True)
    assert fixed.startswith(indents[0] + TWO) and fixed.endswith(f".\n{second}\n")


def test_a_short_line_ends_no_paragraph_inside_a_sentence():
    text = f"{ONE} It was closed, so we asked\nfor Dr.\nSmith and waited. {TWO} We\nleft."
    assert paragraphs(read(text, "en")) == [range(4)]


def test_each_numbered_title_keeps_the_line_below_it():
    items = f"Open Settings\n{ONE}", f"Enter Password\n{TWO}"
    form = "1. {}\n2. {}"
    assert reversed_text(form.format(*items), "en", "text") == form.format(*items[::-1])


@pytest.mark.parametrize(
    "text",
    [
        "We walked to the shop\n\nIt was closed\n\nkiwis were sold out",
        "We walked.   It was closed.\nWe had tea.   It was good.\n\nWe slept.   It rained.",
        "Thanks, John. I loved the film. It reminded me of Alien (1979). See you soon.",
    ],
)
def test_loosely_typed_prose_is_neither_fixed_nor_held(text):
    assert all(leaf.text and not leaf.held for leaf in read(text, "en"))


def test_capitals_are_wrapped_like_any_text():
    text = "THIS TOOL IS GIVEN TO YOU JUST AS IT IS\n"
    text += "FOR ANY USE. NO ONE WHO MADE IT CAN BE HELD TO\nBLAME."
    assert [leaf.text.split()[-1] for leaf in read(text, "en")] == ["USE.", "BLAME."]


@pytest.mark.parametrize(
    "between", ["102", "1 Smith, Wetlands, p. 14.", "1 Ibid., p. 4.\n\n102\nJ. Doe / The Hive 12"]
)
def test_a_sentence_that_a_page_break_parts_stays(between):
    form = "{} {} We sampled forty\n\n" + between + "\n\nof the sites in Europe. " + FOUR
    assert reversed_text(form.format(ONE, TWO), "en", "text") == form.format(TWO, ONE)


def test_rows_and_verse_stay():
    form = "{} {}\n\nRegion\tNote\nNorth\tUp a lot. New shop.\nSouth\tFlat. Wet.\n\n" + FOUR
    assert reversed_text(form.format(ONE, TWO), "en", "text") == form.format(TWO, ONE)
    verse = (
        "The wind is low on all the hills tonight.\nThe lamps are out;\nNo one sees me\nGo down."
    )
    assert reversed_text(verse, "en", "text") == verse


def test_bullets_below_lines_do_not_merge_them():
    text = f"{ONE} {TWO}\n{THREE} {FOUR}\n• One point\n• Another point\n• A last point"
    assert reversed_text(text, "en", "text").startswith(f"{FOUR} {THREE}\n{TWO} {ONE}\n•")


@pytest.mark.parametrize("kind", PROSE)
@pytest.mark.parametrize(
    "sentence",
    ["The sign said 「止まれ。」 and we stopped.", "She said 你好。 and left.", f"{ONE}\u200b"],
)
def test_foreign_and_invisible_marks(sentence, kind):
    assert reversed_text(f"{sentence} {FOUR}", "en", kind) == f"{FOUR} {sentence}"


def test_a_stop_before_a_notes_number_is_not_doubled():
    assert reversed_text(f"{ONE} They were drained.2,3", "en", "text").count(".") == 2
