"""Put a Thinc model on the device that its user chose."""

import os

from thinc.api import Model, get_torch_default_device, prefer_gpu

from ..nn.devices import find_device, numbered_device
from .shim import NetworkShim

VARIABLE = "SENTORDER_DEVICE"
"""Overrides every component's `device`, and unlike that is never saved with a pipeline."""


def place(model: Model, setting: str | None) -> None:
    """With no choice it stays where spaCy's `require_gpu` or `prefer_gpu` put it."""
    if (name := os.environ.get(VARIABLE) or setting) is None:
        return
    try:
        device = find_device(name)
    except ValueError as error:
        raise ValueError(f'{error} For the CPU, set device to "cpu" or {VARIABLE}=cpu.') from error
    shims = [shim for layer in model.walk() for shim in layer.shims]
    own = [shim for shim in shims if isinstance(shim, NetworkShim)]
    for shim in own:
        shim.move(device)
    if not own and name != "auto" and device.type not in ("cpu", get_torch_default_device().type):
        raise ValueError(
            f"The model '{model.name}' runs on Thinc's arrays, so for the GPU '{name}' it needs "
            "spacy.require_gpu(), and on CUDA that needs CuPy."
        )


def use_gpu(gpu_id: int) -> None:
    """For the pipelines that this process makes from now on. Below 0 stands for the CPU."""
    if gpu_id < 0:
        os.environ.setdefault(VARIABLE, "cpu")
        return
    device = numbered_device(gpu_id)
    os.environ[VARIABLE] = str(device)
    prefer_gpu(gpu_id)  # for other components, where Thinc can use it
