"""The settings of `check`, from pyproject.toml and then from its options."""

import os
import tomllib
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from ..segment.switches import KINDS


class Exclusion(NamedTuple):
    """As in .gitignore, a pattern with a slash before its end starts at `folder`, and any other
    matches a name at any depth. Either takes in all that lies below."""

    folder: Path
    pattern: str

    def covers(self, file: Path) -> bool:
        path, pattern = _absolute(file), self.pattern.rstrip("/")
        inside = path.is_relative_to(self.folder)
        if "/" not in pattern:
            names = path.relative_to(self.folder).parts if inside else file.parts
            return any(fnmatch(name, pattern) for name in names)
        if Path(pattern).is_absolute() and _matches(path.parts, Path(pattern).parts):
            return True
        wanted = Path(os.path.relpath(self.folder / pattern.lstrip("/"), self.folder)).parts
        return _matches(Path(os.path.relpath(path, self.folder)).parts, wanted)


class Settings(NamedTuple):
    threshold: float | None = None
    """None leaves the pipeline's own."""
    kinds: Sequence[str] = KINDS
    exclude: Sequence[Exclusion] = ()
    model: str = "base"
    lang: str | None = None

    @property
    def of_orderer(self) -> dict[str, Any]:
        return {"threshold": self.threshold} if self.threshold else {}

    def changed(self, folder: Path, /, **given: Any) -> "Settings":
        """By those values that aren't None. Paths start at `folder`, and exclusions add up."""
        given = {name: value for name, value in given.items() if value is not None}
        for name, value in given.items():
            _validate(name, value)
        added = (Exclusion(_absolute(folder), own) for own in given.get("exclude", ()))
        given["exclude"] = (*self.exclude, *added)
        if folder != Path() and "model" in given and _is_model(folder / given["model"]):
            given["model"] = str(folder / given["model"])
        return self._replace(**given)


def find_settings(files: Sequence[Path]) -> Settings:
    """From the nearest pyproject.toml that has them, in the folder of all the files or above."""
    start = Path(os.path.commonpath([*map(_absolute, files)] or [Path.cwd()]))
    for path in (folder / "pyproject.toml" for folder in (start, *start.parents)):
        try:
            text = path.read_text("utf-8-sig") if path.is_file() else ""
            if "sentorder" in text and "sentorder" in (
                tools := tomllib.loads(text).get("tool", {})
            ):
                if not isinstance(tools["sentorder"], dict):
                    raise ValueError("tool.sentorder must be a table.")
                return Settings().changed(path.parent, **tools["sentorder"])
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    return Settings()


def _validate(name: str, value: Any) -> None:
    if name not in Settings._fields:
        raise ValueError(f"{name!r} is not a setting. They are {', '.join(Settings._fields)}.")
    texts = isinstance(value, list) and all(isinstance(own, str) and own for own in value)
    sound, expected = {
        "threshold": (type(value) in (int, float) and 0 < value <= 1, "above 0 and at most 1"),
        "kinds": (texts and value and {*value} <= {*KINDS}, f"a list of {', '.join(KINDS)}"),
        "exclude": (texts, "a list of names or patterns"),
    }.get(name, (isinstance(value, str), "a string"))
    if not sound:
        raise ValueError(f"{name} must be {expected}, not {value!r}.")


def _is_model(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("config.cfg", "checkpoint.safetensors"))


def _matches(names: Sequence[str], patterns: Sequence[str]) -> bool:
    """Whether a path starts as these patterns say. "**" stands for any number of folders."""
    if not (names and patterns):
        return not patterns
    if patterns[0] == "**":
        return _matches(names, patterns[1:]) or _matches(names[1:], patterns)
    return fnmatch(names[0], patterns[0]) and _matches(names[1:], patterns[1:])


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
