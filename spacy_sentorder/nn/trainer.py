"""Train one network for several components, with one forward and one backward pass a batch."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ..algorithms.scores import Scores
from .network import OnePass, to_scores

HEAD_PACE = 2.5
"""The heads' learning rate, as a multiple of the encoder's."""
RAMP_STEPS = 10
"""Adam's moments aren't saved, so any run, a resumed one too, eases in while they fill."""


class Trainer:
    def __init__(self, network: OnePass) -> None:
        self.network = network
        self._parameters = list(network.trained_parameters().values())
        heads = list(network.heads.parameters())
        groups = [
            {"params": [p for p in network.encoder.parameters() if p.requires_grad], "pace": 1.0},
            {"params": [p for p in heads if p.ndim > 1], "pace": HEAD_PACE},
            {"params": [p for p in heads if p.ndim == 1], "pace": HEAD_PACE, "decays": False},
        ]
        self._optimizer = torch.optim.AdamW(groups, fused=True)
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
            self._sets, self._outputs = sets, self.network(sets)
        return [to_scores(output) for output in self._outputs], self._gradients.append

    def step(
        self, rate: float, betas: tuple[float, float], epsilon: float, decay: float, clip: float
    ) -> None:
        """Apply the gradients so far. Does nothing if another component has just done so."""
        self._backward()
        if all(parameter.grad is None for parameter in self._parameters):
            return
        self._steps += 1
        rate *= min(1.0, self._steps / RAMP_STEPS)
        for group in self._optimizer.param_groups:
            group.update(lr=rate * group["pace"], betas=betas, eps=epsilon)
            group["weight_decay"] = decay * group.get("decays", True)
        if clip:
            torch.nn.utils.clip_grad_norm_(self._parameters, clip, error_if_nonfinite=True)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.network.encoder.forget_copies()

    def _backward(self) -> None:
        tensors: list[Tensor] = []
        gradients: list[Tensor] = []
        for batch in self._gradients:
            for output, gradient in zip(self._outputs, batch, strict=True):
                for tensor, part in zip(output, gradient, strict=False):
                    if part.any():
                        tensors.append(tensor)
                        gradients.append(torch.as_tensor(part).to(tensor))
        if tensors:
            torch.autograd.backward(tensors, gradients)
        self._sets, self._outputs, self._gradients = (), [], []
