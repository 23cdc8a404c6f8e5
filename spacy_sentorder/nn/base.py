"""What every network offers to the engine and the trainer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ..decode.calibration import FORMAT_3
from ..decode.scores import Floats, Scores, score_from
from .devices import compute_dtype


class Network(nn.Module):
    """`forward` takes sets of one or more sentences, and gives the tensors of `Scores` for each."""

    quantiles: int
    languages: tuple[str, ...] = ()
    """Those that it reads. With none, it is taken to read that of its pipeline."""
    calibration = FORMAT_3
    """As it was loaded. A network may be shared, so a new one is set on the shim."""
    compare: Callable[[Sequence[tuple[str, str]]], Floats] | None = None
    """A pair classifier's logits of just these pairs, for the `merge` decoder."""
    learns_in: str | None = None
    """The one component that can train it, if not both."""
    teacher_forced = False
    """Whether it must be given training sets in their true order."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def parameter_groups(self) -> list[dict[str, Any]]:
        """For a torch optimiser. `lr_scale` multiplies a group's rate, and `decays` its decay."""
        return [{"params": list(self.trained_parameters().values())}]

    def take_apart(self, whole: bool) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """A description and tensors for its loader in `checkpoint.LOADERS`."""
        raise NotImplementedError

    def weights_changed(self) -> None:
        """Drop whatever was derived from the weights."""

    @torch.no_grad()
    def predict(self, sets: Sequence[Sequence[str]]) -> list[Scores]:
        """Unlike `forward`, takes sets of no sentences too."""
        if self.training:
            self.eval()
        return score_from(1, self.score, sets, self.quantiles)

    def score(self, sets: Sequence[Sequence[str]]) -> list[Scores]:
        return [to_scores(output) for output in self(sets)]


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, compute_dtype(device) == torch.bfloat16)


@contextmanager
def own_precision() -> Iterator[None]:
    """Each network chooses its precision, whatever autocast its caller has turned on."""
    with ExitStack() as stack:
        for kind in filter(torch.is_autocast_enabled, ("cpu", "cuda", "mps")):
            stack.enter_context(torch.autocast(kind, enabled=False))
        yield


def pair_gradients(
    outputs: Sequence[tuple[Tensor, ...]], gradients: Sequence[Scores]
) -> list[tuple[Tensor, Tensor]]:
    """Each output tensor with its gradient."""
    return [
        (tensor, torch.as_tensor(part).to(tensor))
        for output, gradient in zip(outputs, gradients, strict=True)
        for tensor, part in zip(output, gradient, strict=False)
    ]


def to_scores(output: tuple[Tensor, ...]) -> Scores:
    return Scores(*(tensor.detach().cpu().numpy().copy() for tensor in output))
