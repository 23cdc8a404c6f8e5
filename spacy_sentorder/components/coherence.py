"""The flow of each sentence of a Doc."""

from collections.abc import Collection, Sequence

from ..annotations.sentences import Sentence
from ..decode.calibration import Calibration
from ..decode.scores import Floats
from ..judge.coherence import flow
from ..judge.passages import stitch
from ..judge.prose import prose
from .sets import ScoredSet


def find_flows(
    sentences: Sequence[Sentence],
    passages: Sequence[ScoredSet],
    stop_words: Collection[str],
    calibration: Calibration,
) -> Floats:
    """The chance that its passage is prose, times that of its being in place. NaN if unread."""
    flows = [
        flow(own.as_given(), calibration.flow)
        * prose(
            own.scores, [sentences[i].normal for i in own.members], stop_words, calibration.prose
        )
        for own in passages
    ]
    return stitch([sorted(own.members) for own in passages], flows, len(sentences))
