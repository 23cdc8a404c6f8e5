import bz2
import json
import os
import subprocess
import sys
from itertools import islice

import pytest
import srsly
from helpers import ROOT, counted_texts
from torch.utils.data import DataLoader
from typer.testing import CliRunner

from spacy_sentorder import load, make_doc
from spacy_sentorder.cli.pack import app
from spacy_sentorder.nn import checkpoint
from spacy_sentorder.training import bare

BARRED = ["spacy", "thinc", "srsly", "typer", "huggingface_hub", "transformers", "pyarrow"]
BARRED += ["sentencex", "markdown_it", "pylatexenc", "py3langid"]


@pytest.fixture(scope="module")
def pack(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    texts = [["1. First here.", "2. Second there.", "---"], *counted_texts(200)]
    srsly.write_jsonl(folder / "texts.jsonl", [{"sentences": text} for text in texts])
    settings = {
        "paths.train": folder / "texts.jsonl",
        "paths.dev": folder / "texts.jsonl",
        "model.encoder": encoder,
        "model.revision": "null",
        "model.merge_after": 1,
        "model.width": 32,
        "corpora.dev.limit": 20,
        "corpora.train.junk": 0.1,
        "training.batcher.words": 200,
        "training.optimizer.learn_rate.rate": 0.01,
    }
    options = [f"--{name}={value}" for name, value in settings.items()]
    for output in (["pack"], ["small", "--small"]):
        arguments = [f"{ROOT}/configs/fast.cfg", f"{folder}/{output[0]}", *output[1:], *options]
        result = CliRunner().invoke(app, arguments)
        assert result.exit_code == 0, result.exception
    return folder / "pack"


def test_a_pack_holds_the_configs_run_and_no_markers(pack):
    plan = bare.Plan(**json.loads((pack / bare.PLAN).read_bytes()))
    assert (plan.words, plan.sampler["junk"], plan.languages) == (200, 0.1, ["en"])
    assert max(plan.rates) == pytest.approx(0.01) and plan.rates[0] < 1e-3 > plan.rates[-1]
    first = bare.read_texts(pack / bare.TRAIN)[0]
    assert first.sentences == ["First here.", "Second there."]
    assert first.truth["place"].tolist() == [0, 1]
    assert len(bare.read_texts(pack / bare.DEV)) == 20


def test_a_small_pack_starts_from_nearly_the_same_weights(pack):
    files = [(pack.parent / name / bare.START).read_bytes() for name in ("pack", "small")]
    assert len(files[1]) < 0.7 * len(files[0])
    exact, rounded = (checkpoint.loads(bz2.decompress(own)).state_dict() for own in files)
    for name, tensor in exact.items():
        assert (rounded[name] - tensor).float().norm() <= 0.03 * tensor.float().norm()


def test_workers_share_an_epoch_and_tokenize_as_the_network_does(pack):
    plan = bare.Plan(**json.loads((pack / bare.PLAN).read_bytes()))
    plan.sampler, plan.words, plan.pool = {"train": True}, 1, 1
    tokenizer = checkpoint.loads(bz2.decompress((pack / bare.START).read_bytes())).tokenizer
    texts = bare.read_texts(pack / bare.DEV)
    batches = bare.Batches(texts, plan, tokenizer)
    loader = DataLoader(batches, batch_size=None, num_workers=2, collate_fn=list)
    found = [text for [text] in islice(loader, len(texts))]
    assert sorted(sorted(own.sentences) for own in found) == sorted(
        sorted(own.sentences) for own in texts
    )
    assert all(s.pieces == tokenizer.pieces(str(s)) for text in found for s in text.sentences)


def test_a_pack_trains_without_spacy_and_the_result_orders_text(pack, tmp_path):
    script = (
        f"import sys, spacy_sentorder; sys.modules.update(dict.fromkeys({BARRED}));"
        "from spacy_sentorder.training import bare; print(bare.__file__); bare.main()"
    )
    command = [sys.executable, "-c", script, ".", tmp_path, "--gpu-id=-1", "--steps=80"]
    command.append("--workers=1")
    lines = subprocess.check_output(command, cwd=pack, text=True).splitlines()
    assert os.path.samefile(lines[0], pack / "spacy_sentorder/training/bare.py")
    assert float(lines[1].split()[-1]) < 0.5 and float(lines[-1].split()[-1]) > 0.9
    nlp = load(str(tmp_path))
    doc = nlp(make_doc(nlp, ["Third cats ran.", "First dogs sang.", "Second birds slept."]))
    assert doc._.sent_order == [1, 2, 0]
    with pytest.raises(ValueError, match="exists"):
        bare.main([str(pack), str(tmp_path)])


def test_a_run_ends_in_its_time(pack, tmp_path, capsys):
    bare.main([str(pack), str(tmp_path), "--gpu-id=-1", "--minutes=1e-9"])
    assert capsys.readouterr().out.splitlines()[-1].startswith("Step 1:")
