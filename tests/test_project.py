import shutil
import subprocess
import sys

import pytest
import srsly
from helpers import COMPONENTS, ROOT

from spacy_sentorder.cli import workflow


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
