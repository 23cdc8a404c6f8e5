"""The benchmarks that need a process of their own: start-up, the commands and memory."""

import json
import multiprocessing
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
import srsly
from timing import read_everything, seconds, show

from spacy_sentorder import load, order
from spacy_sentorder.components.pipelines import ORDERER, POSITIONS, blank_pipeline

COMMAND = [sys.executable, "-m", "spacy_sentorder"]
_IMPORTS = "import spacy, torch, transformers.models.bert.modeling_bert"
_BLANK = """
import spacy, sys, timeit, unittest.mock
if sys.argv[1] == "without":
    sys.modules["spacy_sentorder"] = sys.modules["spacy_sentorder.plugin"] = unittest.mock.Mock()
print(timeit.timeit(lambda: spacy.blank("en"), "gc.enable()", number=1))
"""


def start_up(paragraph: str) -> None:
    def cold(*command: str) -> float:
        run = partial(subprocess.run, input=paragraph.encode(), capture_output=True, check=True)
        return median(seconds(run, command) for _ in range(3))

    imports = cold(sys.executable, "-c", _IMPORTS)
    show("Importing spaCy, torch and transformers' BERT", f"{imports:.2f} s")
    for model in ("base", "fast"):
        taken = cold(*COMMAND, "order", "--model", model)
        show(f"{model}: sentorder order, cold", f"{taken:.2f} s, {taken / imports:.2f}x that")
    show("sentorder --help", f"{cold(*COMMAND, '--help'):.2f} s")
    loaded, absent = (
        min(float(subprocess.check_output([sys.executable, "-c", _BLANK, way])) for _ in range(3))
        for way in ("with", "without")
    )
    show("The plugin's share of spacy.blank", f"{1000 * (loaded - absent):.0f} ms")


def interfaces(abstracts: list[list[str]], count: int = 2000) -> None:
    """Each way to run `fast` on a corpus. The commands' times include their start."""
    # No two are alike, since a batch reads its repeats only once.
    texts = [
        [f"in {i}, {own[0]}", *own[1:]] for i, own in enumerate(islice(cycle(abstracts), count))
    ]
    raw, nlp = [" ".join(text) for text in texts], load("fast")
    nlp(raw[0])
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        srsly.write_jsonl(corpus, ({"text": text} for text in raw))

        def command(*arguments: str) -> None:
            given = [*COMMAND, *arguments, "--model", "fast", str(corpus)]
            subprocess.run(given, capture_output=True, check=True)

        ways: dict[str, Callable[[], object]] = {
            "nlp.pipe": lambda: [doc._.sent_order for doc in nlp.pipe(raw)],
            "nlp.pipe, n_process=2": lambda: [
                doc._.sent_order for doc in nlp.pipe(raw, n_process=2, batch_size=100)
            ],
            "order, one text at a time": lambda: [order(text, nlp=nlp) for text in texts],
            "sentorder order": partial(command, "order"),
            "sentorder score": partial(command, "score"),
        }
        for name, run in ways.items():
            show(f"fast: {name}", f"{count / seconds(run):.0f} abstracts a second")


def long_texts(paragraphs: list[list[str]]) -> None:
    for model, scope, sizes in (
        ("base", "doc", (100, 1000)),
        ("fast", "doc", (100, 1000)),
        ("fast", "paragraph", (1000, 10000)),
    ):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            for size in sizes:
                taken, memory = pool.submit(
                    _one_text, model, scope, text_of(paragraphs, size)
                ).result()
                show(f"{model}: {size:,} sentences, by {scope}", f"{taken:.1f} s, {memory:,} MB")


def text_of(paragraphs: list[list[str]], sentences: int) -> str:
    chosen = []
    for paragraph in cycle(paragraphs):
        chosen.append(" ".join(paragraph[:sentences]))
        if (sentences := sentences - len(paragraph)) <= 0:
            break
    return "\n\n".join(chosen)


def _one_text(model: str, scope: str, text: str) -> tuple[float, int]:
    nlp = blank_pipeline(model, {ORDERER: {"scope": scope}, POSITIONS: {}})
    nlp.max_length = len(text)
    nlp(text[:2000])
    taken = seconds(partial(read_everything, square=scope == "doc"), nlp, [text])
    # getrusage would count the parent's memory too.
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return taken, int(peak) // 1024


def stream(paragraphs: list[list[str]], count: int) -> None:
    """The texts are short, and each brings a new word, as names and numbers do in a corpus."""
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        with corpus.open("w") as file:
            for number, text in enumerate(islice(cycle(paragraphs), count)):
                short = [" ".join(sentence.split()[:8]) for sentence in text[:2]]
                print(json.dumps({"text": f"{short[0]} x{number}.\n{short[-1]}."}), file=file)
        command = [*COMMAND, "score", "--model", "fast", str(corpus)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            for done, _ in enumerate(child.stdout or (), 1):
                if done in (count // 10, count // 2, count * 19 // 20):
                    memory = psutil.Process(child.pid).memory_info().rss // 2**20
                    show(f"fast: sentorder score, after {done:,} texts", f"{memory:,} MB")
