import gc
import io
import os
import sys
from collections import namedtuple

import pytest
import spacy
import torch
from helpers import COMPONENTS, ORACLE, blank, oracle_pipeline, save_encoder
from hypothesis import settings

from spacy_sentorder.cli.main import main
from spacy_sentorder.components import pipelines
from spacy_sentorder.ml.architectures import build_new_one_pass, export_checkpoint
from spacy_sentorder.ml.devices import VARIABLE

Run = namedtuple("Run", "code out error")

# Two workers share the cores.
os.environ["OMP_NUM_THREADS"] = "1"
torch.set_num_threads(1)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no worker is left with one while the other is idle."""
    slow = {"test_cluster", "test_training", "test_project", "test_papers", "test_bare"}
    items.sort(key=lambda item: item.path.stem not in slow)


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that torch and spaCy have imported


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["SENTORDER_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def no_device_chosen():
    """A command chooses the device for its whole process."""
    yield
    os.environ.pop(VARIABLE, None)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A folder with a tiny, random ALBERT whose window holds 64 pieces."""
    folder = tmp_path_factory.mktemp("encoder")
    save_encoder(folder, "albert")
    return folder


@pytest.fixture(scope="session")
def tiny(encoder, tmp_path_factory):
    """The folder of an untrained checkpoint on that encoder."""
    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    model = build_new_one_pass(str(encoder), rank=4, width=32, sentence_pieces=16)
    export_checkpoint(model, folder, "en")
    return str(folder)


@pytest.fixture(scope="session")
def make_nlp(tiny):
    def make(components=COMPONENTS, lang="en", **orderer):
        nlp = blank(lang)
        for name in components:
            config = orderer if name == "sentence_orderer" else {}
            nlp.add_pipe(name, config={"model": {"name": tiny}} | config)
        return nlp

    return make


@pytest.fixture(scope="session")
def nlp(make_nlp):
    return make_nlp()


@pytest.fixture(scope="session")
def oracle():
    return oracle_pipeline()


@pytest.fixture
def cli(monkeypatch, capsysbinary):
    """Run `sentorder` in this process, with the oracle in place of the shipped model."""

    def blank_pipeline(name, settings, lang="en", real=pipelines.blank_pipeline):
        if name == "base":
            settings = {factory: {**own, "model": ORACLE} for factory, own in settings.items()}
        return real(name, settings, lang)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["sentorder", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exited:
            main()
        return Run(exited.value.code or 0, *(part.decode() for part in capsysbinary.readouterr()))

    monkeypatch.setattr(pipelines, "blank_pipeline", blank_pipeline)
    # Apart from the others, so that the words which a command frees are really gone.
    monkeypatch.setattr(spacy, "blank", lambda lang: blank(lang, "commands"))
    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write_file
