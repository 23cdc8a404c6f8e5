"""Which files can be read, and what to do with the others."""

import re
from collections import ChainMap
from pathlib import Path
from typing import NamedTuple

from ..segment.formats import SUFFIXES

STDIN = Path("-")
CORPORA = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".spacy": "docbin",
}
FORMATS = ChainMap(CORPORA, SUFFIXES)

_PANDOC = "Convert it first, as with `pandoc FILE --to gfm --output draft.md`"
_COPY = "Put its prose in a .txt file, or give --format text if prose is all that it holds"
_UNPACK = "Unpack it first; only .gz is read as it is"
_ZIP = rb"\APK\x03\x04(?s:.*)"
_CODE = (
    "py pyi js mjs jsx ts tsx vue c h cc cpp hpp cs java kt scala go rs rb php pl lua r jl swift "
    "sh bash zsh ps1 bat sql css scss yaml yml toml ini cfg conf bib sty cls bst diff patch"
)

_CODE_SIGN = (
    rb"(?m)\A#! ?/|\A<\?php|^(?:#include [<\"]|from [\w.]+ import \w+(?:, \w+)*\r?$"
    rb"|def \w+\(.*\).*:\s*$"
    rb"|(?:export |async |pub )?(?:function|func|fn) \w+\(.*\{\s*$)"
)


class _Other(NamedTuple):
    name: str
    way_out: str
    suffixes: str
    sign: bytes | None = None
    """How it shows itself under another name."""


_BINARY = [
    _Other("PDF", "Extract its text first, as with `pdftotext FILE`", "pdf", rb"\A%PDF-"),
    _Other("RTF", _PANDOC, "rtf", rb"\A\{\\rtf"),
    _Other("a Word document", _PANDOC, "docx", _ZIP + b"word/"),
    _Other("an OpenDocument text", _PANDOC, "odt", _ZIP + rb"opendocument\.text"),
    _Other("an EPUB book", _PANDOC, "epub", _ZIP + b"application/epub"),
    _Other("a spreadsheet", "Save it as CSV UTF-8", "xlsx xlsm xls ods numbers", _ZIP + b"xl/"),
    _Other("an office document", "Save it as text", "doc ppt pptx odp pages", rb"\A\xd0\xcf\x11"),
    _Other("an Arrow file", "Save it as Parquet", "arrow feather", rb"\AARROW1"),
    _Other("an archive", _UNPACK, "zip tar tgz 7z rar", _ZIP),
    _Other("compressed", _UNPACK, "bz2 xz zst", rb"\A(?:BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)"),
    _Other("gzipped", "Give it a name that ends in .gz, or unpack it", "", rb"\A\x1f\x8b"),
    _Other("a picture", "Run OCR on it", "png jpg jpeg gif tiff", rb"\A(?:\x89PNG|\xff\xd8\xff)"),
]
_MARKUP = [
    _Other("a notebook", _PANDOC, "ipynb", rb'\A\{\s*"cells": \['),
    _Other("HTML", _PANDOC, "html htm xhtml", rb"(?i)\A\s*<(?:!doctype html|html|body|h1|p)[\s>]"),
    _Other("XML", _COPY, "xml svg dita", rb"\A\s*<\?xml"),
    _Other("reStructuredText", _PANDOC, "rst rest", rb"(?m)^\.\. (?:[a-z][\w:-]+::|_[\w -]+:)"),
    _Other("AsciiDoc", _PANDOC, "adoc asciidoc", rb"(?m)\A= \w.*\r?\n(?::|\r?\n)|^\[source,"),
    _Other("Org", _PANDOC, "org", rb"(?mi)^#\+(?:title:|begin_)"),
    _Other("wiki or other markup", _PANDOC, "wiki mediawiki textile typ pod man"),
    _Other("subtitles", _COPY, "srt vtt", rb"(?m)^[\d:.,]{9,12} --> \d"),
    _Other("source code or settings", _COPY, _CODE, _CODE_SIGN),
]
_BY_SUFFIX = {f".{own}": other for other in _BINARY + _MARKUP for own in other.suffixes.split()}


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def format_of(path: Path) -> str | None:
    return FORMATS.get(suffix_of(path))


def name_of(path: Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


def refuse_other_format(path: Path, head: bytes, forced: bool = False) -> None:
    """`head` is the file's first bytes. `forced` says that the user has named its format."""
    head = head.removeprefix(b"\xef\xbb\xbf")
    # Markup can quote any other format, so only text of no known markup is searched for signs.
    unknown = not forced and format_of(path) in (None, "text") and b"```" not in head
    signs = (o for o in _BINARY + _MARKUP * unknown if o.sign and re.search(o.sign, head))
    if other := (not (forced or format_of(path)) and _BY_SUFFIX.get(suffix_of(path))) or next(
        signs, None
    ):
        raise ValueError(
            f"{name_of(path)} is {other.name}, which sentorder doesn't read. {other.way_out}."
        )
