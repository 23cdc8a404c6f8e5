"""Imports run one way."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from helpers import ROOT

LAYERS = ["startup", "segment", "decode", "judge", "nn", "annotations", "ml", "components", "io"]
LAYERS += ["training", "visualize", "evaluation", "papers", "api", "distributed", "plugin", "cli"]
BARRED = dict.fromkeys(("segment", "decode", "judge"), {"spacy", "thinc", "torch"})
BARRED |= {"nn": {"spacy", "thinc"}, "annotations": {"torch"}}


def imports():
    found = {}
    for path in (ROOT / "spacy_sentorder").rglob("[!_]*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        names = found[".".join(parts)] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                names |= {f"{base}.{alias.name}" for alias in node.names} | {base}
    return found


def test_each_layer_imports_only_those_before_it():
    graph = imports()
    TopologicalSorter(graph).prepare()  # raises on a cycle
    for module, names in graph.items():
        layer = module.split(".")[1]
        assert not BARRED.get(layer, set()) & {name.split(".")[0] for name in names}, module
        for name in names & graph.keys():
            assert LAYERS.index(name.split(".")[1]) <= LAYERS.index(layer), (module, name)


def test_a_clusters_readers_and_ledger_import_no_spacy_or_torch():
    script = "import sys, spacy_sentorder.io.blocks, spacy_sentorder.io.ledger; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "spacy_sentorder.io.blocks" in loaded and not {"spacy", "torch"} & {*loaded}
