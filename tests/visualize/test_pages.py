"""The pictures and the study's page, in a real browser."""

import json
import shutil

import pytest
import spacy
import srsly
from helpers import COMPONENTS, numbered, oracle_pipeline
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from spacy_sentorder import make_doc, render
from spacy_sentorder.annotations.findings import StoredFinding
from spacy_sentorder.segment.formats import read
from spacy_sentorder.visualize.draft import marked_lines

HOSTILE = 'Step 9 <script>document.title="x"</script> <img src="a.png"> "&amp; {{ 7 }}.'


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a file, and check at the end that it asked for nothing else and raised no error."""
    troubles, contexts = [], []

    def open_page(path, **settings):
        contexts.append(browser.new_context(offline=True, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda r: r.url == path.as_uri() or troubles.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not troubles


@pytest.fixture
def show(visit, tmp_path):
    def show(doc, **settings):
        (path := tmp_path / "a.html").write_text(render(doc), "utf-8")
        return visit(path, **settings)

    return show


def lines_of(page):
    """The draft's lines, with «» around what is marked and [] around each label."""
    return page.locator(".line > div").evaluate_all(
        """lines => lines.map(line => [...line.childNodes].map(({nodeName, textContent: text}) =>
            ({MARK: `«${text}»`, A: `[${text}]`})[nodeName] ?? text).join(""))"""
    )


@pytest.mark.parametrize(("n", "scheme", "width"), [(5, "dark", 360), (200, "light", 1100)])
def test_the_picture(show, oracle, n, scheme, width):
    sentences = [*numbered(3, 0, 1, 2), HOSTILE, *numbered(*range(100, 95 + n))]
    doc = oracle(make_doc(oracle, sentences))
    page = show(doc, color_scheme=scheme, viewport={"width": width, "height": 700})
    assert page.title() == "Sentence order"
    assert page.locator(".words bdi").all_inner_texts() == sentences
    assert page.locator(".blind bdi").all_inner_texts() == [s.text for s in doc._.ordered_sents]
    assert page.locator("circle").count() == page.locator(".sides path").count() == n
    assert page.get_by_text("★ summary").count() == 3
    colours = page.locator(".sentorder").evaluate("e => getComputedStyle(e).backgroundColor")
    assert (colours == "rgb(255, 255, 255)") == (scheme == "light")
    tops = [page.locator(name).bounding_box()["y"] for name in (".verdict", ".draft", ".order")]
    assert tops == sorted(tops)
    cut = "all => all.filter(e => e.scrollHeight > e.clientHeight + 1).length"
    assert page.locator(".cell, .words").evaluate_all(cut) == 0
    # The first sentence is guessed to be the fourth, and its line joins those two rows.
    line = page.locator(".sides svg").nth(3).bounding_box()
    given, blind = (page.locator(f".cell.{side}") for side in ("given", "blind"))
    assert line["y"] == given.first.bounding_box()["y"] + 14
    assert line["y"] + line["height"] == blind.nth(3).bounding_box()["y"] + 14

    matrix = page.locator("details table, details img")
    assert not matrix.is_visible()
    page.get_by_text("Precedence matrix").click()
    assert matrix.evaluate("e => e.naturalWidth ?? e.rows.length - 1") == n
    assert page.locator(".tick.x").all_inner_texts() == ["1", "50", "100", "150", "200"] * (n > 5)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_findings_are_marked_in_place_with_their_destinations(show, oracle):
    lines = [
        "# Notes <b>",
        "",
        "Step 4 was the",
        f"last. {' '.join(numbered(0, 1, 2, 3))}",
        "",
        "## Rest",
        "",
        "We all had a long rest in the sun. We all had a long rest in the sun.",
    ]
    page = show(oracle("\r\n".join(lines)))
    verdict = "1 sentence seems misplaced; 1 sentence seems repeated."
    assert page.locator(".verdict").inner_text() == verdict
    assert "Line 3: move" in page.locator(".findings li").first.inner_text()
    lines[2] = f"«{lines[2]}»"
    lines[3] = f"«last.»[#1 misplaced ↓]{lines[3][5:]}[#1 goes here]"
    lines[7] = f"{lines[7][:34]}[#2 first said here] «{lines[7][35:]}»[#2 repeated ↑]"
    assert lines_of(page) == lines
    page.locator(".draft .label").first.click()
    assert page.locator(":target").inner_text() == "#1 goes here"


def test_a_long_text_has_navigation_by_section(show, oracle):
    parts = [numbered(*range(100 * part, 100 * part + 6)) for part in range(5)]
    parts[3].insert(0, parts[3].pop())
    text = "".join(f"## *Part* {i}\n\n{' '.join(part)}\n\n" for i, part in enumerate(parts))
    page = show(oracle(text), viewport={"width": 360, "height": 600})
    assert page.locator("nav bdi").all_inner_texts() == [f"Part {i}" for i in range(5)]
    assert page.locator("nav li", has_text="1 finding").locator("bdi").inner_text() == "Part 3"
    for link in page.locator("nav li").nth(3).locator("a").all():
        link.click()
        row = page.locator(":target").evaluate("e => e.closest('div').innerText")
        assert "*Part* 3" in row and 0 <= page.locator(":target").bounding_box()["y"] < 600


@given(st.text("ab \r\n", min_size=1), st.data())
def test_marking_loses_no_character(tail, data):
    text = f"A b.\n\n- C d. E\r\n  f.\n- G h.\n\nI j. {tail}"
    leaves = read(text, "en", "markdown")
    index = st.integers(0, len(leaves) - 1)
    drawn = data.draw(st.lists(st.tuples(index, index, st.sampled_from(["before", "after"]))))
    findings = [
        StoredFinding("misplaced", [i, i + 1], [], 1, "", "", [j, j + 1], side)
        for i, j, side in drawn
    ]
    lines = marked_lines(text, leaves, findings, [0])
    kept = ["".join(value for _, value in line if isinstance(value, str)) for line in lines]
    assert kept == text.splitlines()
    assert sum(role in ("label", "target") for line in lines for role, _ in line) == 2 * len(drawn)


def test_only_a_checked_text_is_called_sound(oracle, make_nlp):
    sound = " ".join(numbered(0, 1, 2, 3))
    assert "Nothing seems misplaced" in render(oracle(sound))
    assert "Not checked" in render(oracle_pipeline(review=[])(sound))
    doc = make_nlp()("Вчера мы хотели купить хлеб. Поэтому мы пошли в магазин на углу.")
    assert "read this text's language" in render(doc) and "Nothing seems" not in render(doc)


def test_render_draws_whichever_component_ran(make_nlp):
    order, positions = (render(make_nlp([name])("Cats ran. Dogs slept.")) for name in COMPONENTS)
    assert 'class="sides"' in order and "<circle" not in order
    assert "<circle" in positions and 'class="sides"' not in positions
    assert order._repr_html_().startswith("<style>") and "<body>" not in order._repr_html_()
    assert "no text" in render(make_nlp()(""))
    with pytest.raises(ValueError, match="has not run"):
        render(spacy.blank("en")("Cats ran."))


@pytest.fixture
def study(cli, tmp_path):
    """The model sorts these texts, so the true order is the one that opens with step 9."""
    records = [{"sentences": [HOSTILE, *numbered(i, i + 1)]} for i in range(6)]
    srsly.write_jsonl(tmp_path / "t.jsonl", records)
    assert cli("judge", "make", tmp_path / "t.jsonl", tmp_path / "study").code == 0
    return tmp_path / "study"


def test_a_study_from_page_to_table(visit, cli, study, tmp_path):
    page = visit(study / "study.html")
    assert "base" not in page.content()
    texts = page.locator("fieldset").all()
    true_sides = [
        "A" if text.locator("li").first.inner_text() == HOSTILE else "B" for text in texts
    ]
    assert true_sides.count("A") == 3
    for text, label in zip(texts, [*true_sides[:3], "No preference"], strict=False):
        text.get_by_label(label, exact=True).check()
    seen = page.locator("form").inner_text()
    page.reload()
    assert page.locator("form").inner_text() == seen
    assert page.locator("input:checked").count() == 4
    with page.expect_download() as download:
        page.get_by_text("Save answers").click()
    download.value.save_as(answers := tmp_path / "answers.json")

    result = json.loads(cli("judge", "tally", study, answers, answers, "--json").out)
    row = result[str(study)]["base against true"]
    assert [row[key] for key in ("judges", "prefer base", "No preference", "prefer true")] == [
        1,
        0,
        0.25,
        0.75,
    ]
    assert row["prefer base_interval"][1] > 0.4


def test_the_study_shows_the_focused_control_and_the_saved_answers(visit, study):
    page = visit(study / "study.html", viewport={"width": 360, "height": 500})
    footer = page.locator("footer")
    for _ in range(6):
        page.keyboard.press("Tab")
        box = page.locator(":focus").bounding_box()
        assert box["y"] + box["height"] <= footer.bounding_box()["y"]
    page.locator("input[name='0'][value=A]").check()
    page.goto("about:blank")
    other = page.context.new_page()
    other.goto((study / "study.html").as_uri())
    other.locator("input[name='0'][value=B]").check()
    page.go_back()
    shown = "all => all.map(input => [input.name, input.value])"
    assert page.locator("input:checked").evaluate_all(shown) == [["0", "B"]]


def test_a_tally_counts_only_what_was_answered(cli, tmp_path):
    srsly.write_jsonl(tmp_path / "t.jsonl", [{"sentences": numbered(i, i + 1)} for i in range(4)])
    cli("judge", "make", tmp_path / "t.jsonl", study := tmp_path / "study")
    name = srsly.read_json(study / "key.json")["study"]

    def tally(*answers):
        files = [tmp_path / f"{judge}.json" for judge in range(len(answers))]
        for file, own in zip(files, answers, strict=True):
            srsly.write_json(file, {"study": name, "judge": file.stem, "answers": own})
        return cli("judge", "tally", study, *files, "--json")

    [row] = json.loads(tally({"2": "none"}, {}).out)[str(study)].values()
    assert [row[key] for key in ("judges", "texts", "identical")] == [1, 1, 1]
    assert "hold no answers" in tally({}).error
    for wrong in (["A"], {"4": "A"}, {"0": "C"}, {"0": []}):
        assert "does not hold answers" in tally(wrong).error


def test_a_study_refuses_foreign_answers_and_keeps_its_key(cli, study, tmp_path):
    srsly.write_json(other := tmp_path / "a.json", {"study": "other", "judge": "j", "answers": {}})
    assert "does not hold answers" in cli("judge", "tally", study, other).error
    assert "already exists" in cli("judge", "make", tmp_path / "t.jsonl", study).error
