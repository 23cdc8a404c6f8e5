"""The optimisers that the papers use and Thinc lacks."""

from collections.abc import Iterable
from typing import Any

from thinc.api import Optimizer, registry

ALGORITHMS = "AdamW", "Adamax", "Adadelta", "SGD"


class TorchOptimizer(Optimizer):
    """Holds settings and a schedule for the torch optimiser that a network's trainer steps."""

    algorithm: str


def step_settings(optimizer: Optimizer) -> dict[str, Any]:
    """The arguments of `Trainer.step` but for the rate, from any Thinc optimiser."""
    return {
        "betas": (optimizer.b1, optimizer.b2),
        "epsilon": optimizer.eps,
        "decay": optimizer.L2,
        "clip": optimizer.grad_clip,
        "algorithm": getattr(optimizer, "algorithm", "AdamW"),
    }


@registry.optimizers("spacy_sentorder.Torch.v1")
def create_optimizer(
    algorithm: str,
    learn_rate: float | Iterable[float],
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
    L2: float = 0.0,
    grad_clip: float = 0.0,
) -> Optimizer:
    """For Adadelta, `beta2` is its rho."""
    if algorithm not in ALGORITHMS:
        raise ValueError(f"algorithm must be one of {', '.join(ALGORITHMS)}, not {algorithm!r}.")
    rate: Any = learn_rate
    optimizer = TorchOptimizer(
        rate, beta1=beta1, beta2=beta2, eps=eps, L2=L2, grad_clip=grad_clip, use_averages=False
    )
    optimizer.algorithm = algorithm
    return optimizer
