"""Turn pages of Markdown and WikiExtractor's output into records of running text."""

import html
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..io.files import find_files
from ..io.lines import read_lines
from ..io.records import DEFAULT
from ..segment.formats import SUFFIXES, read
from ..segment.parts import step_number
from ..segment.tree import Leaf, build_tree, paragraphs

Record = dict[str, Any]
Block = int | list[str]
"""A heading's level, or a paragraph's sentences."""

_LEAST_SENTENCES = 3
_ARTICLE = re.compile(r'<doc id="([^"]*)"')
_HEADING = re.compile(r"Section::::.*|(?=.{,60}$)(?:[^\s.]+ ){,6}[^\s.]+\.")
_HOLE = re.compile(r"\s*[(（][\s,;，；]*[)）]|(?<=[(（])[\s,;，；]+")
"""What a template, such as a pronunciation, leaves behind."""
_MARKUP = re.compile(r"</?[a-z]+[ >/]|\{\{|\[\[|\B\"\"\B|\b(?:formula|codice)_\d|^BULLET::::")
_ENDED = re.compile(r"[.!?。！？।؟][\"'”’»)」』）]*$")


def read_markdown(source: Path, lang: str) -> Iterator[Record]:
    """A record for each page of a folder, without its lists, tables and code."""
    for names, _, leaves in _pages(source, lang):
        yield from _record(_blocks(leaves), **names)


def read_steps(source: Path, lang: str) -> Iterator[Record]:
    """A record for each numbered list of a folder, with each step's prose as one sentence."""
    for names, text, leaves in _pages(source, lang):
        for node in build_tree(leaves).walk():
            if node.kind == "list" and step_number(text, first := leaves[node.start]):
                items = (leaves[item.start : item.stop] for item in node.children)
                steps = [" ".join(_sentences(item, first.depth)) for item in items]
                if len(steps) >= _LEAST_SENTENCES and all(steps):
                    yield names | {"sentences": steps}


def read_wiki(source: Path, lang: str) -> Iterator[Record]:
    """A record for each article of a file or a folder, written with or without `--json`."""
    for file in sorted(source.rglob("wiki_[0-9]*")) if source.is_dir() else [source]:
        for name, lines in _articles(file):
            yield from _record((_wiki_block(line, lang) for line in lines), id=name)


READERS: dict[str, Callable[..., Iterator[Record]]] = {
    "markdown": read_markdown,
    "steps": read_steps,
    "wikiextractor": read_wiki,
}


def _pages(source: Path, lang: str) -> Iterator[tuple[dict[str, str], str, list[Leaf]]]:
    formats = {suffix: kind for suffix, kind in SUFFIXES.items() if kind == "markdown"}
    for file in find_files(source, DEFAULT, formats=formats):
        text = "".join(read_lines(file))
        name = file.relative_to(source).as_posix() if source.is_dir() else file.name
        yield {"id": name, "source": source.as_posix()}, text, read(text, lang, "markdown")


def _sentences(leaves: Iterable[Leaf], depth: int = 0) -> list[str]:
    """Each on one line, since a hard wrap would show where in its paragraph it stood."""
    return [" ".join(own.text.split()) for own in leaves if own.text and own.depth == depth]


def _record(blocks: Iterable[Block], **names: str) -> Iterator[Record]:
    """Sections start at the highest level of heading that comes after some text."""
    sentences: list[str] = []
    starts, headings = [], []
    for block in blocks:
        if isinstance(block, int):
            headings.append((block, len(sentences)))
        elif block:
            starts.append(len(sentences))
            sentences += block
    inner = [(level, at) for level, at in headings if 0 < at < len(sentences)]
    top = min((level for level, _ in inner), default=0)
    sections = sorted({0, *(at for level, at in inner if level == top)})
    if len(sentences) >= _LEAST_SENTENCES:
        yield names | {"sentences": sentences, "paragraphs": starts, "sections": sections}


def _blocks(leaves: Sequence[Leaf]) -> Iterator[Block]:
    for extent in paragraphs(leaves):
        own = [leaves[index] for index in extent]
        yield from (leaf.heading for leaf in own if leaf.heading and not leaf.depth)
        yield _sentences(own)


def _articles(file: Path) -> Iterator[tuple[str, list[str]]]:
    """Each one's page id, and the lines below its title."""
    name: str | None = None
    lines: list[str] = []
    for number, line in enumerate(read_lines(file), 1):
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        if opening := _ARTICLE.match(line):
            name, lines = opening[1], []
        elif name is None:
            try:
                article = json.loads(line)
                body = article["text"].removeprefix(f"{article['title']}\n")
                yield str(article["id"]), body.splitlines()
            except (ValueError, LookupError, TypeError, AttributeError):
                raise ValueError(f"{file}, line {number}: not WikiExtractor's output.") from None
        elif line == "</doc>":
            yield name, lines[1:]
            name = None
        else:
            lines.append(line)
    if name is not None:
        raise ValueError(f"{file} is cut short in article {name}.")


def _wiki_block(line: str, lang: str) -> Block:
    """WikiExtractor writes a heading of any level as a short line with a full stop."""
    if _HEADING.fullmatch(line := html.unescape(line).strip()):
        return 1
    if _MARKUP.search(line) or not _ENDED.search(line):
        return []
    return _sentences(read(_HOLE.sub("", line), lang, "text"))
