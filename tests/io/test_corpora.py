"""Corpora of every format, bad records, other formats and outputs, through `sentorder`."""

import datetime
import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import numbered

from spacy_sentorder.cli import score
from spacy_sentorder.io import outputs

TEXTS = ['Step 1 went "well", I think; yes.\nStep 2 did.', " ".join(numbered(3, 1, 2))]
QUOTED = ['"' + text.replace('"', '""') + '"' for text in TEXTS]
GOOD = json.dumps({"text": TEXTS[1]}).encode()


def records(run):
    return [json.loads(line) for line in run.out.splitlines()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text\n1,{}\n2,{}\n"),
        ("a.csv", "\ufeffid;Text \r\n1;{}\r\n;\r\n\r\n2;{}"),
        ("a.csv", "sep=;\nMy export, 2026\n\ntext;;id;id\n{};;1;1\n{};x;2\n"),
        ("a.csv", "text\n{}\n{}\n"),
        ("a.csv", "Text,,\nid,by,text\n1,a,{}\n2,b,{}\n"),
        ("a.csv", 'id,"Score\n(1-5)",text,"A\nB"\n1,a,{},\n2,b,{},\n'),
        ("a.csv", "id;Notes, text, etc;text\n1;a;{}\n2;b;{}\n"),
        ("data", "My export\n\nid,text,Useful?\n1,{},y\n2,{},n\n"),
        ("data", "text\n{}\n{}\n"),
        ("a.tsv", "id\ttext\n1\t{}\n2\t{}\n"),
        ("data", "id,text\n1,{}\n2,{}\n"),
        ("a.txt", "id\ttext\r\n1\t{}\r\n2\t{}\r\n"),
        ("a.txt", "id,text\n1,{}\n2,{}\n"),
        ("a.txt", "\n".join(json.dumps({"text": text}) for text in TEXTS)),
        ("a.jsonl", "\n".join(json.dumps({"text": text, "sentences": []}) for text in TEXTS)),
        ("a.json", json.dumps([{"text": text} for text in TEXTS], indent=2)),
        ("a.json", json.dumps(TEXTS)),
        ("a.jsonl", json.dumps([{"text": text} for text in TEXTS], indent=2)),
        ("a.json", "\n".join(json.dumps({"text": text}, indent=1) for text in TEXTS)),
        ("data", json.dumps([{"text": text} for text in TEXTS])),
    ],
)
def test_every_form_of_a_corpus_gives_the_same_scores(cli, write, oracle, name, content):
    run = cli("score", write(name, content.format(*QUOTED) if "{}" in content else content))
    assert (run.code, run.error) == (0, "")
    assert [(r.get("text") or r["Text"], r["coherence"]) for r in records(run)] == [
        (text, oracle(text)._.order_coherence) for text in TEXTS
    ]


def test_parquet_and_a_named_field(cli, write, tmp_path, oracle):
    more = {"day": [datetime.date(2026, 1, 2)] * 2, "x": [float("nan"), 1.5], "raw": [b"\xff"] * 2}
    pq.write_table(pa.table({"body": TEXTS} | more), path := tmp_path / "a.parquet")
    first, _ = records(cli("score", path, "--text-field", "body"))
    score = oracle(TEXTS[0])._.order_coherence
    assert first == {
        "body": TEXTS[0],
        "day": "2026-01-02",
        "x": None,
        "raw": "/w==",
        "coherence": score,
    }
    assert "row 2: expected" in cli("score", path).error
    table = write("a.csv", f"id,body\n1,{QUOTED[0]}")
    assert "--text-field" in cli("score", table).error
    assert records(cli("score", table, "--text-field", "body"))[0]["coherence"] == score


@pytest.mark.parametrize("header", ["id\treview", "id,review", "\tid\treview", ",id,review"])
def test_a_table_without_the_column_is_never_read_as_prose(cli, write, header):
    *_, delimiter = header.removesuffix("review")
    width = header.count(delimiter)
    rows = (f"{n}{delimiter}" * width + own for n, own in enumerate(numbered(2, 1), 1))
    table = "\n".join([header, *rows])
    for run in (cli("order", stdin=table), cli("check", path := write("a.txt", table), "--fix")):
        assert (run.code, run.out) == (2, "") and "--text-field" in run.error
    assert path.read_text() == table and cli("order", path, "--format", "text").code == 0


@pytest.mark.parametrize("labels", [("1.", "2."), ("A", "B"), ("Step 1", "Step 2"), ("Ann", "Bo")])
def test_labels_before_a_tab_make_no_table(cli, write, labels):
    text = "".join(map("{}\t{}\n".format, labels, numbered(1, 2)))
    assert cli("order", write("a.txt", text))[:2] == (0, text)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", 'text\n""\n\nGo.\n'), ("a.jsonl", '{"text": null}\n{"text": "Go."}')],
)
def test_a_missing_text_keeps_its_record(cli, write, name, content):
    run = cli("score", write(name, content))
    assert run.code == 0 and [own["text"] or "" for own in records(run)] == ["", "Go."]
    assert records(run)[0]["coherence"] is None


def test_a_quoted_cell_of_tsv_may_hold_an_indented_line(cli, write):
    run = cli("score", write("a.tsv", 'id\ttext\n1\t"Go on.\n\tGo back."\n'))
    assert [record["text"] for record in records(run)] == ["Go on.\n\tGo back."]


def test_a_corpus_that_is_scored_already_gets_one_error(cli, write):
    run = cli("score", write("a.csv", "text,coherence\n" + "Go.,1\n" * 5))
    assert (run.code, run.out, run.error.count("--field")) == (2, "", 1)


def test_results_name_their_records(cli, write, tmp_path):
    pq.write_table(pa.table({"text": TEXTS[1:], "ID": [b"\xff"]}), path := tmp_path / "a.parquet")
    assert records(cli("order", path, "--json"))[0]["id"] == "/w=="
    run = cli("order", write("a.json", json.dumps(TEXTS)), "--json")
    assert [(own["line"], own["record"]) for own in records(run)] == [(1, 1), (1, 2)]


def test_a_record_of_a_one_line_array_is_not_called_a_line(cli, write):
    path = write("a.json", json.dumps(["Go.", " ".join(numbered(1, 4, 2, 3)), "!" * 2000]))
    run = cli("check", path)
    assert run.out.startswith(f"{path}:1:1: ") and "That is record 2. [" in run.out
    assert "line 1: It has a run of" in run.error and "That is record 3." in run.error


@pytest.mark.parametrize("sentences", [None, []])
def test_a_text_of_the_wrong_type_is_never_taken_as_empty(cli, write, sentences):
    run = cli("score", write("a.jsonl", json.dumps({"text": 5, "sentences": sentences})))
    assert (run.code, run.out) == (2, "") and "of type int" in run.error


def test_a_field_may_lie_inside_a_record(cli, write, tmp_path, oracle):
    rows = [{"page": {"body": TEXTS[1]}}, {"page": None}]
    (folder := tmp_path / "in").mkdir()
    write("in/a.json", json.dumps(rows))
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    scores = oracle(TEXTS[1])._.order_coherence, None
    for path in (folder, tmp_path / "a.parquet"):
        found = records(cli("score", path, "--text-field", "page.body"))
        assert found == [row | {"coherence": own} for row, own in zip(rows, scores, strict=True)]
    assert '"page.text"' in cli("score", folder / "a.json", "--text-field", "page.text").error


@pytest.mark.parametrize("command", ["score", "view"])
def test_a_dash_is_standard_output(cli, write, command):
    path = write("a.jsonl", GOOD)
    assert cli(command, path, "-o", "-") == cli(command, path)


def test_tsv_without_quoting_keeps_its_quotation_marks(cli, write):
    run = cli("score", write("a.tsv", 'id\ttext\n1\t"Go," he said.\n2\t"Go on.\n3\tIt is 12"\n'))
    assert [record["text"] for record in records(run)] == ['"Go," he said.', '"Go on.', 'It is 12"']


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"text": {"0": "Go."}}', 'orient="records"'),
        (b'{"text": "Honeybees live in', "not JSON"),
        (b'{"text": "Nice \\ud83d. We left."}', "half a character"),
        (b'{"text": "Caf\xe9 was shut."}', "not UTF-8"),
        (b"\0\0\0", "not UTF-8"),
        (b"[1]", "expected"),
        (b'{"text": "Go.", "coherence": 1}', "--field"),
    ],
)
def test_a_bad_record_is_named_and_the_run_goes_on(cli, write, bad, cause):
    path = write("a.jsonl", b"\n".join([GOOD, bad, GOOD]))
    run, strict = cli("score", path), cli("score", path, "--strict")
    assert (run.code, len(records(run)), strict.code, len(records(strict))) == (2, 2, 2, 1)
    assert run.error == strict.error and run.error.count("\n") == 1
    assert f"{path}, line 2: " in run.error and cause in run.error


@pytest.mark.parametrize("bad", [b'2,"Go on', b"2,Go on,and on", b"2", b"2,Caf\xe9"])
def test_a_bad_row_costs_no_other(cli, write, bad):
    run = cli("score", write("a.csv", b'id,text\n1,"Go\non."\n' + bad + b'\n3,Go.\n4,"Go."\n'))
    assert (run.code, [record["id"] for record in records(run)]) == (2, ["1", "3", "4"])
    assert "line 4: " in run.error


@pytest.mark.parametrize(
    "cut", [b"2,We walked. It was cl", b'2,"One para.\nAnother, which is here. It is cu']
)
def test_a_cut_row_gives_no_record(cli, write, cut):
    for header in (b"id,text,label\n1,Go.,a\n", b"id,text\n1,Go.\n")[: 1 + (b'"' in cut)]:
        run = cli("score", write("a.csv", header + cut))
        assert (run.code, len(records(run))) == (2, 1) and "line 3: " in run.error


@pytest.mark.parametrize("name", ["a.csv", "piped"])
def test_a_row_that_says_text_is_no_header(cli, write, name):
    run = cli("score", write(name, "id,type,body\n1,image,Go.\n2,text,Go.\n3,text,Go.\n"))
    assert (run.code, run.out) == (2, "") and 'no column "text"' in run.error


@pytest.mark.parametrize(
    "text",
    [
        "We keep audio, text, and video from the\nyears. It grew, and grew, and\nit is big.\n",
        "The state lost much of its revenue\nfrom grain import duties after the war.\n",
    ],
)
def test_prose_is_taken_for_no_other_format(cli, text):
    code, out, _ = cli("order", stdin=text)
    assert (code, sorted(out)) == (0, sorted(text))


def test_an_unreadable_parquet_value_costs_only_its_row(cli, tmp_path):
    times = pa.array([0, 2**60, 0], pa.timestamp("ms"))
    pq.write_table(pa.table({"text": ["Go."] * 3, "at": times}), tmp_path / "a.parquet")
    run = cli("score", tmp_path / "a.parquet")
    assert (run.code, len(records(run))) == (2, 2) and "row 2: " in run.error


def test_a_broken_corpus_in_a_folder_is_named(cli, write, tmp_path):
    write("a.csv", "id,text\n1,Go.".encode("utf-16"))
    write("b.json", '[{"text": "Go')
    run = cli("score", tmp_path)
    assert run.code == 2 and "a.csv is not UTF-8" in run.error and "b.json, line 1" in run.error


def test_old_results_stay_until_there_are_new_ones(cli, write):
    old = write("old.jsonl", GOOD)
    assert cli("score", write("a.csv", "id,body\n1,Go."), "-o", old).code == 2
    assert "already exists" in cli("score", "-o", old, stdin=GOOD.decode()).error
    assert old.read_bytes() == GOOD


def test_a_cut_array_gives_what_it_holds(cli, write):
    run = cli("score", write("a.json", b"[\n" + GOOD + b",\n" + GOOD[:-9]))
    assert (run.code, len(records(run))) == (2, 1) and "line 3: not JSON" in run.error


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.rst", "Go 2. Go 1.", "reStructuredText"),
        ("a.txt", "Trip\n----\n\n.. note:: Go 2. Go 1.", "reStructuredText"),
        ("a.HTML", "Go 2. Go 1.", "HTML"),
        ("page", "<!DOCTYPE html>\n<p>Go 2. Go 1.</p>", "HTML"),
        ("a.adoc", "Go 2. Go 1.", "AsciiDoc"),
        ("a.txt", "{\\rtf1 Go 2. Go 1.}", "RTF"),
        ("a.md", b"%PDF-1.7\n\xe2\xe3", "PDF"),
        ("a.py", "b = 2\na = 1", "source code"),
        ("run", "#!/bin/sh\nrm 2\nmake 1", "source code"),
    ],
)
def test_another_format_is_refused_by_name(cli, write, name, content, named):
    run = cli("order", write(name, content))
    assert (run.code, run.out) == (2, "") and f"is {named}" in run.error


def test_a_word_file_gets_no_advice_on_encodings(cli, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "draft", "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    error = cli("check", path).error
    assert "Word" in error and "pandoc" in error and "--encoding" not in error


def test_a_folder_run_counts_what_it_passed_over(cli, write, tmp_path):
    for name in ("a.md", "b.rst", "c.rst", "d.png", ".hidden"):
        write(name, "Go 1. Go 2.")
    write("package.json", '{"name": "docs"}')
    assert cli("check", tmp_path) == (
        0,
        "",
        "Passed over 4 other files: 2 .rst, 1 .png, 1 .json.\nChecked 1 file: no findings.\n",
    )


def test_a_text_with_no_sentence_ends_says_so(cli):
    text = "the bees live in hives and they gather nectar " * 3
    for command in ("order", "score", "summarize"):
        code, out, error = cli(command, stdin=text)
        assert (code, out) == (2, "") and "No sentence ends" in error
    run = cli("score", stdin=json.dumps({"text": text}))
    assert run.code == 0 and "No sentence ends" in records(run)[0]["coherence_reason"]


@pytest.mark.parametrize("command", ["score", "view", "evaluate"])
def test_no_output_replaces_an_input(cli, write, tmp_path, command):
    path = write("c.jsonl", GOOD)
    (tmp_path / "soft").symlink_to(path)
    os.link(path, tmp_path / "hard")
    for source in (path, tmp_path):
        for output in ("c.jsonl", "soft", "hard"):
            assert cli(command, source, "--output", tmp_path / output).code == 2
    assert path.read_bytes() == GOOD


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("command", ["score", "view", "evaluate"])
def test_a_pipe_is_written_to(cli, write, tmp_path, command):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_bytes)
        assert cli(command, write("c.jsonl", GOOD), "--output", pipe).code == 0
    assert len(read.result()) > 50 and pipe.is_fifo()


@pytest.mark.parametrize("killed", [False, True])
def test_an_interrupted_run_resumes(cli, write, tmp_path, monkeypatch, killed):
    lines = [json.dumps({"id": i, "text": TEXTS[1] if i != 3 else 3}) for i in range(200)]
    corpus, output = write("c.jsonl", "\n".join(lines)), tmp_path / "out.jsonl"
    expected, real, seen = cli("score", corpus).out, score._line, []

    def line(*arguments):
        seen.append(arguments)
        if len(seen) == 150:
            raise OSError("interrupted")
        return real(*arguments)

    monkeypatch.setattr(score, "_line", line)
    monkeypatch.setattr(outputs, "_SAVE_SECONDS", 0)
    assert "interrupted" in cli("score", corpus, "-o", output).error
    if killed:  # after a record that the note doesn't know, and half of the next
        output.write_text(expected[: len(output.read_text()) + 200])
    run = cli("score", corpus, "-o", output)
    assert (run.code, len(seen), output.read_text()) == (2, 201, expected)
    assert sorted(tmp_path.iterdir()) == [corpus, output]


def test_a_changed_input_is_scored_afresh(cli, write, tmp_path):
    corpus, output = write("c.jsonl", GOOD + b"\n{oops\n"), tmp_path / "out.jsonl"
    assert cli("score", corpus, "-o", output, "--strict").code == 2
    corpus.write_text(json.dumps({"text": TEXTS[0]}))
    assert cli("score", corpus, "-o", output).code == 0
    assert output.read_text() == cli("score", corpus).out
