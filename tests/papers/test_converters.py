import tarfile

import pytest
import srsly
from helpers import news_chunk

from spacy_sentorder.cli.workflow import convert
from spacy_sentorder.papers.leak import redecode


@pytest.fixture
def converted(tmp_path):
    def converted(kind, source):
        convert(kind, [source], tmp_path / "out.jsonl")
        return list(srsly.read_jsonl(tmp_path / "out.jsonl"))

    return converted


@pytest.mark.parametrize("kind, gap", [("nips", " <eos> "), ("sind", "  <eos> "), ("roc", "\t")])
def test_one_text_a_line(kind, gap, converted, tmp_path):
    (tmp_path / "raw").write_bytes(f"\ufeffA b.{gap}C  d. \r\n\r\nE.{gap}F.".encode())
    expected = [{"sentences": ["A b.", "C d."]}, {"sentences": ["E.", "F."]}]
    assert converted(kind, tmp_path / "raw") == expected


@pytest.mark.parametrize("packed", [False, True])
def test_reports_lose_their_ids_and_keep_their_shuffles(packed, converted, tmp_path):
    lines = ["x-1 It flew. \n", "x-2 It fell. \n", "x-2 It fell. \n", "x-4 It burnt. \n"]
    staging = tmp_path / ("loose" if packed else "test_staging")
    for folder, number, order in (
        (tmp_path / "test", 1, [0, 1, 2, 3]),
        (staging, 1, [0, 1, 2, 3]),
        (staging, 2, [3, 1, 0, 2]),
    ):
        folder.mkdir(exist_ok=True)
        (folder / f"x.perm-{number}").write_text("".join(lines[i] for i in order))
    if packed:
        with tarfile.open(tmp_path / "test_staging.tar.gz", "w:gz") as archive:
            archive.add(staging, "test_staging")
    [record] = converted("accidents", tmp_path / "test")
    assert record["sentences"] == ["It flew.", "It fell.", "It fell.", "It burnt."]
    assert record["permutations"] == [[3, 1, 0, 2]]


def test_news_chunks(converted, tmp_path):
    data = news_chunk(long := "la " * 60 + ".")
    (tmp_path / "test.bin").write_bytes(data * 2)
    expected = {"sentences": ['he said , " go . "', '" why ? "', long], "summary": ["a .", "b ."]}
    assert converted("cnndm", tmp_path / "test.bin") == [expected] * 2
    for damaged in (data[:-9], b"Some plain text, not a chunk."):
        (tmp_path / "test.bin").write_bytes(damaged)
        with pytest.raises(ValueError, match="not a whole CNN/DailyMail"):
            converted("cnndm", tmp_path / "test.bin")


def test_an_empty_source_is_an_error(converted, tmp_path):
    with pytest.raises(ValueError, match="Found no earthquakes text"):
        converted("earthquakes", tmp_path / "missing")


def test_a_cycle_leaks_only_when_numbered_in_true_order(tmp_path):
    cycle = (0, 1), (1, 2), (2, 0)
    rows = [f'{text}\t"a\tb\t1\t{i}\t{j}\t-1\t1\t1\n' for text in range(20) for i, j in cycle]
    (tmp_path / "logits.tsv").write_text("".join(rows))
    results = redecode(tmp_path / "logits.tsv")
    assert results["B-TSort, numbered in true order"]["pmr"] == 1
    assert results["B-TSort, shuffled"]["pmr"] == pytest.approx(1 / 3, abs=0.08)
