"""Let `spacy train` go on from the model-last of an interrupted run."""

from collections.abc import Callable, Iterable
from itertools import count, islice
from math import ceil
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_meta, registry
from thinc.api import warmup_linear

_STEPS = "sentorder_steps"

# `resume` sets a schedule's `steps` and `skip`: spaCy can't read a variable in an optimiser.


@registry.schedules("spacy_sentorder.warmup_linear.v1")
def create_schedule(
    rate: float, warmup: float, steps: int = 1000, skip: int = 0
) -> Iterable[float]:
    """Rise over the first `warmup` share of the steps, then fall to zero; start `skip` steps in."""
    return islice(warmup_linear(rate, int(warmup * steps), steps + 2), skip + 1, None)


@registry.schedules("spacy_sentorder.halving.v1")
def create_halving(rate: float, halvings: int, steps: int = 1000, skip: int = 0) -> Iterable[float]:
    """Stay level for half the steps, then halve this many times at equal intervals."""
    return (rate / 2 ** max(0, ceil(halvings * (2 * step / steps - 1))) for step in count(skip))


@registry.callbacks("spacy_sentorder.count_steps.v1")
def create_step_counter() -> Callable[[Language, dict[str, Any]], None]:
    def count_steps(nlp: Language, info: dict[str, Any]) -> None:
        nlp.meta[_STEPS] = nlp.meta.get(_STEPS, 0) + 1

    return count_steps


@registry.loggers("spacy_sentorder.keep_run.v1")
def create_keeper(path: str, logger: Callable[..., Any]) -> Callable[..., Any]:
    """Write a resumed run back at once. spaCy deletes its output's model-last just before it sets
    up the logger, and would save nothing until the first evaluation had ended."""

    def keep_run(nlp: Language, *streams: Any) -> Any:
        training = nlp.config["training"]
        training["logger"] = training["logger"]["logger"]  # what is saved has the user's own
        if not Path(path).exists():
            nlp.to_disk(path)
        return logger(nlp, *streams)

    return keep_run


@registry.callbacks("spacy_sentorder.resume.v1")
def create_resume(path: Path | None) -> Callable[[Language], Language]:
    """Set the data, the schedule and the step limit for a new run or the rest of an old one."""

    def resume(nlp: Language) -> Language:
        asked = nlp.config.interpolate()["training"]
        steps = asked["max_steps"]
        if steps < 1 or asked["max_epochs"] != -1:
            raise ValueError(
                "Set the run's length with training.max_steps, which the learning rate follows. "
                "Leave training.max_epochs at -1, or spaCy repeats one shuffle in every epoch."
            )
        done = 0 if path is None else _load_run(nlp, Path(path))
        if (left := steps - done) < 1:
            raise ValueError(f"The run in {path} is finished. Raise training.max_steps to go on.")
        training = nlp.config["training"]
        training["max_steps"] = left
        # Only an evaluated step can become model-best, so one must fall at the end.
        training["eval_frequency"] = left // ceil(left / asked["eval_frequency"])
        training["batcher"]["skip"] = nlp.meta[_STEPS] = done
        training["optimizer"]["learn_rate"].update(steps=steps, skip=done)
        if path is not None:
            keeper = {"@loggers": "spacy_sentorder.keep_run.v1", "path": str(path)}
            training["logger"] = keeper | {"logger": training["logger"]}
        return nlp

    return resume


def _load_run(nlp: Language, folder: Path) -> int:
    """Load the run's weights, and return the number of steps that it has taken."""
    done = load_meta(folder / "meta.json").get(_STEPS) if folder.is_dir() else None
    if done is None:
        raise ValueError(f"Can't resume from {folder}: expected the model-last of a run.")
    for name, component in nlp.pipeline:
        if hasattr(component, "from_disk"):
            component.from_disk(folder / name, exclude=["vocab"])
    return done
