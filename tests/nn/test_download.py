"""Downloads from a small hub on the loopback interface."""

import hashlib
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import spacy
import torch
from helpers import save_encoder
from huggingface_hub import constants
from safetensors import safe_open
from safetensors.torch import load, save

from spacy_sentorder.ml.architectures import build_new_one_pass, export_checkpoint
from spacy_sentorder.nn import checkpoint, download, hub

REPO, COMMIT = "owner/bart", "a" * 40
FIRST = "encoder.embed_positions.weight"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(200, self.server.files[self.path.rpartition("/")[2]])

    def do_GET(self):
        server, (folder, _, name) = self.server, self.path.rpartition("/")
        data, status = server.files[name], 200
        if name != "model.safetensors":
            self.wfile.write(self.answer(status, data))
            return
        if folder != "/cdn":
            self.answer(302, b"", Location=f"/cdn/{name}")
            return
        if server.ranges and (asked := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"])):
            data, status = data[int(asked[1]) : int(asked[2]) + 1], 206
        sent = self.answer(status, data)[: min(server.most, server.left)]
        server.sent, server.left = server.sent + len(sent), server.left - len(sent)
        self.wfile.write(sent)

    def answer(self, status, data, **headers):
        self.send_response(status)
        headers |= {"Content-Length": len(data), "X-Repo-Commit": COMMIT, "ETag": sha256(data)}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        return data

    def log_message(self, *_):
        pass


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.fixture(scope="module")
def bart(tmp_path_factory):
    """Its folder, and the file that a download should make."""
    save_encoder(folder := tmp_path_factory.mktemp("bart"), "bart")
    tensors = load((folder / "model.safetensors").read_bytes()) | {
        "decoder.big": torch.ones(50_000)
    }
    (folder / "model.safetensors").write_bytes(save(tensors, {"format": "pt"}))
    tail = save({name: t for name, t in tensors.items() if not name.startswith("decoder")})
    size = int.from_bytes(tail[:8], "little")
    header = json.dumps(json.loads(tail[8 : 8 + size]), sort_keys=True).encode()
    header += b" " * (-len(header) % 8)
    return folder, len(header).to_bytes(8, "little") + header + tail[8 + size :]


@pytest.fixture
def server(bart, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as own:
        own.files = {path.name: path.read_bytes() for path in bart[0].iterdir()}
        own.ranges, own.most, own.left, own.sent = True, 10**9, 10**9, 0
        own.handle_error = lambda *_: None  # a client that has enough hangs up
        own.snapshot = tmp_path / "hub/models--owner--bart/snapshots" / COMMIT
        whole = sha256(own.files["model.safetensors"])
        monkeypatch.setitem(hub.TAILS, (REPO, COMMIT), (FIRST, sha256(bart[1]), whole))
        url = f"http://127.0.0.1:{own.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        # The machine's own setting is for its way to the real hub, and may overflow a selector.
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 60)
        # Older clients copy these settings when they are imported.
        for module in ("constants", "file_download"):
            for name, value in (
                ("HUGGINGFACE_CO_URL_TEMPLATE", url),
                ("HF_HUB_CACHE", tmp_path / "hub"),
            ):
                monkeypatch.setattr(f"huggingface_hub.{module}.{name}", value, raising=False)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(download, "_PAUSE_SECONDS", 0)
        monkeypatch.setattr(download, "_CHUNK", 1000)
        threading.Thread(target=own.serve_forever, args=(0.01,)).start()
        yield own
        own.shutdown()


def fetch():
    return hub.fetch_weights(REPO, COMMIT)


def test_only_the_encoder_comes_and_only_once(server, bart):
    hub.fetch(REPO, "config.json", COMMIT)
    with ThreadPoolExecutor(3) as pool:
        [path] = {job.result() for job in [pool.submit(fetch) for _ in range(3)]}
    assert path.read_bytes() == bart[1]
    found, expected = hub.load_pretrained(REPO, COMMIT), hub.load_pretrained(str(bart[0]), None)
    torch.testing.assert_close(found.tensors, expected.tensors, rtol=0, atol=0)
    assert server.sent < 1.1 * len(bart[1]) < len(server.files["model.safetensors"]) / 2


@pytest.mark.parametrize("fault", [{"most": 7000}, {"ranges": False}])
def test_a_poor_server_gives_the_same_file(server, bart, fault):
    vars(server).update(fault)
    assert fetch().read_bytes() == bart[1]


def test_a_broken_download_goes_on_where_it_stopped(server, bart):
    server.left = len(bart[1]) // 2
    with pytest.raises(OSError, match="sentorder download"):
        fetch()
    assert not list(server.snapshot.glob("*.safetensors"))
    server.left = 10**9
    assert fetch().read_bytes() == bart[1]
    assert server.sent < 1.25 * len(bart[1])


@pytest.mark.parametrize(
    ("damage", "message"),
    [(lambda data: data[:-1] + b"?", "SHA-256"), (lambda data: b"<html>Log in", "not a safet")],
)
def test_wrong_bytes_are_refused_and_not_kept(server, bart, damage, message):
    sound = server.files["model.safetensors"]
    server.files["model.safetensors"] = damage(sound)
    with pytest.raises(OSError, match=message):
        fetch()
    server.files["model.safetensors"] = sound
    assert fetch().read_bytes() == bart[1]


@pytest.mark.parametrize("place", ["snapshots/{commit}/model.safetensors", "blobs/{hash}"])
def test_a_complete_copy_in_the_cache_is_used(server, place):
    whole = server.files["model.safetensors"]
    path = server.snapshot.parents[1] / place.format(commit=COMMIT, hash=sha256(whole))
    path.parent.mkdir(parents=True)
    path.write_bytes(whole)
    assert fetch() == path and not server.sent


def test_after_the_command_no_server_is_needed(server, cli, tmp_path):
    model = build_new_one_pass(REPO, COMMIT, rank=4, width=32, sentence_pieces=16)
    export_checkpoint(model, tmp_path / "model", "de")
    (server.snapshot / "encoder-only.safetensors").unlink()
    run = cli("download", tmp_path / "model", "--output", tmp_path / "new/saved")
    assert run.code == 0 and "ready" in run.out
    server.files.clear()
    assert checkpoint.loads((tmp_path / "model" / checkpoint.FILENAME).read_bytes())
    assert spacy.load(tmp_path / "new/saved").lang == "de"
    assert "already exists" in cli("download", "--output", tmp_path / "new").error
    assert "no model 'bass'" in cli("download", "--model", "bass").error


def test_the_shipped_base_is_among_the_known_models():
    with safe_open(checkpoint.SHIPPED["base"], "np") as file:
        settings = json.loads(file.get_tensor("description").tobytes())["settings"]
    assert (settings["encoder"], settings["revision"]) in hub.TAILS
