"""Put a marked-up document's blocks together, one after another."""

import re
from dataclasses import dataclass, field
from typing import Literal

from .lines import LINE_END, has_stop
from .prose import Paragraph
from .tree import Gap, Leaf, cover, fixed

Place = Literal["top", "item", "other"]
"""Where a paragraph lies: in the document itself, alone in a list item, or anywhere else."""

# A run-in heading, attributes or a comment would pass to whatever took the paragraph's place.
_ATTRIBUTES = r"\{[:#.][^{}]*\}"
_MARK_ABOVE = re.compile(
    rf"""(?: \\(?:sub)?paragraph\*?\{{.* | {_ATTRIBUTES} | --> | \*/\}} | ^[ \t]*%.*\w.* )
    [ \t]*+(?:\r\n?|\n)?[ \t]*+\Z""",
    re.VERBOSE | re.MULTILINE,
)
_MARK_BELOW = re.compile(rf"[ \t]*+\r?\n[ \t]*+{_ATTRIBUTES}")


@dataclass
class Blocks:
    """What a reader has found so far. Whatever it passes over becomes fixed."""

    text: str
    leaves: list[Leaf] = field(default_factory=list)
    depth: int = 0
    _marker: int | None = None
    _run: Gap | None = None
    _opener: str = ""
    _unfinished: bool = False

    def interrupt(self) -> None:
        """Nothing crosses this place."""
        self._run = None

    def open_item(self, marker: int) -> None:
        if self._marker is not None:
            self.add_fixed(self._marker, marker)
        self.depth += 1
        self._marker = marker

    def close_item(self) -> None:
        self.depth -= 1
        self._marker = None

    def add_fixed(self, start: int, end: int, heading: int = 0) -> None:
        start = max(start, self._done)
        self._add(fixed(self.text, start, end, self.depth, heading))
        self.interrupt()

    def add_paragraph(self, paragraph: Paragraph, opens: int, place: Place) -> None:
        """`opens` is where the markers of its first line start."""
        if not (leaves := paragraph.leaves):
            self.interrupt()
            return
        run: Gap | None = None  # the gap between it and its like, if they may change places
        before = self.text[max(0, opens - 200) : opens]
        marked = _MARK_ABOVE.search(before) or _MARK_BELOW.match(self.text, leaves[-1].end)
        if place == "top" and not (paragraph.labelled or marked):
            run = "paragraph"
        elif place == "item" and paragraph.lone:
            run = "sentence"
        first, *rest = (leaf._replace(depth=self.depth) for leaf in leaves)
        apart = len(LINE_END.findall(before[len(before.rstrip()) :])) > 1
        # A formula or a comment may have cut one sentence in two.
        held = first.held or (self._unfinished and not apart and self._marker is None)
        gap = run if run and (run, paragraph.marker) == (self._run, self._opener) else "barrier"
        self._add([first._replace(opens=min(opens, first.opens), gap=gap, held=held), *rest])
        self._run, self._opener = run, paragraph.marker
        self._unfinished = not (has_stop(leaves[-1].text) or leaves[-1].text.endswith(":"))

    def finish(self) -> list[Leaf]:
        return cover(self.text, self.leaves)

    @property
    def _done(self) -> int:
        return self.leaves[-1].end if self.leaves else 0

    def _add(self, leaves: list[Leaf]) -> None:
        if leaves and self._marker is not None:
            opens = max(self._done, min(self._marker, leaves[0].opens))
            leaves[0], self._marker = leaves[0]._replace(opens=opens, item=True), None
        self.leaves += leaves
