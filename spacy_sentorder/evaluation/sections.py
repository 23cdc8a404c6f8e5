"""Sections against the records' own, by Pk, with their number unknown."""

from collections.abc import Callable, Mapping, Sequence

from spacy.language import Language

from ..annotations.sentences import sentence_spans
from ..judge.sections import rising_runs
from ..training.metrics import pk
from ..training.samples import Sample, starts_of
from .common import Results, at_least, estimate, process

Segmenter = Callable[[list[str]], list[int]]


def evaluate_sections(
    nlp: Language, samples: Sequence[Sample], peers: Mapping[str, Segmenter]
) -> Results:
    """Without paragraph breaks, and with them too where every record has `paragraphs`."""
    samples = at_least(2, samples)
    true = [starts_of(sample.record, "sections") for sample in samples]
    if None in true:
        raise ValueError('To score sections, every record needs "sentences" and "sections".')
    layouts = {"": [sample.sentences for sample in samples]}
    if all(starts_of(sample.record, "paragraphs") for sample in samples):
        layouts[", with paragraphs"] = list(map(_with_breaks, samples))
    found: dict[str, list[list[int]]] = {"no boundaries": [[] for _ in samples]}
    docs = process(nlp, (text for texts in zip(*layouts.values(), strict=True) for text in texts))
    for _ in samples:
        for layout, doc in zip(layouts, docs, strict=False):
            firsts = {section.start for section in doc._.section_spans}
            starts = [i for i, span in enumerate(sentence_spans(doc)) if span.start in firsts]
            if not layout:
                found.setdefault("rising runs", []).append(rising_runs(doc._.ppd))
            found.setdefault("section_spans" + layout, []).append(starts)
    found |= {name: list(map(peer, layouts[""])) for name, peer in peers.items()}
    lengths = [len(sample.sentences) for sample in samples]
    return {
        name: {"texts": len(samples)}
        | estimate("pk", [pk(t or [], s, n) for t, s, n in zip(true, starts, lengths, strict=True)])
        for name, starts in found.items()
    }


def _with_breaks(sample: Sample) -> list[str]:
    starts = set(sample.record["paragraphs"])
    return [s + "\n\n" * (i in starts) for i, s in enumerate(sample.sentences, 1)]
