"""Find a device by its name, and choose the precision and the batch size that suit it."""

import re
from functools import cache

import torch
from torch.nn import functional as F

CPU = torch.device("cpu")
_NAME = re.compile(r"auto|cpu|(cuda|gpu|mps)(?::(\d+))?")
_OLD_PROBES = {
    "avx2": "_is_avx2_supported",
    "avx512_bf16": "_is_avx512_bf16_supported",
    "avx512_vnni": "_is_vnni_supported",
}


def numbered_device(gpu_id: int) -> torch.device:
    """Below 0 stands for the CPU."""
    return find_device(f"gpu:{gpu_id}") if gpu_id >= 0 else CPU


def find_device(name: str) -> torch.device:
    """`gpu` is CUDA or else MPS, and `auto` a GPU if torch sees one. No other name falls back."""
    if not (match := _NAME.fullmatch(name)):
        raise ValueError(
            f"device must be 'cpu', 'cuda', 'mps', 'gpu' or 'auto', or have a number as in "
            f"'cuda:1', not {name!r}."
        )
    if name == "cpu":
        return CPU
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}
    kind = match[1] if match[1] in counts else next(filter(counts.get, counts), None)
    if kind is None and name == "auto":
        return CPU
    if kind is None or not counts[kind]:
        raise ValueError(f"The GPU '{name}' can't be used: {_why_none(kind)}.")
    if int(match[2] or 0) >= counts[kind]:
        raise ValueError(f"There is no GPU '{name}': torch sees {counts[kind]}, numbered from 0.")
    try:
        index = match[2] or (torch.cuda.current_device() if kind == "cuda" else 0)
        device = torch.device(kind, int(index))
        _try_out(device)
    except RuntimeError as error:
        raise ValueError(
            f"The GPU '{name}' can't be used with torch {torch.__version__}: {error}"
        ) from error
    return device


def _why_none(kind: str | None) -> str:
    built = {"cuda": torch.backends.cuda.is_built(), "mps": torch.backends.mps.is_built()}
    wanted = [kind] if kind else [*built]
    if any(map(built.get, wanted)):
        return "torch sees no such device. Check the driver and CUDA_VISIBLE_DEVICES"
    return f"torch {torch.__version__} was built without {' or '.join(wanted).upper()}"


def _try_out(device: torch.device) -> None:
    """A build may lack kernels for a chip, and older ones lack these two on MPS."""
    x, rows = torch.ones(1, 2, device=device), torch.zeros(1, dtype=torch.long, device=device)
    F.embedding_bag(rows, x.index_copy(0, rows, x), rows).cpu()


def cpu_has(*features: str) -> bool:
    """Whether it has any of them, by the names of `torch.cpu.get_capabilities`."""
    if hasattr(torch.cpu, "get_capabilities"):
        return any(map(torch.cpu.get_capabilities().get, features))
    return any(getattr(torch.cpu, _OLD_PROBES[own])() for own in features if own in _OLD_PROBES)


def compute_dtype(device: torch.device) -> torch.dtype:
    """bf16 where the hardware multiplies in it. Emulated, as on some Macs, it is slower."""
    if device.type == "cuda":
        native = _cuda_generation(device) >= 8
    else:
        native = device.type == "cpu" and cpu_has("avx512_bf16", "amx_bf16")
    return torch.bfloat16 if native else torch.float32


@cache
def _cuda_generation(device: torch.device) -> int:
    return torch.cuda.get_device_capability(device)[0]


def piece_budget(device: torch.device, width: int) -> int:
    """The most word pieces in one batch, which bounds memory however long a text is.

    A CPU is fastest while a batch stays in its cache. A GPU needs large batches to be busy, but
    without bf16 they take twice the room, and a Mac shares its memory with every other program.
    """
    if device.type == "cuda" and compute_dtype(device) == torch.bfloat16:
        return 32768
    if device.type in ("cuda", "mps"):
        return 8192
    return 1024 if width > 512 else 2048
