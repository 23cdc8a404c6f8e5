"""Run an import once spaCy is there, without being the one to import spaCy."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any


def import_with_spacy(module: str) -> None:
    if "spacy" in sys.modules:
        import_module(module)
    else:
        sys.meta_path.insert(0, _AfterSpacy(module))


class _AfterSpacy:
    """A finder that lets the usual ones find spaCy, and adds a step to its loading."""

    def __init__(self, module: str) -> None:
        self._module, self._asking = module, False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "spacy" or self._asking:
            return None
        self._asking = True
        spec = find_spec(name)
        self._asking = False
        if spec and spec.loader:
            load = spec.loader.exec_module

            def exec_module(module: ModuleType) -> None:
                load(module)
                import_module(self._module)

            spec.loader.exec_module = exec_module  # type: ignore[method-assign]
        return spec
