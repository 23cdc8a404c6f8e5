"""Fetch files from the Hugging Face hub or a folder, and convert a pretrained encoder's.

This is the one module that knows transformers' configuration and tensor names.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor

from .encoder import EncoderShape

TAILS: dict[tuple[str, str | None], tuple[str, str, str]] = {
    ("facebook/bart-large-mnli", "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce"): (
        "model.encoder.embed_positions.weight",
        "337ca2b0b03878fd8cf407880fc9ec5c5b4d3960be40a3b2b1ca227d78a65eac",
        "cfbb687dbbd9df99fe865e1860350a22aebac4d26ee4bcb50217f1df606a018e",
    )
}
"""The fields of a `download.Tail`, for models whose encoder lies after their decoder."""

_WEIGHTS = "model.safetensors"
_MODEL_TYPES = ("albert", "bart", "bert", "roberta", "xlm-roberta")
_BERT_LAYER = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention": ("attention.output.dense",),
    "attention_norm": ("attention.output.LayerNorm",),
    "expand": ("intermediate.dense",),
    "contract": ("output.dense",),
    "output_norm": ("output.LayerNorm",),
}
_ALBERT_LAYER = {
    "qkv": ("attention.query", "attention.key", "attention.value"),
    "attention": ("attention.dense",),
    "attention_norm": ("attention.LayerNorm",),
    "expand": ("ffn",),
    "contract": ("ffn_output",),
    "output_norm": ("full_layer_layer_norm",),
}
_BART_LAYER = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attention": ("self_attn.out_proj",),
    "attention_norm": ("self_attn_layer_norm",),
    "expand": ("fc1",),
    "contract": ("fc2",),
    "output_norm": ("final_layer_norm",),
}
_BART_SETTINGS = {
    "hidden_act": "activation_function",
    "hidden_size": "d_model",
    "intermediate_size": "encoder_ffn_dim",
    "num_attention_heads": "encoder_attention_heads",
    "num_hidden_layers": "encoder_layers",
}
_BART_TENSORS = {
    r"^(shared|(en|de)coder\.embed_tokens)": "embeddings.word_embeddings",
    r"^encoder\.embed_positions": "embeddings.position_embeddings",
    r"^encoder\.layernorm_embedding": "embeddings.LayerNorm",
}
_RENAMES = {
    r"^(albert|bert|roberta|model)\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
} | _BART_TENSORS


class Pretrained(NamedTuple):
    shape: EncoderShape
    tensors: dict[str, Tensor]
    """Under the names of `Encoder`."""
    tokenizer: str


def fetch(source: str, filename: str, revision: str | None = None) -> Path:
    """A file of a folder or hub repository. A download shows a progress bar and is cached."""
    if Path(source).is_dir():
        if not (path := Path(source, filename)).is_file():
            raise FileNotFoundError(f"The folder {source} has no {filename}.")
        return path
    from huggingface_hub import hf_hub_download

    with _explained(source, filename):
        return Path(hf_hub_download(source, filename, revision=revision))


def fetch_weights(source: str, revision: str | None) -> Path:
    """A file with the encoder's tensors. Of a known model, no others are downloaded."""
    if Path(source).is_dir() or (source, revision) not in TAILS:
        return fetch(source, _WEIGHTS, revision)
    from huggingface_hub import hf_hub_url

    from .download import Tail, download_tail

    # In the hub's cache, so that the user's settings and tools for that apply to it too.
    tail, snapshot = Tail(*TAILS[source, revision]), fetch(source, "config.json", revision).parent
    own = snapshot / "encoder-only.safetensors"
    for path in (own, snapshot / _WEIGHTS, snapshot.parents[1] / "blobs" / tail.whole_sha256):
        if path.is_file():
            return path
    with _explained(source, _WEIGHTS):
        download_tail(hf_hub_url(source, _WEIGHTS, revision=revision), tail, own)
    return own


@contextmanager
def _explained(source: str, filename: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the client raises its own, its HTTP library's and the system's
        raise OSError(
            f"Could not get {filename} of '{source}' from huggingface.co, and no folder has that "
            f"name ({_causes(error)}). Check the name, the connection and HF_HUB_OFFLINE; "
            "`sentorder download` tries the download alone. For a machine without a network, save "
            "the pipeline elsewhere with nlp.to_disk(folder) and open it with spacy.load(folder)."
        ) from error


def _causes(error: BaseException | None) -> str:
    """The client's own error is often a guess, and the real one, such as a full disk, its cause."""
    found: list[str] = []
    while error and len(found) < 5:
        lines = [line for line in str(error).splitlines() if line.strip()]
        found.append(f"{type(error).__name__}: {' '.join(lines[:2])[:300].rstrip('.')}")
        error = error.__cause__ or error.__context__
    return "; from ".join(dict.fromkeys([found[0], found[-1]]))


def load_pretrained(source: str, revision: str | None) -> Pretrained:
    config = json.loads(fetch(source, "config.json", revision).read_bytes())
    kind = config.get("model_type")
    if kind == "bart":
        config |= {bert: config[bart] for bert, bart in _BART_SETTINGS.items()}
        config |= {"type_vocab_size": 1, "layer_norm_eps": 1e-5}
        config["max_position_embeddings"] += 2
    if (
        kind not in _MODEL_TYPES
        or config.get("scale_embedding")
        or config["hidden_act"] not in ("gelu", "gelu_new")
        or config.get("position_embedding_type", "absolute") != "absolute"
        or config.get("num_hidden_groups", 1) * config.get("inner_group_num", 1) != 1
    ):
        raise ValueError(
            f"'{source}' (model type {kind}) is not a supported encoder. "
            f"Use a standard one of these types: {', '.join(_MODEL_TYPES)}."
        )
    first_position = config["pad_token_id"] + 1 if "roberta" in kind else 2 * (kind == "bart")
    shape = EncoderShape(
        vocabulary=config["vocab_size"],
        positions=config["max_position_embeddings"] - first_position,
        segments=config["type_vocab_size"],
        embedding_width=config.get("embedding_size", config["hidden_size"]),
        width=config["hidden_size"],
        hidden_width=config["intermediate_size"],
        heads=config["num_attention_heads"],
        layers=config["num_hidden_layers"],
        shared_layers=kind == "albert",
        norm_epsilon=config["layer_norm_eps"],
        running_text=kind == "bart",
    )
    tokenizer = fetch(source, "tokenizer.json", revision).read_text(encoding="utf-8")
    tensors = _convert(fetch_weights(source, revision), kind, shape)
    tensors["positions"] = tensors["positions"][first_position:].clone()
    return Pretrained(shape, tensors, tokenizer)


def _convert(path: Path, kind: str, shape: EncoderShape) -> dict[str, Tensor]:
    """Read the encoder's tensors, and none of a decoder's or a task's."""
    file = safe_open(path, "pt")
    stored = {_rename(name): name for name in file.keys()}  # noqa: SIM118

    def read(*names: str) -> Tensor:
        if len(names) == 1:
            return file.get_tensor(stored[names[0]])  # mapped from the file, not copied
        # Through a mapping of their own, so that their pages are let go once they are copied.
        with safe_open(path, "pt") as again:
            return torch.cat([again.get_tensor(stored[name]) for name in names])

    modules = {"input_norm": ["embeddings.LayerNorm"]}
    depths = range(shape.layers)
    if kind == "albert":
        modules["widen"] = ["encoder.embedding_hidden_mapping_in"]
        prefixes, layer = ["encoder.albert_layer_groups.0.albert_layers.0"], _ALBERT_LAYER
    elif kind == "bart":
        prefixes, layer = [f"encoder.layers.{depth}" for depth in depths], _BART_LAYER
    else:
        prefixes, layer = [f"encoder.layer.{depth}" for depth in depths], _BERT_LAYER
    for depth, prefix in enumerate(prefixes):
        for name, parts in layer.items():
            modules[f"layers.{depth}.{name}"] = [f"{prefix}.{part}" for part in parts]
    return {
        "pieces": read("embeddings.word_embeddings.weight"),
        "positions": read("embeddings.position_embeddings.weight"),
        "segments": torch.zeros(1, shape.width)
        if kind == "bart"
        else read("embeddings.token_type_embeddings.weight"),
    } | {
        f"{name}.{tensor}": read(*(f"{part}.{tensor}" for part in parts))
        for name, parts in modules.items()
        for tensor in ("weight", "bias")
    }


def _rename(name: str) -> str:
    for pattern, replacement in _RENAMES.items():
        name = re.sub(pattern, replacement, name)
    return name
