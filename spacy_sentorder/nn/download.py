"""Download just the end of a safetensors file on the hub, resumably, and check its hash."""

import json
import time
from collections.abc import Iterator
from hashlib import file_digest
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.utils import build_hf_headers, get_session, hf_raise_for_status, tqdm

_CHUNK = 1 << 20
_LONGEST_HEADER = 1 << 24
_TRIES, _PAUSE_SECONDS = 4, 1.0


class Tail(NamedTuple):
    first: str
    """The name of its first tensor."""
    sha256: str
    """Of the file that `download_tail` makes."""
    whole_sha256: str
    """Of the hub's file, whose name this is in the hub's cache."""


def download_tail(url: str, tail: Tail, path: Path) -> None:
    """`path` appears only when it is whole and right. Processes that want it take turns."""
    draft = path.with_suffix(".incomplete")
    with FileLock(path.with_suffix(".lock")):
        if path.is_file():
            return
        header, start, stop = _plan(url, tail.first)
        with draft.open("ab") as file:
            file.write(header[file.tell() :])
            done = file.tell() - len(header)
            sizes = {"total": stop - start, "initial": done, "unit": "B", "unit_scale": True}
            with tqdm(desc=path.name, disable=None, **sizes) as bar:
                for chunk in _read(url, start + done, stop):
                    bar.update(file.write(chunk))
        with draft.open("rb") as saved:
            found = file_digest(saved, "sha256").hexdigest()
        if found != tail.sha256:
            draft.unlink()
            raise OSError(f"What came has the SHA-256 {found}, not {tail.sha256}, and was deleted")
        draft.replace(path)


def _plan(url: str, first: str) -> tuple[bytes, int, int]:
    """A header for the tensors from `first` on, and where their bytes lie in the hub's file."""
    size = int.from_bytes(b"".join(_read(url, 0, 8)), "little")
    if size > _LONGEST_HEADER:
        raise OSError("What came is not a safetensors file")
    listed = json.loads(b"".join(_read(url, 8, 8 + size)))
    listed.pop("__metadata__", None)
    skipped = listed[first]["data_offsets"][0]
    kept = {
        name: own | {"data_offsets": [at - skipped for at in own["data_offsets"]]}
        for name, own in listed.items()
        if own["data_offsets"][0] >= skipped
    }
    header = json.dumps(kept, sort_keys=True).encode()
    header += b" " * (-len(header) % 8)
    start, length = 8 + size + skipped, max(own["data_offsets"][1] for own in kept.values())
    return len(header).to_bytes(8, "little") + header, start, start + length


def _read(url: str, start: int, stop: int) -> Iterator[bytes]:
    """These bytes of the file. It gives up after several tries in a row that bring none."""
    failures = 0
    while start < stop:
        try:
            for chunk in _request(url, start, stop):
                start, failures = start + len(chunk), 0
                yield chunk
        except Exception:  # the client raises its own, its HTTP library's and the system's
            if (failures := failures + 1) == _TRIES or constants.HF_HUB_OFFLINE:
                raise
            time.sleep(_PAUSE_SECONDS * failures)


def _request(url: str, start: int, stop: int) -> Iterator[bytes]:
    """Through the hub client's session, which has the user's proxy, token and offline setting."""
    wanted = {"Range": f"bytes={start}-{stop - 1}", "Accept-Encoding": "identity"}
    options = {"headers": build_hf_headers() | wanted, "timeout": constants.HF_HUB_DOWNLOAD_TIMEOUT}
    session: Any = get_session()
    old = not callable(session.stream)  # before 1.0 the client uses requests, and not httpx
    with (
        session.get(url, stream=True, **options) if old else session.stream("GET", url, **options)
    ) as response:
        hf_raise_for_status(response)
        at = start if response.status_code == 206 else 0  # a mirror may know no ranges
        for chunk in response.iter_content(_CHUNK) if old else response.iter_bytes():
            if part := chunk[max(0, start - at) : stop - at]:
                yield part
            if (at := at + len(chunk)) >= stop:
                return
    raise OSError("The connection was closed early")
