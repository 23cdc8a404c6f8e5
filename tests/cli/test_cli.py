import gzip
import json
import signal
import subprocess
import sys

import pytest
import spacy
import srsly
from helpers import counted_texts, network_of, numbered
from spacy.tokens import DocBin

from spacy_sentorder import load, make_doc, order
from spacy_sentorder.cli import models
from spacy_sentorder.decode.calibration import FORMAT_3

MIXED, SORTED = numbered(3, 1, 2), numbered(1, 2, 3)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_sentorder", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    names = "order check score summarize sections view train calibrate evaluate judge"
    assert all(f"\n  {name} " in result.stdout for name in names.split())
    assert "numpy" not in result.stderr


@pytest.mark.parametrize(
    ("start", "separator"),
    [
        ("", " "),
        ("", "\r\n"),
        ("", "\n\n"),
        ("• ", "\n• "),
        ("My Trip\n\n", " "),
        ("# Trip\n\n- ", "\n- "),
    ],
)
def test_order_prints_the_text_and_nothing_else(cli, write, start, separator):
    text, expected = (start + separator.join(each) + "\n" for each in (MIXED, SORTED))
    assert cli("order", write("a.txt", "\ufeff" + text)) == (0, expected, "")
    assert cli("order", stdin=text) == (0, expected, "")


def test_every_format_gives_the_same_order(cli, write, oracle):
    lines = json.dumps({"id": 7, "text": " ".join(MIXED)}) + "\n"
    files = {
        "a.md": " ".join(MIXED),
        "a.jsonl": json.dumps({"sentences": MIXED}),
        "b.JSONL.gz": gzip.compress(("\ufeff\r\n" + lines).encode()),
        "a.data": lines,
        "a.spacy": DocBin(docs=[make_doc(oracle, MIXED)]).to_bytes(),
    }
    for name, content in files.items():
        result = json.loads(cli("order", "--json", write(name, content)).out)
        assert (result["sent_order"], result["ordered_sents"]) == ([1, 2, 0], SORTED), name
    assert json.loads(cli("order", "--json", stdin=lines).out)["id"] == 7
    wide = write("wide.txt", " ".join(MIXED).encode("utf-16"))
    assert cli("order", wide, "--encoding", "utf-16").out == " ".join(SORTED) + "\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Café. Oui.".encode("cp1252"), "a.txt, line 1: not UTF-8 text"),
        ("a.txt", "Yes. No.".encode("utf-16-le"), "--encoding"),
        ("a.jsonl", '{"text": "Hi."}\n{oops', "a.jsonl, line 2: not JSON"),
        ("a.json", '[\n{"text": Hi}]', "a.json, line 2: not JSON"),
        ("a.jsonl", '{"text": "Cut \\ud83d."}', "a.jsonl, line 1: It holds half a character"),
        ("a.spacy", "text", "not a whole DocBin"),
        ("a.txt", "Go.\n" * 3001, "a.txt: Can't order 3,001 sentences"),
    ],
)
def test_bad_input_gets_one_line(cli, write, name, content, message):
    code, _, error = cli("order", write(name, content))
    assert (code, error.count("\n")) == (2, 1)
    assert message in error


@pytest.mark.parametrize(
    "arguments", [["missing.txt"], ["--colour"], ["--encoding", "morse"], ["--model", "bass"]]
)
def test_bad_arguments_get_one_line(cli, arguments):
    code, out, error = cli("order", *arguments, stdin="Hi. Bye.")
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert arguments[-1] in error


def test_check_reports_shows_and_fixes(cli, write, tmp_path):
    def draft(sentences):
        return f"\ufeff# Café\r\n\r\nStep 0 is fine.\r\n\r\n-  {'  '.join(sentences)} \t\r\n\r\nEnd"

    path = write("draft.md", draft(MIXED))
    path.chmod(0o640)
    code, out, _ = cli("check", path)
    assert code == 1
    assert out.startswith(f'{path}:5:4: move "{MIXED[0]}" after "{MIXED[2]}" (confidence ')
    assert json.loads(cli("check", "--json", path).out)["moves"][0]["line"] == 5
    assert f"\n+-  {'  '.join(SORTED)} \t\r\n" in cli("check", "--diff", path).out
    assert path.read_bytes() == draft(MIXED).encode()

    (tmp_path / "link.md").symlink_to(path)
    assert cli("check", "--fix", tmp_path / "link.md").code == 1
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (draft(SORTED).encode(), 0o640)
    assert cli("check", path) == (0, "", "Checked 1 file: no findings.\n")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["draft.md", "link.md"]


def test_fix_refuses_what_it_could_not_write_back(cli, write):
    big_endian = ("\ufeff" + " ".join(MIXED)).encode("utf-16-be")
    path = write("a.txt", big_endian)
    assert "was not fixed" in cli("check", "--fix", "--encoding", "utf-16", path).error
    assert path.read_bytes() == big_endian
    assert "not <stdin>" in cli("check", "--fix", stdin=" ".join(MIXED)).error


def test_score_adds_a_field_and_touches_no_other(cli):
    lines = [
        f'{{"n": 1.10, "text": "{" ".join(text)}", "é": [1e999]}}' for text in (SORTED, MIXED, [])
    ]
    code, out, error = cli("score", stdin="\n".join([*lines, "{oops"]))
    assert [line.rpartition(', "coherence"')[0] + "}" for line in out.splitlines()] == lines
    sound, mixed, empty = (json.loads(line)["coherence"] for line in out.splitlines())
    assert sound > mixed and empty is None
    assert code == 2 and "line 4" in error
    assert "--field" in cli("score", stdin=out).error
    assert cli("score", stdin=" ".join(SORTED)).out == f"{sound:.3f}\t<stdin>\n"


def test_summarize_and_sections(cli):
    parts = [numbered(*range(start, start + 5)) for start in (0, 100)]
    text = " ".join(parts[0] + parts[1])
    assert cli("summarize", "--sentences", "1", stdin=text).out == parts[0][0] + "\n"
    assert (
        len(json.loads(cli("summarize", "--words", "9", "--json", stdin=text).out)["indices"]) == 2
    )
    found = json.loads(cli("sections", "--json", stdin=text).out)["sections"]
    assert [(s["first_sentence"], s["text"]) for s in found] == [
        (0, " ".join(parts[0])),
        (5, " ".join(parts[1])),
    ]
    assert "[Section 2] Step, went\nStep 100" in cli("sections", stdin=text).out


def test_view_writes_a_page_but_not_over_its_input(cli, write, tmp_path):
    path = write("a.txt", " ".join(MIXED))
    assert cli("view", path, "-o", tmp_path / "a.html").code == 0
    assert (tmp_path / "a.html").read_text(encoding="utf-8") == cli("view", path).out
    assert "would overwrite" in cli("view", own := write("a", MIXED[0]), "-o", own).error
    for name in ("other.txt", "picture.png"):
        assert ".html" in cli("view", path, "-o", tmp_path / name).error


def test_view_gives_the_verdict_of_check(cli, write):
    path = write("a.md", " ".join(numbered(1, 2, 3, 4, 5, 6, 9, 7, 8)))
    assert "1 sentence seems misplaced." in cli("view", path).out
    ignored = write("b.md", f"<!-- sentorder-ignore-file -->\n\n{path.read_text()}")
    for unread in (ignored, write("c.md", "```\ncode\n```\n")):
        assert "Not checked" in cli("view", unread).out
    write("pyproject.toml", '[tool.sentorder]\nkinds = ["repeated"]')
    assert "✓ Nothing seems repeated." in cli("view", path).out


def test_evaluate_runs_every_task(cli, tmp_path):
    records = [
        {
            "sentences": numbered(*range(size), *range(100, 105)),
            "sections": [0, size],
            "paragraphs": [0, size],
            "summary": numbered(0, 1),
        }
        for size in range(4, 9)
    ]
    srsly.write_jsonl(corpus := tmp_path / "t.jsonl", records)

    def rows(*arguments):
        return json.loads(cli("evaluate", corpus, "--json", *arguments).out)[str(corpus)]

    assert rows()["sentence_orderer"]["tau"] == rows()["  11-20 sentences"]["pmr"] == 1
    assert rows("--task", "coherence")["order_coherence"]["swapped"] == 1
    moves = rows("--task", "moves", "--paragraphs")["order_moves"]
    assert (moves["texts"], moves["false_alarms"], moves["restored"]) == (10, 0, 1)
    assert rows("--task", "sections")["section_spans, with paragraphs"]["pk"] == 0
    assert rows("--task", "summaries")["Lead-3"]["rouge1"] == pytest.approx(0.8)
    assert "1.000 (1.000 to 1.000)" in cli("evaluate", corpus).out

    rated = [
        {"sentences": numbered(*order), "ratings": {"coherence": rating}}
        for rating, order in enumerate([(3, 2, 1, 0), (0, 1, 3, 2), (0, 1, 2, 3)])
    ]
    srsly.write_jsonl(corpus, rated)
    assert rows("--task", "coherence")["order_coherence"]["spearman"] == 1
    assert '"summary"' in cli("evaluate", corpus, "--task", "summaries").error


def test_train_adapts_a_model_to_a_folder(cli, tiny, tmp_path):
    texts = counted_texts(100)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/a.md").write_text("\n\n".join(map(" ".join, texts[:50])))
    (tmp_path / "mine/b.txt").write_text("\n\n".join(map(" ".join, texts[50:])))
    arguments = "train", tmp_path / "mine", tmp_path / "out", "--model", tiny, "--steps", "60"
    result = json.loads(cli(*arguments, "--json").out)
    assert result["after"]["tau"] > result["before"]["tau"] + 0.2
    saved, light = spacy.load(tmp_path / "out"), load(tmp_path / "out")
    fitted = {nlp.get_pipe("sentence_orderer").calibration for nlp in (saved, light)}
    assert len(fitted) == 1 and FORMAT_3 not in fitted
    assert order(texts[0], nlp=saved) == order(texts[0], nlp=light)
    assert cli("order", "--model", tmp_path / "out", stdin="Cats ran. Dogs slept.").code == 0
    assert "already exists" in cli(*arguments).error
    (tmp_path / "few.txt").write_text("Cats ran. Dogs slept.")
    assert "there are 1" in cli("train", tmp_path / "few.txt", tmp_path / "new").error


def test_train_goes_on_from_a_saved_pipeline_as_from_its_checkpoint(cli, tiny, write, tmp_path):
    texts = write("a.txt", "\n\n".join(map(" ".join, counted_texts(12))))
    assert "sentorder download base --output" in cli("calibrate", "base", texts).error
    cli("download", tiny, "--output", tmp_path / "saved")
    for name, model in (("a", tiny), ("b", tmp_path / "saved")):
        assert cli("train", texts, tmp_path / name, "--model", model, "--steps", "2").code == 0
    a, b = ((tmp_path / name / "checkpoint.safetensors").read_bytes() for name in "ab")
    assert a == b


def test_an_interrupted_training_keeps_its_best_model(cli, tiny, write, tmp_path, monkeypatch):
    taus, weights = iter([0.0, 0.1, 0.5, 0.2, 0.3]), []

    def evaluate_order(nlp, texts):
        weights.append(network_of(nlp).heads.narrow.state_dict().copy())
        weights[-1] = {name: tensor.half().float() for name, tensor in weights[-1].items()}
        if len(weights) == 4:
            signal.raise_signal(signal.SIGINT)
        return {"sentence_orderer": {"tau": next(taus)}}

    monkeypatch.setattr(models, "evaluate_order", evaluate_order)
    monkeypatch.setattr(models, "_TRIAL_SPACING", 0)
    texts = write("a.txt", "\n\n".join(map(" ".join, counted_texts(40))))
    run = cli("train", texts, tmp_path / "out", "--model", tiny, "--steps", "50")
    assert run.code == 130 and "τ 0.500" in run.error
    for nlp in (spacy.load(tmp_path / "out"), load(tmp_path / "out")):
        kept = network_of(nlp).heads.narrow.state_dict()
        same = [all(kept[name].equal(own[name]) for name in kept) for own in weights]
        assert same == [False, False, True, False]


def test_a_summary_lets_no_latex_comment_hide_the_rest_of_a_sentence(cli, write):
    path = write("a.tex", "Bike lanes\nare cheap % really\nto build\nand keep.\n")
    assert cli("summarize", path).out == "Bike lanes are cheap % really\nto build and keep.\n"


def test_a_last_line_is_ended_as_the_others_are(cli, write):
    path = write("a.txt", "Step 2 went well.\r\nStep 1 went well.")
    assert cli("order", path).out == "Step 1 went well.\r\nStep 2 went well.\r\n"


@pytest.mark.parametrize("command", ["summarize", "sections"])
def test_several_texts_are_named_only_at_a_terminal(cli, write, command, monkeypatch):
    text = "Step 1 went well. Step 2 went well."
    first, second = write("a.txt", text), write("b.txt", text)
    plain = cli(command, first).out
    assert cli(command, first, second).out == f"{plain}\n{plain}"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cli(command, first).out == cli(command, stdin=text).out == plain
    for given in ([first, second], [first.parent]):
        assert cli(command, *given).out == f"{first}:\n{plain}\n{second}:\n{plain}"
