import io
import tarfile

import pytest
import srsly
from helpers import news_chunk

from spacy_sentorder.cli.workflow import convert, prepare
from spacy_sentorder.papers.converters import read_pairs
from spacy_sentorder.papers.corpora import REPORTS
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


def test_shuffles_are_recovered_from_entity_grids(converted, tmp_path):
    def write(name, texts):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("".join(f"{text}\n" for text in texts))

    for name, last in (("whole", "x It ended."), ("signed", "x It ended.\nx (km)")):
        write(f"test/{name}.perm-1-p", ["x A quake hit.", "x The quake shook homes.", last])
        grid = f"test_grids/{name}.perm-{{}}-p.parsed.grid".format
        write(grid(1), ["QUAKE S S -", "HOMES - O -", "IT - - S"])
        write(grid(10), ["IT - S -", "QUAKE S - S", "HOMES O - -"])
        write(grid(2), ["HOMES - - O", "QUAKE - S S", "IT S - -"])
    signed, whole = converted("earthquakes", tmp_path / "test")
    assert whole["permutations"] == [[2, 0, 1], [1, 2, 0]]
    assert "permutations" not in signed


def test_texts_are_rebuilt_from_pairs_with_whole_sentences(tmp_path):
    pairs = [
        ("[CLS] b, cut", "a .", 1, 0),
        ('" a', "[CLS] c - d, cut", 3, 2),
        ("b , cut short .", "[CLS] e, cut [SEP]", 1, 4),
    ]
    rows = [f"7-5-10\t{a}\t{b}\t1\t{i}\t{j}\t0\t0\t1\n" for a, b, i, j in pairs]
    (tmp_path / "pairs.tsv").write_text("".join(rows))
    [record] = read_pairs(tmp_path / "pairs.tsv", ["c-d , cut short ."])
    assert record["sentences"] == ["a .", "b , cut short .", "c-d , cut short .", '" a', "e, cut"]
    (tmp_path / "pairs.tsv").write_text(rows[0][:20])
    with pytest.raises(ValueError, match="not a whole file"):
        list(read_pairs(tmp_path / "pairs.tsv"))


def test_prepare_converts_what_is_missing_and_refuses_a_cut_download(tmp_path):
    (raw := tmp_path / "roc/raw").mkdir(parents=True)
    with pytest.raises(FileNotFoundError, match="assets projects/papers"):
        prepare(tmp_path, ["roc/test"])
    (raw / "test.tsv").write_text("A.\tB.\n" * 9815)
    with pytest.raises(ValueError, match="holds 9,815 texts, not 9816"):
        prepare(tmp_path, ["roc/test"])
    (raw / "test.tsv").write_text("A.\tB.\n" * 9816)
    prepare(tmp_path, ["roc/test"])
    (raw / "test.tsv").unlink()
    prepare(tmp_path, ["roc/test"])
    texts = list(srsly.read_gzip_jsonl(tmp_path / "roc/test.jsonl.gz"))
    assert texts == [{"sentences": ["A.", "B."]}] * 9816


def test_prepare_reads_reports_from_the_repositorys_archive(tmp_path):
    (path := tmp_path / REPORTS).parent.mkdir(parents=True)
    files = {f"raw/ntsb/test/{n}.perm-1": b"1 A.\n2 B.\n" for n in range(100)}
    files |= {"raw/ntsb/test_staging/0.perm-2": b"2 B.\n1 A.\n", "raw/ntsb/train/x": b"1 C.\n"}
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            (member := tarfile.TarInfo(f"discourse-259a/data/{name}")).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    prepare(tmp_path, ["accidents/test"])
    first, *others = srsly.read_gzip_jsonl(tmp_path / "accidents/test.jsonl.gz")
    assert first == {"id": "0", "sentences": ["A.", "B."], "permutations": [[1, 0]]}
    assert len(others) == 99
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ValueError, match="not a whole archive"):
        prepare(tmp_path, ["accidents/train"])
