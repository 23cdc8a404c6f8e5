"""The commands that train and evaluate."""

import json
import signal
from collections.abc import Iterator
from pathlib import Path
from time import monotonic

import spacy
from spacy.language import Language

from ..components.base import SentenceSetPipe
from ..components.pipelines import ORDERER, POSITIONS, Settings, blank_pipeline, is_pipeline
from ..evaluation import tasks
from ..evaluation.common import check_readable
from ..evaluation.order import evaluate_order
from ..io.outputs import check_unused, replace_file
from ..ml.architectures import checkpoint_bytes, network_of
from ..ml.shim import weights_beside
from ..nn.checkpoint import FILENAME, dumps, loads
from ..training.adapt import adapt, hold_out
from ..training.calibration import Fits, calibrate
from ..training.pages import read_whole
from ..training.samples import Sample, read_corpus
from .run import Run, progress, say, write

_BOTH: Settings = {ORDERER: {}, POSITIONS: {}}
_TRIAL_TEXTS = 100
_TRIAL_SPACING = 10
"""Training goes on for this many times as long as a trial takes."""


def train_model(run: Run, texts: Path, output: Path, steps: int | None, as_json: bool) -> None:
    check_unused(output)
    run.find()
    start = run.open({ORDERER: {"review": []}})
    training, held_out = hold_out(list(read_corpus(texts, start, run.reading)))
    check_readable(start, training, texts)
    if network_of(getattr(start.get_pipe(ORDERER), "model", None)) is None:
        raise ValueError(
            f"The orderer of {run.model} has no encoder of its own. Train it with spacy train."
        )
    say(f"Training on {len(training):,} texts, with {len(held_out)} held out.")
    with progress():
        before = evaluate_order(start, held_out)[ORDERER]
        output.mkdir(parents=True, exist_ok=True)
        if is_pipeline(model := run.model):  # training starts from a checkpoint
            _export(start, output)
            model = str(output.resolve())
        stages = adapt(model, training, start.lang or "en", steps, run.gpu_id)
        nlp = _train(stages, held_out[:_TRIAL_TEXTS], output)
        calibrate(nlp, held_out)
        _save(nlp, output)
        after = evaluate_order(nlp, held_out)[ORDERER]
    if as_json:
        write(json.dumps({"before": before, "after": after, "output": str(output)}) + "\n")
        return
    for label, row in (("before", before), ("after", after)):
        write(
            "τ {}: {:.3f} (95% interval {:.3f} to {:.3f})\n".format(
                label, row["tau"], *row["tau_interval"]
            )
        )
    if after["tau"] <= before["tau"]:
        write(f"Training did not help on the held-out texts, so {run.model} may serve as well.\n")
    write(f"Saved to {output}. Use it with --model, model.name or spacy.load.\n")


def _train(stages: Iterator[tuple[Language, int]], trial: list[Sample], output: Path) -> Language:
    """Until the run ends, `output` holds the checkpoint that has done best on the trial texts."""
    stops: list[int] = []
    numbers = signal.SIGINT, signal.SIGTERM
    handlers = [signal.signal(number, lambda got, _: stops.append(got)) for number in numbers]
    best, due = -2.0, 0.0
    try:
        for nlp, left in stages:
            if left and (stops or monotonic() >= due):
                began = monotonic()
                if (tau := evaluate_order(nlp, trial)[ORDERER]["tau"]) > best:
                    best = tau
                    _export(nlp, output)
                due = monotonic() + _TRIAL_SPACING * (monotonic() - began)
            if left and stops:
                nlp = blank_pipeline(str(output.resolve()), _BOTH, nlp.lang or "en")
                calibrate(nlp, trial)
                _save(nlp, output)
                say(f"Interrupted. The best model so far, with τ {best:.3f}, is in {output}.")
                raise SystemExit(128 + stops[0])
        _export(nlp, output)
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
    return nlp


def calibrate_model(run: Run, limit: int, fits: Fits) -> None:
    """Change the folder's pipeline, its checkpoint, or both."""
    folder = Path(run.model)
    saved, exported = (Path(folder, name).is_file() for name in ("config.cfg", FILENAME))
    if not (saved or exported):
        raise ValueError(
            f"{folder} holds no saved pipeline and no checkpoint. To calibrate a shipped model, "
            "copy it first: sentorder download base --output FOLDER"
        )
    files = run.find()
    run.use_gpu()
    nlp = spacy.load(folder) if saved else run.open(_BOTH)
    read = read_whole if fits == "findings" else read_corpus
    samples = [sample for file in files for sample in read(file, nlp, run.reading)]
    check_readable(nlp, samples, files[0])
    with progress():
        fitted = calibrate(nlp, samples, limit, fits)
    for name, pipe in nlp.pipeline if saved else ():
        if isinstance(pipe, SentenceSetPipe):
            with weights_beside(folder / name):
                replace_file(folder / name / "model", pipe.model.to_bytes())
    if exported:
        # It keeps its own weights and languages, whatever the pipeline beside it has.
        network = loads((folder / FILENAME).read_bytes())
        replace_file(folder / FILENAME, dumps(network, whole=False, calibration=fitted))
    write(json.dumps(fitted.to_dict()) + "\n")


def _save(nlp: Language, output: Path) -> None:
    nlp.to_disk(output)
    _export(nlp, output)


def _export(nlp: Language, output: Path) -> None:
    model = getattr(nlp.get_pipe(ORDERER), "model", None)
    replace_file(output / FILENAME, checkpoint_bytes(model, nlp.lang))


def report(results: dict, as_json: bool, output: Path | None) -> None:
    write(json.dumps(results) + "\n" if as_json else tasks.format_results(results))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        replace_file(output, json.dumps(results, indent=2).encode())
