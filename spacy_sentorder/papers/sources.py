"""Where the papers' networks get their knowledge of words: a table of vectors, or an encoder."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

from ..nn.base import mixed_precision
from ..nn.batching import batch_by_size
from ..nn.devices import piece_budget

_WORD = re.compile(r"\w+|[^\w\s]")


def split_words(sentence: str) -> list[str]:
    return _WORD.findall(sentence.lower())


class Lexicon(nn.Module):
    """Row 0 of `vectors` stands for every other word."""

    def __init__(self, words: Sequence[str], vectors: Tensor) -> None:
        super().__init__()
        self.words = list(words)
        self._rows = {word: row for row, word in enumerate(words, 1)}
        self.vectors = nn.Parameter(vectors)
        self.width = vectors.shape[1]

    def rows(self, sentence: str) -> list[int]:
        return [self._rows.get(word, 0) for word in split_words(sentence)] or [0]


class HubEncoder(nn.Module):
    """Any encoder that transformers' AutoModel opens. It gives a vector for a text or a pair."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        config = AutoConfig.from_pretrained(name, revision=revision)
        # The same function as one kernel. In parts, it is a third of ALBERT's training on a CPU.
        if getattr(config, "hidden_act", None) == "gelu_new":
            config.hidden_act = "gelu_pytorch_tanh"
        self.model = AutoModel.from_pretrained(
            name, revision=revision, config=config, dtype=torch.float32, use_safetensors=True
        )
        self.width = self.model.config.hidden_size

    def forward(self, texts: Sequence[str] | Sequence[tuple[str, str]], longest: int) -> Tensor:
        device = self.model.device
        pieces = self.tokenizer(
            list(texts), truncation=True, max_length=longest, split_special_tokens=True
        )
        vectors = torch.empty(len(texts), self.width, device=device)
        with mixed_precision(device):
            for batch in batch_by_size(
                [*map(len, pieces.input_ids)], piece_budget(device, self.width)
            ):
                padded = self.tokenizer.pad(
                    {key: [rows[i] for i in batch] for key, rows in pieces.items()},
                    pad_to_multiple_of=8,
                    return_tensors="pt",
                )
                output = self.model(**padded.to(device))
                pooled = output.get("pooler_output", output.last_hidden_state[:, 0])
                vectors[batch] = pooled.float()
        return vectors

    def to_files(self) -> dict[str, bytes]:
        """In the hub's own layout, which outlasts the names that transformers uses in memory."""
        with TemporaryDirectory() as folder:
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
            return {path.name: path.read_bytes() for path in Path(folder).iterdir()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "HubEncoder":
        with TemporaryDirectory() as folder:
            for name, data in files.items():
                Path(folder, Path(name).name).write_bytes(data)
            encoder = cls(folder)
            for parameter in encoder.parameters():  # they may be mapped from the files
                parameter.data = parameter.data.clone()
            return encoder


Source = Lexicon | HubEncoder


class SentenceEncoder(nn.Module):
    """A vector for each sentence: a BiLSTM's last states over a lexicon, or an encoder's own."""

    def __init__(self, source: Source, width: int, longest: int, dropout: float) -> None:
        super().__init__()
        self.longest = longest
        self.dropout = nn.Dropout(dropout)
        self.width = width if isinstance(source, Lexicon) else source.width
        if isinstance(source, Lexicon):
            self.lstm = nn.LSTM(source.width, width // 2, bidirectional=True)

    def forward(self, source: Source, sets: Sequence[Sequence[str]]) -> tuple[Tensor, ...]:
        sentences = [sentence for members in sets for sentence in members]
        if isinstance(source, Lexicon):
            device = source.vectors.device
            rows = [torch.tensor(source.rows(s)[: self.longest], device=device) for s in sentences]
            packed = pack_sequence(rows, enforce_sorted=False)
            words = self.dropout(nn.functional.embedding(packed.data, source.vectors))
            vectors = torch.cat(self.lstm(packed._replace(data=words))[1][0].unbind(), dim=1)
        else:
            vectors = source(sentences, self.longest)
        return self.dropout(vectors).split([len(members) for members in sets])
