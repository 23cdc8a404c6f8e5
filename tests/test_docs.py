"""Run every example of docs/recipes.md, in order, on the shipped models."""

import re
import shlex
import sys
from pathlib import Path

import pytest
import srsly
from helpers import ROOT

from spacy_sentorder.cli.main import main
from spacy_sentorder.papers.converters import CONVERTERS

STORY = [
    "Nora decided to bake a cake for her brother.",
    "She mixed the batter and put it in the oven.",
    "An hour later she took it out.",
    "Her brother said that it was the best he had ever eaten.",
]


def test_the_recipes(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    Path("draft.md").write_text(f"# Cake\n\n{' '.join(STORY[1:] + STORY[:1])}\n")
    texts = CONVERTERS["nips"](ROOT / "assets/smoke/train.lower")
    srsly.write_jsonl("corpus.jsonl", [{"text": " ".join(text["sentences"])} for text in texts])
    page = (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(block, {})
            continue
        for line in block.splitlines():
            command, _, output = line.partition(" > ")
            monkeypatch.setattr(sys, "argv", shlex.split(command))
            capsysbinary.readouterr()
            with pytest.raises(SystemExit) as exited:
                main()
            assert (exited.value.code or 0) == ("check" in line), line
            if output:
                Path(output).write_bytes(capsysbinary.readouterr().out)
    assert Path("draft.md").read_text() == f"# Cake\n\n{' '.join(STORY)}\n"
    assert len(list(srsly.read_jsonl("kept.jsonl"))) == 14
    assert Path("draft.html").stat().st_size and Path("my-model/checkpoint.safetensors").exists()
