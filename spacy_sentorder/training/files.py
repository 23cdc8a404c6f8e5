"""Read texts, as lists of sentences, from JSONL, plain text and DocBin files."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..doc.sentences import check_sentences, find_paragraphs, find_sentences, is_blank

SUFFIXES = (".jsonl", ".jsonl.gz", ".txt", ".txt.gz", ".spacy")


def read_texts(path: Path, nlp: Language) -> Iterator[list[str]]:
    """A text is a JSONL record, a Doc, or a paragraph of a plain text file."""
    for file in _corpus_files(path):
        name = file.name.lower().removesuffix(".gz")
        if name.endswith(".spacy"):
            yield from map(_sentences, DocBin().from_disk(file).get_docs(nlp.vocab))
        elif name.endswith(".jsonl"):
            for number, record in read_records(file):
                yield _record_sentences(record, nlp, f"{file}, line {number}")
        else:
            doc = nlp.tokenizer("".join(read_lines(file)))
            sentences = find_sentences(doc)
            for paragraph in find_paragraphs(doc, sentences):
                yield [sentences[i].text for i in paragraph if sentences[i].text]


def read_records(path: Path) -> Iterator[tuple[int, Any]]:
    """Each JSON line, with its line number."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                yield number, json.loads(line)
            except json.JSONDecodeError as error:
                raise ValueError(f"{path}, line {number}: not JSON ({error.msg}).") from None


def read_lines(path: Path) -> Iterator[str]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8. Save it with that encoding.") from None
    except (gzip.BadGzipFile, EOFError) as error:
        raise ValueError(f"{path} is not a whole gzip file: {error}.") from None


def _corpus_files(path: Path) -> list[Path]:
    if not path.exists():
        raise FileNotFoundError(f"The corpus {path} does not exist.")
    candidates = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    files = [file for file in candidates if file.name.lower().endswith(SUFFIXES)]
    if not files:
        raise ValueError(f"Expected {path} to be or hold a file ending in {', '.join(SUFFIXES)}.")
    return files


def _record_sentences(record: Any, nlp: Language, where: str) -> list[str]:
    fields = record if isinstance(record, dict) else {}
    if isinstance(fields.get("sentences"), list):
        try:
            return [s for s in check_sentences(fields["sentences"]) if not is_blank(s)]
        except TypeError as error:
            raise ValueError(f"{where}: {error}") from None
    if isinstance(fields.get("text"), str):
        return _sentences(nlp.tokenizer(fields["text"]))
    raise ValueError(f'{where}: expected "sentences" (a list of strings) or "text" (a string).')


def _sentences(doc: Doc) -> list[str]:
    return [sentence.text for sentence in find_sentences(doc) if sentence.text]
