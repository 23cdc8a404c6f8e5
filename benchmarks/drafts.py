"""The benchmarks of whole documents, from Python and through the commands."""

import re
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from baselines import Texts
from processes import COMMAND, text_of
from spacy.util import minibatch
from timing import seconds, show

from spacy_sentorder import chunks, latex_doc, markdown_doc, summarize
from spacy_sentorder.components.pipelines import POSITIONS, blank_pipeline
from spacy_sentorder.evaluation.tasks import TASKS
from spacy_sentorder.io.streams import CHECKING

_SIZES = 100, 1000
_SECTION, _SOURCE = 6, 5
"""The paragraphs of a section, and of each text that is summarized with others."""
Job = tuple[Callable[[str], object], list[str]]
"""A function of a Markdown text, and the command that does the same."""


def drafts(paragraphs: Texts) -> None:
    """With `fast`, so that the model hides as little of the rest as it can."""
    plain = [[re.sub(r"[^\w\s.,;:?!'()-]|_", "", own) for own in text] for text in paragraphs]
    texts = [text_of(plain, size).split("\n\n") for size in _SIZES]
    pages, papers = [*map(_markdown, texts)], [*map(_latex, texts)]
    checker = blank_pipeline("fast", CHECKING)
    mover = blank_pipeline("fast", TASKS["units"].settings)
    cutter = blank_pipeline("fast", {POSITIONS: {"sections_only": True}})
    ranker = blank_pipeline("fast", TASKS["summaries"].settings)
    jobs: dict[str, Job] = {
        "Findings": (lambda page: checker(page)._.order_findings, ["check", "--no-cache"]),
        "Paragraphs as units": (
            lambda page: mover(page)._.ordered_text,
            ["order", "--unit", "paragraph"],
        ),
        "Chunks": (
            lambda page: chunks(cutter(page), max_words=150),
            ["sections", "--max-words", "150"],
        ),
    }
    print(f"For {_SIZES[0]:,} and {_SIZES[1]:,} sentences")
    _time("Reading Markdown", partial(markdown_doc, checker), pages)
    _time("Reading LaTeX", partial(latex_doc, checker), papers)
    for name, (run, arguments) in jobs.items():
        _time(name, run, pages)
        _time("  as a command", partial(_command, arguments), [[page] for page in pages])
    sources = [["\n\n".join(own) for own in minibatch(text, _SOURCE)] for text in texts]
    _time("One summary of several texts", lambda own: summarize(ranker.pipe(own)), sources)
    _time("  as a command", partial(_command, ["summarize", "--together"]), sources)


def _time[T](name: str, run: Callable[[T], object], inputs: list[T]) -> None:
    run(inputs[0])
    show(name, ", ".join(f"{seconds(run, own):.2f} s" for own in inputs))


def _command(arguments: list[str], pages: list[str]) -> None:
    with TemporaryDirectory() as folder:
        for number, page in enumerate(pages):
            Path(folder, f"{number}.md").write_text(page, "utf-8")
        done = subprocess.run(
            [*COMMAND, *arguments, "--model", "fast", *Path(folder).iterdir()], capture_output=True
        )
    if done.returncode and not (done.returncode == 1 and done.stdout):  # 1 is for findings
        raise RuntimeError(done.stderr.decode())


def _markdown(paragraphs: list[str]) -> str:
    marked = (re.sub(r" ([a-z]{11,}) ", r" [*\1*](\1.md) ", own) for own in paragraphs)
    sections = ("\n\n".join(own) for own in minibatch(marked, _SECTION))
    return "".join(f"## Part\n\n{own}\n\n```sh\nmake\n```\n\n" for own in sections)


def _latex(paragraphs: list[str]) -> str:
    marked = (re.sub(r" ([a-z]{11,}) ", r" \\emph{\1}~\\cite{\1} ", own) for own in paragraphs)
    sections = ("\n\n".join(own) for own in minibatch(marked, _SECTION))
    return "".join(f"\\section{{Part}}\n{own}\n\\[ x^2 \\]\n\n" for own in sections)
