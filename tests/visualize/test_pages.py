"""The pictures and the study's page, in a real browser."""

import json
import shutil

import pytest
import spacy
import srsly
from helpers import COMPONENTS, numbered
from playwright.sync_api import sync_playwright

from spacy_sentorder import make_doc, render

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


@pytest.mark.parametrize("n", [5, 300])
@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 400)])
def test_the_picture(visit, oracle, tmp_path, n, scheme, width):
    sentences = [*numbered(2, 0, 1, 3), HOSTILE, *numbered(*range(100, 95 + n))]
    (path := tmp_path / "a.html").write_text(render(oracle(make_doc(oracle, sentences))), "utf-8")
    page = visit(path, color_scheme=scheme, viewport={"width": width, "height": 700})
    assert page.locator(".words bdi").all_inner_texts() == sentences
    assert page.title() == "Sentence order"
    assert page.locator("circle").count() == page.locator(".sides path").count() == n
    assert page.locator("path.moved").count() == 1
    assert page.get_by_text("★ summary").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    colours = page.locator(".sentorder").evaluate("e => getComputedStyle(e).backgroundColor")
    assert (colours == "rgb(255, 255, 255)") == (scheme == "light")
    lines, column = (page.locator(f".sides > {tag}").first.bounding_box() for tag in ("svg", "div"))
    assert (lines["y"], lines["height"]) == (column["y"], column["height"])

    matrix = page.locator("details table, details img")
    assert not matrix.is_visible()
    page.get_by_text("Precedence matrix").click()
    assert matrix.evaluate("e => e.naturalWidth ?? e.rows.length - 1") == n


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


def test_a_study_refuses_foreign_answers_and_keeps_its_key(cli, study, tmp_path):
    srsly.write_json(other := tmp_path / "a.json", {"study": "other", "judge": "j", "answers": {}})
    assert "does not hold answers" in cli("judge", "tally", study, other).error
    assert "already exists" in cli("judge", "make", tmp_path / "t.jsonl", study).error
