"""The rules that a user has put on a Doc: pinned sentences, and the arguments of `order`."""

from collections.abc import Sequence
from typing import cast

from spacy.tokens import Doc

from ..algorithms.rules import Rule, Schedule, plan
from .sentences import Sentence

_RULES = "sentorder_rules"


def set_rules(doc: Doc, rules: Sequence[Rule]) -> None:
    doc.user_data[_RULES] = [tuple(rule) for rule in rules]


def read_rules(doc: Doc, sentences: Sequence[Sentence]) -> list[Rule]:
    """In the Doc's sentence indices. A pin on part of a sentence pins that sentence."""
    rules = [Rule(*rule) for rule in doc.user_data.get(_RULES, ())]
    pins = [
        cast(tuple[int, int], key[2:4])
        for key, value in doc.user_data.items()
        if isinstance(key, tuple) and key[:2] == ("._.", "pinned") and None not in key and value
    ]
    return rules + [
        Rule(f"the pin on sentence {index}", index, place=index)
        for index, sentence in enumerate(sentences)
        if any(start < sentence.end and sentence.start < end for start, end in pins)
    ]


def schedule_of(rules: Sequence[Rule], extent: range, members: Sequence[int]) -> Schedule | None:
    """The rules about one set's sentences, renumbered as `members` lists them."""
    numbers = {index: number for number, index in enumerate(members)}
    places = {index: place for place, index in enumerate(sorted(members))}
    renumbered = []
    for name, sentence, place, before in rules:
        if sentence not in extent:
            continue
        if sentence in numbers and place in places:
            renumbered.append(Rule(name, numbers[sentence], place=places[place]))
        elif sentence in numbers and before in numbers:
            renumbered.append(Rule(name, numbers[sentence], before=numbers[before]))
        elif sentence != place and (before is None or before <= sentence):
            raise ValueError(
                f"No order can satisfy {name}: a sentence can't leave its paragraph under "
                'scope="paragraph", and a heading, code or a bare list marker never moves.'
            )
    return plan(len(numbers), renumbered) if renumbered else None
