"""Scoring on a real, local Ray."""

import gzip
import json
import os
import pickle
import re
from contextlib import nullcontext
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import ROOT, counted_texts

pytest.importorskip("ray", reason="Ray has no build for this Python")

import ray

from spacy_sentorder import distributed
from spacy_sentorder.io import cluster as scoring
from spacy_sentorder.io.blocks import Block
from spacy_sentorder.io.ledger import Ledger
from spacy_sentorder.io.records import Reading

pytestmark = pytest.mark.integration

RECORDS = [{"id": i, "text": " ".join(text)} for i, text in enumerate(counted_texts(300))]


class Proxy(BaseHTTPRequestHandler):
    """Stands in for the outside world, and notes what is asked of it."""

    def parse_request(self):
        self.server.asked.append(self.raw_requestline)
        return False


@pytest.fixture(scope="module", autouse=True)
def cluster(tmp_path_factory):
    """Its home is a scratch folder, with the file that stops Ray's cloud metadata requests."""
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy, pytest.MonkeyPatch.context() as patch:
        proxy.asked = []
        Thread(target=proxy.serve_forever, daemon=True).start()
        for name in ("http_proxy", "https_proxy"):
            patch.setenv(name, f"http://127.0.0.1:{proxy.server_port}")
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        patch.setenv("HOME", str(home))
        patch.setenv("USERPROFILE", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps every node on loopback
        patch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
        # By default Ray's workers give way to every other process, and starve on a busy machine.
        eager = {"worker_niceness": 0}
        ray.init(
            "local", num_cpus=1, include_dashboard=False, log_to_driver=False, _system_config=eager
        )
        yield
        ray.shutdown()
        proxy.shutdown()
    assert proxy.asked == []


@pytest.fixture
def alone(cli, tiny, tmp_path):
    """The corpus, and its lines as one process scores them."""
    odd = {"sentences": ["One\u2028line.", "Two."], "more": {"big": 10**30}}
    lines = "\r\n\r\n".join(json.dumps(r, ensure_ascii=False) for r in [odd, *RECORDS])
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(f"\ufeff{lines}".encode()))
    return tmp_path / "in.jsonl.gz", cli("score", tmp_path / "in.jsonl.gz", "--model", tiny).out


def records_of(lines):
    records = map(json.loads, lines.split("\n")[:-1])
    return [r | {"coherence": pytest.approx(r["coherence"], abs=1e-4)} for r in records]


def test_a_killed_worker_loses_and_repeats_no_record(alone, tiny, monkeypatch):
    corpus, expected = alone
    monkeypatch.setattr(scoring, "_BLOCK_BYTES", 7_500)
    found, killed = "", []
    for batch in distributed.score_corpus(corpus, model=tiny).iter_batches(
        batch_format="pyarrow", batch_size=None, prefetch_batches=0
    ):
        if not found:
            own = psutil.Process().children(recursive=True)
            killed = [child for child in own if "_Scorer" in " ".join(child.cmdline())]
            for worker in killed:
                worker.kill()
        found += "".join(batch["line"].to_pylist())
    assert killed
    assert [json.loads(line) for line in found.split("\n")[:-1]] == records_of(expected)


def test_a_block_that_kills_its_workers_is_named_and_the_run_resumes(
    alone, cli, tiny, tmp_path, monkeypatch
):
    class Frail(scoring._Scorer):
        def _score(self, block):
            # At the second of the two blocks, which Ray hands over in either order.
            if any(tmp_path.glob("out/0*")) and not (tmp_path / "mended").exists():
                os._exit(1)
            return super()._score(block)

    corpus, expected = alone
    lines = gzip.decompress(corpus.read_bytes()).replace(b"\xef\xbb\xbf", b"\n")
    corpus.write_bytes(gzip.compress(b"{oops" + lines + b"\n{oops"))
    half = len(gzip.decompress(corpus.read_bytes())) // 2
    # One try, since each new worker takes seconds to start.
    for name, value in (("_Scorer", Frail), ("_BLOCK_BYTES", half + 100), ("_TRIES", 1)):
        monkeypatch.setattr(scoring, name, value)
    arguments = "score", corpus, "--model", tiny, "--ray", "-o", tmp_path / "out"
    assert re.search(
        r"in.jsonl.gz, lines \d+ to \d+: 1 workers died", (run := cli(*arguments)).error
    )
    assert run.out == ""
    [done] = (tmp_path / "out").glob("0*")
    written = done.stat().st_mtime_ns

    (tmp_path / "mended").touch()
    run = cli(*arguments)
    assert run.code == 2 and sorted(re.findall(r"line (\d+): not JSON", run.error)) == ["1", "603"]
    found = "".join(path.read_text("utf-8") for path in sorted((tmp_path / "out").iterdir()))
    assert [json.loads(line) for line in found.split("\n")[:-1]] == records_of(expected)
    assert done.stat().st_mtime_ns == written
    assert "already exists" in cli(*arguments).error


def test_a_block_is_given_up_after_three_workers(tmp_path, monkeypatch):
    def die(*_):
        raise SystemExit

    monkeypatch.setattr(scoring._Scorer, "_score", die)
    block = Block(tmp_path, "part", 1, ["{}"])
    batch = pa.table({"block": [pickle.dumps(block)]})
    scorer = scoring._Scorer(None, ray.remote(num_cpus=0)(Ledger).remote(), True, scoring._TRIES)
    for _ in range(3):
        with pytest.raises(SystemExit):
            scorer(batch)
    with pytest.raises(ValueError, match="3 workers died"):
        scorer(batch)


@pytest.mark.parametrize("address", [None, "local", "auto"])
def test_no_cluster_is_started_or_taken_from_the_environment(monkeypatch, address):
    joined = []
    monkeypatch.setenv("RAY_ADDRESS", "local")
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", lambda to, **_: joined.append((to, os.getenv("RAY_ADDRESS"))))
    with nullcontext() if address == "auto" else pytest.raises(ValueError, match="--address"):
        scoring.connect(address)
    assert joined == [("auto", None)] * (address == "auto")
    assert os.environ["RAY_ADDRESS"] == "local"


def test_the_example_in_the_docs_on_parquet_with_a_bad_row(alone, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus").mkdir()
    rows, faults = [*RECORDS[:130], {"text": "!" * 3000}, *RECORDS[130:200]], []
    pq.write_table(pa.Table.from_pylist(rows), "corpus/in.parquet")
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/cli.md").read_text("utf-8"), re.S)
    exec(example.replace('"fast"', repr(tiny)), {"print": faults.append})
    rows = pq.read_table("scored").drop_columns("coherence_reason").to_pylist()
    assert rows == records_of(alone[1])[1:201]
    assert len(faults) == 1 and "in.parquet, row 131: It has a run" in faults[0]


def test_a_folder_gives_the_files_that_one_process_reads(tmp_path):
    for name in ("a/_b.jsonl", "a/_c/d.jsonl", "a/.e.jsonl", "p/f.parquet", "p/_log/g.jsonl"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()

    def found(path):
        job = scoring.plan_job([path], None, "fast", None, "coherence", Reading(), False)
        return list(map(str, job.files)), job.parquet

    lines = [str(tmp_path / name) for name in ("a/_b.jsonl", "a/_c/d.jsonl")]
    assert found(tmp_path / "a") == (lines, False)
    assert found(tmp_path / "p") == ([str(tmp_path / "p/f.parquet")], True)
    (tmp_path / "blob").touch()
    (link := tmp_path / "link.jsonl").symlink_to("blob")
    assert found(link) == ([str(link)], False)


def test_bad_input_is_named(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Cats ran.")
    assert "all JSONL or all Parquet" in cli("score", tmp_path / "a.txt", "--ray").error
    for name in ("mixed/a.jsonl", "mixed/b.parquet", "split/lang=en/a.parquet"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for folder, message in (("mixed", "all JSONL or all"), ("split", "each partition")):
        assert message in cli("score", tmp_path / folder, "--ray", "-o", tmp_path / "out").error
    assert "need --ray" in cli("score", tmp_path / "a.txt", "--workers", 2).error
