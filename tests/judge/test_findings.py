"""What a check finds, on a model that knows the truth."""

import json

import pytest
import srsly
from helpers import numbered, oracle_pipeline
from spacy.tokens import DocBin

from spacy_sentorder.annotations.boundaries import latex_doc, markdown_doc
from spacy_sentorder.annotations.findings import stored_findings, with_moves
from spacy_sentorder.judge.repeats import find_repeats
from spacy_sentorder.segment.formats import read
from spacy_sentorder.training.calibration import calibrate
from spacy_sentorder.training.samples import Sample

CODE = "```\nrun\n```"
FIRST = "The server keeps a copy of each file that it sends."


@pytest.fixture(scope="module")
def check():
    nlp = oracle_pipeline(reorder=False, review=["moves"])
    nlp.remove_pipe("position_distribution")
    return nlp


def prose(*paragraphs):
    return "\n\n".join(p if isinstance(p, str) else " ".join(numbered(*p)) for p in paragraphs)


def found(doc):
    return [(own.kind, own.span.text.strip()) for own in doc._.order_findings]


def test_each_kind_has_its_sentence_and_survives_saving(check):
    stray = "Penguins breed on 900 icy shores."
    doc = check(prose([3, 1, 2], f"{prose([4, 5])} {stray} {prose([6])}", [7, 8, 8]))
    expected = [("misplaced", prose([3])), ("off-topic", stray), ("repeated", prose([8]))]
    [stored] = DocBin(docs=[doc], store_user_data=True).get_docs(check.vocab)
    assert found(doc) == found(stored) == expected
    moved, *others = stored._.order_findings
    assert (moved.move.source, moved.move.target, moved.side) == (0, 2, "after")
    assert [moved.move] == stored._.order_moves and not any(own.move for own in others)
    assert stored._.revised_text == doc.text.replace(prose([3, 1, 2]), prose([1, 2, 3]))


def test_a_sentence_goes_to_another_paragraph_of_its_section_only(check):
    doc = check(prose([103, 1, 2, 3], [100, 101, 102]))
    assert doc._.revised_text == prose([1, 2, 3], [100, 101, 102, 103])
    assert doc._.order_findings[0].message.endswith("it belongs with the paragraph at line 3")
    apart = check(prose([103, 1, 2, 3], "# Next", [100, 101, 102]))
    assert apart._.revised_text.endswith(prose("# Next", [100, 101, 102]))


def test_swapped_steps_take_their_code_and_leave_their_numbers(check):
    def procedure(*numbers):
        steps = [f"{prose([n])}{f' Run:{chr(10) * 2}{CODE}' * (n == 4)}" for n in numbers]
        return "\n\n".join(f"{i}. " + s.replace("\n`", "\n   `") for i, s in enumerate(steps, 1))

    wrong, right = (
        procedure(*o).replace("\nrun", "\n   run") for o in ([4, 2, 3, 1], [1, 2, 3, 4])
    )
    doc = check(wrong)
    assert doc._.revised_text == right
    reasons = {own.message.split('": ')[-1] for own in doc._.order_findings}
    assert reasons == {"steps 1 and 4 seem to be swapped"}


@pytest.mark.parametrize(
    "end",
    [
        f":\n\n{CODE}",
        f".\n\n{CODE}",
        ":\n\n  ```\n  run\n  ```",
        ":\n  - Go to 5.\n  - Go to 6.",
        ":\n\n    $ curl",
        ".\n  - Go to 5.",
        ".\n\n> Mind step 5.",
        f".\n\n<!-- prettier-ignore -->\n{CODE}",
    ],
)
def test_the_last_step_stays_above_what_is_too_little_indented(check, oracle, end):
    text = (
        f"# Do\n\n1. Step 3 is fine.\n2. Step 2 is fine.\n3. Step 4 is fine.\n4. Step 1 runs{end}"
    )
    doc = check(text)
    for new in (doc._.revised_text, *[oracle(text)._.ordered_text] * end.startswith(":")):
        assert f"Step 1 runs{end}" in new and new.index("Step 2") < new.index("Step 3")


def test_a_step_of_plain_text_stays_above_its_command(check, oracle):
    text = "Setup\n\n1. Step 2 ran.\n2. Step 3 ran.\n3. Run 1 so:\n\n$ make\n\n4. Step 4 ran."
    assert check(text)._.revised_text == oracle(text)._.ordered_text == text


def test_wrapping_keeps_the_paragraphs_of_a_footnote(check):
    note = "\\footnote{It is one.\n\nIt is two.}"
    text = f"Step 3 went very well indeed. Step 1\nwent well{note} and was soon done. "
    text += "Step\n2 went well."
    doc = check(latex_doc(check, text))
    assert found(doc) and note in with_moves(doc, stored_findings(doc), wrap=True)


def test_steps_that_are_all_numbered_1_are_not_named_by_number(check):
    [own] = check("".join(f"1. {step}\n" for step in numbered(2, 1, 3, 4)))._.order_findings
    assert own.message.endswith("it reads like the start of its procedure")


@pytest.mark.parametrize(
    "text",
    [
        prose("Step 2 is fine. Step 1 needs these:", "- Go to 3.\n- Go to 4."),
        prose("Step 2 is fine. Step 1 runs this.", CODE),
        prose("**Step 3 comes now.** Step 1 is fine. Step 2 is fine."),
        prose(CODE, "This command is step 3. Step 1 is fine. Step 2 is fine."),
    ],
)
def test_a_lead_in_is_never_parted_from_what_it_introduces(check, text):
    assert found(check(text)) == []


@pytest.mark.parametrize(
    ("before", "between", "flagged"),
    [
        ("", "", [3, 6]),
        ("<!-- sentorder-ignore -->", "", [6]),
        ("<!-- sentorder-ignore repeated -->", "", [3, 6]),
        ("{/* sentorder-ignore misplaced */}", "", [6]),
        ("", "<!-- sentorder-ignore-file -->", []),
        ("", "<!-- sentorder-off -->", [3]),
        ("<!-- sentorder-off -->", "<!-- sentorder-on -->", [6]),
        ("```\n<!-- sentorder-ignore-file -->\n```", "Use `<!-- sentorder-off -->` here.", [3, 6]),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_comments_switch_the_check_off(check, before, between, flagged, gap):
    between += "\n" * between.endswith(".")
    doc = check(f"# Title\n\n{before}{gap}{prose([3, 1, 2])}\n\n{between}{gap}{prose([6, 4, 5])}")
    assert [text for kind, text in found(doc) if kind == "misplaced"] == numbered(*flagged)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "first",
    [
        "@ <!-- sentorder-ignore -->",
        "@\n<!-- sentorder-ignore -->",
        "@ {/* sentorder-ignore */}",
        "{ /* sentorder-ignore */ }\n\n@",
        "<!--\nsentorder-ignore\n-->\n@",
        "<!-- sentorder-ignore: offtopic, misplaced -->\n@",
        "!!! note\n\n    <!-- sentorder-ignore -->\n    @",
        "- Go.\n\n  <!-- sentorder-ignore -->\n  @",
        "% sentorder-ignore\n@",
        "\n    %% sentorder-ignore\n    @",
        "@ % sentorder-ignore",
        "It is ``slow'' % sentorder-ignore ``x''\nhere. @",
        "% sentorder-ignore\nWe get\n\\[ x \\]\nas wanted. @",
        "<Tabs>\n\n    {/* sentorder-ignore */}\n\n@",
    ],
)
def test_a_comment_covers_its_own_paragraph_wherever_it_is_put(check, first, newline):
    text = prose(first.replace("@", prose([3, 1, 2])), [6, 4, 5]).replace("\n", newline)
    doc = check((latex_doc if "%" in text else markdown_doc)(check, text))
    assert found(doc) == [("misplaced", prose([6]))]


@pytest.mark.parametrize(
    "example",
    [
        "So:\n\n    # Title\n    <!-- sentorder-off -->",
        "- So:\n\n      <!-- sentorder-off -->",
        "| Use |\n| --- |\n| `% sentorder-off` |",
        "Type \\verb|% sentorder-off| there.",
    ],
)
def test_a_comment_that_is_shown_as_code_has_no_effect(check, example):
    make = latex_doc if "verb" in example else markdown_doc
    assert ("misplaced", prose([6])) in found(check(make(check, prose(example, [6, 4, 5]))))


@pytest.mark.parametrize(
    ("second", "repeats"),
    [
        (FIRST, True),
        (FIRST.replace("keeps", "also keeps"), True),
        (FIRST.replace(" that", ""), True),
        (FIRST.replace("each", "every"), True),
        (FIRST.replace("keeps", "never keeps"), False),
        (FIRST.replace("of each", "for each"), True),
        (FIRST.replace("a copy", "2 copies"), False),
        (FIRST.replace("server", "`client`"), False),
    ],
)
def test_a_repeat_may_differ_in_wording_but_not_in_meaning(second, repeats):
    text = f"{FIRST} That takes room. {second}"
    assert [own[:2] for own in find_repeats(text, read(text, "en"))] == [(2, 0)] * repeats


def test_opposites_are_no_repeat():
    text = "Press the button to enable the pump in the cellar. " * 2
    text = text.replace("enable", "disable", 1)
    assert not list(find_repeats(text, read(text, "en")))


def test_parallel_sections_may_repeat_themselves():
    text = "".join(f"# Option {name}\n\nIt is optional here. {FIRST}\n\n" for name in "AB")
    assert not list(find_repeats(text, read(text, "en")))


def test_a_longer_text_needs_more_evidence(check):
    def confidence(length):
        [own] = check(prose([3, 1, 2], *([i] for i in range(4, length))))._.order_findings
        return own.confidence

    assert confidence(60) < confidence(5)


def test_one_sentence_a_line_stays_so(check):
    doc = check("\n".join(numbered(3, 1, 2)))
    assert with_moves(doc, stored_findings(doc), wrap=True) == "\n".join(numbered(1, 2, 3))


def test_calibration_keeps_false_alarms_to_few_pages():
    """Half of these sound pages have a paragraph that the oracle is sure to be wrong."""
    nlp = oracle_pipeline(reorder=False, review=["moves"])
    texts = [prose([1, 2, 3], [6, 4, 5] if index % 2 else [4, 5, 6]) for index in range(100)]
    samples = [Sample(numbered(*range(6)), {"text": text}) for text in texts]
    before = nlp.get_pipe("sentence_orderer").calibration
    assert found(nlp(texts[1]))
    after = calibrate(nlp, samples, limit=80, fits="findings")
    assert not found(nlp(texts[1]))
    assert after.findings != before.findings and after._replace(findings=before.findings) == before


def test_findings_can_be_left_for_a_later_fit():
    nlp = oracle_pipeline(reorder=False, review=["moves"])
    texts = [prose([1, 2, 3], [6, 4, 5]) for _ in range(20)]
    before = nlp.get_pipe("sentence_orderer").calibration
    after = calibrate(nlp, [Sample(numbered(*range(6)), {"text": t}) for t in texts], fits="others")
    assert after.findings == before.findings and after.flow != before.flow


def test_the_task_scores_whole_files(cli, write, tmp_path):
    for number in range(4):
        paragraphs = [range(100 * number + start, 100 * number + start + 4) for start in (0, 4)]
        write(f"{number}.md", prose("# Title", *paragraphs, *[[99, 97, 98]] * (not number)))
    [rows] = json.loads(cli("evaluate", tmp_path, "--task", "findings", "--json").out).values()
    assert (rows["sound"]["texts"], rows["sound"]["flagged"]) == (4, 0.25)
    assert rows["moved"]["flagged"] >= 0.75 and rows["repeated"]["named"] == 1
    srsly.write_jsonl(short := tmp_path / "short.jsonl", [{"sentences": numbered(1, 2)}])
    assert "moved" not in cli("evaluate", short, "--task", "findings").out


def test_the_task_swaps_steps(cli, write, tmp_path):
    for number in range(8):
        steps = numbered(*range(9, 12 + number // 2))
        write(
            f"{number}.md", "# Title\n\n" + "".join(f"{i}. {s}\n" for i, s in enumerate(steps, 1))
        )
    [rows] = json.loads(cli("evaluate", tmp_path, "--task", "findings", "--json").out).values()
    swapped = rows["swapped steps"]
    assert (rows["sound"]["flagged"], swapped["texts"], swapped["named"]) == (0, 8, 1)
