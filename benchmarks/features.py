"""The benchmarks of single features, of the peers, and of training."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from itertools import islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, cast
from unittest.mock import patch

from baselines import Texts, bare_training
from processes import text_of
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches, train_while_improving
from spacy.util import load_config_from_str, registry, resolve_dot_names
from timing import read_everything, seconds, show

from spacy_sentorder import alternatives, load, make_doc, render, summarize
from spacy_sentorder.cli.workflow import convert
from spacy_sentorder.components.pipelines import ORDERER, POSITIONS, blank_pipeline
from spacy_sentorder.evaluation import peers
from spacy_sentorder.evaluation.order import evaluate_order
from spacy_sentorder.evaluation.tasks import TASKS
from spacy_sentorder.io.streams import SCORING
from spacy_sentorder.ml.architectures import network_of
from spacy_sentorder.nn import checkpoint, kernels
from spacy_sentorder.nn.base import Network
from spacy_sentorder.nn.progress import on_read
from spacy_sentorder.training.metrics import bootstrap_interval, order_metrics
from spacy_sentorder.training.samples import Sample

_TRAINING_STEPS = 40
"""Twice this many use up about one pool of examples, which is read all at once."""


def features(abstracts: Texts, paragraphs: Texts) -> None:
    """With `fast`, so that the model hides as little of the rest as it can."""
    nlp = load("fast")
    checker = blank_pipeline("fast", TASKS["moves"].settings)
    ranker = blank_pipeline("fast", TASKS["summaries"].settings)
    cutter = blank_pipeline("fast", {POSITIONS: {}})
    texts = [text_of(paragraphs, size) for size in (8, 300)]
    docs = list(nlp.pipe(texts))
    jobs: dict[str, tuple[Callable[[Any], Any], list[Any]]] = {
        "Moves, from raw text": (lambda text: checker(text)._.order_moves, texts),
        "Summary, from raw text": (lambda text: summarize(ranker(text), words=100), texts),
        "Sections, from raw text": (lambda text: cutter(text)._.section_spans, texts),
        "Ten alternatives": (partial(alternatives, k=10), docs),
        "Rendering": (render, docs),
    }
    for name, (run, (small, large)) in jobs.items():
        run(small)
        show(
            f"{name}: 8 and 300 sentences",
            f"{seconds(run, small):.3f} s, {seconds(run, large):.2f} s",
        )
    samples = [Sample(text, {}) for text in abstracts]
    taken = [seconds(evaluate_order, nlp, samples[:count]) for count in (20, 400)]
    show("Evaluation: 20 and 400 abstracts", "{:.2f} s, {:.2f} s".format(*taken))
    with TemporaryDirectory() as folder:
        raw, taken = Path(folder, "raw"), []
        for copies in (1, 100):
            raw.write_text(
                "".join(" <eos> ".join(t) + "\n" for t in abstracts[:400]) * copies, "utf-8"
            )
            taken.append(seconds(convert, "nips", [raw], Path(folder, "out.jsonl")))
        show("Conversion: 400 and 40,000 abstracts", "{:.2f} s, {:.2f} s".format(*taken))


def one_text_against_sixes(paragraphs: Texts, models: list[str]) -> None:
    """120 sentences with every output: as one paragraph, in their paragraphs, and as 20 texts."""
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph][:120]
    ways = {
        "in sixes": [" ".join(sentences[start : start + 6]) for start in range(0, 120, 6)],
        "in their paragraphs": [text_of(paragraphs, 120)],
        "as one paragraph": [" ".join(sentences)],
    }
    for model in models:
        nlp, sixes = load(model), 0.0
        nlp(ways["in sixes"][0])
        for name, texts in ways.items():
            read: list[int] = []
            token = on_read.set(read.append)
            taken = seconds(read_everything, nlp, texts)
            on_read.reset(token)
            sixes = sixes or taken
            show(
                f"{model}: 120 sentences {name}",
                f"{taken:.2f} s, {taken / sixes:.1f}x, each read {sum(read) / 120:.1f} times",
            )


def beside_peers(paragraphs: Texts) -> None:
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    articles = [sentences[start : start + 30] for start in range(0, 330, 30)]
    systems: dict[str, Callable[[list[str]], Any]] = {}
    try:
        systems |= {
            f"summary, {n}": lambda t, run=run: run(t, 3)
            for n, run in peers.summary_peers().items()
        }
        systems |= {f"coherence, {name}": run for name, run in peers.coherence_peers().items()}
    except (ImportError, OSError) as error:
        show("The peers are not installed", str(error))
    for model in ("base", "fast"):
        for job, settings in (("summary", TASKS["summaries"].settings), ("coherence", SCORING)):
            nlp = blank_pipeline(model, settings)
            systems[f"{job}, {model}"] = partial(lambda nlp, text: nlp(make_doc(nlp, text)), nlp)
    for name, run in sorted(systems.items()):
        run(articles[0])
        taken = sum(seconds(run, article) for article in articles[1:]) / len(articles[1:])
        show(f"30 sentences: {name}", f"{1000 * taken:.0f} ms")


def training(corpus: Path) -> None:
    """The loop of `spacy train`, with its reading and batching, against the same batches bare."""
    source = files("spacy_sentorder.configs").joinpath("finetune.cfg").read_text("utf-8")
    overrides = {"model.name": "fast", "paths.train": str(corpus), "paths.dev": str(corpus)}
    nlp = init_nlp(load_config_from_str(source, overrides))
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"])

    def batches() -> Any:
        [examples] = resolve_dot_names(config, ["corpora.train"])
        return create_train_batches(nlp, examples, settings["batcher"], -1)

    steps = train_while_improving(
        nlp,
        settings["optimizer"],
        batches(),
        lambda: (0.0, {}),
        dropout=0.0,
        eval_frequency=10**9,
        accumulate_gradient=1,
        patience=0,
        max_steps=0,
        exclude=[],
        annotating_components=[],
        before_update=None,
    )
    plain = [
        [[sentence.text for sentence in example.predicted.sents] for example in batch]
        for _, batch in islice(batches(), 2 * _TRAINING_STEPS)
    ]
    network = checkpoint.loads(checkpoint.locate("fast").read_bytes())
    # Whichever goes first compiles the kernels for a batch's sizes, so they take turns at that.
    ours = seconds(list, islice(steps, _TRAINING_STEPS))
    bare = seconds(bare_training, network, plain)
    ours += seconds(list, islice(steps, _TRAINING_STEPS))
    show("fast: spacy train against a bare loop", f"{bare / ours:.0%} of its speed")


def precision(texts: Texts, models: list[str]) -> None:
    for model in models:
        _precision(texts, model)


def _precision(texts: Texts, model: str) -> None:
    """What int8 does to the orders of texts that are given in true order, and what a batch does."""

    def orders(some: Texts, batch_size: int) -> list[list[int]]:
        nlp = blank_pipeline(model, {ORDERER: {"review": []}})
        docs = nlp.pipe((make_doc(nlp, text) for text in some), batch_size=batch_size)
        found = [doc._.sent_order for doc in docs]
        cast(Network, network_of(nlp.get_pipe(ORDERER).model)).weights_changed()  # type: ignore[attr-defined]
        return found

    usual, alone = orders(texts, 256), orders(texts[:300], 1)
    changed = sum(a != b for a, b in zip(alone, usual, strict=False))
    show(f"{model}: another order alone than in a batch", f"{changed} of {len(alone)} texts")
    with patch("spacy_sentorder.nn.encoder.uses_int8", lambda *_: False):
        floating = orders(texts, 256)
    kinds = {"int8": usual}
    if kernels._largest_weight() > 63:
        with patch.object(kernels, "_largest_weight", lambda: 63):
            kinds["AVX2's int8"] = orders(texts, 256)
    for name, rounded in kinds.items():
        pairs = list(zip(rounded, floating, strict=True))
        gains = [order_metrics(a)["tau"] - order_metrics(b)["tau"] for a, b in pairs]
        changed = sum(a != b for a, b in pairs)
        show(f"{model}: another order in {name}", f"{changed} of {len(pairs)} texts")
        low, high = bootstrap_interval(gains)
        show(
            f"{model}: what {name} adds to tau", f"{fmean(gains):+.4f} ({low:+.4f} to {high:+.4f})"
        )
