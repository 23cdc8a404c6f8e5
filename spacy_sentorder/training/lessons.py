"""What a teacher says about texts, computed once and kept for `distillation`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ..decode.scores import Floats, Ints, Scores
from ..io.outputs import replace_file
from ..nn.base import to_scores
from ..nn.network import OnePass
from .damage import Text
from .epochs import shuffled

_FILE_TEXTS = 200


class Lesson(NamedTuple):
    text: Text
    scores: Scores
    vectors: Floats
    """The teacher's, one for each sentence."""

    def take(self, indices: Ints) -> "Lesson":
        text = self.text.take(indices.tolist())
        return Lesson(text, self.scores.take(indices), self.vectors[indices])


def teach(teacher: OnePass, texts: Sequence[Text], folder: Path) -> Iterator[int]:
    """Write the files that the folder lacks, yielding the number of texts done after each."""
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(texts), _FILE_TEXTS):
        rng = np.random.default_rng(start)
        own = [shuffled(text, rng) for text in texts[start : start + _FILE_TEXTS]]
        if not (path := folder / f"{start:08}.safetensors").exists():
            replace_file(path, _dumps(_lessons(teacher, own)))
        elif _contents([lesson.text for lesson in _read(path)]) != _contents(own):
            raise ValueError(f"{path} is about other texts. Name another folder.")
        yield start + len(own)


def read_lessons(folder: Path) -> list[Lesson]:
    """Those in the folder and below it."""
    if not (paths := sorted(folder.rglob("*.safetensors"))):
        raise ValueError(f"There are no lessons in {folder}. Write some with `teach`.")
    return [lesson for path in paths for lesson in _read(path)]


def _dumps(lessons: Sequence[Lesson]) -> bytes:
    texts = json.dumps([lesson.text.to_plain() for lesson in lessons])
    arrays = {"texts": np.frombuffer(texts.encode(), np.uint8)}
    for index, (_, scores, vectors) in enumerate(lessons):
        named = scores._asdict() | {"vectors": vectors}
        arrays |= {f"{index}.{name}": own.astype(np.float16, "C") for name, own in named.items()}
    return save(arrays)


def _read(path: Path) -> list[Lesson]:
    try:
        arrays = load(path.read_bytes())
        texts = json.loads(arrays["texts"].tobytes())
    except (SafetensorError, KeyError):
        raise ValueError(f"{path} is cut short, or holds no lessons. Remove it.") from None
    return [
        Lesson(
            Text.from_plain(*text),
            Scores(*(arrays[f"{index}.{name}"].astype(np.float32) for name in Scores._fields)),
            arrays[f"{index}.vectors"],
        )
        for index, text in enumerate(texts)
    ]


@torch.no_grad()
def _lessons(teacher: OnePass, texts: Sequence[Text]) -> list[Lesson]:
    outputs, vectors = teacher.eval().read([text.sentences for text in texts])
    parts = vectors.cpu().split([len(text.sentences) for text in texts])
    return [
        Lesson(text, to_scores(output), own.numpy())
        for text, output, own in zip(texts, outputs, parts, strict=True)
    ]


def _contents(texts: Sequence[Text]) -> list[list[str]]:
    return [sorted(text.sentences) for text in texts]
