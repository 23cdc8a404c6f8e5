"""A blind study of two orders of each text, by the protocol of Prabhumoye et al. 2020."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from secrets import token_hex

import numpy as np

from ..components.pipelines import ORDERER, blank_pipeline, open_pipeline
from ..io.records import Reading
from ..training.metrics import wilson_interval
from ..training.samples import Sample
from ..visualize.pages import fill
from .common import Results, Row, at_least, check_readable, process, read_samples

TRUE_ORDER = "true"
NO_PREFERENCE = "No preference"
_ANSWERS = "A", "B", "none"


def make_study(
    corpus: Path,
    folder: Path,
    systems: tuple[str, str],
    size: int,
    lang: str | None,
    reading: Reading,
) -> Path:
    """Write the page and its key, and return the page's path."""
    if systems[0] == systems[1]:
        raise ValueError(f"Both sides are {systems[0]}. Choose two different ones.")
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} already exists, and its key may be needed. Name a new folder.")
    samples = at_least(
        2, read_samples(corpus, blank_pipeline("", {}, lang or "en"), reading=reading)
    )[:size]
    texts = [[" ".join(sentence.split()) for sentence in text] for text, _ in samples]
    rng = np.random.default_rng()  # unseeded, or anyone could work out the key
    versions = [_ordered(system, texts, rng, lang, corpus) for system in systems]
    sides = rng.permutation(np.arange(len(texts)) + rng.integers(2)) % 2
    items = [(versions[side][i], versions[1 - side][i]) for i, side in enumerate(sides)]
    key = {
        "study": token_hex(8),
        "systems": systems,
        "shown_as_a": sides.tolist(),
        "same": [a == b for a, b in items],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")
    page = fill("study.html", study=key["study"], items=items)
    (folder / "study.html").write_text(page, encoding="utf-8", errors="replace")
    return folder / "study.html"


def tally_study(folder: Path, files: Sequence[Path]) -> Results:
    """Each answered text counts once, by the share of its judges who gave each answer."""
    key = _read(folder / "key.json")
    items = set(map(str, range(len(key["shown_as_a"]))))
    judges: dict[str, dict[str, str]] = {}
    for file in files:
        saved = _read(file)
        given = saved.get("answers")
        if not (
            saved["study"] == key["study"]
            and isinstance(saved.get("judge"), str)
            and isinstance(given, dict)
            and all(item in items and answer in _ANSWERS for item, answer in given.items())
        ):
            raise ValueError(f"{file} does not hold answers to the study in {folder}.")
        for item, answer in given.items():
            if judges.setdefault(saved["judge"], {}).setdefault(item, answer) != answer:
                raise ValueError(f"{file} contradicts another file of its judge. Keep the last.")
    first, second = key["systems"]
    votes = defaultdict(list)
    for item, side in enumerate(key["shown_as_a"]):
        meaning = {"A": key["systems"][side], "B": key["systems"][1 - side], "none": NO_PREFERENCE}
        for answers in judges.values():
            if answer := meaning.get(answers.get(str(item), "")):
                votes[item].append(answer)
    if not votes:
        raise ValueError("The files hold no answers.")
    row: Row = {"judges": len(judges), "texts": len(votes)}
    if "same" in key:
        row["identical"] = sum(key["same"][item] for item in votes)
    elif len(votes) == len(items):  # an older key has only the count for all texts
        row["identical"] = key["identical"]
    for choice in (first, NO_PREFERENCE, second):
        share = float(np.mean([own.count(choice) / len(own) for own in votes.values()]))
        label = choice if choice == NO_PREFERENCE else f"prefer {choice}"
        row |= {label: share, f"{label}_interval": wilson_interval(share, len(votes))}
    return {f"{first} against {second}": row}


def _ordered(
    system: str, texts: list[list[str]], rng: np.random.Generator, lang: str | None, corpus: Path
) -> list[list[str]]:
    if system == TRUE_ORDER:
        return texts
    shuffled = [[text[i] for i in rng.permutation(len(text))] for text in texts]
    nlp = open_pipeline(system, {ORDERER: {"review": []}}, lang)
    check_readable(nlp, [Sample(text, {}) for text in texts], corpus)
    docs = process(nlp, shuffled)
    return [[text[i] for i in doc._.sent_order] for text, doc in zip(shuffled, docs, strict=True)]


def _read(path: Path) -> dict:
    try:
        content = json.loads(path.read_bytes())
    except ValueError:
        content = None
    if not isinstance(content, dict) or "study" not in content:
        raise ValueError(f"{path} was not written by a study.")
    return content
