"""The code that a GPU would run, on a stand-in that keeps its values on the CPU.

Like a GPU, it refuses to mix its tensors with the CPU's. It says nothing of CUDA's own kernels.
"""

from contextlib import contextmanager

import pytest
import torch
from helpers import counted_texts
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from spacy_sentorder.nn import checkpoint
from spacy_sentorder.nn.network import Settings
from spacy_sentorder.nn.trainer import Trainer

CPU, AWAY = torch.device("cpu"), torch.device("meta")
aten = torch.ops.aten
MAY_MIX = aten.copy_, aten.index, aten.index_put, aten.index_put_


class Away(torch.Tensor):
    def __new__(cls, values):
        own = {"dtype": values.dtype, "storage_offset": values.storage_offset(), "device": AWAY}
        self = torch.Tensor._make_wrapper_subclass(cls, values.shape, values.stride(), **own)
        self.held = values
        return self

    @classmethod
    def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
        raise NotImplementedError  # `Device` takes every call first


class Device(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.downloads = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        tensors = [t for t in tree_leaves((args, kwargs)) if isinstance(t, torch.Tensor)]
        away = any(isinstance(tensor, Away) for tensor in tensors)
        if away and function.overloadpacket not in MAY_MIX:
            assert all(isinstance(t, Away) or not t.ndim for t in tensors), f"{function} mixes"
        if (asked := kwargs.get("device")) is not None:
            self.downloads += away and asked == CPU
            away, kwargs["device"] = asked == AWAY, CPU
        inner, kwargs = tree_map_only(Away, lambda tensor: tensor.held, (args, kwargs))
        result = function(*inner, **kwargs)
        if inner and result is inner[0]:
            return args[0]
        return tree_map_only(torch.Tensor, Away, result) if away else result


class Uploads(TorchFunctionMode):
    """These two would drop their values before `Device` saw them."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function in (torch.tensor, torch.as_tensor) and kwargs.get("device") == AWAY:
            return function(*args, **kwargs | {"device": CPU}).to(AWAY)
        return function(*args, **kwargs)


@contextmanager
def device():
    with Uploads(), Device() as mode:
        yield mode


@pytest.fixture(params=[(4, None), (0, 1)], ids=["adapters", "merged"])
def twins(request, encoder, monkeypatch):
    """Two copies of a network, in fp32."""
    monkeypatch.setattr("spacy_sentorder.nn.network.compute_dtype", lambda device: torch.float32)
    rank, merge_after = request.param
    settings = Settings(str(encoder), None, 0, rank, 32, 10, 16, merge_after=merge_after)
    saved = checkpoint.dumps(checkpoint.new_network(settings), whole=True)
    return checkpoint.loads(saved), checkpoint.loads(saved)


TEXTS = [*counted_texts(40), sum(counted_texts(9), [])]


def test_scores_agree_and_come_back_a_batch_at_a_time(twins):
    here, there = twins
    with device() as mode:
        found = there.to(AWAY).predict(TEXTS)
    assert 0 < mode.downloads < len(TEXTS) / 2
    for ours, theirs in zip(here.predict(TEXTS), found, strict=True):
        for part, other in zip(ours, theirs, strict=True):
            assert part == pytest.approx(other, abs=1e-4)


def test_gradients_agree(twins):
    def gradients(network):
        trainer = Trainer(network)
        scores, backprop = trainer.forward(TEXTS)
        backprop(scores)
        trainer._backward()
        return {name: p.grad.cpu() for name, p in network.named_parameters() if p.grad is not None}

    here, there = twins
    with device():
        found = gradients(there.to(AWAY))
    torch.testing.assert_close(found, gradients(here), atol=1e-3, rtol=1e-3)
