import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import srsly
import typer
from helpers import COMPONENTS, ROOT
from spacy.cli import app as spacy_app
from spacy.cli._util import parse_config_overrides
from spacy.util import load_config
from weasel.cli.run import project_run
from weasel.util import load_project_config

from spacy_sentorder.cli import main, workflow
from spacy_sentorder.nn import checkpoint
from spacy_sentorder.papers import corpora

PROJECTS = [".", *sorted(f"projects/{p.parent.name}" for p in ROOT.glob("projects/*/project.yml"))]
APPS = {"spacy_sentorder": main.app, "spacy_sentorder.cli.workflow": workflow.app}


@pytest.fixture
def project(tmp_path):
    for folder in ("configs", "assets/smoke"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for folder in PROJECTS:
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / folder / "project.yml", tmp_path / folder)
    return tmp_path


@pytest.fixture
def in_process(monkeypatch):
    """Run a project's scripts here, since a new process takes seconds to import spaCy and torch."""

    def run_command(words, **_):
        _, _, module, *rest = words if isinstance(words, list) else shlex.split(words)
        (APPS | {"spacy": spacy_app})[module](rest, standalone_mode=False)

    monkeypatch.setattr("weasel.cli.run.run_command", run_command)


@pytest.mark.integration
def test_the_smoke_workflow_converts_trains_evaluates_and_packages(project):
    subprocess.run([sys.executable, "-m", "spacy", "project", "run", "smoke", project], check=True)
    [scores] = srsly.read_json(project / "metrics/smoke.json").values()
    assert all(scores[name]["texts"] == 4 and scores[name]["tau"] > 0 for name in COMPONENTS)
    assert list(project.glob("packages/*/dist/en_sentorder_smoke-*.whl"))


@pytest.mark.integration
def test_a_missing_or_corrupt_asset_stops_the_workflow(project, capfd):
    with pytest.raises(FileNotFoundError, match="train.lower is missing"):
        workflow.verify(project / "assets", ["nips"], project / "project.yml")
    shutil.copytree(project / "assets/smoke", project / "assets/nips/raw")
    with pytest.raises(SystemExit, match="[^0]"):
        project_run(project, "all")
    assert "train.lower has checksum" in capfd.readouterr().err


def test_the_root_project_is_small():
    assert len((ROOT / "project.yml").read_text().splitlines()) < 200


@pytest.mark.parametrize("folder", PROJECTS)
def test_every_script_resolves_to_real_commands_and_settings(folder, project, capsys, monkeypatch):
    monkeypatch.chdir(project / folder)
    config = load_project_config(project / folder)
    monkeypatch.setattr("weasel.cli.run.load_project_config", lambda *_, **__: config)
    for name in config["workflows"]:
        project_run(project / folder, name, dry=True)
        assert "Running command" in capsys.readouterr().out
    written = srsly.read_yaml(project / folder / "project.yml")["commands"]
    assert [len(c["script"]) for c in config["commands"]] == [len(c["script"]) for c in written]
    apps = {module: typer.main.get_command(app) for module, app in APPS.items()}
    for line in (line for command in config["commands"] for line in command["script"]):
        assert not re.search("['\"$]", line), "Windows passes quotes on as they are"
        _, _, module, name, *words = shlex.split(line)
        if module in apps:
            context = apps[module].commands[name].make_context(name, words[:])
            assert not any(str(value).startswith("--") for value in context.params.values())
        if path := next((word for word in words if word.endswith(".cfg")), None):
            dotted = [word for word in words if re.match(r"--\w+\.", word)]
            settings = [own for w in dotted for own in (w, words[words.index(w) + 1])]
            load_config(path, parse_config_overrides(settings))


@pytest.mark.parametrize(
    "folder, names, made",
    [
        ("projects/papers", ["ltsort", "tables"], "metrics/papers/ltsort.json"),
        ("projects/benchmarks", ["nips-record"], "metrics/record.json"),
    ],
)
@pytest.mark.usefixtures("in_process")
def test_one_variable_makes_a_run_quick(folder, names, made, project, tiny, monkeypatch):
    """On the smoke corpus and a tiny model."""
    for name in ("nips/train", "nips/dev", "nips/test", "nips402/test"):
        source = project / "assets/smoke/train.lower"
        workflow.convert("nips", [source], project / f"assets/{name}.jsonl.gz")

    monkeypatch.setitem(checkpoint.SHIPPED, "base", Path(tiny, checkpoint.FILENAME))
    for name in names:
        project_run(project / folder, name, overrides={"vars.quick": 2, "vars.vectors": "null"})
    [scores] = srsly.read_json(project / folder / made).values()
    assert scores["sentence_orderer"]["texts"] == 2
    [trained] = (project / folder).glob("training/*/model-last/config.cfg")
    assert load_config(trained)["training"]["max_steps"] == 2
    if "tables" in names:
        assert "| L-TSort | measured on 2 |" in (project / folder / "metrics/papers.md").read_text()


@pytest.mark.parametrize("folder", ["projects/papers", "projects/weights"])
def test_a_quick_run_shortens_every_step_that_runs_a_model(folder, project):
    config = load_project_config(project / folder, overrides={"vars.quick": 7})
    lines = [line for command in config["commands"] for line in command["script"]]
    steps = " (train|teach|distil|sections|calibrate|evaluate) "
    slow = [own for own in lines if re.search(steps, own)]
    assert slow and [own for own in slow if not re.search(r"--(quick|steps|limit) 7\b", own)] == []


def test_the_papers_corpora_are_all_downloaded_from_a_commit(project):
    config = load_project_config(project / "projects/papers", overrides={"vars.data": "D"})
    assert all(re.search("/[0-9a-f]{40}(/|$)", asset["url"]) for asset in config["assets"])
    needed = {
        f"D/{corpus}/raw/{file}"
        for corpus, splits in corpora.SPLITS.items()
        for split in splits.values()
        for file in split.files
    }
    assert {asset["dest"] for asset in config["assets"]} == needed | {f"D/{corpora.REPORTS}"}


@pytest.mark.parametrize(
    "options, steps",
    [([], 9400), (["--epochs", "3"], 48), (["--epochs", "3", "--steps", "5"], 5)],
)
def test_the_length_of_a_run(options, steps, project, monkeypatch):
    asked = {}
    monkeypatch.setattr(workflow, "_train", lambda config, *_: asked.update(config["training"]))
    workflow.convert("nips", [project / "assets/smoke/train.lower"], project / "16.jsonl")
    settings = ["--paths.train", str(project / "16.jsonl"), "--training.batcher.words", "1"]
    words = ["train", *options[:2], str(project / "configs/ppd.cfg"), "out", *options[2:]]
    workflow.app(words + settings, standalone_mode=False)
    assert asked["max_steps"] == steps and asked["batcher"]["words"] == 1
