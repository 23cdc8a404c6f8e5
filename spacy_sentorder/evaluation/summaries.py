"""Three-sentence summaries against the records' own, by ROUGE F1."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

import numpy as np
from spacy.language import Language

from ..annotations.summary import summarize
from ..training.samples import Sample, starts_of, summary_of
from .common import Results, estimate, process

Summariser = Callable[[list[str], int], list[str]]

SIZE = 3
_ROUGES = "rouge1", "rouge2", "rougeLsum"


def evaluate_summaries(
    nlp: Language, samples: Sequence[Sample], peers: Mapping[str, Summariser]
) -> Results:
    """Each article as given and shuffled. `over_lead` is the paired gain in ROUGE-1."""
    from rouge_score.rouge_scorer import RougeScorer

    if not any(summary_of(sample.record) for sample in samples):
        samples = [*filter(None, map(_without_lead, samples))]
    references = [summary_of(sample.record) for sample in samples]
    if not (references and all(references)):
        raise ValueError(
            'To score summaries, every record needs a "summary", or "sections" of which the first '
            "sums up the others."
        )
    rng = np.random.default_rng(0)
    pairs = [(text, [text[i] for i in rng.permutation(len(text))]) for text, _ in samples]
    texts = [text for pair in pairs for text in pair]
    chosen: dict[str, list[list[str]]] = {"Lead-3": [text[:SIZE] for text in texts]}
    for doc, text in zip(process(nlp, texts), texts, strict=True):
        openers = sorted(np.argsort(-doc._.ppd[:, 0], kind="stable")[:SIZE])
        chosen.setdefault("first quantile", []).append([text[i] for i in openers])
        chosen.setdefault("summarize", []).append([s.text for s in summarize(doc, sentences=SIZE)])

    systems = {name: (found[::2], "") for name, found in chosen.items()}
    systems |= {name: ([peer(t, SIZE) for t, _ in pairs], "") for name, peer in peers.items()}
    systems |= {name + ", shuffled": (found[1::2], ", shuffled") for name, found in chosen.items()}
    scorer = RougeScorer(_ROUGES, use_stemmer=True)
    results, rouge1 = {}, {}
    for name, (summaries, suffix) in systems.items():
        scores = list(map(scorer.score, references, map("\n".join, summaries)))
        rouge1[name] = np.array([score["rouge1"].fmeasure for score in scores])
        results[name] = {
            "texts": len(scores),
            **{rouge: fmean(score[rouge].fmeasure for score in scores) for rouge in _ROUGES},
            **estimate("over_lead", (rouge1[name] - rouge1["Lead-3" + suffix]).tolist()),
        }
    return results


def _without_lead(sample: Sample) -> Sample | None:
    """With its first section held out as its summary, as suits an encyclopedia."""
    starts = starts_of(sample.record, "sections") or []
    lead = min((start for start in starts if 0 < start < len(sample.sentences)), default=0)
    return Sample(sample.sentences[lead:], {"summary": sample.sentences[:lead]}) if lead else None
