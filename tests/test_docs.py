"""Run every example in the docs, page by page and in order."""

import json
import re
import runpy
import shlex
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest
import srsly
from helpers import ROOT, news_chunk
from spacy.cli import app
from typer.testing import CliRunner

from spacy_sentorder.cli.main import main
from spacy_sentorder.decode.decoders import DECODERS
from spacy_sentorder.nn import checkpoint
from spacy_sentorder.papers.converters import CONVERTERS
from spacy_sentorder.segment.formats import READERS, SUFFIXES

STORY = [
    "Nora decided to bake a cake for her brother.",
    "She mixed the batter and put it in the oven.",
    "An hour later she took it out.",
    "Her brother said that it was the best he had ever eaten.",
]


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These install or download, or need a GPU or a cluster (see io/test_cluster.py).
ELSEWHERE = re.compile(
    r"pip install|spacy download|project assets|scripts/|--ray|score_corpus|--gpu-id 0"
)


@pytest.fixture
def run_page(tmp_path, monkeypatch, capsysbinary, encoder):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    shutil.copytree(ROOT / "configs", "configs")
    for path in (ROOT / "project.yml", *ROOT.glob("projects/*/project.yml")):
        path.parent.relative_to(ROOT).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, path.relative_to(ROOT))
    for name in ("draft.md", "notes.txt"):
        Path(name).write_text(f"# Cake\n\n{' '.join(STORY[1:] + STORY[:1])}\n")
    texts = [
        {"text": " ".join(t["sentences"])}
        for t in CONVERTERS["nips"](ROOT / "assets/smoke/train.lower")
    ]
    for name in ("my-texts", "chunked"):
        Path(name).mkdir()
    for name in ("corpus", "train", "dev", "test", "stories", "my-texts/a"):
        srsly.write_jsonl(f"{name}.jsonl", texts)
    for name in ("test_000.bin", "test_001.bin"):
        Path("chunked", name).write_bytes(news_chunk())
    for name in ("extracted/AA", "manual", "handbook"):
        Path(name).mkdir(parents=True)
        for number in range(12):
            story = [f"It was day {number}.", *STORY]
            body, steps = " ".join(story), "".join(f"1. {sentence}\n" for sentence in story)
            Path(name, f"{number}.md").write_text(f"{body}\n\n# Steps\n\n{steps}")
            article = {"id": number, "title": "Cake", "text": f"{body}\nHistory.\n{body}"}
            srsly.write_jsonl(Path("extracted/AA", f"wiki_{number}"), [article])

    def run_spacy(words):
        if words[0] == "train":  # two steps, on a tiny encoder
            words += ["--training.max_steps", "2"]
            if "--nlp.lang" in words:
                words += ["--model.encoder", str(encoder), "--model.revision", "null"]
                words += ["--model.frozen_layers", "0"]
                russian = {"text": "Вчера мы хотели купить хлеб. Поэтому мы пошли в магазин."}
                for name in ("train", "dev", "test"):
                    srsly.write_jsonl(f"{name}.jsonl", [russian] * 4)
        else:
            words += ["--dry"]
        result = CliRunner().invoke(app, words)
        assert result.exit_code == 0, result.output

    def run_line(line):
        command, _, output = line.partition(" > ")
        words = shlex.split(command, comments=True)
        if words[0] == "spacy":
            return run_spacy(words[1:])
        if "distil" in words:
            words += ["--quick", "2"]
        if "tally" in words:
            study = json.loads(Path("study/key.json").read_text())["study"]
            words[-1] = "answers-1.json"
            srsly.write_json(words[-1], {"study": study, "judge": "j", "answers": {"0": "A"}})
        capsysbinary.readouterr()
        with pytest.raises(SystemExit) as exited:
            if words[0] == "sentorder":
                monkeypatch.setattr(sys, "argv", words)
                main()
            elif words[1] == "-m":
                import_module(words[2]).app(words[3:])
            else:  # a benchmark, which needs the corpora
                monkeypatch.syspath_prepend(ROOT / "benchmarks")
                monkeypatch.setattr(sys, "argv", [*words[1:], "--help"])
                runpy.run_path(str(ROOT / words[1]), run_name="__main__")
        printed = capsysbinary.readouterr()
        assert (exited.value.code or 0) in (0, "check" in words), (line, printed.err)
        if output:
            Path(output).write_bytes(printed.out)

    def run(page):
        names = {}
        for language, block in re.findall(r"```(\w+)\n(.*?)\n```\n", page.read_text("utf-8"), re.S):
            if language == "python" and not ELSEWHERE.search(block):
                exec(block, names)
            if language == "yaml" and (named := re.match(r"# (\w+\.yml)\n", block)):
                Path(named[1]).write_text(block)
            for line in block.replace("\\\n", "").splitlines() if language == "sh" else ():
                if not ELSEWHERE.search(line):
                    run_line(line)

    registries = DECODERS, READERS, SUFFIXES
    before = [own.copy() for own in registries]
    yield run
    for registry, entries in zip(registries, before, strict=True):
        registry.clear()
        registry.update(entries)


def test_the_recipes_on_the_shipped_models(run_page):
    run_page(ROOT / "docs/recipes.md")
    assert Path("draft.md").read_text() == f"# Cake\n\n{' '.join(STORY)}\n"
    kept, scored = (list(srsly.read_jsonl(f"{name}.jsonl")) for name in ("kept", "scored"))
    assert [row["text"] for row in kept] == [r["text"] for r in scored if r["coherence"] >= 0.4]
    assert len(scored) > len(kept) > 0.8 * len(scored)
    assert Path("draft.html").stat().st_size and Path("my-model/checkpoint.safetensors").exists()


@pytest.mark.parametrize("page", [p for p in PAGES if p.stem != "recipes"], ids=lambda p: p.stem)
def test_a_pages_examples_on_a_tiny_model(run_page, page, tiny, monkeypatch):
    for name in checkpoint.SHIPPED:
        monkeypatch.setitem(checkpoint.SHIPPED, name, Path(tiny, checkpoint.FILENAME))
    run_page(page)


def test_the_added_format_serves_the_command_line(run_page, cli):
    run_page(ROOT / "docs/architecture.md")
    form = "# Go 9. Go 8.\n{}\n```\nGo 7. Go 6.\n```\n=> a.gmi Go 5. Go 4.\n"
    Path("a.gmi").write_text(form.format("Go 2. Go 1."))
    assert cli("order", "a.gmi").out == form.format("Go 1. Go 2.")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        assert (target := page.parent / file if file else page).exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", own).replace(" ", "-") for own in headings]
