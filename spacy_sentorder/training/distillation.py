"""Train a small network on a teacher's lessons, among ordinary training texts."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ..decode.scores import Scores
from ..ml.losses import mean_loss, whole_loss
from ..nn.base import pair_gradients, to_scores
from ..nn.network import OnePass
from ..nn.trainer import Trainer
from .damage import Text
from .epochs import Sampler, batch_by_length, count_words, shuffled
from .lessons import Lesson

TRUST = 0.7
"""The teacher's share of a lesson's targets. The rest is the truth."""
_TAUGHT = 0.6
"""The lessons' share of the texts. The others keep it from learning them by heart."""
_SAMPLER = Sampler(train=True, max_sentences=40, damage=0.15, foreign=0.07, junk=0.16)
_WORDS, _POOL, _WARMUP = 2000, 512, 0.02
_VECTOR_WEIGHT, _RIDGE, _MEMORY = 2.0, 30.0, 0.99


class Probe:
    """The best linear map so far from the student's sentence vectors to the teacher's."""

    def __init__(self, inputs: int, lessons: Sequence[Lesson]) -> None:
        wanted = torch.from_numpy(np.concatenate([lesson.vectors for lesson in lessons])).float()
        self._spread, self._mean = torch.std_mean(wanted, dim=0)
        self._squares = torch.zeros(inputs + 1, inputs + 1)
        self._products = torch.zeros(inputs + 1, wanted.shape[1])

    def loss(self, vectors: Tensor, wanted: Tensor) -> Tensor:
        """The share of the variance that it leaves unexplained. It then learns from these too."""
        x, y = F.pad(vectors.cpu(), (0, 1), value=1), (wanted - self._mean) / self._spread
        ridge = _RIDGE * torch.eye(x.shape[1])
        weights = torch.linalg.solve(self._squares + ridge, self._products)
        with torch.no_grad():
            self._squares.addmm_(x.T, x, beta=_MEMORY)
            self._products.addmm_(x.T, y, beta=_MEMORY)
        return F.mse_loss(x @ weights, y)


def distil(
    student: OnePass,
    lessons: Sequence[Lesson],
    texts: Sequence[Text],
    rate: float,
    steps: int,
    done: int = 0,
) -> Iterator[tuple[float, float]]:
    """Take the steps after the first `done`. Each yields its loss on the truth, and `Probe`'s."""
    if student.quantiles != lessons[0].scores.position.shape[1] or not (
        student.settings.judges and lessons[0].scores.link.size
    ):
        raise ValueError("The teacher and the student need all heads, and the same quantiles.")
    trainer, probe = Trainer(student.train()), Probe(student.settings.width, lessons)
    batches = batch_by_length(
        _mixed(lessons, texts), lambda own: count_words(own[0]), _WORDS, _POOL
    )
    for step, batch in islice(enumerate(batches), done, steps):
        outputs, vectors = student.read([text.sentences for text, _ in batch])
        truths = [text.truth for text, _ in batch]
        loss, gradients = mean_loss(whole_loss, [*map(to_scores, outputs)], truths)
        taught = [lesson for _, lesson in batch]
        for index, lesson in enumerate(taught):
            if lesson:
                share = len(lesson.vectors) / len(vectors)
                gradients[index] = softened(gradients[index], lesson, share)
        pairs, unexplained = pair_gradients(outputs, gradients), torch.tensor(torch.nan)
        if wanted := [lesson.vectors for lesson in taught if lesson]:
            rows = np.repeat([*map(bool, taught)], [*map(len, truths)])
            own = vectors[torch.from_numpy(rows)]
            unexplained = probe.loss(own, torch.from_numpy(np.concatenate(wanted)))
            pairs.append((unexplained, torch.tensor(_VECTOR_WEIGHT * rows.mean()).float()))
        tensors, slopes = zip(*pairs, strict=True)
        torch.autograd.backward(tensors, slopes)
        share = min((step + 1) / (_WARMUP * steps), 1 - step / steps)
        trainer.step(rate * share, betas=(0.9, 0.98), epsilon=1e-8, decay=0.01, clip=1.0)
        yield loss, unexplained.item()


def softened(gradient: Scores, lesson: Lesson, share: float) -> Scores:
    """Each loss's gradient is the prediction less the truth, so taking away some of the teacher's
    own gradient puts its prediction in the place of that much of the truth."""
    _, teachers = whole_loss(lesson.scores, lesson.text.truth)
    return Scores(*(a - TRUST * share * b for a, b in zip(gradient, teachers, strict=True)))


def _mixed(
    lessons: Sequence[Lesson], texts: Sequence[Text]
) -> Iterator[tuple[Text, Lesson | None]]:
    rng, others = np.random.default_rng(0), _SAMPLER.endless(texts)
    while True:
        for index in rng.permutation(len(lessons)).tolist():
            while rng.random() > _TAUGHT:
                yield shuffled(next(others), rng), None
            lesson = lessons[index].take(rng.permutation(len(lessons[index].vectors)))
            yield lesson.text, lesson
