"""What `check` has found in each file before."""

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import Any

import spacy

from ..io.outputs import describe_run, replace_file
from ..nn.checkpoint import SHIPPED, locate
from .run import say

_VERSIONS = 4
"""Of one file, so that the rounds of a fix and a switch of branch are remembered."""


class Cache:
    """One JSON file for each path, so that it doesn't grow with each edit."""

    def __init__(self, folder: Path | None) -> None:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self._folder = folder or home / "sentorder" / "check"
        self._writable = True

    def get(self, file: Path, key: str) -> Any:
        return self._read(file).get(key)

    def put(self, file: Path, key: str, value: Any) -> None:
        """A cache that can't be written costs time, but fails no check."""
        kept = [*self._read(file).items(), (key, value)][-_VERSIONS:]
        try:
            if self._writable:
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
                replace_file(self._entry(file), json.dumps(dict(kept)).encode())
        except OSError as error:
            self._writable = False
            say(f"Nothing is cached: {error}")

    def _read(self, file: Path) -> dict[str, Any]:
        try:
            return dict(json.loads(self._entry(file).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _entry(self, file: Path) -> Path:
        return self._folder / digest(str(file.resolve()))


def digest(*values: object) -> str:
    return sha256(json.dumps(values).encode()).hexdigest()


def describe_model(model: str) -> str:
    """It changes with the model's files or this package's code. No model is loaded."""
    folders = [Path(model)] if Path(model).is_dir() else []
    if model in SHIPPED and not Path(model, "config.cfg").is_file():
        folders = []
    elif not folders and model in spacy.util.get_installed_models():
        folders = [spacy.util.get_package_path(model)]
    files = [own for folder in folders for own in folder.rglob("*") if own.is_file()]
    code = Path(__file__).parents[1].rglob("*.py")
    stable = (own for own in files or [locate(model)] if own.suffix != ".pyc")
    return digest(describe_run(sorted([*stable, *code]), [spacy.__version__]))
