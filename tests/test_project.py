import gzip
import json
import shutil
import subprocess
import sys

import pytest
import srsly
from helpers import COMPONENTS, ROOT

from spacy_sentorder.cli import workflow
from spacy_sentorder.training.mix import ACL_PUBLISHER, BLEND, blend


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "assets/smoke"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def run(name, project):
    command = [sys.executable, "-m", "spacy", "project", "run", name, project]
    return subprocess.run(command, capture_output=True, text=True, timeout=280)


def test_the_smoke_workflow_converts_trains_evaluates_and_packages(project):
    result = run("smoke", project)
    assert result.returncode == 0, result.stdout + result.stderr
    [scores] = srsly.read_json(project / "metrics/smoke.json").values()
    assert all(scores[name]["texts"] == 4 and scores[name]["tau"] > 0 for name in COMPONENTS)
    assert list(project.glob("packages/*/dist/en_sentorder_smoke-*.whl"))


def test_a_missing_or_corrupt_asset_stops_the_workflow(project):
    result = run("all", project)
    assert result.returncode != 0
    assert "train.lower is missing" in result.stderr
    shutil.copytree(project / "assets/smoke", project / "assets/nips/raw")
    with pytest.raises(ValueError, match="train.lower has checksum"):
        workflow.verify(project / "assets", ["nips"], project / "project.yml")


def test_the_blend_has_its_shares_and_only_acls_own_abstracts(tmp_path):
    for part in BLEND:
        records = [
            {"sentences": [part.corpus, publisher], "publisher": publisher}
            for publisher in (ACL_PUBLISHER, "Other")
        ]
        (tmp_path / part.corpus).mkdir(exist_ok=True)
        lines = "\n".join(map(json.dumps, records))
        (tmp_path / part.corpus / "train.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    texts = [record["sentences"] for record in blend(tmp_path, "train", 1000, seed=0)]
    assert len(texts) == 1000
    assert sum(text[0] == "wikipedia" for text in texts) == 1000 * BLEND[0].share
    assert {text[1] for text in texts if text[0] == "acl"} == {ACL_PUBLISHER}
