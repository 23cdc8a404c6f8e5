"""Turn sentences into word pieces, and pack those into windows that the encoder can read."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import Any

from ..segment.normalization import Passage

Window = list[list[int]]
"""The pieces of each sentence that the encoder reads together."""

_CHARS_PER_PIECE = 16


class Tokenized(str):
    """A sentence that another process has already cut into pieces."""

    pieces: list[int]


class PieceTokenizer:
    def __init__(self, json: str, sentence_pieces: int, positions: int, running_text: bool) -> None:
        self.json = json
        self._encode = _plain_encoder(json)
        self.frame = self._encode("").ids if running_text else []
        """The pieces that open and close a window, where its sentences have none of their own."""
        self.window_pieces = positions - len(self.frame)
        self.sentence_pieces = min(sentence_pieces, self.window_pieces)

    def __reduce__(self) -> tuple[type, tuple[str, int, int, bool]]:
        """The library's own pickle forgets that a special piece in a text is only text."""
        positions = self.window_pieces + len(self.frame)
        return type(self), (self.json, self.sentence_pieces, positions, bool(self.frame))

    def pieces(self, sentence: str) -> list[int]:
        """A long sentence is read as its start and end, where the links to its neighbours are."""
        if isinstance(sentence, Tokenized):
            return sentence.pieces
        limit = self.sentence_pieces
        if isinstance(sentence, Passage):  # eight still share a window
            limit = max(limit, min(2 * limit, self.window_pieces // 8))
        chars = limit * _CHARS_PER_PIECE
        if len(sentence) > 2 * chars:
            sentence = f"{sentence[:chars]} {sentence[-chars:]}"
        # Encoding in batches would start a pool of threads, on which a forked child can hang.
        if self.frame:
            ids = self._encode(f" {sentence}", add_special_tokens=False).ids
        else:
            ids = self._encode(sentence).ids
        tail = limit // 4
        return ids if len(ids) <= limit else ids[: limit - tail] + ids[-tail:]

    def ahead(self, sentence: str) -> Tokenized:
        tokenized = Tokenized(sentence)
        tokenized.pieces = self.pieces(sentence)
        return tokenized

    def windows(self, sentences: Sequence[str]) -> list[Window]:
        """Windows of about equal length. They keep the sentences' order, which must be blind."""
        all_pieces = [self.pieces(sentence) for sentence in sentences]
        total = sum(map(len, all_pieces))
        windows: list[Window] = []
        length = 0
        for pieces in all_pieces:
            target = total / ceil(total / self.window_pieces)
            if not windows or length >= target or length + len(pieces) > self.window_pieces:
                windows.append([])
                length = 0
            windows[-1].append(pieces)
            length += len(pieces)
        return windows

    def framed(self, window: Window) -> Window:
        return [self.frame[:1], *window, self.frame[1:]] if self.frame else window


def _plain_encoder(json: str) -> Callable[..., Any]:
    """It neither pads nor truncates, and "[SEP]" in a user's text is only text."""
    from tokenizers import Tokenizer  # here, so that the GPU check needs only torch

    tokenizer: Any = Tokenizer.from_str(json)
    if hasattr(tokenizer, "compile"):  # from version 1 on
        encode = tokenizer.compile().encode
        return partial(encode, encode_special_tokens=True, padding=None, truncation=None)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer.encode
