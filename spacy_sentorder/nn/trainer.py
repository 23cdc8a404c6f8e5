"""Train one network for several components, with one forward and one backward pass a batch."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ..decode.scores import Scores
from .base import Network, pair_gradients, to_scores

RAMP_STEPS = 10
"""Adam's moments aren't saved, so any run, a resumed one too, eases in while they fill."""


class Trainer:
    def __init__(self, network: Network) -> None:
        self.network = network
        self._parameters = list(network.trained_parameters().values())
        self._optimizer: torch.optim.Optimizer | None = None
        self._steps = 0
        self._sets: Sequence[Sequence[str]] = ()
        self._outputs: list[tuple[Tensor, ...]] = []
        self._gradients: list[list[Scores]] = []

    def forward(
        self, sets: Sequence[Sequence[str]]
    ) -> tuple[list[Scores], Callable[[list[Scores]], None]]:
        """Scores, and a function that takes their gradients before the next batch or step."""
        if sets != self._sets:
            self._backward()
            self._sets, self._outputs = sets, self.network.train()(sets)
        return [to_scores(output) for output in self._outputs], self._gradients.append

    def step(
        self,
        rate: float,
        betas: tuple[float, float],
        epsilon: float,
        decay: float,
        clip: float,
        algorithm: str = "AdamW",
    ) -> None:
        """Apply the gradients so far. Does nothing if another component has just done so."""
        self._backward()
        if all(parameter.grad is None for parameter in self._parameters):
            return
        self._steps += 1
        rate *= min(1.0, self._steps / RAMP_STEPS)
        if self._optimizer is None:
            fast = {"fused": True} if algorithm == "AdamW" else {"foreach": True}
            groups = self.network.parameter_groups()
            self._optimizer = getattr(torch.optim, algorithm)(groups, **fast)
        for group in self._optimizer.param_groups:
            group.update(lr=rate * group.get("lr_scale", 1), betas=betas, rho=betas[1], eps=epsilon)
            group["weight_decay"] = decay * group.get("decays", True)
        if clip:
            torch.nn.utils.clip_grad_norm_(self._parameters, clip, error_if_nonfinite=True)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.network.weights_changed()

    def _backward(self) -> None:
        pairs = [pair for batch in self._gradients for pair in pair_gradients(self._outputs, batch)]
        if pairs := [(tensor, gradient) for tensor, gradient in pairs if gradient.any()]:
            tensors, gradients = zip(*pairs, strict=True)
            torch.autograd.backward(tensors, gradients)
        self._sets, self._outputs, self._gradients = (), [], []
