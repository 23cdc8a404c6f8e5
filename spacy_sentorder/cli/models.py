"""The commands that train and evaluate."""

import json
import sys
from pathlib import Path

from ..doc.files import check_unused
from ..evaluation import tasks
from ..evaluation.order import evaluate_order
from ..ml.architectures import export_checkpoint
from ..pipelines import ORDERER, open_pipeline
from ..training.adapt import adapt, hold_out
from ..training.reading import read_corpus
from .running import progress, use_gpu, write


def train_model(
    texts: Path,
    output: Path,
    model: str,
    steps: int | None,
    gpu_id: int,
    encoding: str,
    as_json: bool,
) -> None:
    check_unused(output)
    use_gpu(gpu_id)
    start = open_pipeline(model, {ORDERER: {"review": []}})
    training, held_out = hold_out(list(read_corpus(texts, start, encoding)))
    output.mkdir(parents=True, exist_ok=True)
    print(f"Training on {len(training):,} texts, with {len(held_out)} held out.", file=sys.stderr)
    with progress():
        before = evaluate_order(start, held_out)[ORDERER]
        nlp = adapt(model, training, start.lang or "en", steps, gpu_id)
        nlp.to_disk(output)
        export_checkpoint(getattr(nlp.get_pipe(ORDERER), "model", None), output, nlp.lang)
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
        write(f"Training did not help on the held-out texts, so {model} may serve as well.\n")
    write(f"Saved to {output}. Use it with --model, model.name or spacy.load.\n")


def report(results: dict, as_json: bool, output: Path | None) -> None:
    write(json.dumps(results) + "\n" if as_json else tasks.format_results(results))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(json.dumps(results, indent=2), encoding="utf-8")
