"""What the models are timed against: B-TSort, the machine's peak, and a bare training loop."""

from collections.abc import Callable, Sequence
from itertools import combinations
from timeit import repeat

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

from spacy_sentorder.nn.base import Network
from spacy_sentorder.nn.devices import compute_dtype

Texts = list[list[str]]
CPU = torch.device("cpu")


def btsort(published: bool) -> Callable[[Texts], None]:
    """bert-base-uncased on each pair once, in batches of 16. It isn't charged for its sort.

    As published it is in fp32 and padded to 105 pieces. Otherwise it has our floating-point type,
    and pairs of like length share a batch. Its speed doesn't depend on its weights.
    """
    logging.set_verbosity_error()
    name = "google-bert/bert-base-uncased"
    tokenizer = AutoTokenizer.from_pretrained(name)
    dtype = torch.float32 if published else compute_dtype(CPU)
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=dtype).eval()
    padding = "max_length" if published else "longest"

    @torch.inference_mode()
    def run(texts: Texts) -> None:
        pairs = [pair for text in texts for pair in combinations(text, 2)]
        pairs.sort(key=lambda pair: sum(map(len, pair)))
        for start in range(0, len(pairs), 16):
            batch = pairs[start : start + 16]
            model(
                **tokenizer(
                    batch, padding=padding, truncation=True, max_length=105, return_tensors="pt"
                )
            )

    return run


def peaks() -> dict[str, float]:
    """Operations a second in one large matrix product, in floating point and in int8."""
    x, weight = (torch.randn(rows, 1024).to(compute_dtype(CPU)) for rows in (2048, 4096))
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, len(x))
    rounded = x.byte(), 1.0, 128, torch.ops.onednn.qlinear_prepack(weight.char(), None)
    scales = torch.ones(4096), torch.zeros(4096, dtype=torch.long), None, 1.0, 0, x.dtype
    products = {
        "float": lambda: torch.ops.mkldnn._linear_pointwise(x, packed, None, "none", [], ""),
        "int8": lambda: torch.ops.onednn.qlinear_pointwise(*rounded, *scales, "none", [], ""),
    }
    work = 2 * len(x) * weight.numel()
    return {name: work / min(repeat(run, number=1, repeat=10)) for name, run in products.items()}


def bare_training(network: Network, batches: Sequence[Texts]) -> None:
    optimizer = torch.optim.AdamW(network.trained_parameters().values(), fused=True)
    for batch in batches:
        torch.stack(
            [part.square().mean() for own in network(batch) for part in own]
        ).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
