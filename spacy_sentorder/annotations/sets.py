"""The sets that the orderer put in order, as a Doc stores them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..decode.calibration import FORMAT_3, Scales
from ..decode.posterior import Posterior
from ..decode.rules import Rule, plan
from ..decode.scores import Floats
from ..segment.writer import placed
from .constraints import read_rules, share_rules
from .records import ORDER, Record
from .sentences import find_leaves


class OrderedSet(NamedTuple):
    units: list[range]
    """Each one's sentences. All else numbers the units as they are listed here."""
    order: list[int]
    precedence: Any
    """For each pair, the probability that the first comes earlier."""
    links: Any
    """The log-probability that a unit follows another. The last index is the edge of the set."""
    rules: list[Rule]
    scales: Scales

    def posterior(self) -> Posterior:
        if self.links is None:
            raise ORDER.lacking()
        pairs = np.log(np.clip(self.precedence, 1e-300, None))
        schedule = plan(len(self.units), self.rules) if self.rules else None
        return Posterior(pairs, np.array(self.links), self.scales, schedule)

    def to_record(self) -> Record:
        units, rules = [[u.start, u.stop] for u in self.units], list(map(list, self.rules))
        return self._asdict() | {"units": units, "rules": rules, "scales": list(self.scales)}

    @classmethod
    def from_record(cls, record: Record) -> "OrderedSet":
        units = [range(*unit) for unit in record["units"]]
        rules = [Rule(*rule) for rule in record["rules"]]
        return cls(**record)._replace(units=units, rules=rules, scales=Scales(*record["scales"]))


def ordered_sets(doc: Doc) -> list[OrderedSet]:
    records = ORDER.of_doc(doc, "rank")
    if records and "sets" not in records[0]:
        sets = list(_from_format_3(records))
        shared = share_rules(read_rules(doc, find_leaves(doc)), [own.units for own in sets])
        return [own._replace(rules=rules) for own, rules in zip(sets, shared, strict=True)]
    return [OrderedSet.from_record(own) for record in records[:1] for own in record["sets"]]


def placements(sets: Iterable[OrderedSet]) -> dict[range, range]:
    return {place: unit for own in sets for place, unit in placed(own.units, own.order).items()}


def precedence(doc: Doc) -> Floats:
    """Sentences that no set compares keep their order, with certainty."""
    ranks = np.array([record["rank"] for record in ORDER.of_doc(doc, "rank")])
    if ORDER.unread(doc):
        return np.full((len(ranks), len(ranks)), 0.5)
    upper = (ranks[:, None] < ranks).astype(float)
    for own in sorted(ordered_sets(doc), key=lambda own: -sum(map(len, own.units))):
        members = np.concatenate(own.units)
        owners = np.arange(len(own.units)).repeat(list(map(len, own.units)))
        block, apart = np.ix_(members, members), owners[:, None] != owners
        upper[block] = np.where(
            apart, np.array(own.precedence)[np.ix_(owners, owners)], upper[block]
        )
    matrix = np.where(np.tri(len(ranks), dtype=bool), 1 - upper.T, upper)
    np.fill_diagonal(matrix, 0.5)
    return matrix


def _from_format_3(records: list[Record]) -> Iterator[OrderedSet]:
    """Up to format 3, each sentence held its own rows of its set's matrices."""
    for offset, group in groupby(enumerate(records), lambda numbered: numbered[1]["offset"]):
        rows = {index: row for index, row in group if row.get("links", ()) is not None}
        members, links = list(rows), None
        if all("links" in row for row in rows.values()):
            # No sentence can follow itself, which shows its own column.
            members.sort(key=lambda index: np.argmin(rows[index]["links"]))
            links = [
                *(rows[i]["links"] for i in members),
                [*(rows[i]["opening"] for i in members), 0],
            ]
        if len(members) > 1:
            pairs = [[rows[i]["precedence"][j - offset] for j in members] for i in members]
            order = np.argsort([rows[index]["rank"] for index in members]).tolist()
            yield OrderedSet(
                [range(i, i + 1) for i in members], order, pairs, links, [], FORMAT_3.scales
            )
