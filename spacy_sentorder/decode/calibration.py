"""The numbers that turn one model's scores into probabilities and verdicts."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Scales(NamedTuple):
    """The heads' answers overlap, so their summed log-probabilities would be too sure."""

    pairs: float
    links: float
    """Succession says most about a short text; precedence, with n times the terms, a long one."""
    caution: float
    """What is left of the best order's log-odds once calibrated."""


class SectionWeights(NamedTuple):
    evidence: tuple[float, ...]
    """One for each column of `boundary_evidence`."""
    with_head: tuple[float, ...]
    """The same for a text that the section head has read, and last one for its log-odds."""


class SummaryWeights(NamedTuple):
    lead: float
    lead_half: float
    """The number of sentences over which the advantage of standing early halves."""
    opening: float
    floor: float
    salience: float
    word_cost: float
    trusted: float
    """From this `ppd_coherence` on, the given order is taken to mean something."""
    long_text: float = 0.0
    """How fast a word's cost falls as a text grows, since its summary grows too."""
    stem: int = 0
    """Words that share this many first letters count as one. With 0, only equal words do."""


class FindingWeights(NamedTuple):
    """Each tuple but the first has a weight for each column of that kind's evidence."""

    doubts: tuple[float, ...]
    """Above any of these values of `doubts`, a paragraph is read again among its neighbours."""
    repair: tuple[float, ...]
    stray: tuple[float, ...]
    lone: tuple[float, ...]
    """For a stray that is a paragraph of its own."""
    transfer: tuple[float, ...]


UNFITTED = FindingWeights(
    (-2.0, -2.0, -5.0),
    (1.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 1.3),
    (-1.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, -3.0),
    (-1.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, -5.0),
    (0.1, 0.3, 0.1, 0.0, 0.0, 0.0, 0.0, 0.0, -3.0),
)
"""For a model that has none of its own."""


class Calibration(NamedTuple):
    scales: Scales
    move_margin: float
    """Log-odds that each further move of a repair must win beyond its share of the prior."""
    flow: tuple[float, ...]
    """A weight for each column of `flow_evidence`."""
    sections: SectionWeights
    summaries: SummaryWeights
    findings: FindingWeights = UNFITTED
    prose: tuple[float, ...] = ()
    """A weight for each column of `prose_evidence`, or none."""

    def to_dict(self) -> dict[str, Any]:
        parts = self._asdict().items()
        return {name: own._asdict() if hasattr(own, "_asdict") else own for name, own in parts}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Calibration":
        sections = (tuple(stored["sections"].get(name, ())) for name in SectionWeights._fields)
        findings, kinds = stored.get("findings", {}), FindingWeights._fields
        whole = findings.keys() >= {*kinds}
        return cls(
            Scales(**stored["scales"]),
            stored["move_margin"],
            tuple(stored["flow"]),
            SectionWeights(*sections),
            SummaryWeights(**stored["summaries"]),
            FindingWeights(*(tuple(findings[k]) for k in kinds)) if whole else UNFITTED,
            tuple(stored.get("prose", ())),
        )


FORMAT_3 = Calibration(
    Scales(0.15, 0.42, 0.69),
    1.3,
    (0.49, 0.28, 1.39, -0.45),
    SectionWeights(
        (-0.69, -0.15, 0.27, 0.35, -0.12, 0.73, -0.66),
        (-0.26, 0.08, 0.02, 0.01, -0.26, 0.46, 0.23, 0.52),
    ),
    SummaryWeights(0.3, 2.0, 0.3, 0.05, 0.5, 0.14, 0.15),
)
"""For all models up to format 3. Old checkpoints and Docs need these, so they never change. A new
model starts from them too, until it is calibrated."""
