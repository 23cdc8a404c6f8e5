"""The rules that a user has put on a Doc: pinned sentences, and the arguments of `order`."""

from collections.abc import Sequence
from typing import cast

from spacy.tokens import Doc

from ..decode.rules import Rule
from ..segment.siblings import Siblings
from ..segment.tree import Leaf

_RULES = "sentorder_rules"


def set_rules(doc: Doc, rules: Sequence[Rule]) -> None:
    doc.user_data[_RULES] = [tuple(rule) for rule in rules]


def read_rules(doc: Doc, leaves: Sequence[Leaf]) -> list[Rule]:
    """In the Doc's sentence indices. A pin on part of a sentence pins that sentence."""
    rules = [Rule(*rule) for rule in doc.user_data.get(_RULES, ())]
    pins = [
        cast(tuple[int, int], key[2:4])
        for key, value in doc.user_data.items()
        if isinstance(key, tuple) and key[:2] == ("._.", "pinned") and None not in key and value
    ]
    return rules + [
        Rule(f"the pin on sentence {index}", index, place=index)
        for index, leaf in enumerate(leaves)
        if any(start < leaf.end and leaf.start < end for start, end in pins)
    ]


def pinned(rules: Sequence[Rule]) -> set[int]:
    return {rule.sentence for rule in rules if rule.sentence == rule.place}


def share_rules(rules: Sequence[Rule], sets: Sequence[Siblings]) -> list[list[Rule]]:
    """The rules about each set, renumbered as it lists its units."""
    shared: list[list[Rule]] = [[] for _ in sets]
    found: dict[int | None, tuple[int, int, int]] = {}  # a sentence's set, number and place
    for which, units in enumerate(sets if rules else ()):
        by_place = sorted(enumerate(units), key=lambda numbered: numbered[1].start)
        found |= {
            u.start: (which, n, place) for place, (n, u) in enumerate(by_place) if len(u) == 1
        }
    for name, sentence, place, before in rules:
        own, other = found.get(sentence), found.get(before if place is None else place)
        if own and other and own[0] == other[0]:
            target = (None, other[1]) if place is None else (other[2], None)
            shared[own[0]].append(Rule(name, own[1], *target))
        elif sentence != place and (before is None or before <= sentence):
            raise ValueError(
                f"No order can satisfy {name}: a sentence can't leave its paragraph except under "
                'scope="doc", and a heading, code, a divider or a bare list marker never moves.'
            )
    return shared
