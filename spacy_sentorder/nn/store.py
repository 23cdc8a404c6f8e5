"""The files of weights that the components of a saved pipeline share, each named by its hash."""

from hashlib import sha256
from pathlib import Path

FOLDER = "sentorder_weights"
_USED = "weights.txt"
"""In a component's folder: the files that it needs kept."""


class Store:
    def __init__(self, component: Path) -> None:
        self._component, self._folder = component, component.parent / FOLDER
        self._written: list[str] = []

    def is_used(self) -> bool:
        return (self._component / _USED).is_file()

    def put(self, data: bytes) -> str:
        self._written.append(name := _name(data))
        self._folder.mkdir(exist_ok=True)
        draft = self._folder / f"{name}.incomplete"
        draft.write_bytes(data)
        draft.replace(self._folder / name)
        return name

    def get(self, name: str) -> bytes:
        if not (path := self._folder / Path(name).name).is_file():
            raise FileNotFoundError(f"The model needs {path}. Copy the pipeline's whole folder.")
        if _name(data := path.read_bytes()) != name:
            raise ValueError(f"{path} is damaged or cut short.")
        return data

    def tidy(self) -> None:
        """After saving, delete what an earlier save left and no component uses any more."""
        if not self._written:
            return
        (self._component / _USED).write_text("".join(f"{name}\n" for name in self._written))
        lists = self._folder.parent.glob(f"*/{_USED}")
        used = b"".join(path.read_bytes() for path in lists)
        for path in self._folder.glob("*.safetensors*"):
            if path.name.encode() not in used:
                path.unlink()


def _name(data: bytes) -> str:
    """Short enough for the longest path that Windows allows."""
    return f"{sha256(data).hexdigest()[:24]}.safetensors"
