"""Sentence splitting against gold boundaries, and real Markdown under hostile decoders.

python benchmarks/documents.py DATA
"""

import argparse
import json
import random
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from spacy_sentorder.io.lines import read_lines
from spacy_sentorder.segment.formats import read
from spacy_sentorder.segment.siblings import SCOPES, sibling_sets
from spacy_sentorder.segment.writer import arrange, placed, write


def records(data: Path, corpus: str) -> Iterator[Any]:
    for path in sorted((data / corpus).glob("*.jsonl.gz")):
        yield from map(json.loads, read_lines(path))


def splitting(data: Path) -> str:
    wrong = missed = total = 0
    for record in records(data, "gum"):
        sentences = record["sentences"]
        for start, stop in pairwise([*record["paragraphs"], len(sentences)]):
            gold = set(accumulate(len(own) + 1 for own in sentences[start : stop - 1]))
            found = {leaf.opens for leaf in read(" ".join(sentences[start:stop]), "en")[1:]}
            wrong, missed = wrong + len(found - gold), missed + len(gold - found)
            total += len(gold)
    return f"Of {total} boundaries: {wrong / total:.1%} wrong cuts, {missed / total:.1%} missed"


def rendered(text: str) -> object:
    """All but the prose, by a parser without our extensions."""
    blocks = MarkdownIt().enable("table").parse(text)
    inline = (t for block in blocks for t in block.children or () if t.tag or "html" in t.type)
    marks = sorted((t.type, t.content, str(t.attrs)) for t in inline if t.tag != "br")
    return [(b.type, b.content * (b.type != "inline")) for b in blocks], marks, sorted(text)


def survives(text: str, scope: str, seed: int) -> bool:
    """Seed 0 reverses every set, and any other shuffles it."""
    leaves, rng = read(text, "en", "markdown"), random.Random(seed)
    placements: dict[range, range] = {}
    for units in sibling_sets(leaves, scope):
        indices = range(len(units))
        placements |= placed(units, rng.sample(indices, len(units)) if seed else indices[::-1])
    output = write(text, leaves, placements)
    expected = [text[leaves[i].start : leaves[i].end] for i in arrange(len(leaves), placements)]
    found = [output[leaf.start : leaf.end] for leaf in read(output, "en", "markdown")]
    return found == expected and rendered(output) == rendered(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print(splitting(data))
    pages = list(records(data, "pages"))
    damaged = [
        page["id"]
        for page in pages
        if not all(survives(page["text"], scope, seed) for scope in SCOPES for seed in range(3))
    ]
    print(f"Undamaged pages: {len(pages) - len(damaged)} of {len(pages)}", *damaged, sep="\n")


if __name__ == "__main__":
    main()
