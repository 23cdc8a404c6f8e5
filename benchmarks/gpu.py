"""Check the network on a GPU against the CPU, and time it. It exits 1 on a fault.

    python benchmarks/gpu.py                                # needs only torch and NumPy
    python benchmarks/gpu.py DATA/nips402/test.jsonl.gz     # also the pipelines and every config

The first runs from a checkout with nothing installed or downloaded, on random weights in the shape
of `base`. The second needs the `dev` extra, and for listener.cfg on CUDA also CuPy.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import torch

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from spacy_sentorder.decode.scores import Scores  # noqa: E402
from spacy_sentorder.nn.devices import CPU, compute_dtype, find_device  # noqa: E402
from spacy_sentorder.nn.encoder import EncoderShape  # noqa: E402
from spacy_sentorder.nn.network import OnePass, Settings  # noqa: E402
from spacy_sentorder.nn.trainer import Trainer  # noqa: E402

Texts = list[list[str]]
_BART = EncoderShape(50265, 1024, 1, 1024, 1024, 4096, 16, 12, False, 1e-5, True)
_GAPS = {torch.float32: 0.005, torch.bfloat16: 0.15}
"""The most that scores or gradients may differ from the CPU's in fp32, as a share of their norm."""


def numbers(text: str, add_special_tokens: bool = True) -> SimpleNamespace:
    """Stands in for a tokenizer: each word of the texts here is the number of a piece."""
    pieces = [*map(int, text.split())]
    return SimpleNamespace(ids=[0, *pieces, 2] if add_special_tokens else pieces)


def random_network(width: int) -> OnePass:
    data = (ROOT / "spacy_sentorder/weights/base/checkpoint.safetensors").read_bytes()
    body = 8 + int.from_bytes(data[:8], "little")
    start, stop = json.loads(data[8:body])["description"]["data_offsets"]
    settings = Settings(**json.loads(data[body + start : body + stop])["settings"])
    heads = max(1, _BART.heads * width // _BART.width)
    shape = replace(_BART, embedding_width=width, width=width, hidden_width=4 * width, heads=heads)
    torch.manual_seed(0)
    network = OnePass(settings, shape, "")
    for name, parameter in network.encoder.named_parameters():
        if name.endswith("norm.weight"):
            torch.nn.init.ones_(parameter)
        else:  # small enough that the layers don't make all sentences alike
            torch.nn.init.normal_(parameter, std=1 if name == "pieces" else 0.3 / width**0.5)
    return network.eval()


def random_texts(sizes: list[int]) -> Texts:
    """Sentences of 15 to 40 pieces, as in abstracts."""
    rng = np.random.default_rng(0)
    return [
        [
            " ".join(map(str, rng.integers(3, _BART.vocabulary, n)))
            for n in rng.integers(15, 41, size)
        ]
        for size in sizes
    ]


def flat(scores: list[Scores]) -> torch.Tensor:
    return torch.cat([torch.as_tensor(part).flatten() for own in scores for part in own])


def forward_and_back(network: OnePass, texts: Texts) -> dict[str, torch.Tensor]:
    outputs = torch.cat([part.flatten() for own in network(texts) for part in own])
    network.zero_grad()
    outputs.square().sum().backward()
    found = {"scores in training": outputs.detach()}
    for name, part in (("encoder's", network.encoder), ("heads'", network.heads)):
        gradients = [p.grad.flatten().cpu() for p in part.parameters() if p.grad is not None]
        found[f"{name} gradients"] = torch.cat(gradients)
    network.zero_grad()
    return found


def check_agreement(on_cpu: OnePass, network: OnePass) -> bool:
    texts = random_texts([1, 3, 6, 45])  # the last takes two windows
    precision = "spacy_sentorder.nn.network.compute_dtype"
    without_int8 = patch("spacy_sentorder.nn.encoder.uses_int8", lambda width, device: False)
    with patch(precision, lambda device: torch.float32), without_int8:
        expected = forward_and_back(on_cpu, texts)
    expected["scores"], passed = expected["scores in training"], True
    for dtype in dict.fromkeys([torch.float32, compute_dtype(network.device)]):
        with patch(precision, lambda device, dtype=dtype: dtype):
            found = {"scores": flat(network.predict(texts))} | forward_and_back(network, texts)
        for name, own in found.items():
            gap = float((own - expected[name]).norm() / expected[name].norm())
            most = _GAPS[torch.bfloat16 if network.device == CPU else dtype]  # a CPU may use int8
            passed &= report(f"{dtype} {name}: gap to the CPU", gap, most)
    return passed


def train(trainer: Trainer, texts: Texts) -> float:
    """One step towards scores of 0. Gives the loss before it."""
    scores, backprop = trainer.forward(texts)
    backprop(scores)
    trainer.step(2e-4, (0.9, 0.999), 1e-8, 0.01, 1.0)
    return float(flat(scores).square().mean())


def check_learning(network: OnePass) -> bool:
    texts, trainer = random_texts([4, 6]), Trainer(network)
    before = flat(network.predict(texts)).square().mean()
    for _ in range(8):
        train(trainer, texts)
    after = flat(network.predict(texts)).square().mean()
    return report("Loss after 8 steps, as a share of the first", float(after / before), 0.95)


def measure(network: OnePass, count: int) -> None:
    def rate(run: Callable[[Texts], object], texts: Texts) -> float:
        run(texts)
        start = perf_counter()
        for _ in range(3):
            run(texts)
        network.heads.edge.cpu()  # waits for the device
        return 3 * len(texts) / (perf_counter() - start)

    texts, trainer = random_texts([6] * count), Trainer(network)
    print(f"Six-sentence texts a second: {rate(network.predict, texts):,.1f}")
    print(f"The same, one at a time: {rate(network.predict, texts[:1]):,.1f}")
    if network.device.type == "cuda":
        torch.cuda.reset_peak_memory_stats(network.device)
        network.predict(random_texts([3000]))
        peak = torch.cuda.max_memory_allocated(network.device)
        print(f"Peak for 3,000 sentences in one text: {peak >> 20:,} MB")
    print(f"Texts a second in training: {rate(lambda own: train(trainer, own), texts[:32]):,.1f}")


def report(what: str, found: float, most: float) -> bool:
    print(f"{what:<58}{found:.5f}  {'ok' if found < most else f'FAILED, over {most}'}", flush=True)
    return found < most


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="?", help="for gpu_pipelines.py, as are unknown options")
    parser.add_argument("--gpu-id", type=int, default=0, help="or -1 to try the check on a CPU")
    parser.add_argument(
        "--width", type=int, default=_BART.width, help="under 64, or a multiple of it"
    )
    args, others = parser.parse_known_args()
    if others and not args.corpus:
        parser.error(f"{others[0]} is unknown, or needs a corpus")
    try:
        device = find_device(f"gpu:{args.gpu_id}") if args.gpu_id >= 0 else CPU
    except ValueError as error:
        sys.exit(str(error))
    chip = torch.cuda.get_device_name(device) if device.type == "cuda" else device
    print(f"{chip}, torch {torch.__version__}, {compute_dtype(device)}", flush=True)
    with patch("spacy_sentorder.nn.tokenizer._plain_encoder", lambda _: numbers):
        on_cpu = random_network(args.width)
        network = deepcopy(on_cpu).to(device)
    passed = check_agreement(on_cpu, network) & check_learning(network)
    measure(network, 2 if device == CPU else 512)
    if args.corpus:
        script = Path(__file__).with_name("gpu_pipelines.py")
        command = [sys.executable, str(script), args.corpus, f"--gpu-id={args.gpu_id}", *others]
        passed &= not subprocess.call(command)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
