"""What is known about each sentence of a training text, as one row of a structured array."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Truth = NDArray[np.void]

UNKNOWN = -1
FIELDS = [
    ("source", int),  # which text it came from, where several were mixed
    ("place", int),  # its index in that text
    ("section", int),
    ("opens", int),  # 1 if it is the first of its section
    ("salience", float),  # NaN where the text has no summary
    ("passage", bool),  # whether it is a whole paragraph, which is read at greater length
]
_ONE_SECTION = 15
"""A text that names no sections is taken to be a single one, up to this many sentences."""


def describe(
    n: int,
    sections: Sequence[int] | None = None,
    salience: Sequence[float] | None = None,
    passages: bool = False,
) -> Truth:
    """An intact text of n sentences. `sections` holds the index of each one's first sentence."""
    truth = np.zeros(n, dtype=FIELDS)
    truth["place"], truth["passage"] = np.arange(n), passages
    truth["salience"] = np.nan if salience is None else salience
    if sections is None:
        truth["opens"] = UNKNOWN
        truth["section"] = 0 if n <= _ONE_SECTION else UNKNOWN
    else:
        truth["opens"] = np.isin(truth["place"], sections)
        truth["section"] = truth["opens"].cumsum()
    return truth


def true_order(truth: Truth) -> NDArray[np.intp]:
    return np.lexsort((truth["place"], truth["source"]))
