"""The code that a GPU would run, on a stand-in that keeps its values on the CPU.

Like a GPU, it refuses to mix its tensors with the CPU's. It says nothing of CUDA's own kernels.
"""

import subprocess
import sys
from contextlib import contextmanager

import pytest
import spacy
import torch
from helpers import COMPONENTS, ORACLE, ROOT, counted_texts, network_of
from spacy.training import Example
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from spacy_sentorder.ml.devices import VARIABLE
from spacy_sentorder.nn import checkpoint, devices
from spacy_sentorder.nn.devices import compute_dtype, find_device, piece_budget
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


@pytest.fixture
def machine(monkeypatch):
    """Make torch report these GPUs."""

    def have(cuda=0, mps=False, generation=9, try_out=lambda device: None):
        monkeypatch.setattr(torch.cuda, "device_count", lambda: cuda)
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setattr(devices, "_cuda_generation", lambda device: generation)
        monkeypatch.setattr(devices, "_try_out", try_out)

    return have


@pytest.mark.parametrize(
    ("has", "found", "refused"),
    [
        ({}, {"auto": "cpu"}, ["gpu", "cuda", "mps", "cuda:0"]),
        ({"cuda": 2}, {"auto": "cuda:0", "cuda": "cuda:0", "gpu:1": "cuda:1"}, ["mps", "cuda:2"]),
        ({"mps": True}, {"auto": "mps:0", "mps": "mps:0", "gpu:0": "mps:0"}, ["cuda", "gpu:1"]),
    ],
)
def test_a_device_is_found_or_refused(machine, has, found, refused):
    machine(**has)
    assert {name: str(find_device(name)) for name in ["cpu", *found]} == {"cpu": "cpu"} | found
    for name in refused:
        with pytest.raises(ValueError, match=f"GPU '{name}'"):
            find_device(name)
    for name in ("", "CUDA", "cuda:-1", "tpu", "meta"):
        with pytest.raises(ValueError, match="device must be"):
            find_device(name)


def test_a_gpu_that_cant_compute_is_refused(machine):
    def fail(device):
        raise RuntimeError("no kernel image")

    devices._try_out(CPU)
    machine(cuda=1, try_out=fail)
    with pytest.raises(ValueError, match="can't be used with torch .*no kernel image"):
        find_device("auto")


@pytest.mark.parametrize(
    ("name", "generation", "dtype", "pieces"),
    [
        ("cuda", 8, torch.bfloat16, 32768),
        ("cuda", 7, torch.float32, 8192),
        ("mps", 0, torch.float32, 8192),
    ],
)
def test_precision_and_batches_suit_the_device(machine, name, generation, dtype, pieces):
    machine(generation=generation)
    assert compute_dtype(torch.device(name)) == dtype
    assert piece_budget(torch.device(name), 1024) == pieces


@pytest.mark.parametrize("command", ["order", "score", "check", "train"])
def test_a_command_refuses_a_gpu_that_is_not_there(machine, cli, write, command):
    machine()
    text = write("a.txt", "Step 1 went well. Step 2 went well.")
    run = cli(command, text, *[text.parent / "out"] * (command == "train"), "--gpu-id", 0)
    assert run.code == 2 and "can't be used" in run.error and "CuPy" not in run.error
    assert not run.out


def test_a_saved_setting_is_refused_unless_overridden(
    machine, make_nlp, cli, tmp_path, monkeypatch
):
    machine()
    monkeypatch.setenv(VARIABLE, "cpu")
    make_nlp(device="cuda").to_disk(tmp_path)
    monkeypatch.delenv(VARIABLE)
    with pytest.raises(ValueError, match=f"GPU 'cuda' can't be used.*{VARIABLE}=cpu"):
        spacy.load(tmp_path)
    assert cli("order", "--model", tmp_path, stdin="Cats ran. Dogs slept.").code == 0


def test_a_model_on_thincs_arrays_is_not_left_on_the_cpu(machine):
    machine(cuda=1)
    with pytest.raises(ValueError, match="spacy.require_gpu"):
        spacy.blank("en").add_pipe(COMPONENTS[0], config={"model": ORACLE, "device": "cuda"})


@pytest.mark.parametrize("way", ["setting", "attribute", "variable", "require_gpu"])
def test_a_pipeline_runs_trains_and_saves_on_its_device(tiny, nlp, way, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_sentorder.nn.network.compute_dtype", lambda device: torch.float32)
    text = " ".join(TEXTS[0])
    expected = nlp(text)._.precedence
    with device(), monkeypatch.context() as chosen:
        chosen.setattr("spacy_sentorder.ml.devices.find_device", {"cuda": AWAY}.get)
        if way == "variable":
            chosen.setenv(VARIABLE, "cuda")
        elif way == "require_gpu":
            chosen.setattr("spacy_sentorder.ml.shim.get_torch_default_device", lambda: AWAY)
        there = spacy.blank("en")
        for name in COMPONENTS:
            config = {"model": {"name": tiny}, "device": "cuda" if way == "setting" else None}
            pipe = there.add_pipe(name, config=config)
            if way == "attribute":
                pipe.model.initialize()
                pipe.device = "cuda"
        assert there(text)._.precedence == pytest.approx(expected, abs=1e-4)
        assert network_of(there).device == AWAY and network_of(nlp).device == CPU
        assert network_of(there) is network_of(there, COMPONENTS[1])
        if way != "variable":
            return
        optimizers = sys.modules["torch.optim.optimizer"]
        chosen.setattr(optimizers, "_get_fused_kernels_supported_devices", lambda: [AWAY.type])
        there.update([Example(there.make_doc(text), there.make_doc(text))])
        assert network_of(there).device == AWAY
        trained = there(text)._.precedence
        there.to_disk(tmp_path)
    assert trained != pytest.approx(expected, abs=1e-4)
    assert spacy.load(tmp_path)(text)._.precedence == pytest.approx(trained, abs=1e-4)


def test_the_gpu_check_needs_only_torch_and_numpy():
    barred = ["spacy", "thinc", "tokenizers", "safetensors", "huggingface_hub", "transformers"]
    script = (
        f"import runpy, sys, spacy_sentorder; sys.modules.update(dict.fromkeys({barred}));"
        f"runpy.run_path({str(ROOT / 'benchmarks/gpu.py')!r}, run_name='__main__')"
    )
    command = [sys.executable, "-c", script, "--gpu-id", "-1", "--width", "32"]
    printed = subprocess.check_output(command, cwd=ROOT, text=True)
    assert printed.count(" ok\n") >= 5 and "texts a second" in printed
