"""Run the training that `cli.pack` prepared, with only torch, NumPy, safetensors and tokenizers."""

import argparse
import bz2
import itertools
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import islice
from math import ceil
from multiprocessing import Pool
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import Any, cast

import numpy as np
import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ..annotations.truth import true_order
from ..decode.posterior import Posterior
from ..ml.losses import mean_loss, whole_loss
from ..nn import checkpoint
from ..nn.base import Network
from ..nn.devices import numbered_device
from ..nn.network import OnePass
from ..nn.tokenizer import PieceTokenizer
from ..nn.trainer import Trainer
from .damage import Text
from .epochs import Sampler, batch_by_length, count_words, shuffled
from .metrics import order_metrics

PLAN, START = "plan.json", "start.safetensors.bz2"
TRAIN, DEV = "train.jsonl.bz2", "dev.jsonl.bz2"
_REPORTS = 10


@dataclass
class Plan:
    """What a training config says, as plain values."""

    sampler: dict[str, Any]
    words: int
    pool: int
    steps: int
    rates: list[float]
    """At even intervals through the run, however long that turns out to be."""
    optimizer: dict[str, Any]
    """The other arguments of `Trainer.step`."""
    languages: list[str]


def write_texts(path: Path, texts: Iterable[Text]) -> None:
    with bz2.open(path, "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(text.to_plain()) + "\n" for text in texts)


def read_texts(path: Path) -> list[Text]:
    with bz2.open(path, "rt", encoding="utf-8") as file:
        return [Text.from_plain(*json.loads(line)) for line in file]


@dataclass
class Batches(IterableDataset[list[Text]]):
    """Endless, and ready for the network. Each of a loader's workers takes a share of an epoch."""

    texts: Sequence[Text]
    plan: Plan
    tokenizer: PieceTokenizer

    def __iter__(self) -> Iterator[list[Text]]:
        return batch_by_length(self._epochs(), count_words, self.plan.words, self.plan.pool)

    def _epochs(self) -> Iterator[Text]:
        sampler, worker = Sampler(**self.plan.sampler), get_worker_info()
        first, step = (worker.id, worker.num_workers) if worker else (0, 1)
        shuffler = np.random.default_rng([sampler.seed, first, step])
        for text in islice(sampler.endless(self.texts), first, None, step):
            sentences, truth = shuffled(text, shuffler)
            yield Text([*map(self.tokenizer.ahead, sentences)], truth)


def train(
    network: OnePass, texts: Sequence[Text], plan: Plan, seconds: float, workers: int = 0
) -> Iterator[tuple[float, float]]:
    """Yields the share of the run that is done, and the loss, after each step. The rate follows
    the steps or the time, whichever is running out faster."""
    trainer, start, done = Trainer(network), monotonic(), 0.0
    shares = np.linspace(0, 1, len(plan.rates))
    batches = Batches(texts, plan, network.tokenizer)
    # Without `collate_fn`, the loader would turn the truths into tensors.
    loader = DataLoader(batches, batch_size=None, num_workers=ceil(workers / 2), collate_fn=list)
    with Pool(workers) if workers else nullcontext(itertools) as pool:
        for step, batch in enumerate(loader, 1):
            scores, backprop = trainer.forward([text.sentences for text in batch])
            truths = [text.truth for text in batch]
            loss, gradients = mean_loss(whole_loss, scores, truths, pool.starmap)
            backprop(gradients)
            trainer.step(float(np.interp(done, shares, plan.rates)), **plan.optimizer)
            done = min(1.0, max(step / plan.steps, (monotonic() - start) / seconds))
            yield done, loss
            if done == 1:
                return


def tau(network: Network, texts: Sequence[Text]) -> float:
    rng, scales = np.random.default_rng(0), network.calibration.scales
    texts = [shuffled(text, rng) for text in texts]
    scores = network.predict([text.sentences for text in texts])
    return fmean(
        order_metrics(true_order(text.truth).argsort()[order].tolist())["tau"]
        for text, own in zip(texts, scores, strict=True)
        for order in [Posterior.of(own, scales).best()]
    )


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path, help="the folder that cli.pack made")
    parser.add_argument("output", type=Path, help="a folder for the checkpoint")
    parser.add_argument("--gpu-id", type=int, default=0, help="or -1 for the CPU")
    parser.add_argument("--steps", type=int, help="in place of the config's")
    parser.add_argument("--minutes", type=float, default=np.inf, help="finish within this time")
    parser.add_argument("--workers", type=int, default=0, help="processes that keep a GPU busy")
    args = parser.parse_args(arguments)
    plan = Plan(**json.loads((args.pack / PLAN).read_bytes()))
    plan.steps = plan.steps if args.steps is None else args.steps
    if min(plan.steps, args.minutes) <= 0:
        raise ValueError("--steps and --minutes must be above 0.")
    if (saved := args.output / checkpoint.FILENAME).exists():
        raise ValueError(f"{saved} exists. Name another folder.")
    device = numbered_device(args.gpu_id)
    args.output.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(plan.sampler["seed"])
    start = bz2.decompress((args.pack / START).read_bytes())
    network = cast(OnePass, checkpoint.loads(start)).to(device)
    texts, dev = read_texts(args.pack / TRAIN), read_texts(args.pack / DEV)
    print(f"{len(texts):,} texts on {device}. Dev tau {tau(network, dev):.3f}", flush=True)
    losses, reported = [], 0
    steps = train(network, texts, plan, 60 * args.minutes, args.workers)
    for step, (done, loss) in enumerate(steps, 1):
        losses.append(loss)
        if int(done * _REPORTS) > reported:
            draft = saved.with_suffix(".incomplete")
            draft.write_bytes(checkpoint.dumps(network, whole=False, languages=plan.languages))
            draft.replace(saved)
            line = f"Step {step:,}: loss {fmean(losses):.3f}, dev tau {tau(network, dev):.3f}"
            print(line, flush=True)
            losses, reported = [], int(done * _REPORTS)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
