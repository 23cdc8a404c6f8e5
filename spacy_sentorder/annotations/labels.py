"""The predicted order in the labels that the text came with, such as "B, C, A"."""

import re

from spacy.tokens import Doc

from ..segment.choices import check_choice
from ..segment.outline import number_of
from ..segment.siblings import UNITS, holds_paragraphs, outer_blocks, outer_sections
from ..segment.tree import Node, build_tree
from .cache import text_of
from .records import ORDER
from .sentences import find_leaves, sentence_spans

_LABEL = re.compile(r"\w+(?:\.\w+)*(?=\W*\Z)")


def ordered_labels(doc: Doc, unit: str = "sentence") -> list[list[str]]:
    """A row for each list whose items have labels that differ. In a text without one, a single row
    that numbers the units from 1."""
    check_choice("unit", unit, UNITS)
    ranks = [record["rank"] for record in ORDER.of_doc(doc, "rank")]
    text, leaves, spans = text_of(doc), find_leaves(doc), sentence_spans(doc)
    tree = build_tree(leaves)
    blocks = list(outer_blocks(tree))

    def label(node: Node) -> str:
        if (leaf := leaves[node.start]).heading:
            return number_of(text, leaf)
        found = _LABEL.search(text[min(leaf.opens, spans[node.start].start_char) : leaf.start])
        return found[0] if found else ""

    def row(nodes: list[Node], labels: list[str]) -> list[str]:
        places = [min(ranks[node.start : node.stop]) for node in nodes]
        return [own for _, own in sorted(zip(places, labels, strict=True))]

    if unit == "section":
        units, lists = outer_sections(tree), []
    elif unit == "paragraph":
        lists = [block.children for block in blocks if holds_paragraphs(leaves, block)]
        parts = (own.children if holds_paragraphs(leaves, own) else [own] for own in blocks)
        units = [node for nodes in parts for node in nodes if node.children]
    else:
        lists = [block.children for block in blocks if block.kind == "list"]
        units = [node for node in tree.walk() if node.kind == "sentence"]
    labelled = [(nodes, list(map(label, nodes))) for nodes in lists or [units]]
    rows = [row(nodes, own) for nodes, own in labelled if len({*own} - {""}) == len(own) > 1]
    return rows or [row(units, [str(number + 1) for number in range(len(units))])]
