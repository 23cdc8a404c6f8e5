"""Let `spacy train` go on from the model-last of an interrupted run."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_meta, registry
from thinc.api import warmup_linear

_STEPS = "sentorder_steps"


@registry.schedules("spacy_sentorder.warmup_linear.v1")
def create_schedule(rate: float, warmup: float, steps: int, skip: int = 0) -> Iterable[float]:
    """Rise over the first `warmup` share of the steps, then fall to zero; start `skip` steps in."""
    return islice(warmup_linear(rate, int(warmup * steps), steps + 2), skip + 1, None)


@registry.callbacks("spacy_sentorder.count_steps.v1")
def create_step_counter() -> Callable[[Language, dict[str, Any]], None]:
    def count_steps(nlp: Language, info: dict[str, Any]) -> None:
        nlp.meta[_STEPS] = nlp.meta.get(_STEPS, 0) + 1

    return count_steps


@registry.callbacks("spacy_sentorder.resume.v1")
def create_resume(path: Path | None) -> Callable[[Language], Language]:
    """Load the weights, and move the data, the schedule and the step limit to where they were."""

    def resume(nlp: Language) -> Language:
        training = nlp.config["training"]
        steps = nlp.config.interpolate()["training"]["max_steps"]
        # Saved as a number: `nlp.resume_training` can't read a variable in the optimiser's block.
        training["optimizer"]["learn_rate"]["steps"] = steps
        if path is None:
            return nlp
        folder = Path(path)
        done = load_meta(folder / "meta.json").get(_STEPS) if folder.is_dir() else None
        if done is None:
            raise ValueError(f"Can't resume from {folder}: expected the model-last of a run.")
        if done >= steps:
            raise ValueError(f"The run in {folder} is finished. Raise training.max_steps to go on.")
        for name, component in nlp.pipeline:
            if hasattr(component, "from_disk"):
                component.from_disk(folder / name, exclude=["vocab"])
        nlp.meta[_STEPS] = done
        training["max_steps"] = steps - done
        training["batcher"]["skip"] = done
        training["optimizer"]["learn_rate"]["skip"] = done
        return nlp

    return resume
