"""The part of gpu.py that checks the shipped models and every config on a GPU against the CPU."""

import argparse
import json
import os
import subprocess
import sys
import traceback
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from timing import read_everything, seconds, show

from spacy_sentorder import load, make_doc
from spacy_sentorder.components.pipelines import ORDERER, POSITIONS, blank_pipeline
from spacy_sentorder.evaluation.common import read_samples
from spacy_sentorder.ml.devices import VARIABLE

_TAU_GAP, _PRECEDENCE_GAP = 0.05, 0.02
_CONFIGS = Path(str(files("spacy_sentorder.configs")))


def tau(model: str | Path, corpus: Path, limit: int, gpu_id: int) -> float:
    options = ["--model", str(model), "--limit", str(limit), "--gpu-id", str(gpu_id), "--json"]
    command = [sys.executable, "-m", "spacy_sentorder", "evaluate", str(corpus), *options]
    [systems] = json.loads(subprocess.check_output(command)).values()
    return next(iter(systems.values()))["tau"]


def check_inference(model: str, corpus: Path, limit: int, gpu_id: int) -> bool:
    on_cpu = load(model)
    texts = [text for text, _ in read_samples(corpus, on_cpu, limit)]
    expected = [doc._.precedence for doc in on_cpu.pipe(make_doc(on_cpu, t) for t in texts)]
    used = gpu_id >= 0
    setting = {"device": f"gpu:{gpu_id}" if used else "cpu"}
    nlp = blank_pipeline(model, {ORDERER: setting, POSITIONS: setting})
    device = nlp.get_pipe(ORDERER).model.shims[0].engine.network.device  # type: ignore[attr-defined]
    found = [doc._.precedence for doc in nlp.pipe(make_doc(nlp, text) for text in texts)]
    gap = np.mean([np.abs(a - b).mean() for a, b in zip(found, expected, strict=True)])
    docs = [make_doc(nlp, text) for text in texts * (10 if used else 1)]
    rate = len(docs) / seconds(read_everything, nlp, docs)
    show(f"{model} on {device}", f"precedence differs by {gap:.4f}; {rate:,.0f} Docs a second")
    if device.type == "cuda":
        nlp(make_doc(nlp, (sum(texts, []) * 3000)[:3000]))
        show(
            "Peak after 3,000 sentences in one text",
            f"{torch.cuda.max_memory_allocated(device) >> 20} MB",
        )
    return gap < _PRECEDENCE_GAP and (device.type != "cpu") == used


def check_training(config: Path, corpus: Path, vectors: str, limit: int, gpu_id: int) -> bool:
    """Train a few steps on the GPU, and score what was saved on both devices."""
    with TemporaryDirectory() as folder:
        settings = {
            "output": folder,
            "paths.train": corpus,
            "paths.dev": corpus,
            "corpora.dev.limit": 4,
            "training.max_steps": 20,
        }
        if config.stem in ("aon", "ltsort", "ppd"):
            settings["paths.vectors"] = vectors
        if config.stem == "listener" and gpu_id >= 0:  # its transformer runs on Thinc's arrays
            settings["gpu-id"] = gpu_id
            settings["components.transformer.model.mixed_precision"] = json.dumps(
                torch.cuda.is_available()
            )
        options = [f"--{name}={value}" for name, value in settings.items()]
        command = [sys.executable, "-m", "spacy", "train", str(config), *options]
        environment = os.environ | {VARIABLE: f"gpu:{gpu_id}" if gpu_id >= 0 else "cpu"}
        if subprocess.run(command, stdout=subprocess.DEVNULL, env=environment).returncode:
            return False
        taus = [tau(Path(folder, "model-last"), corpus, limit, device) for device in (gpu_id, -1)]
    show(config.name, "tau {:.3f}, and {:.3f} on the CPU".format(*taus))
    return abs(taus[0] - taus[1]) < _TAU_GAP


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--gpu-id", type=int, default=0)
    parser.add_argument("--vectors", default="en_core_web_md")
    parser.add_argument("--limit", type=int, default=100, help="how many texts to compare")
    parser.add_argument("--only", nargs="+", help="models and configs, such as fast or ppd.cfg")
    args = parser.parse_args()
    failed = []
    for name in args.only or ["base", "fast", *(path.name for path in _CONFIGS.glob("*.cfg"))]:
        try:
            if name.endswith(".cfg"):
                passed = check_training(
                    _CONFIGS / name, args.corpus, args.vectors, args.limit, args.gpu_id
                )
            else:
                passed = check_inference(name, args.corpus, args.limit, args.gpu_id)
        except Exception:  # so that one fault hides no other
            traceback.print_exc()
            passed = False
        failed += [] if passed else [name]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
